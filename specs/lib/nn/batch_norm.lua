-- BatchNorm. It has no mode to set: where its input comes from says which statistics it applies.
local axes = require("tensor.axes")
local check = require("tensor.check")
local context = require("tensor.context")
local norms = require("nn.norms")
local objects = require("tensor.objects")
local variables = require("tensor.variables")
local weights = require("nn.weights")

---Whether `with_running_stats` is at work.
local is_held = false

---Calls `run` with these arguments, while every BatchNorm applies its running statistics and leaves them alone.
---@param run Layer
---@param ... any
---@return any ...
function with_running_stats(run, ...)
  check.callable(run, "the first argument of with_running_stats")
  if type(run) == "function" and check.count(...) > core.arity(run) then
    check.slip("this function takes %d argument(s), and would drop the rest", (core.arity(run)))
  end
  local outer = is_held
  is_held = true
  local results = table.pack(run(...))
  is_held = outer
  return table.unpack(results, 1, results.n)
end

---Gives the number of values that each channel has in a batch's valid steps, and a function that averages them.
---@param x Tensor
---@param axis integer
---@return Operand count
---@return fun(y: Tensor): Tensor average
local function over_batch(x, axis)
  local domain, shape = core.domain_of(x) --[[@as Domain]], x.shape
  local rows, before, after = context.rows[domain], axes.size(shape, 1, axis - 1), axes.size(shape, axis + 1)
  local count = before * after * (rows.valid and core.batch_reduce("add", rows.valid) or rows.count * rows.steps)
  return count, function(y)
    local summed = core.spread(y:reshape(before, shape[axis], after):sum(3):sum(1), domain)
    return core.batch_reduce("add", rows.valid and where(rows.valid, summed, 0) or summed) / max(count, 1)
  end
end

---The mean and the population's variance of each channel, from its values less some constant. They keep most digits if
---that is near their mean. Neither average waits for the other.
---@param shifted Tensor
---@param average fun(y: Tensor): Tensor
---@return Tensor mean Less the constant.
---@return Tensor variance
local function moments_of(shifted, average)
  local rest = average(shifted)
  return rest, max(average(shifted ^ 2) - rest ^ 2, 0)
end

---Counts a batch, unless it has too few values for a variance.
---@param layer table
---@param momentum Operand|false
---@param count Operand
---@return Tensor rate How far it moves the running statistics.
local function count_batch(layer, momentum, count)
  layer.num_batches_tracked:set(layer.num_batches_tracked + gt(count, 1))
  return where(gt(count, 1), momentum or (1 / max(layer.num_batches_tracked, 1)), 0)
end

---@param statistics {running_mean: Tensor, running_var: Tensor}
---@param rate Tensor
---@param centre Tensor
---@param variance Tensor
local function move(statistics, rate, centre, variance)
  statistics.running_mean:set(lerp(statistics.running_mean, detach(centre), rate))
  statistics.running_var:set(lerp(statistics.running_var, detach(variance), rate))
end

---Statistics that move up from zeros, and join the layer's when the iteration ends. Its own then lose that `share`.
---@param layer table
---@param line integer
---@return {running_mean: Tensor, running_var: Tensor, share: Tensor}
local function pending(layer, line)
  if rawget(layer, "fresh") then return layer.fresh end
  local shape = layer.running_mean.shape
  local fresh = { running_mean = Var(shape), running_var = Var(shape), share = Var({}) }
  layer.fresh, objects.apart[fresh] = fresh, true
  table.insert(context.at_end, function()
    core.at(line)
    for _, name in ipairs{ "running_mean", "running_var" } do
      layer[name]:set((1 - fresh.share) * layer[name] + fresh[name])
    end
    for _, variable in pairs(fresh) do variable:set(0) end
  end)
  return fresh
end

