-- Cutting, joining and rearranging features, and matrix products. `axis` is the last by default.
local axes = require("tensor.axes")
local check = require("tensor.check")
local indices = require("tensor.indices")
---@class Tensor
local Tensor = require("tensor.tensor")

---One size may be -1, to take what is left.
---@param x Operand
---@param ... integer|Shape The sizes, or one list of them.
---@return Tensor
function reshape(x, ...)
  x = core.tensor(x)
  local sizes = { ... } ---@type any
  if type((...)) == "table" then
    if check.count(...) > 1 then check.slip("reshape takes sizes or one list of them, and would drop the rest") end
    sizes = ...
  end
  check.list(sizes, "the sizes in reshape")
  local shape, open = {}, nil
  for axis, size in ipairs(sizes) do
    if size == -1 and not open then open = axis end
    shape[axis] = open == axis and 1 or check.size(size, "each size in reshape")
  end
  if open then shape[open] = math.max(1, axes.size(x.shape) // axes.size(shape)) end
  return core.reshape(x, shape)
end

---Makes one axis of those from `first` to `last`, which are all by default.
---@param x Operand
---@param first? integer
---@param last? integer
---@return Tensor
function flatten(x, first, last)
  if not (first or last) or check.first_edition("flatten joins all axes, whichever it is given") then
    return reshape(x, -1)
  end
  x, first = axes.resolve(x, first or 1)
  x, last = axes.resolve(x, last)
  if first > last then check.fail("flatten's first axis, %d, is after its last, %d", first, last) end
  local shape = axes.with(x.shape, first, axes.size(x.shape, first, last))
  for _ = first + 1, last do table.remove(shape, first + 1) end
  return core.reshape(x, shape)
end

---`count` elements, of which the first is at position `first`. Positions count from 1.
---@param x Operand
---@param first integer
---@param count integer
---@param axis? integer
---@return Tensor
function slice(x, first, count, axis)
  x, axis = axes.resolve(x, axis)
  first, count = check.size(first, "a slice's first position"), check.size(count, "a slice's length")
  if first + count - 1 > x.shape[axis] then
    check.fail("a slice of %d from position %d does not fit axis %d of %s", count, first, axis,
      check.shape_text(x.shape))
  end
  local strides = axes.strides(x.shape)
  return core.view(x, axes.with(x.shape, axis, count), (first - 1) * strides[axis], strides)
end

---@param x Operand
---@param count integer
---@param axis? integer
---@return Tensor ... `count` equal parts.
function chunk(x, count, axis)
  x, axis = axes.resolve(x, axis)
  count = check.size(count, "the number of chunks")
  if x.shape[axis] % count ~= 0 then
    check.fail("axis %d of %s does not split into %d equal chunks", axis, check.shape_text(x.shape), count)
  end
  local parts, size = {}, x.shape[axis] // count
  for i = 1, count do parts[i] = slice(x, (i - 1) * size + 1, size, axis) end
  return table.unpack(parts)
end

---@param x Operand
---@param sizes integer[] They add up to the length of the axis.
---@param axis? integer
---@return Tensor ... A part of each size.
function split(x, sizes, axis)
  x, axis = axes.resolve(x, axis)
  if type(sizes) ~= "table" then check.fail("split takes a list of sizes, as in x:split{ 3, 4 }") end
  sizes = check.shape(sizes, "the sizes of a split")
  local parts, firsts = {}, { 1 }
  for i, size in ipairs(sizes) do firsts[i + 1] = firsts[i] + size end
  if firsts[#firsts] - 1 ~= x.shape[axis] then
    check.fail("the sizes %s add up to %d, but axis %d of %s has %d", check.shape_text(sizes), firsts[#firsts] - 1,
      axis, check.shape_text(x.shape), x.shape[axis])
  end
  for i, size in ipairs(sizes) do parts[i] = slice(x, firsts[i], size, axis) end
  return table.unpack(parts)
end

---Joins a list of values along `axis`. Values given one by one, as in `a:concat(b)`, join along the last axis.
---@param values Operand[]|Operand
---@param ... any
---@return Tensor
function concat(values, ...)
  local listed = type(values) == "table"
  local parts, offsets, length, axis = {}, {}, 0, 0
  local given = listed and values or { values, ... } ---@type any
  if listed and check.count(...) > 1 then check.slip("concat takes a list and an axis, and would drop the rest") end
  for i, value in ipairs(check.list(given, "what concat joins")) do
    if not listed and type(value) == "number" then
      check.fail("to give an axis or to join a number, write concat({ a, b }, axis)")
    end
    parts[i], axis = axes.resolve(value, listed and (...) or nil)
    local own, first = parts[i].shape, parts[1].shape
    if #own ~= #first or check.shape_text(axes.with(own, axis)) ~= check.shape_text(axes.with(first, axis)) then
      check.fail("shapes %s and %s do not match in `concat`", check.shape_text(first), check.shape_text(own))
    end
    offsets[i] = length * axes.size(own, axis + 1)
    length = length + own[axis]
  end
  if #parts == 0 then check.fail("concat needs at least one value") end
  local shape = axes.with(parts[1].shape, axis, length)
  return core.join(shape, parts, offsets, axes.strides(shape))
end

---Swaps two axes: the last two by default.
---@param x Operand
---@param first? integer
---@param second? integer
---@return Tensor
function transpose(x, first, second)
  x, first = axes.resolve(x, first or -2)
  x, second = axes.resolve(x, second)
  local shape, strides = x.shape, axes.strides(x.shape)
  shape[first], shape[second] = shape[second], shape[first]
  strides[first], strides[second] = strides[second], strides[first]
  return core.view(x, shape, 0, strides)
end

---Reorders the axes: the result's first is the first that is named, and so on.
---@param x Operand
---@param ... integer|integer[] Each axis once, or one list of them.
---@return Tensor
function permute(x, ...)
  x = core.tensor(x)
  local order = type((...)) == "table" and (...) or { ... } ---@type any
  if #order ~= #x.shape or (order == (...) and select("#", ...) > 1) then
    check.fail("permute takes each axis of %s once, as in x:permute(3, 1, 2) for three", check.shape_text(x.shape))
  end
  local old_strides, shape, strides, named = axes.strides(x.shape), {}, {}, {}
  for i, given in ipairs(order) do
    local _, axis = axes.resolve(x, given)
    if named[axis] then check.fail("permute names axis %d of %s twice", axis, check.shape_text(x.shape)) end
    named[axis], shape[i], strides[i] = true, x.shape[axis], old_strides[axis]
  end
  return core.view(x, shape, 0, strides)
end

---0, 1, ..., `count` - 1.
---@param count integer
---@return Tensor
function arange(count)
  return core.iota({ check.size(count, "arange's count") })
end

---Adds a last axis of `count` elements, which is 1 at `index`, counting from 0. A last axis of size 1 is replaced.
---@param index Operand
---@param count integer
---@return Tensor
function one_hot(index, count)
  local shape = core.tensor(index).shape
  if shape[#shape] ~= 1 then shape[#shape + 1] = 1 end
  count = check.size(count, "one_hot's count")
  return indices.checked("one_hot", index, count, eq(core.reshape(index, shape), arange(count)))
end

---The elements of `x` at `index` along `axis`, counting from 0. An index without that axis picks one element and drops
---the axis. One with it picks as many as it holds.
---@param x Operand
---@param index Operand
---@param axis? integer
---@return Tensor
function gather(x, index, axis)
  x, axis = axes.resolve(x, axis)
  return indices.checked("gather", index, x.shape[axis], indices.gather(x, index, axis))
end

---PyTorch's matmul, over the feature axes.
---@param a Operand
---@param b Operand
---@return Tensor
function matmul(a, b)
  a, b = axes.resolve(a), (axes.resolve(b))
  local left, right = a.shape, b.shape
  if left[#left] ~= right[math.max(1, #right - 1)] then
    check.fail("shapes %s and %s do not match in `matmul`", check.shape_text(left), check.shape_text(right))
  end
  if #right == 2 and not core.domain_of(b) then return core.matmul(a, b) end
  if #right == 1 and #left == 2 and not core.domain_of(a) then return core.matmul(b, a, true) end
  if #right == 1 then return sum(a * b, -1) end
  -- Both sides vary by row, or there is a stack of matrices: multiply [..., m, k, 1] by [..., 1, k, n].
  if #left > 1 then table.insert(right, #right - 1, 1) end
  return sum(core.reshape(a, axes.with(left, #left + 1, 1)) * core.reshape(b, right), -2)
end

Tensor.reshape, Tensor.slice, Tensor.chunk, Tensor.concat = reshape, slice, chunk, concat
Tensor.flatten, Tensor.split, Tensor.permute = flatten, split, permute
Tensor.transpose, Tensor.one_hot, Tensor.gather, Tensor.matmul = transpose, one_hot, gather, matmul
