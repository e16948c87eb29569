-- What layers share: how they make their variables, and how they refuse an input of the wrong width.
local axes = require("tensor.axes")
local check = require("tensor.check")
local objects = require("tensor.objects")

local weights = {}

---@class LinearOptions
---@field bias? boolean True by default.
---@field gain? Operand Scales the first weights, which with the bias are uniform in ±1 / sqrt(inputs).
---@field init? Initialiser Makes the weights instead, and the bias then starts at 0.

---The options of a layer with a weight and a bias, and those in `more`.
---@param owner string
---@param given? table
---@param more? table<string, Option>
---@return table<string, any>
function weights.options(owner, given, more)
  local known = more or {}
  known.bias, known.gain = { "true or false", default = true }, { "a number", default = 1, range = "finite" }
  known.init = { "an initialiser" }
  return check.options(owner, given, known)
end

---How a layer makes one Param, once it knows its input's width.
---@class Plan
---@field name string
---@field shape fun(width: integer): Shape
---@field init fun(width: integer): Initialiser
---@field bias? boolean Given for a bias: whether the layer is to have it.

---The plans of a `weight` whose first axis is its outputs, and of a `bias`.
---@param options LinearOptions
---@param shape fun(width: integer): Shape
---@return Plan[]
function weights.affine_plans(options, shape)
  local init = options.init
  local function within_bound(width)
    local bound = options.gain / math.sqrt(axes.size(shape(width), 2))
    return uniform(-bound, bound)
  end
  local function scaled()
    return function(sizes) return options.gain * (type(init) == "function" and init(sizes) or init) end
  end
  return {
    { name = "weight", shape = shape, init = init and scaled or within_bound },
    {
      name = "bias", bias = options.bias, shape = function(width) return { shape(width)[1] } end,
      init = init and function() return 0 end or within_bound,
    },
  }
end

-- No variable's name goes through a local that begins with an underscore.
local _waiting = {} ---@type table<table, {plans: Plan[], line: integer, own: table}> Layers that were never called.
local _unmade = {} ---@type table<Tensor, {plan: Plan, line: integer, after: fun()[]}>

---The layers that have variables yet to make, at their first call.
---@type table<table, boolean?>
weights.uncalled = {}

---@param layer table
---@param plan Plan
---@return Tensor
local function promise(layer, plan)
  local unmade = core.unmade()
  _unmade[unmade] = { plan = plan, line = _waiting[layer].line, after = {} }
  _waiting[layer].own[unmade] = true
  rawset(layer, plan.name, unmade)
  return unmade
end

---A layer's `__index`. Before the first call it gives a Param without a shape, which any layer that holds it can make.
---What looks like a Param and is not there is refused, unless the spec asks whether it is.
---@param layer table
---@param name any
---@return Tensor?
function weights.index(layer, name)
  if type(name) ~= "string" then return nil end
  local known = {}
  for _, plan in ipairs(_waiting[layer] and _waiting[layer].plans or {}) do
    if plan.name == name then
      if plan.bias == false or check.first_edition("a layer's Param is nil before its first call") then return nil end
      return promise(layer, plan)
    end
    known[plan.name] = true
  end
  if name:find("^bias") then return nil end
  local hint = core.suggest(name, next(known) and known or layer)
  if (hint ~= "" or name == "weight") and not select(3, core.mentions(name)) then
    check.slip("this layer has no '%s'%s", name, hint)
  end
end

---If a layer was given a Param that has no shape yet, makes that for inputs of this width.
---@param unmade any
---@param width integer
function weights.make(unmade, width)
  if not _unmade[unmade] then return end
  local plan, after = _unmade[unmade].plan, _unmade[unmade].after
  core.at(_unmade[unmade].line)
  core.become(unmade, Param(plan.shape(width), plan.init(width)))
  _unmade[unmade] = nil
  for _, run in ipairs(after) do run() end
end

---Calls `run` as soon as a Param that has no shape yet is made.
---@param unmade Tensor
---@param run fun()
function weights.once_made(unmade, run)
  table.insert(_unmade[unmade].after, run)
end

---A layer that was given its weight makes no bias.
---@param layer table
---@return boolean
local function is_tied(layer)
  local first = rawget(layer, _waiting[layer].plans[1].name)
  return first ~= nil and not _waiting[layer].own[first]
