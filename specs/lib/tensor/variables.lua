-- Variables, their initialisers, random numbers and gradients.
local axes = require("tensor.axes")
local check = require("tensor.check")
local context = require("tensor.context")
local objects = require("tensor.objects")
---@class Tensor
local Tensor = require("tensor.tensor")

local variables = {}

---@param kind string
---@param what string
---@return fun(shape: Shape|integer, init?: Initialiser|table, ...: nil): Tensor
local function variable(kind, what)
  ---@param list table Numbers, or lists of them.
  ---@return Tensor
  local function joined(list)
    local parts = {}
    for i, item in ipairs(check.list(list, "the start of a " .. what)) do
      parts[i] = type(item) == "table" and joined(item) or item
    end
    return concat(parts)
  end

  return function(shape, init, ...)
    if check.count(...) > 0 then check.fail("give a shape as a list, as in %s({ 3, 4 }, init)", what) end
    shape = check.shape(shape, "the shape of a " .. what)
    if type(init) == "table" then init = core.reshape(joined(init), shape) end
    if init ~= nil and type(init) ~= "number" and type(init) ~= "function" and not check.is_tensor(init) then
      check.fail("a %s starts from a number, a list or an initialiser, not %s", what, check.describe(init))
    end
    return core.variable(kind, shape, init)
  end
end

---A variable that optimizers train. `init` is 0 by default.
Param = variable("parameter", "Param")

---A variable that changes only by `v:set(x)`. `init` is 0 by default.
Var = variable("float", "Var")

---A Var that holds one 64-bit integer. It stays exact under +, - and * with whole numbers.
---@param start? integer
---@return Tensor
function Counter(start)
  if start and not math.tointeger(start) then check.fail("a Counter starts from a whole number") end
  return core.variable("counter", {}, start)
end

---Later reads of the variable give `value`.
---@param value Operand
function Tensor:set(value)
  if context.acting or context.muted then
    check.fail("a variable cannot be set inside %s, which runs for each row and step; set it in `train`",
      context.acting and "the policy" or "a recurrence")
  end
  core.store(context.stand_in and context.stand_in(self, false) or self, value)
end

---Uniform in (0, 1). Given a traced value, it draws one for each of its rows, steps and features. Given a shape, all
---rows share the draw. Draws with a `name` of their own do not change when others are added.
---@param like? Tensor|Shape|integer
---@param name? string
---@return Tensor
function rand(like, name)
  if name ~= nil and type(name) ~= "string" then
    check.slip("a draw takes a value or a shape, and then a name, not %s; give a shape as a list, as in rand{ 3, 4 }",
      check.describe(name))
  end
  if check.is_tensor(like) then
    like = core.tensor(like --[[@as Tensor]])
    return core.random(name or "rand", like.shape, core.domain_of(like))
  end
  if context.acting then
    check.fail("every environment would share this draw; pass a traced value of the shape you want, as in rand(x)")
  end
  return core.random(name or "rand", check.shape(like or {}, "the shape of a draw"))
end

---Standard normal, taking what `rand` takes.
---@param like? Tensor|Shape|integer
---@param name? string
---@return Tensor
function randn(like, name)
  name = name or "randn"
  return sqrt(-2 * log(rand(like, name))) * cos(2 * math.pi * rand(like, name))
end

---@type fun(low: Operand, high: Operand): Initialiser
function uniform(low, high)
  check.within(low, "the low end of uniform", "finite")
  check.within(high, "the high end of uniform", "finite")
  return function(shape) return low + rand(shape) * (core.tensor(high) - low) end
end

---@type fun(centre: Operand, deviation: Operand): Initialiser
function normal(centre, deviation)
  check.within(centre, "the mean of normal", "finite")
  check.within(deviation, "the deviation of normal", "at least 0 and finite")
  return function(shape) return randn(shape) * deviation + centre end
end

-- Each step maps every singular value s to a s - b s^3. The first kind lifts all from 1e-9 to above 0.18, and the
-- second takes those to 1.
local LIFT, SETTLE = { steps = 22, a = 2.5, b = 2.3 }, { steps = 9, a = 1.5, b = 0.5 }

