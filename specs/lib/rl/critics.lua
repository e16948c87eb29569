-- The critics of SAC and TD3, which value an observation and a continuous action.
local axes = require("tensor.axes")
local check = require("tensor.check")
local off_policy = require("rl.off_policy")
local values = require("rl.values")

local critics = {}

---@class CriticOptions: OffPolicyOptions
---@field critics Layer[] Each takes the flat observation and the action, joined. A function may take them apart.
---@field actor_optimizer? Optimizer `optimizer` by default.

---@param owner string
---@param options table
---@param own table<string, Option>
---@return table<string, any>
function critics.settings(owner, options, own)
  own.critics, own.actor_optimizer = { "a table", required = true }, { "a table" }
  local o = off_policy.settings(owner, options, own)
  local env = o.rollout.env
  if env.choices > 0 then
    check.fail("%s needs continuous actions alone, but the environment has %s", owner,
      check.actions_text(env.heads, env.continuous))
  end
  if getmetatable(o.critics) or #o.critics == 0 then
    check.fail("%s's option 'critics' must be a list, as in critics = { first, second }", owner)
  end
  for i, critic in ipairs(check.list(o.critics, "the critics")) do check.callable(critic, "critic " .. i) end
  o.actor_optimizer = o.actor_optimizer or o.optimizer
  return o
end

---@param o CriticOptions
---@param networks Layer[] The critics, or their targets.
---@param i integer
---@param obs Tensor
---@param action Tensor
---@return Value
function critics.value(o, networks, i, obs, action)
  action = clamp(flatten(action), -1, 1) -- as the environment gets it
  local takes_both = type(o.critics[i]) == "function" and core.arity(o.critics[i] --[[@as function]]) > 1
  local value = networks[i](table.unpack(takes_both and { obs, action } or { concat{ flatten(obs), action } }))
  local expected = values.is_value(value) and values.expected(value)
  if not expected or axes.size(expected.shape) ~= 1 then
    check.fail("critic %d must give one value, as a QHead or a Linear(1) does, not %s", i,
      expected and "shape " .. check.shape_text(expected.shape) or check.describe(value))
  end
  return values.single(value)
end

---The value by whichever of `networks` expects the least.
---@param o CriticOptions
---@param networks Layer[]
---@param obs Tensor
---@param action Tensor
---@return Value
function critics.least(o, networks, obs, action)
  local least = critics.value(o, networks, 1, obs, action)
  for i = 2, #networks do
    local value = critics.value(o, networks, i, obs, action)
    if not values.alike(least, value) then check.fail("critics 1 and %d must have the same atoms, or none", i) end
    least = values.lesser(least, value)
  end
  return least
end

---@param miss Tensor
---@return Tensor
local function square(miss) return miss ^ 2 end

---Steps every critic towards `reward`, plus the discounted least value that `targets` give the next action.
---@param o CriticOptions
---@param targets Layer[]
---@param b Batch
---@param reward Tensor
---@param next_action Tensor
function critics.learn(o, targets, b, reward, next_action)
  critics.least(o, targets, b.obs, b.action) -- which costs nothing, unless a recurrent layer goes on from it
  local later = critics.least(o, targets, b.next_obs, next_action)
  local wanted, count = values.target(reward, b.discount, later), #o.critics
  local losses, priorities = core.tensor(0), core.tensor(0)
  for i = 1, count do
    local value = critics.value(o, o.critics, i, b.obs, b.action)
    local loss, priority = values.loss(value, wanted, square)
    losses, priorities = losses + loss, priorities + priority
    if i == 1 then metric("q_value", values.expected(value)) end
  end
  local loss = mean(b.weight * losses) / count
  metric("q_loss", loss)
  b.priority = priorities / count
  o.optimizer:step(loss)
end

---Steps all that `loss` reaches but the critics, so layers that the actor shares with them learn only from values.
---@param o CriticOptions
---@param loss Tensor
function critics.improve_actor(o, loss)
  local found = gradients(loss)
  for _, weight in ipairs(parameters(o.critics)) do found[weight] = nil end
  if not next(found) then check.fail("the policy has no Param of its own, apart from those of the critics") end
  metric("actor_loss", loss)
  o.actor_optimizer:apply(found)
end

return critics
