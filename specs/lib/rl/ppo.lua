-- Proximal policy optimisation.
local advantages = require("rl.advantages")
local batch = require("rl.batch")
local check = require("tensor.check")
local context = require("tensor.context")
local objects = require("tensor.objects")
local optimizers = require("nn.optimizers")
local steps = require("rl.step")

local ppo = {}

---@class PPOOptions
---@field rollout Rollout
---@field optimizer Optimizer
---@field minibatch? integer In steps. A quarter of the rollout by default, or the nearest part that fits.
---@field epochs? integer 4 by default. Give at most one of this and the next two.
---@field minibatches? integer In an iteration.
---@field replay_ratio? number An iteration has floor(ratio * rollout / minibatch) minibatches.
---@field accumulate? integer Each minibatch runs as this many parts in turn.
---@field gamma? Operand
---@field lambda? Operand
---@field clip? Operand
---@field value_clip? Operand|false The same as `clip` by default.
---@field value_coef? Operand
---@field entropy_coef? Operand
---@field normalize_advantages? boolean In each minibatch. True by default.
---@field fresh_advantages? boolean Whether each minibatch computes them from its current values.
---@field rho_clip? Operand With this or the next, advantages are V-trace's, from each step's latest ratio and value.
---@field c_clip? Operand
---@field priority_alpha? Operand With it, segments are drawn by their summed absolute advantage to this power.
---@field priority_beta? Operand The policy term of such a segment is weighed by its odds to minus this power.
---@field target_kl? Operand|false An iteration stops at the first minibatch whose KL estimate is above 1.5 times this.
---@field watch? fun(kl: Tensor) Is shown each minibatch's mean KL estimate, before the step.
---@field normalize_returns? boolean Whether rewards are divided by the running deviation of discounted returns.
---@field reward_scale? Operand
---@field reward_clip? Operand|false Rewards are clamped to ± this, after scaling.

ppo.OPTIONS = {
  rollout = { "a table", required = true },
  optimizer = { "a table", required = true },
  minibatch = { "a number" },
  epochs = { "a number" },
  minibatches = { "a number" },
  replay_ratio = { "a number" },
  accumulate = { "a number" },
  gamma = { "a number", default = 0.99, range = "from 0 to 1" },
  lambda = { "a number", default = 0.95, range = "from 0 to 1" },
  clip = { "a number", default = 0.2, range = "at least 0" },
  value_clip = { "a number", default = false, range = "at least 0" },
  value_coef = { "a number", default = 0.5, range = "at least 0 and finite" },
  entropy_coef = { "a number", default = 0.01, range = "at least 0 and finite" },
  normalize_advantages = { "true or false", default = true },
  fresh_advantages = { "true or false", default = false },
  rho_clip = { "a number", range = "at least 0" },
  c_clip = { "a number", range = "at least 0" },
  priority_alpha = { "a number", range = "at least 0 and finite" },
  priority_beta = { "a number", default = 1, range = "from 0 to 1", needs = "priority_alpha" },
  target_kl = { "a number", default = false, range = "at least 0" },
  watch = { "a function" },
  normalize_returns = { "true or false", default = false },
  reward_scale = { "a number", default = 1, range = "finite" },
  reward_clip = { "a number", default = false, range = "above 0" },
}

