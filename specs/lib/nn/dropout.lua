-- Dropout. It has no mode to set: it drops in `train`, and nowhere else.
--
-- The masks that a policy draws while it acts go wherever their steps go, so that its replays have the same. They are
-- kept as bits, which are also much cheaper to read than to draw again.
local axes = require("tensor.axes")
local calls = require("nn.calls")
local check = require("tensor.check")
local context = require("tensor.context")
local variables = require("tensor.variables")

local BITS = 16

-- No variable's name goes through a local that begins with an underscore.
local _places = {} ---@type table<table, {first: integer, size: integer}[]> Of each call's mask, in the rows' `masks`.
local _by_line = {} ---@type table<integer, table> What stands for a Dropout that is built anew at each call.

---@param size integer
---@return integer
local function words_for(size) return (size + BITS - 1) // BITS end

---@return Tensor [BITS]
local function powers_of_two() return floor(2 ^ arange(BITS) + 0.5) end

---@param bits Tensor [words, BITS]
---@param x Tensor
---@return Tensor
local function shaped_like(bits, x) return flatten(bits):slice(1, axes.size(x.shape)):reshape(x.shape) end

---@param site table
---@param x Tensor
---@param p Operand
---@return Tensor
local function acting_mask(site, x, p)
  local domain, size = core.domain_of(x), axes.size(x.shape)
  if not domain then check.fail("in a policy, a Dropout needs a value that comes from the observation") end
  local rows, bits = context.rows[domain], core.random("dropout", { words_for(size), BITS }, domain):ge(p)
  local words = sum(bits * powers_of_two(), -1)
  _places[site] = _places[site] or {}
  _places[site][calls.note(site, x)] = { first = 1 + (rows.masks and rows.masks.shape[1] or 0), size = size }
  rows.masks = rows.masks and concat{ rows.masks, words } or words
  return shaped_like(bits, x)
end

---@param site table
---@param x Tensor
---@return Tensor? mask None unless this replays a call that the policy made on the same steps.
local function replayed_mask(site, x)
  local rows = context.rows[core.domain_of(x)]
  local place = _places[site] and rows and rows.masks and _places[site][calls.replayed(site, x, "Dropout", "a mask")]
  if not place or place.size ~= axes.size(x.shape) then return nil end
  local shifted = rows.masks:slice(place.first, words_for(place.size)):reshape(-1, 1) * (0.5 / powers_of_two())
  return shaped_like((shifted - floor(shifted)):ge(0.5), x)
end

---In `train`, zeroes each element with chance `p`, and divides the others by 1 - p.
---@param p? Operand 0.5 by default.
---@return Layer
function Dropout(p)
  if p == nil then p = 0.5 end
  check.within(p, "a Dropout's chance", "from 0 to 1")
  if core.domain_of(p) or #core.tensor(p).shape > 0 then check.fail("a Dropout's chance must be one number") end
  local site, line = {}, core.line()
  if core.entry() then
    site = _by_line[line] or site
    _by_line[line] = site
  end
  return setmetatable({}, {
    __call = function(layer, x)
      x = core.tensor(x)
      if p == 0 or core.entry() ~= "train" or context.muted or variables.is_frozen(layer) then return x end
      local kept = context.acting and acting_mask(site, x, p) or replayed_mask(site, x) or rand(x, "dropout"):ge(p)
      return x * where(kept, 1 / (1 - p), 0)
    end,
  })
end
