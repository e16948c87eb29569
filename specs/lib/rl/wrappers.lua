-- Does the work of Gymnasium's NormalizeObservation and NormalizeReward, so that their statistics are the run's state.
-- A worker sends what those wrappers were given: see runtime/python/tabula_rl/gym/wrappers.py.
local batch = require("rl.batch")
local context = require("tensor.context")
local moments = require("nn.moments")

local wrappers = {}

---@class Normalizer
---@field eps number
---@field gamma? number Of rewards.
---@field low? number Where a wrapper around it clips.
---@field high? number

---The weight of the mean of 0 and the variance of 1 that Gymnasium starts from, in samples.
local PRIOR = 1e-4

---@param x Tensor
---@param normalizer Normalizer
---@return Tensor
local function clipped(x, normalizer)
  x = normalizer.low and max(x, normalizer.low) or x
  return normalizer.high and min(x, normalizer.high) or x
end

---Makes the variables.
---@param rollout Rollout
function wrappers.join(rollout)
  local env, line = rollout.env, core.line()
  if env.normalizers.observation then
    local norm = moments.new(env.obs_shape) --[[@as table]]
    env.observation_norm, norm.fresh = norm, moments.new(env.obs_shape)
    table.insert(context.at_end, function()
      core.at(line)
      moments.hand_over(norm.fresh, norm)
    end)
  end
  if env.normalizers.reward then
    env.reward_norm = moments.new({})
    env.discounted_return = core.variable("episode", {}, nil, rollout.rows)
  end
end

---As in Gymnasium, the statistics include the observation itself, so a feature that never varied before cannot be huge.
---@param env Environment
---@param raw Tensor
---@return Tensor
function wrappers.observation(env, raw)
  local normalizer = env.normalizers.observation
  if not normalizer then return raw end
  local norm = env.observation_norm --[[@as Moments]]
  local own_share = 1 / (norm.count + (1 + PRIOR))
  local rest, gap = (norm.count + PRIOR) * own_share, raw - norm.mean
  local variance = rest * (max(norm.variance, 0) + own_share * gap * gap)
  return clipped(rest * gap / sqrt(variance + normalizer.eps), normalizer)
end

---Learns from a rollout.
---@param env Environment
---@param raw Tensor The observations.
---@param outcome Outcome
function wrappers.learn(env, raw, outcome)
  if env.normalizers.observation then moments.absorb(env.observation_norm.fresh, moments.of(raw)) end
  if not env.normalizers.reward then return end
  local earlier, keep = batch.carried(env.discounted_return, core.domain_of(raw) --[[@as Domain]])
  local discounted = earlier * env.normalizers.reward.gamma * (1 - outcome.terminated) + outcome.reward
  keep(discounted)
  moments.absorb(env.reward_norm, moments.of(discounted))
end

---@param env Environment
---@param raw Tensor
---@return Tensor
function wrappers.reward(env, raw)
  local normalizer = env.normalizers.reward
  return normalizer and clipped(raw / sqrt(max(env.reward_norm.variance, 0) + normalizer.eps), normalizer) or raw
end

---A dataset has what the wrappers were given. It gets their work done on it, and teaches them as a rollout would.
---@param env Environment
---@param fields table<string, Tensor> Of a minibatch.
function wrappers.apply_to_data(env, fields)
  if rawget(env, "observation_norm") and fields.obs then
    moments.absorb(env.observation_norm.fresh, moments.of(fields.obs))
    fields.obs = wrappers.observation(env, fields.obs)
    fields.next_obs = fields.next_obs and wrappers.observation(env, fields.next_obs)
  end
  if rawget(env, "reward_norm") and fields.reward then fields.reward = wrappers.reward(env, fields.reward) end
end

return wrappers
