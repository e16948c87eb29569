-- Optimizers. `optimizer:step(loss)` updates only the parameters that the loss reaches, among any given `params`. The
-- gradients of the others are traced and never used, so the compiler drops them.
local axes = require("tensor.axes")
local check = require("tensor.check")
local context = require("tensor.context")
local objects = require("tensor.objects")
local parts = require("nn.parts")
local sums = require("tensor.sums")

local optimizers = {}

---What belongs to a parameter is kept under it as a key, so `optimizer[weight].m` is saved as "optimizer.weight.m".
---@class Optimizer
---@field step fun(self: Optimizer, loss: Tensor)
---@field apply fun(self: Optimizer, gradients: table<Tensor, Tensor>) The same, from the gradients.
---@field _lr? Operand The rate to log. The underscore keeps it from naming a variable.
---@field _params? Part All by default.
---@field [integer] Optimizer
---@field [Tensor] table<string, Tensor>

---@class OptimizerOptions
---@field params? Part What it updates. All by default.
---@field max_grad_norm? Operand|false Gradients are scaled down together to this norm, if they exceed it.

---@class OptimizerRule: OptimizerOptions
---@field slots? fun(shape: Shape): table<string, Tensor> The variables that each parameter needs.
---@field update fun(weight: Tensor, gradient: Tensor, slots: table<string, Tensor>)

local MAX_GRAD_NORM = { "a number", default = false, range = "at least 0" }
local PARAMS = { "a layer, a Param or a list" }

---Refuses `params` of which some item has nothing to train, once all layers have made their Params.
---@param params Part
---@param owner string
local function expect_parameters(params, owner)
  local line = core.line()
  table.insert(context.at_end, function()
    core.at(line)
    for _, item in ipairs(parts.items(params, owner .. "'s params")) do
      if parts.twins[item] then
        check.fail("%s was given a copy, which takes no gradient step; move it with follow(twin, x, tau)", owner)
      end
      if check.is_tensor(item) and not next(parts.trained(item)) and not parts.is_unmade(item) then
        check.fail("%s's params must be layers and Params, and one is a Var or some other value", owner)
      end
    end
    if not next(parts.trained(params)) then check.fail("%s has no Param", owner) end
  end)
end

---Those of the gradients that are of the optimizer's `params`.
---@param optimizer Optimizer
---@param found table<Tensor, Tensor>
---@return table<Tensor, Tensor>
function optimizers.taken(optimizer, found)
  if not optimizer._params then return found end
  local own, taken = parts.trained(optimizer._params), {}
  for weight, gradient in pairs(found) do taken[weight] = own[weight] and gradient end
  if not next(taken) then
    check.fail("this loss reaches none of the optimizer's params, other than through detach, a copy or what is frozen")
  end
  return taken
end

---@param options OptimizerOptions
---@param update fun(self: Optimizer, found: table<Tensor, Tensor>)
---@return Optimizer
local function stepping(options, update)
  local optimizer, limit = objects.fix({}, "an optimizer"), options.max_grad_norm
  optimizer._params, options.params = options.params, nil -- so that no variable's name goes through them
  if optimizer._params then expect_parameters(optimizer._params, "this optimizer") end
  function optimizer.apply(self, found)
    if self ~= optimizer or type(found) ~= "table" then check.fail("write optimizer:apply(gradients(loss))") end
    for weight in pairs(found) do
      if not core.variable_id(weight) then check.fail("apply takes a table from each Param to its gradient") end
    end
    found = optimizers.taken(self, found)
    local scale, clipped = limit and min(1, limit / (sums.norm(found) + 1e-6)) or 1, {}
    for weight, gradient in pairs(found) do clipped[weight] = gradient * scale end
    update(self, clipped)
  end
  function optimizer.step(self, loss)
    if self ~= optimizer then check.fail("call it with a colon, as in optimizer:step(loss)") end
    self:apply(gradients(loss))
  end
  return optimizer
end

