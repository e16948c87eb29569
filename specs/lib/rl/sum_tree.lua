-- Draws an index with a chance in proportion to its weight. Each level of tables has the sums of the runs of the level
-- below, so a draw or a change reads one run a level. Sums are made afresh from their terms, and so never drift.
local sum_tree = {}

local RUN = 32

---The leaves come first. The last level is one run.
---@alias SumTree Tensor[]

---@param leaves integer
---@return SumTree
function sum_tree.new(leaves)
  local tree = {}
  repeat
    leaves = (leaves + RUN - 1) // RUN
    tree[#tree + 1] = core.table("f32", leaves * RUN, {})
  until leaves == 1
  return tree
end

---@param tree SumTree
---@param index Tensor
---@param weight Operand Not negative.
---@param may_differ? boolean Whether rows that name one leaf may give it different weights. The largest then stays.
function sum_tree.set(tree, index, weight, may_differ)
  if may_differ then core.put(tree[1], index, 0) end
  core.put(tree[1], index, weight, may_differ)
  for level = 2, #tree do
    index = index // RUN
    core.put(tree[level], index, core.take(tree[level - 1], index, RUN):sum(1))
  end
end

---Each level has a random number of its own, since one float could not tell so many leaves apart.
---@param tree SumTree
---@param domain Domain
---@return Tensor index For each row, of a leaf whose weight is not 0.
---@return Tensor weight
function sum_tree.draw(tree, domain)
  local index = core.integer(0 * core.row(domain))
  for level = #tree, 1, -1 do
    local sums = core.take(tree[level], index, RUN):cumsum(1)
    local point = core.random_index("sum_tree", domain) * sums:slice(RUN, 1)
    index = index * RUN + core.integer(le(sums, point):sum(1))
  end
  return index, core.take(tree[1], index)
end

return sum_tree
