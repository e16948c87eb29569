-- Optimizers. `optimizer:step(loss)` updates only the parameters that the loss reaches.
local axes = require("tensor.axes")
local check = require("tensor.check")
local context = require("tensor.context")
local objects = require("tensor.objects")
local sums = require("tensor.sums")
local variables = require("tensor.variables")

---What belongs to a parameter is kept under it as a key, so `optimizer[weight].m` is saved as "optimizer.weight.m".
---@class Optimizer
---@field step fun(self: Optimizer, loss: Tensor)
---@field apply fun(self: Optimizer, gradients: table<Tensor, Tensor>) The same, from the gradients.
---@field _lr? Operand The rate to log. The underscore keeps it from naming a variable.
---@field [integer] Optimizer
---@field [Tensor] table<string, Tensor>

---@class OptimizerRule
---@field max_grad_norm? Operand|false Gradients are scaled down together to this norm, if they exceed it.
---@field slots? fun(shape: Shape): table<string, Tensor> The variables that each parameter needs.
---@field update fun(weight: Tensor, gradient: Tensor, slots: table<string, Tensor>)

local MAX_GRAD_NORM = { "a number", default = false, range = "at least 0" }

---@param limit Operand|false The most that the norm of all the gradients may be.
---@param update fun(self: Optimizer, found: table<Tensor, Tensor>)
---@return Optimizer
local function stepping(limit, update)
  local optimizer = objects.fix({}, "an optimizer")
  function optimizer.apply(self, found)
    if self ~= optimizer or type(found) ~= "table" then check.fail("write optimizer:apply(gradients(loss))") end
    for weight in pairs(found) do
      if not core.variable_id(weight) then check.fail("apply takes a table from each Param to its gradient") end
    end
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
  return stepping(rule.max_grad_norm, function(self, found)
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
  }))
end

---@class ParamGroup
---@field optimizer Optimizer
---@field params? Layer|Tensor|(Layer|Tensor)[] All by default.
---@field only? fun(weight: Tensor): boolean Narrows them, as by shape.

---@param groups ParamGroup[]
---@param weight Tensor
---@return integer?
local function first_group_with(groups, weight)
  for i, group in ipairs(groups) do
    local holds = group.params == nil or core.parameters_in(group.params)[weight]
    local chosen = holds and (not group.only or group.only(weight))
    if core.is_condition(chosen) then check.slip("a group's `only` must answer while tracing, as by a shape") end
    if chosen then return i end
  end
end

---One optimizer made of several. Each parameter goes to the first group that takes it, after one gradient pass and one
---clip over them all.
---@param options {[integer]: ParamGroup, max_grad_norm?: Operand}
---@return Optimizer
function ParamGroups(options)
  local known = { max_grad_norm = MAX_GRAD_NORM }
  for i = 1, type(options) == "table" and #options or 0 do known[i] = { "a table" } end
  local o, _groups, line = check.options("ParamGroups", options, known), {}, core.line()
  if #o == 0 then check.fail("ParamGroups takes a list of groups, each as { params = layer, optimizer = Adam() }") end

  local combined = stepping(o.max_grad_norm, function(self, found)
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
      optimizer = { "a table", required = true }, params = { "a layer, a Param or a list" }, only = { "a function" },
    })
    if not rawget(group.optimizer, "apply") then check.fail("a group's option 'optimizer' must be an optimizer") end
    _groups[i], combined[i] = group, group.optimizer
    combined._lr = combined._lr or group.optimizer._lr
    table.insert(context.at_end, function()
      core.at(line)
      variables.expect_whole(group.params, "a group")
      if group.params and not next((core.parameters_in(group.params))) then check.fail("group %d has no Param", i) end
    end)
  end
  return combined
end

---@param name string
---@param given? table
---@param defaults table<string, number>
---@return table<string, any>
local function settings(name, given, defaults)
  local known = { max_grad_norm = MAX_GRAD_NORM }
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
  rule.max_grad_norm = o.max_grad_norm
  local optimizer = following(rule)
  optimizer._lr = o.lr
  return optimizer
end

---@param options? {lr?: Operand, momentum?: Operand, max_grad_norm?: Operand}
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
---max_grad_norm?: Operand}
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
---@param options? {lr?: Operand, momentum?: Operand, weight_decay?: Operand, max_grad_norm?: Operand}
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
