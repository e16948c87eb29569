-- Proximal policy optimisation.
local check = require("check")

---@class PPOOptions
---@field rollout Rollout
---@field optimizer Optimizer
---@field minibatch? integer In steps. A quarter of the rollout by default, or the nearest part that fits.
---@field epochs? integer 4 by default. Give at most one of this and the next two.
---@field minibatches? integer In an iteration.
---@field replay_ratio? number An iteration has floor(ratio * rollout / minibatch) minibatches.
---@field gamma? Operand
---@field lambda? Operand
---@field clip? Operand
---@field value_clip? Operand|false The same as `clip` by default.
---@field value_coef? Operand
---@field entropy_coef? Operand
---@field normalize_advantages? boolean In each minibatch. True by default.
---@field fresh_advantages? boolean Whether each minibatch computes them from its current values.
---@field reward_scale? Operand
---@field reward_clip? Operand|false Rewards are clamped to ± this, after scaling.

local OPTIONS = {
  rollout = { "a table", required = true },
  optimizer = { "a table", required = true },
  minibatch = { "a number" },
  epochs = { "a number" },
  minibatches = { "a number" },
  replay_ratio = { "a number" },
  gamma = { "a number", default = 0.99 },
  lambda = { "a number", default = 0.95 },
  clip = { "a number", default = 0.2 },
  value_clip = { "a number", default = false },
  value_coef = { "a number", default = 0.5 },
  entropy_coef = { "a number", default = 0.01 },
  normalize_advantages = { "true or false", default = true },
  fresh_advantages = { "true or false", default = false },
  reward_scale = { "a number", default = 1 },
  reward_clip = { "a number", default = false },
}

---@param o PPOOptions
---@return {size: integer, epochs?: integer, count?: integer}
local function schedule(o)
  local total, parts = o.rollout.envs * o.rollout.horizon, 4
  while o.rollout.envs % parts ~= 0 do parts = parts - 1 end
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
  return { size = size, count = count, epochs = not count and (o.epochs or 4) or nil }
end

---Advantages from `value`. Where no later step of the segment continues the episode, the rollout's value stands in.
---@param b Batch
---@param value Tensor
---@param o PPOOptions
---@return Tensor
local function fresh_advantages(b, value, o)
  local continues = (1 - b.truncated) * (0 * b.truncated + 1):next(0)
  local current = {
    reward = b.reward, terminated = b.terminated, truncated = b.truncated,
    value = value, next_value = where(continues, value:next(0), b.next_value),
  }
  return gae(current, o.gamma, o.lambda)
end

---@param b Batch
---@param o PPOOptions
---@return Tensor
local function loss(b, o)
  local pi, value = o.rollout.policy(b.obs)
  value = reshape(value, {})
  local baseline = o.fresh_advantages and detach(value) or b.value
  local advantage = o.fresh_advantages and fresh_advantages(b, baseline, o) or b.advantage
  local target = baseline + advantage
  if o.normalize_advantages then advantage = normalize(advantage) end

  local log_ratio = pi:log_prob(b.action) - b.log_prob
  local ratio = exp(log_ratio)
  local gain = min(ratio * advantage, ratio:clamp(1 - o.clip, 1 + o.clip) * advantage)
  local miss = (value - target) ^ 2
  if o.value_clip then
    miss = max(miss, (value:clamp(b.value - o.value_clip, b.value + o.value_clip) - target) ^ 2)
  end

  local policy_loss, value_loss, entropy = -mean(gain), 0.5 * mean(miss), mean(pi:entropy())
  metric("policy_loss", policy_loss)
  metric("value_loss", value_loss)
  metric("entropy", entropy)
  metric("approx_kl", ratio - 1 - log_ratio)
  metric("clip_fraction", abs(ratio - 1):gt(o.clip))
  return policy_loss + o.value_coef * value_loss - o.entropy_coef * entropy
end

---@param options PPOOptions The defaults are CleanRL's.
---@return fun() train
function PPO(options)
  local o = check.options("PPO", options, OPTIONS) --[[@as PPOOptions]]
  if not rawget(o.rollout, "horizon") then check.fail("PPO's option 'rollout' must be a Rollout") end
  if not o.optimizer.step then check.fail("PPO's option 'optimizer' must be an optimizer, such as Adam{}") end
  if options.value_clip == nil then o.value_clip = o.clip end
  local line, minibatches = core.place(), schedule(o)
  local rollout, optimizer = o.rollout, o.optimizer

  return function()
    core.at(line)
    local r = rollout()
    r.reward = r.reward * o.reward_scale
    if o.reward_clip then r.reward = r.reward:clamp(-o.reward_clip, o.reward_clip) end
    r.advantage = gae(r, o.gamma, o.lambda)
    for b in r:minibatches(minibatches) do optimizer:step(loss(b, o)) end
  end
end
