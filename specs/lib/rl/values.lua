-- Action values. A value is a number, or a distribution of the return over fixed atoms, and the functions at the end
-- of this file take either.
local axes = require("tensor.axes")
local check = require("tensor.check")
local objects = require("tensor.objects")
local weights = require("nn.weights")

---Evenly spaced returns. It is a layer, from a logit for each to their distribution.
---@class Atoms
---@field count integer
---@field low Operand
---@field high Operand
---@overload fun(logits: Tensor): Returns

---A distribution of the return, or one for each action.
---@class Returns
---@field atoms Atoms
---@field logits Tensor [..., atoms] Log-probabilities.
local returns = {}
local RETURNS = { __index = check.strict_index("a distribution over Atoms", returns) }

---@alias Value Tensor|Returns

---@param atoms Atoms
---@return Tensor [count]
local function support(atoms) return lerp(atoms.low, atoms.high, arange(atoms.count) / (atoms.count - 1)) end

---@return Tensor
function returns:mean() return sum(exp(self.logits) * support(self.atoms), -1) end

---The chances of `reward + discount * return`: each atom moves there, stops at the ends, and shares its chance between
---its two neighbours.
---@param reward Operand
---@param discount Operand
---@return Tensor
function returns:project(reward, discount)
  local atoms, shape = self.atoms, self.logits.shape
  local place = (reward + discount * support(atoms) - atoms.low) * ((atoms.count - 1) / (atoms.high - atoms.low))
  local gaps = abs(clamp(place, 0, atoms.count - 1) - arange(atoms.count):reshape(-1, 1)) -- [to, from]
  table.insert(shape, #shape, 1)
  return sum(max(1 - gaps, 0) * exp(self.logits):reshape(shape), -1)
end

local ATOMS = { __index = check.strict_index("an Atoms", {}) }

function ATOMS.__call(atoms, logits)
  logits = axes.resolve(logits)
  if logits.shape[#logits.shape] ~= atoms.count then
    check.fail("%d atoms need a last axis of as many logits, not shape %s", atoms.count, check.shape_text(logits.shape))
  end
  return setmetatable({ atoms = atoms, logits = log_softmax(logits) }, RETURNS)
end

---The support of a categorical value, as in C51.
---@param options {count?: integer, low: Operand, high: Operand}
---@return Atoms
function Atoms(options)
  local atoms = check.options("Atoms", options, {
    count = { "a number", default = 51 }, low = { "a number", required = true, range = "finite" },
    high = { "a number", required = true, range = "finite" },
  })
  atoms.count = check.size(atoms.count, "the number of atoms", 2)
  check.within(atoms.high - atoms.low, "an Atoms' 'high' less its 'low'", "above 0")
  return objects.fix(setmetatable(atoms, ATOMS), "an Atoms")
end

---@class QHeadOptions: LinearOptions
---@field dueling? boolean Its first outputs are the state's, and the rest are advantages, less their mean.
---@field atoms? Atoms|false Each value is then a distribution.

---A Linear that gives a value for each of `env`'s choices, or one value if its actions are continuous.
---@param env Environment
---@param options? QHeadOptions
---@return table|fun(x: Tensor): Value
function QHead(env, options)
  if type(env) ~= "table" or not rawget(env, "heads") then check.fail("QHead takes an Env, as in QHead(env)") end
  local o = weights.options("QHead", options, {
    dueling = { "true or false", default = false }, atoms = { "a table", default = false },
  })
  if o.atoms and getmetatable(o.atoms) ~= ATOMS then check.fail("QHead's option 'atoms' must be an Atoms") end
  local choices = env.choices
  if o.dueling and choices == 0 then check.fail("a dueling QHead needs discrete actions") end
  local shape = choices > 0 and { choices + (o.dueling and 1 or 0) } or {}
  shape[#shape + 1] = o.atoms and o.atoms.count or nil
  local head = Linear(axes.size(shape), { bias = o.bias, gain = o.gain, init = o.init }) --[[@as table]]
  local linear = getmetatable(head).__call
  return setmetatable(head, {
    __index = weights.index,
    __call = function(self, x)
      local outputs = linear(self, x):reshape(shape)
      if o.dueling then
        local state, advantages = outputs:split({ 1, choices }, 1)
        outputs = state + advantages - mean(advantages, 1, true)
      end
      return o.atoms and o.atoms(outputs) or outputs
    end,
  })
end

local values = {}

---@param value any
---@return boolean
local function has_atoms(value) return getmetatable(value) == RETURNS end

---@param value any
---@return boolean
function values.is_value(value) return has_atoms(value) or check.is_tensor(value) end

---@param value Value
---@return Tensor
function values.expected(value) return has_atoms(value) and value:mean() or value --[[@as Tensor]] end

---@param value Value
---@return Tensor Its numbers, or its logits.
local function held(value) return has_atoms(value) and value.logits or value --[[@as Tensor]] end

---A value of the same kind as `like`, which holds `x`.
---@param like Value
---@param x Tensor
---@return Value
local function holding(like, x)
  return has_atoms(like) and setmetatable({ atoms = like.atoms, logits = x }, RETURNS) or x
end

---@param value Value With one element, and any axes of size 1.
---@return Value
function values.single(value) return holding(value, reshape(held(value), has_atoms(value) and { -1 } or {})) end

---@param value Value Of each action.
---@param action Tensor
---@return Value
function values.of_action(value, action) return holding(value, gather(held(value), reshape(action, {}), 1)) end

---Whether they are both numbers, or over the same atoms.
---@param a Value
---@param b Value
---@return boolean
function values.alike(a, b)
  if not (has_atoms(a) and has_atoms(b)) then return has_atoms(a) == has_atoms(b) end
  return core.fingerprint(support(a.atoms)) == core.fingerprint(support(b.atoms))
end

---Whichever expects less.
---@param a Value
---@param b Value
---@return Value
function values.lesser(a, b)
  return holding(a, has_atoms(a) and where(b:mean():lt(a:mean()), held(b), held(a)) or min(held(a), held(b)))
end

---What a value should become, if `later` follows: a number, or the chance of each atom.
---@param reward Tensor
---@param discount Tensor
---@param later Value
---@return Tensor
function values.target(reward, discount, later)
  return detach(has_atoms(later) and later:project(reward, discount) or reward + discount * later)
end

---@param value Value
---@param target Tensor
---@param penalty fun(miss: Tensor): Tensor The loss of a number. That of a distribution is the cross-entropy.
---@return Tensor loss
---@return Tensor priority The miss, or the cross-entropy.
function values.loss(value, target, penalty)
  if not has_atoms(value) then return penalty(value - target), abs(value - target) end
  local cross_entropy = -sum(target * value.logits, -1)
  return cross_entropy, cross_entropy
end

return values
