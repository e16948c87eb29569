-- Distributions over actions, and the head that makes one.
local axes = require("axes")
local check = require("check")

---@class Distribution
---@field sizes? integer[] Of its discrete heads.
---@field sample fun(self: Distribution): Tensor
---@field mode fun(self: Distribution): Tensor The likeliest action.
---@field log_prob fun(self: Distribution, action: Tensor): Tensor
---@field entropy fun(self: Distribution): Tensor
---@field kl fun(self: Distribution, other: Distribution): Tensor KL(self || other).

---@class Categorical: Distribution
---@field logits Tensor Log-probabilities.
local methods = {}

local metatable = { __index = check.strict_index("a Categorical", methods) }

---@param distribution any
---@return Tensor
local function logits_of(distribution)
  if getmetatable(distribution) ~= metatable then
    check.fail("call a distribution's method with a colon, as in pi:entropy()")
  end
  return distribution.logits
end

---A choice among the last axis of `logits`, counting from 0. A logit of -math.huge is never chosen.
---@param logits Tensor
---@return Categorical
function Categorical(logits)
  local log_probs = log_softmax(logits)
  return setmetatable({ logits = log_probs, sizes = { log_probs.shape[#log_probs.shape] } }, metatable)
end

---By the Gumbel-max trick, which needs no running sum.
function methods:sample()
  return argmax(logits_of(self) - log(-log(rand(self.logits, "action"))), -1)
end

function methods:mode()
  return argmax(logits_of(self), -1)
end

function methods:log_prob(action)
  local shape, given = logits_of(self).shape, core.tensor(action).shape
  local wanted = axes.with(shape, #shape)
  if #given > 0 and axes.size(given) ~= axes.size(wanted) then
    check.fail("log_prob takes an action of shape %s, not %s", check.shape_text(wanted), check.shape_text(given))
  end
  return gather(self.logits, #given > 0 and reshape(action, wanted) or action)
end

---The mean of `x` under `distribution`, in which impossible choices count for nothing even if x is infinite.
---@param distribution Categorical
---@param x Tensor
---@return Tensor
local function expectation(distribution, x)
  local probability = exp(distribution.logits)
  return sum(probability * where(probability:gt(0), x, 0), -1)
end

function methods:entropy()
  return -expectation(self, logits_of(self))
end

---@param other Categorical
function methods:kl(other)
  local logits = logits_of(self)
  if getmetatable(other) ~= metatable then check.fail("kl takes another Categorical, not %s", check.describe(other)) end
  return expectation(self, logits - other.logits)
end

---A linear head that gives the distribution over `env`'s actions. It has a Linear's options, `weight` and `bias`.
---@param env Environment
---@param options? LinearOptions
---@return table|fun(x: Tensor): Distribution
function Actor(env, options)
  if type(env) ~= "table" or not rawget(env, "heads") then check.fail("Actor takes an Env, as in Actor(env)") end
  if #env.heads > 1 then check.fail("Actor supports one discrete head, and this environment has %d", #env.heads) end
  check.options("Actor", options, { bias = { "true or false" }, gain = { "a number" } })
  local head = Linear(env.heads[1], options)
  local linear = getmetatable(head).__call
  return setmetatable(head --[[@as table]], {
    __call = function(...) return Categorical(linear(...)) end,
  })
end
