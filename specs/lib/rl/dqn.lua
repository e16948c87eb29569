-- Deep Q-learning. Its n-step returns and priorities are the Replay's, and dueling and atoms are the QHead's.
local axes = require("tensor.axes")
local check = require("tensor.check")
local off_policy = require("rl.off_policy")
local steps = require("rl.step")
local values = require("rl.values")

---@class DQNOptions: OffPolicyOptions
---@field double? boolean Whether the policy, and not its target, chooses the next action.
---@field target_update_interval? integer In steps.
---@field mixer? fun(value: Tensor, obs: Tensor): Tensor The team's value, from that of each seat's action.

---@param miss Tensor
---@return Tensor
local function huber(miss) return where(abs(miss):lt(1), 0.5 * miss ^ 2, abs(miss) - 0.5) end

---@param mixer function
---@param value Value
---@param obs Tensor
---@return Tensor
local function mixed(mixer, value, obs)
  if not check.is_tensor(value) then check.fail("a mixer takes numbers, so its QHead can have no atoms") end
  local team = mixer(reshape(value --[[@as Tensor]], {}), obs)
  if not check.is_tensor(team) or axes.size(team.shape) ~= 1 then
    check.fail("a mixer must return one number, the team's value, as sum(all_agents(value), 1) is")
  end
  return reshape(team, {})
end

---@param options DQNOptions The policy returns an EpsilonGreedy, whose values are what is learned.
---@return table|fun() train
function DQN(options)
  local o = off_policy.settings("DQN", options, {
    double = { "true or false", default = false },
    target_update_interval = { "a number", default = 500 },
    mixer = { "a function" },
    tau = { "a number", default = 1, range = "from 0 to 1" },
    batch_size = { "a number", default = 128 },
  }) --[[@as DQNOptions]]
  local env, learner = o.rollout.env, o.mixer and { o.rollout.policy, o.mixer } or o.rollout.policy
  local twin = copy(learner)
  local target = (o.mixer and twin[1] or twin) --[[@as function]]
  if #env.heads ~= 1 or env.continuous > 0 then
    check.fail("DQN needs one discrete head, but the environment has %s", check.actions_text(env.heads, env.continuous))
  end
  local interval = check.size(o.target_update_interval, "DQN's option 'target_update_interval'")
  local period = math.max(1, interval // off_policy.steps_per_iteration(o))

  local function update(b)
    local pi = off_policy.at(o.rollout.policy, b) --[[@as EpsilonGreedy]]
    if not rawget(pi, "_values") then check.fail("DQN needs a policy that returns an EpsilonGreedy") end
    local chooser = o.double and with_running_stats(steps.call, o.rollout.policy, b.next_obs, b.next_step)
    local later = off_policy.at_next(target, b)
    local best = values.of_action(later._values, (chooser or later):mode())
    local value = values.of_action(pi._values, b.action)
    if o.mixer then value, best = mixed(o.mixer, value, b.obs), mixed(twin[2], best, b.next_obs) end
    local losses, priority = values.loss(value, values.target(o.reward_scale * b.reward, b.discount, best), huber)
    local loss = mean(b.weight * losses)
    metric("q_loss", loss)
    metric("q_value", values.expected(value))
    metric("epsilon", pi.epsilon)
    b.priority = priority
    o.optimizer:step(loss)
  end

  local function move_target() follow(twin, learner, o.tau) end

  return off_policy.train(o, { target = twin }, update, function() every(period, move_target) end)
end
