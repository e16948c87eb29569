-- Reductions. With an axis they reduce that feature axis, and keep it at size 1 if `keep` is true. With none they
-- reduce everything, the batch included, but for the steps of waiting and frozen seats.
local axes = require("tensor.axes")
local check = require("tensor.check")
local context = require("tensor.context")
local sums = require("tensor.sums")
---@class Tensor
local Tensor = require("tensor.tensor")

---@alias Reduction fun(x: Operand, axis?: integer, keep?: boolean): Tensor

---@param x Operand
---@param axis? integer
---@return table? gathered If that axis is the agents'.
local function along_agents(x, axis)
  local gathered = axis ~= nil and context.gathered[x]
  return gathered and select(2, axes.resolve(x, axis)) == 1 and gathered or nil
end

---@param map "add"|"max"
---@param x Operand
---@param axis? integer
---@param keep? boolean
---@return Tensor
---@return Operand count Elements in each result.
local function reduce(map, x, axis, keep)
  if keep ~= nil and type(keep) ~= "boolean" then
    check.slip("a reduction takes one axis, and then true to keep it, not %s", check.describe(keep))
  end
  if keep and axis == nil then check.slip("a reduction can keep its axis only if it is given one") end
  if axis ~= nil then
    local gathered = along_agents(x, axis)
    x, axis = axes.resolve(x, axis)
    local shape = x.shape
    local result = axes.with(shape, axis, keep and 1 or nil)
    if gathered then return core.reshape(gathered.reduce(map), result), shape[1] end
    return core.reduce(map, x, axes.size(shape, 1, axis - 1), shape[axis], result), shape[axis]
  end
  x = core.tensor(x)
  local count, rows = axes.size(x.shape), context.rows[core.domain_of(x)]
  x = core.reduce(map, x, 1, count, {})
  if not rows then return x, count end
  if context.acting then
    check.fail("this reduces over the whole batch, but a policy acts on each environment alone; to reduce features, "
      .. "name an axis, as in x:sum(-1)")
  end
  if not rows.valid then return core.batch_reduce(map, x), count * rows.count * rows.steps end
  local counted = where(rows.valid, x, map == "add" and 0 or -math.huge)
  return core.batch_reduce(map, counted), count * max(core.batch_reduce("add", rows.valid), 1)
end

---@type Reduction
function sum(x, axis, keep) return (reduce("add", x, axis, keep)) end

---@type Reduction
function mean(x, axis, keep)
  local summed, count = reduce("add", x, axis, keep)
  return summed / count
end

---An elementwise `change` of `x`, made before the agents' values are gathered if they are to be reduced.
---@param x Operand
---@param axis? integer
---@param change fun(x: Tensor): Tensor
---@return Tensor
local function changed(x, axis, change)
  local gathered = along_agents(x, axis)
  return gathered and gathered.gather(change(gathered.own)) or change(core.tensor(x))
end

---@type Reduction
function amax(x, axis, keep)
  local largest = reduce("max", x, axis, keep) -- which may pass over a NaN
  return largest + reduce("add", changed(x, axis, function(y) return where(eq(y, y), 0, detach(y)) end), axis, keep)
end

---@type Reduction
function amin(x, axis, keep) return -amax(changed(x, axis, function(y) return -y end), axis, keep) end

---The running sums along `axis`.
---@type fun(x: Operand, axis: integer): Tensor
function cumsum(x, axis)
  if axis == nil then check.fail("cumsum needs an axis, as in x:cumsum(-1)") end
  x, axis = axes.resolve(x, axis)
  return core.prefix_sum(x, axes.size(x.shape, 1, axis - 1), x.shape[axis])
end

---Each element's position along `axis`, or with no axis among all elements: by row, then step, then feature.
---@param x Tensor
---@param axis? integer
---@return Tensor
local function positions(x, axis)
  if axis ~= nil then
    x, axis = axes.resolve(x, axis)
    local shape = { x.shape[axis] }
    for _ = axis + 1, #x.shape do shape[#shape + 1] = 1 end
    return core.iota(shape)
  end
  local domain, position = core.domain_of(x), core.iota(x.shape)
  if not domain then return position end
  local rows = context.rows[domain]
  check.size(rows.count * rows.steps * axes.size(x.shape), "the number of elements that argmax searches")
  return position + axes.size(x.shape) * (core.row(domain) * rows.steps + core.time(domain))
end

---The position of the first largest element, counting from 0.
---@type Reduction
function argmax(x, axis, keep)
  x = detach(x)
  local largest = reduce("max", x, axis, axis ~= nil)
  return -reduce("max", -where(lt(x, largest), math.huge, positions(x, axis)), axis, keep)
end

---@type fun(x: Operand, axis?: integer): Tensor
function log_softmax(x, axis)
  local shifted = x - detach((reduce("max", x, axis or -1, true)))
  return shifted - log(sum(exp(shifted), axis or -1, true))
end

---@type fun(x: Operand, axis?: integer): Tensor
function softmax(x, axis) return exp(log_softmax(x, axis)) end

---(x - mean) / (population deviation + 1e-8), over the whole batch.
---@type fun(x: Operand): Tensor
function normalize(x)
  local centred = x - mean(x)
  local rest, variance = sums.spread(centred, mean)
  -- The floor keeps the gradient finite when all values are equal.
  return (centred - rest) / (sqrt(max(variance, 1e-36)) + 1e-8)
end

Tensor.sum, Tensor.mean, Tensor.amax, Tensor.amin, Tensor.argmax = sum, mean, amax, amin, argmax
Tensor.softmax, Tensor.log_softmax, Tensor.normalize, Tensor.cumsum = softmax, log_softmax, normalize, cumsum
