-- Pairs a call of a layer in training with the call that the policy made while it acted. Each of those may have
-- something of its own, such as recurrent states or a mask, which its replay must get.
local check = require("tensor.check")
local context = require("tensor.context")

local calls = {}

---For each of the policy's calls, the fingerprint of its input and the twin that made it. No variable's name goes
---through a local that begins with an underscore.
---@type table<table, {domain: Domain, [integer]: {fingerprint: integer, twin: string}}>
local _inputs = {}

---Notes a call that the policy makes while it acts, and gives its number.
---@param layer table
---@param x Tensor
---@return integer
function calls.note(layer, x)
  local domain = core.domain_of(x)
  _inputs[layer] = _inputs[layer] and _inputs[layer].domain == domain and _inputs[layer] or { domain = domain }
  table.insert(_inputs[layer], { fingerprint = core.fingerprint(x), twin = context.twin })
  return #_inputs[layer]
end

---The policy's calls that the running twin made; or if it made none, its original's; or else all.
---@param inputs {twin: string}[]
---@return integer[]
local function own_calls(inputs)
  local twin = context.twin ---@type string?
  while true do
    local own = {}
    for call, input in ipairs(inputs) do
      if input.twin == (twin or input.twin) then own[#own + 1] = call end
    end
    if own[1] then return own end
    twin = twin and twin:match("^%S+ (.*)")
  end
end

---Which of the policy's calls of `layer` this one replays: that whose input is computed as `x` is. If that does not
---tell, they take turns, and each must have its turn.
---@param layer table
---@param x Tensor
---@param kind string Of layer.
---@param possession string What each call has of its own.
---@return integer
function calls.replayed(layer, x, kind, possession)
  local inputs, rows = _inputs[layer] or {}, context.rows[core.domain_of(x)]
  if #inputs < 2 then return 1 end
  local fingerprint, alike, all = core.fingerprint(x), {}, own_calls(inputs)
  for _, call in ipairs(all) do
    if inputs[call].fingerprint == fingerprint and not core.first_edition then alike[#alike + 1] = call end
  end
  local turns, key, line = alike[1] and alike or all, context.twin .. (alike[1] or 0), core.line()
  rows.replays = rows.replays or {}
  local counts = rows.replays[layer] or {}
  local earlier = counts[key] or 0
  rows.replays[layer], counts[key] = counts, earlier + 1
  table.insert(context.at_end, function()
    core.at(line)
    if counts[key] % #turns == 0 then return end
    check.slip("the policy calls this %s %d times, each with %s of its own, and nothing says which this call "
      .. "replays; compute its input as the policy does, or make all those calls in their order", kind, #all,
      possession)
  end)
  return turns[earlier % #turns + 1]
end

return calls
