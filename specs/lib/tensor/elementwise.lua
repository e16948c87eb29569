-- Math on each element. Shapes broadcast as in NumPy, and comparisons give 0 or 1.
local check = require("tensor.check")
---@class Tensor
local Tensor = require("tensor.tensor")

---@param name string
---@return fun(x: Operand): Tensor
local function unary(name)
  return function(x) return core.map(name, x) end
end

---@param name string
---@return fun(a: Operand, b: Operand): Tensor
local function binary(name)
  return function(a, b) return core.map(name, a, b) end
end

exp, log, sqrt, abs, floor = unary("exp"), unary("log"), unary("sqrt"), unary("abs"), unary("floor")
sin, cos, tanh, sigmoid, erf = unary("sin"), unary("cos"), unary("tanh"), unary("sigmoid"), unary("erf")
lt, le, eq = binary("lt"), binary("le"), binary("eq")

---@param name "min"|"max"
---@return fun(a: Operand, b: Operand, ...: nil): Tensor
local function extreme(name)
  return function(a, b, ...)
    if b == nil or check.count(...) > 0 then
      check.fail("%s compares two values element by element; to reduce, use a%s(x, axis)", name, name)
    end
    -- The map gives its second argument if either is NaN.
    if type(a) == "number" and a == a then return core.map(name, a, b) end
    if type(b) == "number" and b == b then return core.map(name, b, a) end
    return where(eq(a, a), core.map(name, a, b), a)
  end
end

---Each gives NaN if either argument is.
min, max = extreme("min"), extreme("max")

---PyTorch's `x.max(-1)` reduces, so a whole number that could be an axis is no operand of the method.
---@param name "min"|"max"
---@param compare function
---@return fun(x: Tensor, b: Operand, ...: nil): Tensor
local function extreme_method(name, compare)
  return function(x, b, ...)
    if math.type(b) == "integer" and b ~= 0 and math.abs(b --[[@as integer]]) <= #core.tensor(x).shape then
      check.slip("x:%s(%d) could mean two things; to reduce that axis write x:a%s(%d), and to compare each element "
        .. "write %s(x, %d)", name, b, name, b, name, b)
    end
    return compare(x, b, ...)
  end
end

---The same value, through which no gradient flows.
detach = unary("detach")

---@type fun(a: Operand, b: Operand): Tensor
function gt(a, b) return lt(b, a) end

---@type fun(a: Operand, b: Operand): Tensor
function ge(a, b) return le(b, a) end

---`a` where `condition` is not 0, and `b` elsewhere.
---@type fun(condition: Operand, a: Operand, b: Operand): Tensor
function where(condition, a, b) return core.map("where", condition, a, b) end

---`a` at weight 0, and `b` at weight 1.
---@type fun(a: Operand, b: Operand, weight: Operand): Tensor
function lerp(a, b, weight)
  local gap = core.tensor(b) - a
  -- A step from the nearer end makes both ends exact. A gate is at neither, and is spared the choice.
  if core.is_sigmoid(weight) then return a + weight * gap end
  if type(weight) == "number" then return weight < 0.5 and a + weight * gap or b + (weight - 1) * gap end
  local far = ge(weight, 0.5)
  return where(far, b, a) + (weight - far) * gap
end

---Either bound may be nil. The gradient passes at a bound itself.
---@type fun(x: Operand, low?: Operand, high?: Operand): Tensor
function clamp(x, low, high)
  if low == nil and high == nil then check.fail("clamp needs a lower or an upper bound") end
  if low and high then check.within(core.tensor(high) - low, "clamp's upper bound less its lower", "at least 0") end
  if low ~= nil then x = where(lt(x, low), low, x) end
  if high ~= nil then x = where(gt(x, high), high, x) end
  return core.tensor(x)
end

---@type fun(x: Operand): Tensor
function relu(x) return where(le(x, 0), 0, x) end

---@type fun(x: Operand): Tensor
function gelu(x) return (0.5 + 0.5 * erf(core.tensor(x) * math.sqrt(0.5))) * x end

---@type fun(x: Operand): Tensor
function silu(x) return sigmoid(x) * x end

---@type fun(x: Operand): Tensor
function softplus(x)
  local small = exp(-abs(x))
  -- log(1 + small) would round to 0 where its series is exact.
  return max(x, 0) + where(lt(small, 0.01), small * (1 - small * (0.5 - small / 3)), log(1 + small))
end

Tensor.exp, Tensor.log, Tensor.sqrt, Tensor.abs, Tensor.floor = exp, log, sqrt, abs, floor
Tensor.sin, Tensor.cos, Tensor.tanh, Tensor.sigmoid, Tensor.erf = sin, cos, tanh, sigmoid, erf
Tensor.min, Tensor.max = extreme_method("min", min), extreme_method("max", max)
Tensor.lt, Tensor.le, Tensor.gt, Tensor.ge, Tensor.eq = lt, le, gt, ge, eq
Tensor.detach, Tensor.where, Tensor.lerp, Tensor.clamp = detach, where, lerp, clamp
Tensor.relu, Tensor.gelu, Tensor.silu, Tensor.softplus = relu, gelu, silu, softplus
