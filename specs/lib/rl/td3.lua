-- Twin delayed deep deterministic policy gradient.
local check = require("tensor.check")
local critics = require("rl.critics")
local off_policy = require("rl.off_policy")
local values = require("rl.values")

---@class TD3Options: CriticOptions
---@field policy_delay? integer The actor and all the targets move once in so many updates.
---@field target_policy_noise? Operand The deviation of the noise on the next action.
---@field target_noise_clip? Operand

---@param pi Distribution
---@return Tensor
local function action_of(pi)
  if not pi.mode then check.fail("TD3 needs a policy whose distribution has a `mode`, such as a Gaussian") end
  return flatten(pi:mode())
end

---@param options TD3Options The policy's `mode` is what is learned, and its samples only explore.
---@return table|fun() train
function TD3(options)
  local o = critics.settings("TD3", options, {
    policy_delay = { "a number", default = 2 },
    target_policy_noise = { "a number", default = 0.2, range = "at least 0 and finite" },
    target_noise_clip = { "a number", default = 0.5, range = "at least 0" },
  }) --[[@as TD3Options]]
  local delay, updates = check.size(o.policy_delay, "TD3's option 'policy_delay'"), Counter()
  local target, targets = copy(o.rollout.policy), copy(o.critics)

  return off_policy.train(o, { target = target, targets = targets, updates = updates }, function(b)
    local aim = action_of(off_policy.at_next(target, b))
    local noise = clamp(o.target_policy_noise * randn(aim, "smoothing"), -o.target_noise_clip, o.target_noise_clip)
    critics.learn(o, targets, b, o.reward_scale * b.reward, aim + noise)

    updates:set(updates + 1)
    when((updates % delay):eq(0), function()
      local action = action_of(off_policy.at(o.rollout.policy, b))
      local value = with_running_stats(critics.value, o, o.critics, 1, b.obs, action)
      critics.improve_actor(o, -mean(values.expected(value)))
      follow(target, o.rollout.policy, o.tau)
      follow(targets, o.critics, o.tau)
    end)
  end)
end