---@param rule OptimizerRule
---@return Optimizer
local function following(rule)
  return stepping(rule, function(self, found)
    for weight, gradient in pairs(found) do
      self[weight] = self[weight] or rule.slots and rule.slots(weight.shape) or {}
      rule.update(weight, gradient, self[weight])
    end
  end)
end

---Makes an optimizer from its rule for one parameter.
---@param rule OptimizerRule
---@return Optimizer
function Optimizer(rule)
  return following(check.options("Optimizer", rule, {
    update = { "a function", required = true }, slots = { "a function" }, max_grad_norm = MAX_GRAD_NORM,
    params = PARAMS,
  }))
end

---@class ParamGroup
---@field optimizer Optimizer
---@field params? Part Its optimizer's by default.
---@field only? fun(weight: Tensor): boolean Narrows them, as by shape.

---@param params? Part
---@param weight Tensor
---@return boolean
local function has(params, weight)
  if core.first_edition and params then return core.parameters_in(params)[weight] ~= nil end
  return params == nil or parts.trained(params)[weight] ~= nil
end

---@param groups ParamGroup[]
---@param weight Tensor
---@return integer?
local function first_group_with(groups, weight)
  for i, group in ipairs(groups) do
    local holds = has(group.params, weight) and has(rawget(group.optimizer, "_params"), weight)
    local chosen = holds and (not group.only or group.only(weight))
    if core.is_condition(chosen) then check.slip("a group's `only` must answer while tracing, as by a shape") end
    if chosen then return i end
  end
end

---One optimizer made of several. Each parameter goes to the first group that takes it, after one gradient pass and one
---clip over them all.
---@param options {[integer]: ParamGroup, params?: Part, max_grad_norm?: Operand}
---@return Optimizer
function ParamGroups(options)
  local known = { params = PARAMS, max_grad_norm = MAX_GRAD_NORM }
  for i = 1, type(options) == "table" and #options or 0 do known[i] = { "a table" } end
  local o, _groups, line = check.options("ParamGroups", options, known), {}, core.line()
  if #o == 0 then check.fail("ParamGroups takes a list of groups, each as { params = layer, optimizer = Adam() }") end

  local combined = stepping(o, function(self, found)
    core.at(line)
    local shares = {}
    for weight, gradient in pairs(found) do
      local i = first_group_with(_groups, weight) or check.fail("no group takes a Param of shape %s that the loss "
        .. "reaches; freeze it, or end with a group that has no `params`", check.shape_text(weight.shape))
      ---@cast i integer
      shares[i] = shares[i] or {}
      shares[i][weight] = gradient
    end
    for i, share in pairs(shares) do self[i]:apply(share) end
  end)
  for i, given in ipairs(o) do
    local group = check.options("a group", given, {
      optimizer = { "a table", required = true }, params = PARAMS, only = { "a function" },
    })
    if not rawget(group.optimizer, "apply") then check.fail("a group's option 'optimizer' must be an optimizer") end
    _groups[i], combined[i] = group, group.optimizer
    combined._lr = combined._lr or group.optimizer._lr
    if group.params then expect_parameters(group.params, "group " .. i) end
  end
  return combined
end

---@param name string
---@param given? table
---@param defaults table<string, number>
---@return table<string, any>
local function settings(name, given, defaults)
  local known = { params = PARAMS, max_grad_norm = MAX_GRAD_NORM }
  for option, default in pairs(defaults) do
    local decays = option == "momentum" or option:match("^beta")
    known[option] = { "a number", default = default, range = "at least 0 and " .. (decays and "below 1" or "finite") }
  end
  return check.options(name, given, known)
end

---@param o table<string, any> From `settings`.
---@param rule OptimizerRule
---@return Optimizer
local function with_settings(o, rule)
  rule.max_grad_norm, rule.params, o.params = o.max_grad_norm, o.params, nil
  local optimizer = following(rule)
  optimizer._lr = o.lr
  return optimizer
end

