-- Indexing by traced values. An index that is out of range stops the run, if a result depends on it.
local axes = require("tensor.axes")
local check = require("tensor.check")
local context = require("tensor.context")

local indices = {}

---@param user string What takes the index, in words.
---@param index Operand
---@param count integer
---@param result Tensor Equally many elements for each of the index, in its order.
---@return Tensor result
function indices.checked(user, index, count, result)
  local rows = context.rows[core.domain_of(result)]
  if rows and not core.domain_of(index) then rows = nil end
  if context.muted or core.first_edition then return result end -- in which the zeros were promised
  core.check_index(user, index, count, result, rows and rows.valid)
  return result
end

---A masked sum costs its axis for each pick, but it fills a CPU's vectors, and a GPU's kernel can have it in registers.
---So it is the quicker along an axis of up to SHORT, or if there are up to FEW comparisons in all.
local SHORT, FEW = 32, 128

---@param x Tensor
---@param index Operand
---@param axis integer
---@return integer picks Along that axis.
---@return Shape result
local function fit(x, index, axis)
  local shape, wanted = x.shape, core.tensor(index).shape
  local picks = #wanted == #shape and wanted[axis] or 1
  local result = axes.with(shape, axis, #wanted == #shape and picks or nil)
  if #wanted > 0 and check.shape_text(wanted) ~= check.shape_text(result) then
    check.fail("an index of shape %s does not fit %s along axis %d", check.shape_text(wanted),
      check.shape_text(shape), axis)
  end
  return picks, result
end

---`gather` as a masked sum, in which an index out of range gives 0.
---@param x Tensor
---@param index Operand
---@param axis integer From 1.
---@return Tensor
function indices.select(x, index, axis)
  local shape, picks, result = x.shape, fit(x, index, axis)
  local before, after = axes.size(shape, 1, axis - 1), axes.size(shape, axis + 1)
  if #core.tensor(index).shape > 0 then index = core.reshape(index, { before, picks, 1, after }) end
  local hit = eq(index, core.iota({ shape[axis], 1 }))
  local picked = where(hit, core.reshape(x, { before, 1, shape[axis], after }), 0)
  return core.reduce("add", picked, before * picks, shape[axis], result)
end

---`gather`, but an index out of range gives 0.
---@param x Tensor
---@param index Operand
---@param axis integer From 1.
---@return Tensor
function indices.gather(x, index, axis)
  local length, picks, result = x.shape[axis], fit(x, index, axis)
  if length <= SHORT or picks * length <= FEW then return indices.select(x, index, axis) end
  return core.reshape(core.pick(index, x, axes.size(x.shape, 1, axis - 1), length), result)
end

return indices
