-- Traced values: their operators, their `shape`, and the table of their methods.
local check = require("tensor.check")

---A traced value. Its `shape` lists the feature axes; rows and time steps are implicit.
---@class Tensor
---@field shape Shape
---@operator add(Operand): Tensor
---@operator sub(Operand): Tensor
---@operator mul(Operand): Tensor
---@operator div(Operand): Tensor
---@operator pow(Operand): Tensor
---@operator unm: Tensor
local Tensor = {}

local metatable = core.tensor_metatable

for _, name in ipairs{ "add", "sub", "mul", "div", "pow" } do
  metatable["__" .. name] = function(a, b) return core.map(name, a, b) end
end

function metatable.__unm(x) return core.map("neg", x) end

---@param a Operand
---@param b Operand
---@return Tensor rest Exact, with the sign of `a`.
---@return Tensor opposed Whether that is not the sign of `b`.
local function divided(a, b)
  local rest = core.map("fmod", a, b)
  return rest, where(lt(b, 0), lt(0, rest), lt(rest, 0))
end

function metatable.__idiv(a, b)
  local exact = core.quotient(a, b)
  if exact then return exact end
  local rest, opposed = divided(a, b)
  local whole = (a - rest) / b -- but for rounding
  return where(eq(rest, rest), floor(whole) + gt(whole - floor(whole), 0.5) - opposed, floor(a / b))
end

function metatable.__mod(a, b)
  local exact = core.quotient(a, b)
  if exact then return a - exact * b end
  local rest, opposed = divided(a, b)
  local wrapped = rest + b
  return where(opposed, wrapped - where(eq(wrapped, b) * lt(abs(b), math.huge), 2 ^ -24 * detach(b), 0), rest)
end

function metatable.__tostring(x) return "Tensor" .. check.shape_text(x.shape) end

for name, operators in pairs{ lt = "< and >", le = "<= and >=" } do
  metatable["__" .. name] = function()
    check.fail("%s need an answer while tracing, but a traced value, a float setting included, is known only at run "
      .. "time; write x:%s(0) or x:%s(0), and choose with where(condition, a, b)", operators, name, "g" .. name:sub(2))
  end
end

function metatable.__index(x, name)
  if name == "shape" then return core.shape(x) end
  if type(name) == "number" then check.fail("a traced value cannot be indexed; use x:slice(%s, 1) or gather", name) end
  return Tensor[name] or check.fail("a traced value has no '%s'%s", tostring(name), core.suggest(name, Tensor))
end

function metatable.__newindex()
  check.fail("a traced value has no fields to assign; change a variable with v:set(x)")
end

function metatable.__call(...) -- luacheck: ignore 212 (it takes any arguments, so that this is the error)
  check.fail("a traced value was called as if it were a function or a layer")
end

return Tensor
