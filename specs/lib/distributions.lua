-- Distributions over actions. Each is a plain table of traced values, so a batch can hold one as a field.
local axes = require("axes")
local check = require("check")
local context = require("context")

---An action has a whole number for each discrete head, and then the continuous values.
---@class Distribution
---@field sizes? integer[] Of its discrete heads.
---@field continuous? integer
---@field sample fun(self: Distribution): Tensor
---@field mode fun(self: Distribution): Tensor The likeliest action.
---@field log_prob fun(self: Distribution, action: Tensor): Tensor
---@field entropy fun(self: Distribution): Tensor
---@field kl fun(self: Distribution, other: Distribution): Tensor KL(self || other).

---@param pi Distribution
---@return string
local function kind_of(pi)
  return ("%s of %s"):format(getmetatable(pi).name, check.actions_text(pi.sizes, pi.continuous))
end

---The metatable of a kind of distribution, whose methods first check what they are called on.
---@param name string
---@param methods table<string, function>
---@return metatable
local function class(name, methods)
  local metatable, checked = { name = name }, {}
  for key, method in pairs(methods) do
    checked[key] = function(self, argument)
      if getmetatable(self) ~= metatable then
        check.fail("call a distribution's method with a colon, as in pi:entropy()")
      end
      local alike = key ~= "kl" or getmetatable(argument) == metatable and kind_of(argument) == kind_of(self)
      if not alike then
        check.fail("kl takes another %s, not %s", kind_of(self),
          getmetatable(argument) == metatable and "a " .. kind_of(argument) or check.describe(argument))
      end
      return method(self, argument)
    end
  end
  metatable.__index = check.strict_index("a " .. name, checked)
  return metatable
end

---In a rollout each seat draws for itself, even from a distribution that they all share.
---@param x Tensor
---@return Tensor
local function for_each_seat(x)
  return context.drawing and core.spread(x, context.drawing) or x
end

---@param action Operand A single number stands for every element.
---@param wanted Shape
---@return Operand
local function shaped(action, wanted)
  local given = core.tensor(action).shape
  if #given > 0 and axes.size(given) ~= axes.size(wanted) then
    check.fail("log_prob takes an action of shape %s, not %s", check.shape_text(wanted), check.shape_text(given))
  end
  return #given > 0 and reshape(action, wanted) or action
end

---@class Categorical: Distribution
---@field logits Tensor Log-probabilities.
local categorical = {}

---By the Gumbel-max trick, which needs no running sum.
---@param draws? Operand Uniform in (0, 1), one for each choice. Fresh ones by default.
function categorical:sample(draws)
  return argmax(self.logits - log(-log(draws or rand(for_each_seat(self.logits), "action"))), -1)
end

function categorical:mode() return argmax(self.logits, -1) end

function categorical:log_prob(action)
  local shape = self.logits.shape
  return gather(self.logits, shaped(action, axes.with(shape, #shape)))
end

---The mean of `x` under `pi`, in which impossible choices count for nothing even if x is infinite.
---@param pi Categorical
---@param x Tensor
---@return Tensor
local function expectation(pi, x)
  local probability = exp(pi.logits)
  return sum(probability * where(probability:gt(0), x, 0), -1)
end

function categorical:entropy() return -expectation(self, self.logits) end

---@param other Categorical
function categorical:kl(other) return expectation(self, self.logits - other.logits) end

local CATEGORICAL = class("Categorical", categorical)

---A choice among the last axis of `logits`, counting from 0. A logit of -math.huge is never chosen.
---@param logits Tensor
---@return Categorical
function Categorical(logits)
  local log_probs = log_softmax(logits)
  local sizes = { log_probs.shape[#log_probs.shape] }
  return setmetatable({ logits = log_probs, sizes = sizes, continuous = 0 }, CATEGORICAL)
end

---@class Gaussian: Distribution
---@field mean Tensor
---@field log_sigma Tensor
local gaussian = {}

local LOG_ROOT_TWO_PI = 0.5 * math.log(2 * math.pi)

function gaussian:sample() return self.mean + exp(self.log_sigma) * randn(for_each_seat(self.mean), "action") end

function gaussian:mode() return self.mean end

function gaussian:log_prob(action)
  local deviations = (shaped(action, self.mean.shape) - self.mean) * exp(-self.log_sigma)
  return sum(-0.5 * deviations ^ 2 - (self.log_sigma + LOG_ROOT_TWO_PI), -1)
end

function gaussian:entropy() return sum(self.log_sigma + (0.5 + LOG_ROOT_TWO_PI), -1) end

---@param other Gaussian
function gaussian:kl(other)
  local log_ratio, deviations = self.log_sigma - other.log_sigma, (self.mean - other.mean) * exp(-other.log_sigma)
  return sum(0.5 * (exp(2 * log_ratio) - 1 + deviations ^ 2) - log_ratio, -1)
end

local GAUSSIAN = class("Gaussian", gaussian)

---Independent normal values along the last axis. Its samples are not clipped.
---@param centre Operand
---@param log_sigma? Operand 0 by default.
---@return Gaussian
function Gaussian(centre, log_sigma)
  centre, log_sigma = axes.resolve(centre), core.tensor(log_sigma or 0)
  local shape = (centre + log_sigma).shape
  local zeros = core.view(0, shape, 0, { 0, 0, 0, 0 })
  local pi = { mean = centre + zeros, log_sigma = log_sigma + zeros, sizes = {}, continuous = shape[#shape] }
  return setmetatable(pi, GAUSSIAN)
end

---@class Joint: Distribution
---@field parts Distribution[]
local joint = {}

---@param pi Joint
---@param of_part fun(part: Distribution, i: integer): Tensor
---@return Tensor[]
local function each(pi, of_part)
  local results = {}
  for i, part in ipairs(pi.parts) do results[i] = of_part(part, i) end
  return results
end

---@param terms Tensor[]
---@return Tensor
local function total(terms)
  for i = 2, #terms do terms[i] = terms[i - 1] + terms[i] end
  return terms[#terms]
end

function joint:sample() return concat(each(self, function(part) return part:sample() end)) end

function joint:mode() return concat(each(self, function(part) return part:mode() end)) end

function joint:log_prob(action)
  local widths = {}
  for i, part in ipairs(self.parts) do widths[i] = #part.sizes + part.continuous end
  local actions = { split(shaped(action, { #self.sizes + self.continuous }), widths) }
  return total(each(self, function(part, i) return part:log_prob(actions[i]) end))
end

function joint:entropy() return total(each(self, function(part) return part:entropy() end)) end

---@param other Joint
function joint:kl(other) return total(each(self, function(part, i) return part:kl(other.parts[i]) end)) end

local JOINT = class("Joint", joint)

---Independent distributions, whose actions lie end to end. The discrete ones come first.
---@param parts Distribution[]
---@return Joint
function Joint(parts)
  local usage = "Joint takes a list of distributions, as in Joint{ Categorical(logits), Gaussian(mean) }"
  if type(parts) ~= "table" or getmetatable(parts) or #parts == 0 then check.fail(usage) end
  local pi = { parts = {}, sizes = {}, continuous = 0 }
  for i, part in ipairs(parts) do
    if type(part) ~= "table" or not rawget(part, "sizes") or not rawget(part, "continuous") then check.fail(usage) end
    if pi.continuous > 0 and #part.sizes > 0 then check.fail("a Joint's discrete parts must come before the others") end
    table.move(part.sizes, 1, #part.sizes, #pi.sizes + 1, pi.sizes)
    pi.parts[i], pi.continuous = part, pi.continuous + part.continuous
  end
  return setmetatable(pi, JOINT)
end
