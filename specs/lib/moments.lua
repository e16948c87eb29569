-- Running means and variances of each feature, for normalisers.
local context = require("context")

local moments = {}

---@class Moments
---@field count Operand
---@field mean Tensor
---@field variance Tensor The population's.

---Variables that stand for no samples yet.
---@param shape Shape
---@return Moments
function moments.new(shape)
  return { count = Var({}), mean = Var(shape), variance = Var(shape, 1) }
end

---Over the valid rows and steps of a batch's value.
---@param x Tensor
---@return Moments
function moments.of(x)
  local domain = core.domain_of(x) --[[@as Domain]]
  local rows = context.rows[domain]
  local count = rows.valid and core.across("add", rows.valid) or rows.count * rows.steps
  local function average(y) return core.across("add", rows.valid and where(rows.valid, y, 0) or y) / max(count, 1) end
  x = detach(core.spread(x, domain))
  local centre = average(x)
  return { count = count, mean = centre, variance = average((x - centre) ^ 2) }
end

---Makes the variables of `kept` stand for the samples of `more` too.
---@param kept Moments
---@param more Moments
function moments.absorb(kept, more)
  local count = kept.count + more.count
  local share, gap = more.count / max(count, 1), more.mean - kept.mean
  kept.variance:set((1 - share) * (kept.variance + share * gap ^ 2) + share * more.variance)
  kept.mean:set(kept.mean + share * gap)
  core.store(kept.count --[[@as Tensor]], count)
end

return moments