---A random matrix with orthonormal rows, or columns if those are fewer, times `gain`. Later axes count as one.
---@param gain? Operand 1 by default
---@return Initialiser
function orthogonal(gain)
  if gain ~= nil and type(gain) ~= "number" and not check.is_tensor(gain) then
    check.fail("orthogonal takes a gain, as in init = orthogonal(1), not %s", check.describe(gain))
  end
  return function(shape)
    if #shape < 2 then check.fail("an orthogonal variable needs two axes or more, not %s", check.shape_text(shape)) end
    -- The orthogonal factor of a Gaussian matrix is uniform among all, as PyTorch's Q is.
    local draw = randn({ shape[1], axes.size(shape, 2) })
    local x = core.temporary(draw.shape, 0, 0)
    x:set(draw / sqrt(sum(draw ^ 2)))
    local step = core.loop(LIFT.steps + SETTLE.steps)
    local lifts = lt(step, LIFT.steps)
    local cube = shape[1] > draw.shape[2] and x:matmul(x:transpose():matmul(x)) or x:matmul(x:transpose()):matmul(x)
    x:set(where(lifts, LIFT.a, SETTLE.a) * x - where(lifts, LIFT.b, SETTLE.b) * cube)
    core.end_loop(step)
    return (gain or 1) * x:reshape(shape)
  end
end

---Refuses a part whose functions reach Params through globals, since those do not come with it.
---@param part any
---@param user string
function variables.expect_whole(part, user)
  local found, globals = core.parameters_in(part)
  local seen, waiting = {}, { globals }
  for _, reached in ipairs(waiting) do
    for name, value in pairs(reached) do
      local others, further = core.parameters_in(not seen[name] and value)
      seen[name], waiting[#waiting + 1] = true, next(further) and further or nil
      for parameter in pairs(others) do
        if not found[parameter] then
          return check.slip("%s was given a function that uses the global '%s', whose Params do not come with it; "
            .. "list the layers that you mean", user, name)
        end
      end
    end
  end
end

-- What was given to `freeze`. Layers make their parameters at their first call, so these are searched later.
local frozen = {}

---@param part any
---@return boolean found
local function freeze_now(part)
  local found = core.parameters_in(part)
  for parameter in pairs(found) do core.freeze(parameter) end
  return next(found) ~= nil
end

---Whether a layer, which need have no variable, is in what was frozen.
---@param layer table
---@return boolean
function variables.is_frozen(layer)
  for _, content in ipairs(core.contents(frozen, objects.apart)) do
    if content.value == layer then return true end
  end
  return false
end

local still = {} ---@type table<Tensor, boolean>

---Whether a layer's running statistic is in what was frozen.
---@param statistic Tensor
---@return boolean
function variables.keeps_still(statistic)
  still[statistic] = core.parameters_in(frozen, true)[statistic] ~= nil
    and not check.first_edition("freeze leaves the statistics of a RunningNorm to move")
  return still[statistic]
end

---Keeps a Param, or the Params and statistics of a layer or a list, as they start. Gradients still pass through.
---@generic T
---@param part T
---@return T
function freeze(part)
  if core.entry() then check.fail("freeze lasts for the whole run, so call it outside `train`; inside, use detach") end
  local line = core.line()
  table.insert(frozen, part)
  table.insert(context.after_naming, function()
    core.at(line)
    local found = freeze_now(part)
    for statistic in pairs(core.parameters_in(part, true)) do found = found or still[statistic] end
    variables.expect_whole(frozen, "freeze")
    if not found then check.fail("freeze found no Param in %s", check.describe(part)) end
  end)
  return part
end

---The gradient of `loss` for each Param that it reaches. `pairs` visits them in the order they were made.
---@param loss Tensor
---@return table<Tensor, Tensor>
function gradients(loss)
  loss = core.tensor(loss)
  if core.entry() ~= "train" or context.acting then check.fail("gradients can be taken only in `train`") end
  if core.domain_of(loss) or axes.size(loss.shape) ~= 1 then
    check.fail("a loss must be one number, and this has %s; reduce it, as with mean(loss)",
      core.domain_of(loss) and "one for each row" or "shape " .. check.shape_text(loss.shape))
  end
  freeze_now(frozen)
  local found = core.gradients(loss)
  if not next(found) then
    check.fail("this loss reaches no Param%s; a batch's fields carry no gradient, so run the policy on them again",
      frozen[1] and " that is not frozen" or "")
  end
  return found
end

Tensor.rand, Tensor.randn = rand, randn

return variables
