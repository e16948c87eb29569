-- Values that depend on other time steps.
local calls = require("nn.calls")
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

---@param x Tensor
---@return Tensor
function Recurrent:__call(x)
  local rows = context.rows[domain_of(x, "a recurrent layer")]
  if context.acting and not context.muted then calls.note(self, x) end
  local call = not context.acting and calls.replayed(self, x, "recurrent layer", "states") or nil
  local states, keep = rows.recall(self, call, x)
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
