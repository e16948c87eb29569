-- Values that depend on other time steps.
local check = require("tensor.check")
local context = require("tensor.context")
---@class Tensor
local Tensor = require("tensor.tensor")
local weights = require("nn.weights")

---@param x any
---@param what string
---@return Domain
local function domain_of(x, what)
  local domain = check.is_tensor(x) and core.domain_of(x)
  if not domain then check.fail("%s needs a value with time steps, such as an observation or a batch's field", what) end
  return domain --[[@as Domain]]
end

---@class Recurrent
---@field cell fun(x: Tensor, ...: Tensor): Tensor, ...
---@field shapes Shape[]
---@field state Tensor[] Each environment's states between rollouts.
---@overload fun(x: Tensor): Tensor
local Recurrent = { __index = weights.index }

---A layer that the policy calls several times has states for each call. This has the fingerprint of each call's input,
---and the twin that made the call. No variable's name goes through a local that begins with an underscore.
---@type table<Recurrent, {domain: Domain, [integer]: {fingerprint: integer, twin: string}}>
local _inputs = {}

---The policy's calls that the running twin made; or if it made none, its original's; or else all.
---@param inputs {twin: string}[]
---@return integer[]
local function own_calls(inputs)
  local twin = context.twin ---@type string?
  while true do
    local calls = {}
    for call, input in ipairs(inputs) do
      if input.twin == (twin or input.twin) then calls[#calls + 1] = call end
    end
    if calls[1] then return calls end
    twin = twin and twin:match("^%S+ (.*)")
  end
end

---Which of the policy's calls of `layer` this one replays: that whose input is computed as `x` is. If that does not
---tell, they take turns, and each must have its turn.
---@param layer Recurrent
---@param rows Rows
---@param x Tensor
---@return integer
local function resimulated_call(layer, rows, x)
  local inputs = _inputs[layer] or {}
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
    check.slip("the policy calls this recurrent layer %d times, each with states of its own, and nothing says which "
      .. "this call replays; compute its input as the policy does, or make all those calls in their order", #all)
  end)
  return turns[earlier % #turns + 1]
end

---@param x Tensor
---@return Tensor
function Recurrent:__call(x)
  local domain = domain_of(x, "a recurrent layer")
  local rows = context.rows[domain]
  if context.acting and not context.muted then
    _inputs[self] = _inputs[self] and _inputs[self].domain == domain and _inputs[self] or { domain = domain }
    table.insert(_inputs[self], { fingerprint = core.fingerprint(x), twin = context.twin })
  end
  local states, keep = rows.recall(self, not context.acting and resimulated_call(self, rows, x) or nil, x)
  local results = table.pack(self.cell(x, table.unpack(states)))
  if results.n ~= 1 + #states then
    check.fail("this layer's cell must return its output and then %d new state(s), but it returned %d value(s)",
      #states, results.n)
  end
  keep(table.move(results, 2, results.n, 1, {}))
  local output = results[1]
  return output
end

---A layer with memory. `cell(x, states...)` returns its output, then the new states. States start at zero, are zeroed
---when an episode starts, and carry across rollouts. Training replays a segment from the states it began with.
---@param sizes (integer|Shape)[] One for each state.
---@param cell fun(x: Tensor, ...: Tensor): Tensor, ...
---@return Recurrent
function recurrent(sizes, cell)
  check.callable(cell, "a recurrent layer's cell")
  local shapes = {}
  for i, size in ipairs(type(sizes) == "table" and check.list(sizes, "the sizes of the states") or { sizes }) do
    shapes[i] = check.shape(size, "a recurrent state")
  end
  return setmetatable({ cell = cell, shapes = shapes, state = {} }, Recurrent --[[@as metatable]])
end

---@param edge Operand
---@param like Tensor
---@param what string
---@return Tensor
local function open_later(edge, like, what)
  if context.acting then check.fail("%s looks at later steps, which a policy cannot know while it acts", what) end
  local domain = domain_of(like, what)
  return core.shift(edge + core.view(0, like.shape, 0, {}), domain, -1)
end

---This value a step later, and `edge` at a segment's last step. It ignores the ends of episodes.
---@param edge? Operand 0 by default
---@return Tensor
function Tensor:next(edge)
  local later = open_later(edge or 0, self, "x:next")
  core.close(later, self)
  return later
end

---A recurrence from a segment's last step to its first. `step(later)` gives this step's value from the next step's,
---and `later` is `edge` at the last step.
---@param edge Operand
---@param step fun(later: Tensor): Tensor
---@return Tensor
function backwards(edge, step)
  check.callable(step, "the second argument of backwards")
  local muted = context.muted
  context.muted = true
  local sample = core.rehearse(step, core.tensor(edge)) -- only for its shape and rows
  context.muted = muted
  local later = open_later(edge, sample, "backwards")
  local value = step(later)
  core.close(later, value)
  return value
end