---@param options? {lr?: Operand, momentum?: Operand, params?: Part, max_grad_norm?: Operand}
---@return Optimizer
function SGD(options)
  local o = settings("SGD", options, { lr = 1e-3, momentum = 0 })
  return with_settings(o, {
    slots = function(shape) return { m = o.momentum ~= 0 and Var(shape) or nil } end,
    update = function(weight, gradient, slots)
      if slots.m then slots.m:set(o.momentum * slots.m + gradient) end
      weight:set(weight - o.lr * (slots.m or gradient))
    end,
  })
end

---1 - beta ^ step, without the cancellation that would cost it four digits for a beta near 1.
---@param beta Operand
---@param step Tensor
---@return Tensor
local function bias_correction(beta, step)
  local half = tanh(0.5 * step * log(beta))
  return 2 * half / (half - 1)
end

---Adam, with decoupled weight decay.
---@param options? {lr?: Operand, beta1?: Operand, beta2?: Operand, eps?: Operand, weight_decay?: Operand,
---params?: Part, max_grad_norm?: Operand}
---@return Optimizer
function Adam(options)
  local o = settings("Adam", options, { lr = 1e-3, beta1 = 0.9, beta2 = 0.999, eps = 1e-8, weight_decay = 0 })
  return with_settings(o, {
    slots = function(shape) return { m = Var(shape), v = Var(shape), step = Counter() } end,
    update = function(weight, gradient, slots)
      slots.step:set(slots.step + 1)
      slots.m:set(lerp(slots.m, gradient, 1 - o.beta1))
      slots.v:set(o.beta2 * slots.v + (1 - o.beta2) * gradient * gradient) -- the square alone may overflow
      local rate = o.lr / bias_correction(o.beta1, slots.step)
      local deviation = sqrt(slots.v) * (1 / sqrt(bias_correction(o.beta2, slots.step))) + o.eps
      weight:set(weight * (1 - o.lr * o.weight_decay) - rate * slots.m / deviation)
    end,
  })
end

local NEWTON_SCHULZ = {
  { 4.0848, -6.8946, 2.9270 },
  { 3.9505, -6.3029, 2.6377 },
  { 3.7418, -5.5913, 2.3037 },
  { 2.8769, -3.1427, 1.2046 },
  { 2.8366, -3.0525, 1.2012 },
}

---Pushes the singular values of matrix `x` towards 1, through the smaller of its two Gram matrices.
---@param x Tensor
---@return Tensor
local function orthogonalize(x)
  local tall = x.shape[1] > x.shape[2]
  x = x * (1 / max(sums.norm{ x }, 1e-7)) -- one division
  for _, step in ipairs(NEWTON_SCHULZ) do
    local gram = tall and x:transpose():matmul(x) or x:matmul(x:transpose())
    local polynomial = step[2] * gram + step[3] * gram:matmul(gram)
    x = step[1] * x + (tall and x:matmul(polynomial) or polynomial:matmul(x))
  end
  return x
end

---Nesterov momentum, orthogonalised. Every parameter is taken as a matrix, and a vector as one row.
---@param options? {lr?: Operand, momentum?: Operand, weight_decay?: Operand, params?: Part, max_grad_norm?: Operand}
---@return Optimizer
function Muon(options)
  local o = settings("Muon", options, { lr = 0.02, momentum = 0.95, weight_decay = 0 })
  return with_settings(o, {
    slots = function(shape) return { m = Var(shape) } end,
    update = function(weight, gradient, slots)
      local rows = #weight.shape > 1 and weight.shape[1] or 1
      local columns = axes.size(weight.shape) // rows
      slots.m:set(o.momentum * slots.m + gradient)
      local direction = orthogonalize(reshape(gradient + o.momentum * slots.m, rows, columns))
      local rate = o.lr * math.sqrt(math.max(1, rows / columns))
      weight:set(weight * (1 - o.lr * o.weight_decay) - rate * direction:reshape(weight.shape))
    end,
  })
end

return optimizers