end

---Gives a layer that was never called each Param that it will make, without a shape.
---@param layer table
---@return boolean lacked Whether it lacked any.
function weights.promise_all(layer)
  local lacked = false
  for _, plan in ipairs(_waiting[layer] and _waiting[layer].plans or {}) do
    if rawget(layer, plan.name) == nil and (plan.bias == nil or plan.bias and not is_tied(layer)) then
      promise(layer, plan)
      lacked = true
    end
  end
  return lacked
end

---Makes the Params that the layer was not given.
---@param layer table
---@param width integer
local function make_all(layer, width)
  local tied = is_tied(layer)
  for _, plan in ipairs(_waiting[layer].plans) do
    local held = rawget(layer, plan.name)
    if held ~= nil and not tied and check.first_edition("a layer replaces a Param that it was given") then
      held, layer[plan.name] = nil, nil
    end
    if held == nil and (plan.bias == nil or plan.bias and not tied) then held = promise(layer, plan) end
    weights.make(held, width)
  end
  _waiting[layer], weights.uncalled[layer] = nil, nil
end

---Has `layer` learn its input's width at its first call. Its metatable needs `weights.index`. The result takes the
---layer and its input, and gives that with at least one axis.
---@param layer table
---@param name string
---@param plans Plan[] The first is of the weight that meets the input.
---@param axis? integer Where the width is: -1, or -3 for an image's channels.
---@return fun(layer: table, x: Operand): Tensor
function weights.defer(layer, name, plans, axis)
  local line = core.line()
  _waiting[layer] = { plans = plans, line = line, own = {} }
  weights.uncalled[layer], objects.apart[plans] = true, true -- an initialiser may read another layer
  return function(self, input)
    local x, position = axes.resolve(input, axis)
    local width = x.shape[position]
    if _waiting[self] then make_all(self, width) end
    for i, plan in ipairs(plans) do
      local held = rawget(self, plan.name)
      weights.make(held, width)
      if not check.is_tensor(held) and (plan.bias == nil or held and type(held) ~= "number") then
        check.fail("a %s's '%s' must be a Param, not %s", name, plan.name, check.describe(held))
      end
      local shape, wanted = check.is_tensor(held) and held.shape or plan.shape(width), plan.shape(width)
      if i == 1 and #shape == #wanted and (shape[2] or shape[1]) ~= width then
        check.fail("the %s of %s takes %d %s, as at its first call, but this value has shape %s", name,
          core.line_text(line), shape[2] or shape[1], axis and "channels" or "inputs", check.shape_text(x.shape))
      end
      if check.shape_text(shape) ~= check.shape_text(wanted) then
        check.slip("the %s of %s needs a '%s' of shape %s, but was given one of shape %s", name, core.line_text(line),
          plan.name, check.shape_text(wanted), check.shape_text(shape))
      end
    end
    return x
  end
end

---@param x Tensor
---@param weight Tensor [outputs, inputs]
---@param bias? Tensor
---@return Tensor
function weights.affine(x, weight, bias)
  return x:matmul(weight:transpose()) + (bias or 0)
end

local _biased = {} ---@type table<Tensor, {add: (fun(bias?: Tensor): Tensor), bias: Tensor, axis: integer}>

---A layer's result, `add(bias)`, in which the bias runs along `axis`. That counts from -1 for the last.
---@param bias Tensor?
---@param axis integer
---@param add fun(bias?: Tensor): Tensor
---@return Tensor
function weights.biased(bias, axis, add)
  local made = { result = add(bias), add = add, bias = bias, axis = axis } -- a local would give the result its name
  _biased[made.result] = bias and made
  return made.result
end

---`x`, for a use that cancels whatever is added along `axis`. The gradient of a bias there is then exactly 0. Otherwise
---it would be rounding, which Adam scales up to whole steps.
---@param x Tensor
---@param axis integer From 1.
---@return Tensor
function weights.with_idle_bias(x, axis)
  local made = _biased[x]
  return made and #x.shape + 1 + made.axis == axis and made.add(detach(made.bias) + 0 * made.bias) or x
end

return weights
