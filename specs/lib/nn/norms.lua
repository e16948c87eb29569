-- Layers that normalise.
local check = require("tensor.check")
local context = require("tensor.context")
local moments = require("nn.moments")
local objects = require("tensor.objects")
local sums = require("tensor.sums")
local variables = require("tensor.variables")
local weights = require("nn.weights")

---Over the last axis, with a learned `weight` and `bias`.
---@param options? {eps?: Operand, bias?: boolean}
---@return Layer
function LayerNorm(options)
  local o = check.options("LayerNorm", options, {
    eps = { "a number", default = 1e-5, range = "above 0" }, bias = { "true or false", default = true },
  })
  local function vector(width) return { width } end
  local norm = {}
  local input = weights.defer(norm, "LayerNorm", {
    { name = "weight", shape = vector, init = function() return 1 end },
    { name = "bias", shape = vector, init = function() return 0 end, bias = o.bias },
  })
  return setmetatable(norm, {
    __index = weights.index,
    __call = function(layer, x)
      x = input(layer, x)
      local centred = x - mean(x, -1, true)
      local rest, variance = sums.spread(centred, function(y) return mean(y, -1, true) end)
      return (centred - rest) * (1 / sqrt(variance + o.eps)) * layer.weight + (layer.bias or 0)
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
