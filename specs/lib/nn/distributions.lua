-- Distributions over actions. Each is a plain table of traced values, so a batch can hold one as a field.
local axes = require("tensor.axes")
local check = require("tensor.check")
local context = require("tensor.context")
local indices = require("tensor.indices")

local distributions = {}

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
    local function call(self, argument)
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
    checked[key] = core.arity(method) > 1 and call or function(self) return call(self) end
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
  if draws ~= nil and not check.is_tensor(draws) then
    check.fail("sample gives one action for each row and step, and takes no count or shape")
  end
  return argmax(self.logits - log(-log(draws or rand(for_each_seat(self.logits), "action"))), -1)
end

function categorical:mode() return argmax(self.logits, -1) end

function categorical:log_prob(action)
  local shape = self.logits.shape
  local index = shaped(action, axes.with(shape, #shape))
  local found = indices.select(self.logits, index, #shape) -- the logits cost their length anyway
  return core.is_action(index) and found or indices.checked("log_prob", index, shape[#shape], found)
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

---Several heads of one size, which become one loop and not a copy of the code for each.
---@class Heads: Categorical
---@field logits Tensor [heads, choices]
local heads = { sample = categorical.sample, mode = categorical.mode }

function heads:log_prob(action) return sum(categorical.log_prob(self, action), -1) end

function heads:entropy() return sum(categorical.entropy(self), -1) end

---@param other Heads
function heads:kl(other) return sum(categorical.kl(self, other), -1) end

local HEADS = class("Categorical", heads)

---A distribution for each run of equal `sizes`.
---@param logits Tensor Of all the heads, end to end.
---@param sizes integer[]
---@return Distribution[]
function distributions.by_size(logits, sizes)
  local counts, widths, groups = {}, {}, {}
  for i, size in ipairs(sizes) do
    local run = #counts + (size == sizes[i - 1] and #logits.shape == 1 and 0 or 1)
    counts[run], widths[run] = (counts[run] or 0) + 1, (widths[run] or 0) + size
  end
  for run, own in ipairs{ split(logits, widths) } do
    local size = widths[run] // counts[run]
    local pi = Categorical(counts[run] > 1 and reshape(own, { counts[run], size }) or own)
    for i = 2, counts[run] do pi.sizes[i] = size end
    groups[run] = counts[run] > 1 and setmetatable(pi, HEADS) or pi
  end
  return groups
end

---@class Gaussian: Distribution
---@field mean Tensor
---@field log_sigma Tensor
local gaussian = {}

local LOG_ROOT_TWO_PI = 0.5 * math.log(2 * math.pi)

---@param pi Gaussian
---@param deviations Operand From the mean, in sigmas.
---@return Tensor
local function log_density(pi, deviations) return sum(-0.5 * deviations ^ 2 - (pi.log_sigma + LOG_ROOT_TWO_PI), -1) end

function gaussian:sample() return self.mean + exp(self.log_sigma) * randn(for_each_seat(self.mean), "action") end

---A sample as a function of the mean and sigma, so that gradients reach them.
---@param noise? Operand Standard normal, one for each value. Fresh draws by default.
---@return Tensor action
---@return Tensor log_prob
function gaussian:rsample(noise)
  if noise ~= nil and type(noise) ~= "number" and not check.is_tensor(noise) then
    check.fail("rsample gives one action for each row and step, and takes no count or shape")
  end
  noise = noise or randn(for_each_seat(self.mean + self.log_sigma), "rsample")
  return self.mean + exp(self.log_sigma) * noise, log_density(self, noise)
end

function gaussian:mode() return self.mean end

function gaussian:log_prob(action)
  return log_density(self, (shaped(action, self.mean.shape) - self.mean) * exp(-self.log_sigma))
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

---@class TanhGaussian: Gaussian Its `mean` and `log_sigma` are of the values before the tanh.
local tanh_gaussian = { kl = gaussian.kl } -- which no invertible map changes

---The nearest value that is strictly within (-1, 1). In fp32, a tanh reaches 1 at about 9.
---@param x Operand
---@return Tensor
local function inside(x) return clamp(x, 2 ^ -24 - 1, 1 - 2 ^ -24) end

function tanh_gaussian:sample() return inside(tanh(gaussian.sample(self))) end

---@param noise? Operand
function tanh_gaussian:rsample(noise)
  local x, log_prob = gaussian.rsample(self, noise)
  local log_slope = 2 * (math.log(2) - abs(x) - log(1 + exp(-2 * abs(x)))) -- log(1 - tanh(x) ^ 2), for any x
  return inside(tanh(x)), log_prob - sum(log_slope, -1)
end

function tanh_gaussian:mode() return inside(tanh(self.mean)) end

function tanh_gaussian:log_prob(action)
  action = inside(shaped(action, self.mean.shape)) + core.view(0, self.mean.shape, 0, {})
  local above, below = log(1 + action), log(1 - action)
  return gaussian.log_prob(self, 0.5 * (above - below)) - sum(above + below, -1)
end

---An unbiased estimate from one draw, since there is no closed form.
function tanh_gaussian:entropy() return -select(2, tanh_gaussian.rsample(self)) end

local TANH_GAUSSIAN = class("TanhGaussian", tanh_gaussian)

---The tanh of a Gaussian, and so within (-1, 1).
---@param centre Operand
---@param log_sigma? Operand 0 by default.
---@return TanhGaussian
function TanhGaussian(centre, log_sigma)
  return setmetatable(Gaussian(centre, log_sigma), TANH_GAUSSIAN) --[[@as TanhGaussian]]
end

---@class EpsilonGreedy: Categorical
---@field q Tensor -math.huge for each illegal choice.
---@field epsilon Tensor
---@field _values? Value What `q` was made from, for a learner. The underscore keeps it out of an export.
local epsilon_greedy = { log_prob = categorical.log_prob, entropy = categorical.entropy, kl = categorical.kl }

function epsilon_greedy:mode() return argmax(self.q, -1) end

function epsilon_greedy:sample()
  local q = for_each_seat(self.q)
  local best, any = argmax(q, -1), argmax(where(q:gt(-math.huge), rand(q, "action"), -1), -1)
  return where(rand(best, "explore"):lt(self.epsilon), any, best)
end

local EPSILON_GREEDY = class("EpsilonGreedy", epsilon_greedy)

---@param q Tensor A choice whose value is -math.huge is never made.
---@param epsilon Tensor
---@return EpsilonGreedy
function distributions.epsilon_greedy(q, epsilon)
  local choices, legal = q.shape[#q.shape], q:gt(-math.huge)
  local chances = lerp(argmax(q, -1, true):eq(arange(choices)), legal / max(sum(legal, -1, true), 1), epsilon)
  local pi = { q = q, epsilon = epsilon, logits = log(chances), sizes = { choices }, continuous = 0 }
  return setmetatable(pi, EPSILON_GREEDY)
end

---@class Joint: Distribution
---@field groups Distribution[] What it computes with: its parts, of which Heads stand for several.
---@field parts Distribution[] Made when it is read, so that a batch or an export holds each value once.
local joint = {}

---@param pi Joint
---@param flatten boolean Whether a Joint inside it gives its own parts.
---@param parts Distribution[] The list to add to.
---@return Distribution[]
local function parts_of(pi, flatten, parts)
  for _, group in ipairs(pi.groups) do
    if getmetatable(group) == HEADS then
      for i, size in ipairs(group.sizes) do
        local logits = reshape(slice(group --[[@as Heads]].logits, i, 1, 1), size)
        parts[#parts + 1] = setmetatable({ logits = logits, sizes = { size }, continuous = 0 }, CATEGORICAL)
      end
    elseif flatten and getmetatable(group) == getmetatable(pi) then
      parts_of(group --[[@as Joint]], true, parts)
    else
      parts[#parts + 1] = group
    end
  end
  return parts
end

---@param members Distribution[]
---@param of_member fun(member: Distribution, i: integer): Tensor
---@return Tensor[]
local function each(members, of_member)
  local results = {}
  for i, member in ipairs(members) do results[i] = of_member(member, i) end
  return results
end

---@param terms Tensor[]
---@return Tensor
local function total(terms)
  for i = 2, #terms do terms[i] = terms[i - 1] + terms[i] end
  return terms[#terms]
end

function joint:sample() return concat(each(self.groups, function(group) return group:sample() end)) end

function joint:mode() return concat(each(self.groups, function(group) return group:mode() end)) end

function joint:log_prob(action)
  local widths = {}
  for i, group in ipairs(self.groups) do widths[i] = #group.sizes + group.continuous end
  local actions = { split(shaped(action, { #self.sizes + self.continuous }), widths) }
  return total(each(self.groups, function(group, i) return group:log_prob(actions[i]) end))
end

function joint:entropy() return total(each(self.groups, function(group) return group:entropy() end)) end

---Two that are grouped differently are compared a part at a time.
---@param other Joint
function joint:kl(other)
  local ours, theirs = self.groups, other.groups
  for i, group in ipairs(ours) do
    if getmetatable(group) ~= getmetatable(theirs[i]) or #group.sizes ~= #theirs[i].sizes then
      ours, theirs = parts_of(self, true, {}), parts_of(other, true, {})
      break
    end
  end
  return total(each(ours, function(member, i) return member:kl(theirs[i]) end))
end

local JOINT = class("Joint", joint)
local method_of = JOINT.__index --[[@as function]]
function JOINT.__index(pi, name) return name == "parts" and parts_of(pi, false, {}) or method_of(pi, name) end

---Independent distributions, whose actions lie end to end. The discrete ones come first.
---@param parts Distribution[]
---@return Joint
function Joint(parts)
  local usage = "Joint takes a list of distributions, as in Joint{ Categorical(logits), Gaussian(mean) }"
  if type(parts) ~= "table" or getmetatable(parts) or #parts == 0 then check.fail(usage) end
  local pi = { groups = {}, sizes = {}, continuous = 0 }
  for i, part in ipairs(check.list(parts, "what a Joint joins")) do
    if type(part) ~= "table" or not rawget(part, "sizes") or not rawget(part, "continuous") then check.fail(usage) end
    if pi.continuous > 0 and #part.sizes > 0 then check.fail("a Joint's discrete parts must come before the others") end
    table.move(part.sizes, 1, #part.sizes, #pi.sizes + 1, pi.sizes)
    pi.groups[i], pi.continuous = part, pi.continuous + part.continuous
  end
  return setmetatable(pi, JOINT)
end

---The Joint of a Categorical for each of `sizes`. Neighbours of one size are computed together, so they compile as one.
---@param logits Tensor Of all the heads, end to end.
---@param sizes integer[]
---@return Joint
function MultiCategorical(logits, sizes)
  if type(sizes) ~= "table" or getmetatable(sizes) or #sizes == 0 then
    check.fail("MultiCategorical takes logits and the sizes of its heads, as in MultiCategorical(x, env.heads)")
  end
  sizes = check.shape(sizes, "the sizes of the heads")
  return Joint(distributions.by_size((axes.resolve(logits)), sizes))
end

return distributions
