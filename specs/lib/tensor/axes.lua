-- Arithmetic on shapes, for the rest of the library.
local check = require("tensor.check")

local axes = {}

---The product of the sizes from axis `first` to axis `last`; all of them by default.
---@param shape Shape
---@param first? integer
---@param last? integer
---@return integer
function axes.size(shape, first, last)
  local size = 1
  for axis = first or 1, last or #shape do size = size * shape[axis] end
  return size
end

---@param shape Shape
---@return integer[]
function axes.strides(shape)
  local strides = {}
  for axis = 1, #shape do strides[axis] = axes.size(shape, axis + 1) end
  return strides
end

---A copy of `shape` in which `axis` has `size`, or is gone if `size` is nil.
---@param shape Shape
---@param axis integer
---@param size? integer
---@return Shape
function axes.with(shape, axis, size)
  local copy = table.move(shape, 1, #shape, 1, {})
  if size then copy[axis] = size else table.remove(copy, axis) end
  return copy
end

---`x` with at least one axis, and the position of `axis` in it. Axes count from 1, or from -1 for the last.
---@param x Operand
---@param axis? integer The last by default.
---@return Tensor, integer
function axes.resolve(x, axis)
  x = core.tensor(x)
  if #x.shape == 0 then x = core.reshape(x, { 1 }) end
  local rank = #x.shape
  local position = type(axis or -1) == "number" and math.tointeger(axis or -1) or 0
  if position == 0 or math.abs(position) > rank then
    check.fail("a value of shape %s has no axis %s; feature axes count from 1, or from -1 for the last",
      check.shape_text(x.shape), check.describe(axis))
  end
  return x, position < 0 and rank + 1 + position or position
end

return axes