---@param o PPOOptions
---@return MinibatchOptions
local function schedule(o)
  local total, parts = o.rollout.rows * o.rollout.horizon, 4
  while o.rollout.rows % parts ~= 0 do parts = parts - 1 end
  local size = check.size(o.minibatch or total // parts, "a minibatch's size")
  if (o.epochs and 1 or 0) + (o.minibatches and 1 or 0) + (o.replay_ratio and 1 or 0) > 1 then
    check.fail("PPO takes only one of 'epochs', 'minibatches' and 'replay_ratio'")
  end
  local count = o.minibatches
  if o.replay_ratio then
    -- The small addition keeps a ratio such as 0.29 of 100 from rounding down to 28.
    count = math.floor(o.replay_ratio * total / size + 1e-9)
    if count < 1 then check.fail("this replay ratio gives no whole minibatch of %d from %d steps", size, total) end
  end
  return { size = size, count = count, epochs = not count and (o.epochs or 4) or nil, accumulate = o.accumulate }
end

---Advantages from the latest values and ratios.
---@param b Batch
---@param value Tensor
---@param ratio Tensor
---@param o PPOOptions
---@return Tensor
local function current_advantages(b, value, ratio, o)
  local current = advantages.revalued(b, value)
  if not o.rho_clip and not o.c_clip then return gae(current, o.gamma, o.lambda) end
  return vtrace(current, o.gamma, o.lambda, ratio, o.rho_clip, o.c_clip)
end

---Whether minibatches write their values and ratios back, for the advantages and priorities of later ones.
---@param o PPOOptions
---@return boolean
local function writes_back(o)
  return (o.priority_alpha or not o.fresh_advantages and (o.rho_clip or o.c_clip)) and true or false
end

---The share of the targets' variance that the values account for. It is made of means that wait for no other, so that
---it costs no kernel, and is NaN if the targets vary by less than those can show.
---@param target Tensor Less any constant. One near its mean keeps the most digits.
---@param miss Tensor The target less the value.
---@return Tensor
local function explained_variance(target, miss)
  local square = mean(target ^ 2)
  local variance = square - mean(target) ^ 2
  return where(variance:gt(1e-5 * square), 1 - (mean(miss ^ 2) - mean(miss) ^ 2) / variance, 0 / 0)
end

---@param b Batch
---@param o PPOOptions
---@param usual_value Tensor The mean over the rollout.
---@return Tensor
---@return Tensor kl The estimate at each step.
local function loss(b, o, usual_value)
  local pi, value = steps.call(o.rollout.policy, b.obs, b.step)
  value = reshape(value, {})
  local log_ratio = reshape(pi:log_prob(b.action), {}) - b.log_prob
  local ratio = exp(log_ratio)
  local baseline = o.fresh_advantages and detach(value) or b.value
  local advantage = o.fresh_advantages and current_advantages(b, baseline, detach(ratio), o) or b.advantage
  local target = baseline + advantage
  local explained = explained_variance(target - usual_value, advantage)
  if o.normalize_advantages then advantage = normalize(advantage) end
  if o.priority_alpha then advantage = advantage * b.odds ^ -o.priority_beta end
  if writes_back(o) then b.value, b.ratio = value, ratio end

  -- The lesser of the gains with and without the clip. Choosing first keeps a ratio that overflows from meeting a zero.
  local loses = lt(advantage, 0)
  local clipped = where(loses, lt(ratio, 1 - o.clip), gt(ratio, 1 + o.clip))
  local gain = where(clipped, where(loses, 1 - o.clip, 1 + o.clip), ratio) * advantage
  local miss = (value - target) ^ 2
  if o.value_clip then
    miss = max(miss, (value:clamp(b.value - o.value_clip, b.value + o.value_clip) - target) ^ 2)
  end

  if not pi.entropy then
    check.within(o.entropy_coef, "the policy's distribution has no `entropy` method, so entropy_coef", "0")
  end
  local policy_loss, value_loss, entropy = -mean(gain), 0.5 * mean(miss), pi.entropy and mean(pi:entropy())
  metric("policy_loss", policy_loss)
  metric("value_loss", value_loss)
  if entropy then metric("entropy", entropy) end
  metric("approx_kl", ratio - 1 - log_ratio)
  if o.watch then o.watch(detach(mean(ratio - 1 - log_ratio))) end
  metric("clip_fraction", abs(ratio - 1):gt(o.clip))
  metric("explained_variance", explained)
  if o.optimizer._lr then metric("learning_rate", o.optimizer._lr) end
  return policy_loss + o.value_coef * value_loss - o.entropy_coef * (entropy or 0), ratio - 1 - log_ratio
end

---Learns from minibatches up to the first whose KL estimate is too large, which takes no step. The gradients are taken
---before that is known, since the backward pass then shares a kernel with the forward one.
---@param r Batch
---@param o PPOOptions
---@param minibatches MinibatchOptions
---@param usual_value Tensor
local function learn_within_target(r, o, minibatches, usual_value)
  local stopped, updates, kept = core.temporary({}, 0, 0), core.temporary({}, 0, 0), {}
  stopped:set(0)
  updates:set(0)
  local function finish()
    updates:set(updates + 1 - stopped)
    when(eq(stopped, 0), function() o.optimizer:apply(kept) end)
  end
  for b in batch.minibatches(r, minibatches, { stopped = stopped, finish = finish }) do
    local objective, kl = loss(b, o, usual_value)
    stopped:set(gt(mean(kl), 1.5 * o.target_kl))
    for weight, gradient in pairs(optimizers.taken(o.optimizer, gradients(objective))) do
      kept[weight] = core.temporary(weight.shape, 0, 0)
      kept[weight]:set(gradient)
    end
  end
  metric("updates", updates)
end

---@param owner string
---@param options table
---@param known table<string, Option>
---@return table<string, any>
function ppo.settings(owner, options, known)
  local o = check.options(owner, options, known)
  if not rawget(o.rollout, "horizon") then check.fail("%s's option 'rollout' must be a Rollout", owner) end
  if type(o.optimizer.step) ~= "function" then
    check.fail("%s's option 'optimizer' must be an optimizer, such as Adam{}", owner)
  end
  if o.target_kl and type(o.optimizer.apply) ~= "function" then
    check.fail("with 'target_kl', %s's optimizer needs a method `apply`, which takes the gradients", owner)
  end
  if options.value_clip == nil then o.value_clip = o.clip end
  return o
end

---Gives a function that does one iteration, and returns its batch with the `target` of each value.
---@param o PPOOptions
---@return fun(): Batch
function ppo.iteration(o)
  local line, minibatches = core.line(), schedule(o)
  local rollout, optimizer, returns = o.rollout, o.optimizer, o.normalize_returns and ReturnNorm(o.gamma)
  if writes_back(o) then
    minibatches.write_back = { "value", "ratio" }
    function minibatches.prepare(r)
      r.advantage = current_advantages(r, r.value, r.ratio, o)
      return o.priority_alpha and segment_sum(abs(r.advantage)) ^ o.priority_alpha + 1e-6
    end
  end

  local ran = not core.entry()
  table.insert(context.at_end, function()
    core.at(line)
    if not ran then check.slip("this makes a function, which nothing calls; write train = PPO{ ... }") end
  end)

  return function()
    core.at(line)
    ran = true
    local r = rollout()
    r.reward = (returns and returns(r) or r.reward) * o.reward_scale
    if o.reward_clip then r.reward = r.reward:clamp(-o.reward_clip, o.reward_clip) end
    r.advantage, r.ratio = gae(r, o.gamma, o.lambda), 1
    r.target = r.value + r.advantage
    local usual_value = mean(r.value)
    if o.target_kl then
      learn_within_target(r, o, minibatches, usual_value)
    else
      for b in r:minibatches(minibatches) do optimizer:step((loss(b, o, usual_value))) end
    end
    return r
  end
end

---@param options PPOOptions The defaults are CleanRL's.
---@return fun() train
function PPO(options)
  return ppo.iteration(ppo.settings("PPO", options, ppo.OPTIONS) --[[@as PPOOptions]])
end

---A learning rate that keeps the KL estimate near `target`. Give `rate.value` to the optimizer, and `rate` to PPO as
---`watch`. It changes by `factor` whenever the estimate is off by more than twice.
---@param options {lr: Operand, target?: Operand, factor?: Operand, low?: Operand, high?: Operand}
---@return table|fun(kl: Tensor)
function AdaptiveRate(options)
  local o = check.options("AdaptiveRate", options, {
    lr = { "a number", required = true, range = "at least 0 and finite" },
    target = { "a number", default = 0.01, range = "above 0" },
    factor = { "a number", default = 1.5, range = "at least 1" },
    low = { "a number", default = 1e-5, range = "at least 0 and finite" }, high = { "a number", default = 1e-2 },
  })
  check.within(o.high - o.low, "an AdaptiveRate's 'high' less its 'low'", "at least 0")
  return setmetatable(objects.fix({ value = Var({}, o.lr) }, "an AdaptiveRate"), {
    __call = function(rate, kl)
      -- A rollout's first minibatch has changed nothing, so its estimate says nothing.
      local small = lt(kl, 0.5 * o.target) * gt(kl, 1e-6 * o.target)
      local change = where(gt(kl, 2 * o.target), 1 / o.factor, where(small, o.factor, 1))
      rate.value:set(clamp(rate.value * change, o.low, o.high))
    end,
  })
end

return ppo
