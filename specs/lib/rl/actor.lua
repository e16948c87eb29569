-- From a network to an environment's actions: the head that fits it, its mask, and the checks on any other.
local axes = require("tensor.axes")
local check = require("tensor.check")
local context = require("tensor.context")
local distributions = require("nn.distributions")
local values = require("rl.values")
local weights = require("nn.weights")

local actor = {}

---`logits`, with -math.huge for each choice that the environment forbids. It has those of all the heads, end to end.
---A value without rows belongs to no state, so it is left as it is.
---@param logits Tensor
---@return Tensor
function masked(logits)
  local rows = context.rows[core.domain_of(logits)]
  if not rows or not rows.illegal then return logits end
  local shape, choices = core.tensor(logits).shape, rows.illegal.shape[1]
  if shape[#shape] ~= choices then
    check.fail("the environment's mask has %d choices, but the logits have shape %s", choices, check.shape_text(shape))
  end
  rows.heeds_mask = true
  local illegal = context.is_of_next_obs(logits, "masked") and rows.sights.next_illegal or rows.illegal
  return where(illegal, -math.huge, logits)
end

---The best legal choice by `value`, or with chance `epsilon` any legal one. It applies the environment's mask itself.
---@param value Value Of each choice. A distribution over atoms counts by its mean.
---@param epsilon Operand
---@return EpsilonGreedy
function EpsilonGreedy(value, epsilon)
  if not values.is_value(value) or not (type(epsilon) == "number" or check.is_tensor(epsilon)) then
    check.fail("EpsilonGreedy takes each action's value and the chance of a random one, as in EpsilonGreedy(q, 0.05)")
  end
  check.within(epsilon, "EpsilonGreedy's epsilon", "from 0 to 1")
  local shape = core.tensor(epsilon).shape
  if axes.size(shape) ~= 1 then
    check.fail("EpsilonGreedy's epsilon must be one number, not of shape %s", check.shape_text(shape))
  end
  local q = axes.resolve(values.expected(value))
  local rows = context.rows[core.domain_of(q)]
  local is_one_head = rows and rows.illegal and rows.heeds_mask and q.shape[#q.shape] < rows.illegal.shape[1]
  local pi = distributions.epsilon_greedy(is_one_head and q or masked(q), reshape(epsilon, {}))
  pi._values = value
  return pi
end

---A linear head that gives the distribution over `env`'s actions, with its mask. It has a Linear's options, `weight`
---and `bias`, whose rows are the logits of each head and then the means. Continuous actions add a learned `log_sigma`.
---@param env Environment
---@param options? LinearOptions
---@return table|fun(x: Tensor): Distribution
function Actor(env, options)
  if type(env) ~= "table" or not rawget(env, "heads") then check.fail("Actor takes an Env, as in Actor(env)") end
  weights.options("Actor", options)
  local heads, continuous, choices = env.heads, env.continuous, env.choices
  local head = Linear(choices + continuous, options) --[[@as table]]
  local linear = getmetatable(head).__call
  head.log_sigma = continuous > 0 and Param(continuous) or nil
  return setmetatable(head, {
    __index = weights.index,
    __call = function(self, x)
      local outputs = linear(self, x)
      local parts = choices > 0 and distributions.by_size(masked(outputs:slice(1, choices)), heads) or {}
      if continuous > 0 then parts[#parts + 1] = Gaussian(outputs:slice(choices + 1, continuous), self.log_sigma) end
      return (parts[2] or heads[2]) and Joint(parts) or parts[1]
    end,
  })
end

---Refuses a distribution that does not fit `env`, as far as it says what it is over.
---@param pi any
---@param env Environment
---@param rows Rows On which the policy gave it.
function actor.check_fit(pi, env, rows)
  if type(pi) ~= "table" or type(pi.sample) ~= "function" or type(pi.log_prob) ~= "function" then
    check.fail("the policy must first return a distribution, as from an Actor, with `sample` and `log_prob` methods; "
      .. "it returned %s", check.describe(pi))
  end
  local sizes, continuous = rawget(pi, "sizes"), rawget(pi, "continuous")
  local given, wanted = check.actions_text(sizes or {}, continuous or 0), check.actions_text(env.heads, env.continuous)
  if (sizes or continuous) and given ~= wanted then
    check.fail("the policy chooses among %s, but the environment has %s", given, wanted)
  end
  if rows.illegal and not rows.heeds_mask then
    check.fail("the environment has a mask, and the policy ignores it; use an Actor, or Categorical(masked(logits)), "
      .. "on a value that comes from the observation")
  end
end

---Any legal action, each as likely as another.
---@param env Environment
---@param domain Domain
---@param name string Of the draws.
---@return Tensor action
---@return Operand log_prob
function actor.uniform(env, domain, name)
  local parts, log_prob = {}, -env.continuous * math.log(2) ---@type Tensor[], Operand
  if env.choices > 0 then
    local draws = masked(core.random(name, { env.choices }, domain))
    parts[1] = MultiCategorical(draws, env.heads):mode()
    for _, head in ipairs{ draws:split(env.heads) } do log_prob = log_prob - log(max(sum(head:gt(0), -1), 1)) end
  end
  if env.continuous > 0 then parts[#parts + 1] = 2 * core.random(name, { env.continuous }, domain) - 1 end
  return concat(parts), log_prob
end

---The action of each of the rows of `domain`.
---@param pi Distribution
---@param env Environment
---@param domain Domain
---@return Tensor
function actor.choose(pi, env, domain)
  context.drawing = domain
  local action = core.tensor(pi:sample())
  context.drawing = nil
  if core.entry() == "evaluate" and pi.mode then action = where(core.greedy, pi:mode(), action) end
  if axes.size(action.shape) ~= #env.heads + env.continuous then
    check.fail("the policy gives actions of shape %s, but the environment has %d head(s) and %d continuous action(s)",
      check.shape_text(action.shape), #env.heads, env.continuous)
  end
  return core.spread(action, domain)
end

return actor