---Makes the layer's statistics at its first call, and refuses another number of channels later.
---@param layer table
---@param x Tensor
---@param axis integer
---@param line integer
local function keep_statistics(layer, x, axis, line)
  local held = rawget(layer, "running_mean")
  if held and check.shape_text(held.shape) ~= check.shape_text{ x.shape[axis] } then
    check.fail("the BatchNorm of %s takes %d channels, as at its first call, but this value has shape %s",
      core.line_text(line), axes.size(held.shape), check.shape_text(x.shape))
  end
  core.at(line)
  layer.running_mean = held or Var(x.shape[axis])
  layer.running_var = rawget(layer, "running_var") or Var(x.shape[axis], 1)
  layer.num_batches_tracked = rawget(layer, "num_batches_tracked") or Var({})
end

---@class BatchNormOptions
---@field eps? Operand
---@field momentum? Operand|false With false, the running statistics are plain averages over the batches. That is the
---default where a policy is replayed on its rollout, and 0.1 is elsewhere.
---@field affine? boolean
---@field bias? boolean
---@field axis? integer Of the channels. The first by default.

---PyTorch's BatchNorm1d, 2d and 3d. It applies a batch's own statistics only where it is being trained, and not even
---there if it is replaying the policy on its rollout, which must give what it gave when it acted.
---@param options? BatchNormOptions
---@return Layer
function BatchNorm(options)
  local o = check.options("BatchNorm", options, {
    eps = { "a number", default = 1e-5, range = "above 0" },
    momentum = { "a number or false", range = "from 0 to 1" },
    affine = { "true or false", default = true }, bias = { "true or false", default = true },
    axis = { "a number", default = 1 },
  })
  local norm, line, has_acted = {}, core.line(), false
  local input = weights.defer(norm, "BatchNorm", norms.plans(o.affine, o.bias), o.axis)

  ---Gives `x` less a mean, and the variance that goes with that.
  local function centred(layer, x, axis, given)
    local rows, by_running = context.rows[core.domain_of(x)], x - norms.along(layer.running_mean, x, axis)
    has_acted = has_acted or context.acting and context.twin == ""
    local learns = rows and core.entry() == "train" and not (context.acting or context.muted or is_held)
    if variables.keeps_still(layer.running_mean) or not learns or context.twin ~= "" then
      return by_running, layer.running_var
    end

    local count, average = over_batch(x, axis)
    local unbiased = count / max(count - 1, 1)
    if has_acted and not rows.is_drawn then
      -- To move these statistics is to change the policy, and with a short memory that undoes what it has learned.
      local fresh, rate = pending(layer, line), count_batch(layer, o.momentum or false, count)
      local rest, variance = moments_of(detach(by_running), average)
      move(fresh, rate, layer.running_mean + rest, unbiased * variance)
      fresh.share:set(lerp(fresh.share, 1, rate))
      return by_running, layer.running_var
    end

    if rows.count * rows.steps * axes.size(x.shape) == x.shape[axis] then
      check.fail("a BatchNorm needs more than one value for each channel, and this batch has one step of shape %s",
        check.shape_text(x.shape))
    end
    local rough = average(detach(x))
    local shifted = reshape(weights.with_idle_bias(given, axis), x.shape) - norms.along(rough, x, axis)
    local rest, variance = moments_of(shifted, average)
    move(layer, count_batch(layer, o.momentum == nil and 0.1 or o.momentum, count), rough + rest, unbiased * variance)
    return shifted - norms.along(rest, x, axis), variance
  end

  return setmetatable(norm, {
    __index = weights.index,
    __call = function(layer, given)
      local x, axis = axes.resolve(input(layer, given), o.axis)
      keep_statistics(layer, x, axis, line)
      local y, variance = centred(layer, x, axis, given)
      local scale = (rawget(layer, "weight") or 1) / sqrt(variance + o.eps)
      y = y * norms.along(scale, x, axis) + norms.along(layer.bias or 0, x, axis)
      core.fingerprint(y, core.fingerprint(x) ~ core.fingerprint(layer.running_mean)) -- in either mode
      return y
    end,
  })
end
