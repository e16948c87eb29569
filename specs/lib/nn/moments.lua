-- Running means and variances of each feature, for normalisers.
local context = require("tensor.context")
local sums = require("tensor.sums")

local moments = {}

---@class Moments
---@field count Operand
---@field mean Tensor
---@field variance Tensor The population's.
---@field low? table<string, Tensor> What rounding took from each of those.

---Variables that stand for no samples yet.
---@param shape Shape
---@return Moments
function moments.new(shape)
  local low = { count = Var({}), mean = Var(shape), variance = Var(shape) }
  return { count = Var({}), mean = Var(shape), variance = Var(shape, 1), low = low }
end

---Over the valid rows and steps of a batch's value.
---@param x Tensor
---@return Moments
function moments.of(x)
  local domain = core.domain_of(x) --[[@as Domain]]
  local rows = context.rows[domain]
  local count = rows.valid and core.batch_reduce("add", rows.valid) or rows.count * rows.steps
  local function average(y)
    return core.batch_reduce("add", rows.valid and where(rows.valid, y, 0) or y) / max(count, 1)
  end
  x = detach(core.spread(x, domain))
  local rough = average(x)
  local rest, variance = sums.spread(x - rough, average)
  return { count = count, mean = rough + rest, variance = variance }
end

---Makes the variables of `kept` stand for the samples of `more` too.
---@param kept Moments
---@param more Moments
function moments.absorb(kept, more)
  local low = kept.low --[[@as table<string, Tensor>]]
  local count, count_low = sums.add(kept.count --[[@as Tensor]], low.count, more.count)
  local share, gap = more.count / max(count, 1), more.mean - kept.mean - low.mean
  local spread = (1 - share) * gap ^ 2 + more.variance
  -- The result is a step from the side with more samples, so the first samples give exactly their own statistics.
  local restarts, is_first = gt(share, 0.5), eq(share, 1)
  local function update(name, from, to)
    local total, rest = sums.add(kept[name], low[name], share * from)
    kept[name]:set(where(is_first, more[name], where(restarts, to, total)))
    low[name]:set(where(restarts, 0, rest))
  end
  update("variance", spread - kept.variance - low.variance, spread + (1 - share) * (kept.variance - spread))
  update("mean", gap, more.mean - (1 - share) * gap)
  core.store(kept.count --[[@as Tensor]], count)
  low.count:set(count_low)
end

---Moves the samples of `fresh` into `kept`.
---@param fresh Moments
---@param kept Moments
function moments.hand_over(fresh, kept)
  moments.absorb(kept, fresh)
  core.store(fresh.count --[[@as Tensor]], 0)
  fresh.low.count:set(0)
end

return moments
