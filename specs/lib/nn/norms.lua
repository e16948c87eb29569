-- Layers that normalise.
local axes = require("tensor.axes")
local check = require("tensor.check")
local context = require("tensor.context")
local moments = require("nn.moments")
local objects = require("tensor.objects")
local sums = require("tensor.sums")
local variables = require("tensor.variables")
local weights = require("nn.weights")

local norms = {}

local FLOAT_EPSILON = 2 ^ -23

---The plans of a `weight` that starts at 1 and a `bias` that starts at 0, each a vector.
---@param affine boolean Whether there are any.
---@param bias boolean
---@return Plan[]
function norms.plans(affine, bias)
  local function vector(width) return { width } end
  local weight = { name = "weight", shape = vector, init = function() return 1 end }
  if not affine then weight.bias = false end
  return { weight, { name = "bias", shape = vector, init = function() return 0 end, bias = affine and bias } }
end

---A vector, or a number, shaped to run along `axis` of `x`.
---@param vector Operand
---@param x Tensor
---@param axis integer From 1.
---@return Operand
function norms.along(vector, x, axis)
  if not check.is_tensor(vector) then return vector end
  local shape = { -1 }
  for _ = axis + 1, #x.shape do shape[#shape + 1] = 1 end
  return reshape(vector, shape)
end

---@param x Tensor
---@param eps Operand
---@return Tensor With a mean of 0 and a variance of 1 along the last axis.
local function standardised(x, eps)
  local centred = x - mean(x, -1, true)
  local rest, variance = sums.spread(centred, function(y) return mean(y, -1, true) end)
  return (centred - rest) * (1 / sqrt(variance + eps))
end

---Over the last axis, with a learned `weight` and `bias`.
---@param options? {eps?: Operand, elementwise_affine?: boolean, bias?: boolean}
---@return Layer
function LayerNorm(options)
  local o = check.options("LayerNorm", options, {
    eps = { "a number", default = 1e-5, range = "above 0" }, bias = { "true or false", default = true },
    elementwise_affine = { "true or false", default = true },
  })
  local norm = {}
  local input = weights.defer(norm, "LayerNorm", norms.plans(o.elementwise_affine, o.bias))
  return setmetatable(norm, {
    __index = weights.index,
    __call = function(layer, x)
      return standardised(input(layer, x), o.eps) * (rawget(layer, "weight") or 1) + (layer.bias or 0)
    end,
  })
end

---Divides by the root of the mean square along the last axis, and multiplies by a learned `weight`.
---@param options? {eps?: Operand, elementwise_affine?: boolean}
---@return Layer
function RMSNorm(options)
  local o = check.options("RMSNorm", options, {
    eps = { "a number", default = FLOAT_EPSILON, range = "above 0" },
    elementwise_affine = { "true or false", default = true },
  })
  local norm = {}
  local input = weights.defer(norm, "RMSNorm", norms.plans(o.elementwise_affine, false))
  return setmetatable(norm, {
    __index = weights.index,
    __call = function(layer, x)
      x = input(layer, x)
      return x * (1 / sqrt(mean(x ^ 2, -1, true) + o.eps)) * (rawget(layer, "weight") or 1)
    end,
  })
end

---Standardises each of `groups` ranges of the channels, with all the axes after theirs. Each channel has a `weight`
---and a `bias`.
---@param groups integer
---@param options? {eps?: Operand, affine?: boolean, bias?: boolean, axis?: integer} The channels' axis is the first.
---@return Layer
function GroupNorm(groups, options)
  groups = check.size(groups, "a GroupNorm's number of groups")
  local o = check.options("GroupNorm", options, {
    eps = { "a number", default = 1e-5, range = "above 0" }, affine = { "true or false", default = true },
    bias = { "true or false", default = true }, axis = { "a number", default = 1 },
  })
  local norm = {}
  local input = weights.defer(norm, "GroupNorm", norms.plans(o.affine, o.bias), o.axis)
  return setmetatable(norm, {
    __index = weights.index,
    __call = function(layer, given)
      local x, axis = axes.resolve(input(layer, given), o.axis)
      if x.shape[axis] % groups ~= 0 then
        check.fail("the %d channels of shape %s do not split into %d groups", x.shape[axis], check.shape_text(x.shape),
          groups)
      end
      local y = standardised(x:reshape(axes.size(x.shape, 1, axis - 1) * groups, -1), o.eps):reshape(x.shape)
      return y * norms.along(rawget(layer, "weight") or 1, x, axis) + norms.along(layer.bias or 0, x, axis)
    end,
  })
end

---Gives `layer` the statistics that it uses, and `fresh` ones that join them when the iteration ends.
---@param layer table
---@param shape Shape
---@param line integer
local function keep_statistics(layer, shape, line)
  core.at(line)
  for name, variable in pairs(moments.new(shape)) do layer[name] = variable end
  layer.fresh = moments.new(shape)
  objects.apart[layer.fresh], weights.uncalled[layer] = true, nil
  layer._frozen = variables.keeps_still(layer.mean)
  if layer._frozen then return end
  table.insert(context.at_end, function()
    core.at(line)
    if not layer._fed then check.fail("a RunningNorm learns from the rollout, but the policy never ran this one") end
    moments.hand_over(layer.fresh, layer)
  end)
end

---Whether statistics learn from `x`: in the policy as it acts, and from a dataset, whose steps no rollout has shown.
---@param x Tensor
---@return boolean?
local function is_fresh(x)
  local rows = context.rows[core.domain_of(x)]
  if not rows or core.entry() ~= "train" or context.muted or context.twin ~= "" then return false end
  local next_obs = rows.sights and rows.sights.next_obs
  return context.acting or rows.is_data and not (next_obs and core.depends(x, next_obs))
end

---Standardises each feature by the `mean` and `variance` of all that the policy gave it in earlier iterations.
---@param options? {eps?: Operand, clip?: Operand|false}
---@return Layer
function RunningNorm(options)
  local o = check.options("RunningNorm", options, {
    eps = { "a number", default = 1e-8, range = "above 0" },
    clip = { "a number or false", default = 10, range = "above 0" },
  })
  local line = core.line()
  local norm = setmetatable({}, {
    __index = function(_, name)
      if name ~= "mean" and name ~= "variance" and name ~= "count" then return nil end
      check.slip("a RunningNorm makes its '%s' at its first call, so there is none yet", name)
    end,
    __call = function(layer, x)
      x = core.tensor(x)
      if not rawget(layer, "mean") then keep_statistics(layer, x.shape, line) end
      if check.shape_text(x.shape) ~= check.shape_text(layer.mean.shape) then
        check.fail("the RunningNorm of %s takes shape %s, as at its first call, but this value has shape %s",
          core.line_text(line), check.shape_text(layer.mean.shape), check.shape_text(x.shape))
      end
      if is_fresh(x) and not layer._frozen then
        local acting = context.acting
        context.acting, layer._fed = false, true -- nothing in the policy reads the fresh statistics
        moments.absorb(layer.fresh, moments.of(x))
        context.acting = acting
      end
      local y = (x - layer.mean) * (1 / sqrt(max(layer.variance, 0) + o.eps))
      return o.clip and clamp(y, -o.clip, o.clip) or y
    end,
  })
  weights.uncalled[norm] = true
  return objects.fix_layer(norm, "a RunningNorm")
end

return norms
