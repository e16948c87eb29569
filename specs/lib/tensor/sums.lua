-- Sums that fp32 would spoil: those of very many terms, and those of squares that overflow.
local sums = {}

---Adds `term` to a running sum. `low` keeps what rounding took from `total`, so small terms still count in a large sum.
---@param total Tensor
---@param low Tensor
---@param term Operand
---@return Tensor total
---@return Tensor low
function sums.add(total, low, term)
  local owed = low + term
  local rounded = total + owed
  return rounded, owed - (rounded - total)
end

---The mean and variance of values from which their rounded mean was taken. Its error is their mean, `rest`, so
---subtracting it too leaves equal values at exactly 0. Neither average waits for the other.
---@param centred Tensor
---@param average fun(x: Tensor): Tensor
---@return Tensor rest
---@return Tensor variance
function sums.spread(centred, average)
  local rest = average(detach(centred))
  return rest, max(average(centred ^ 2) - rest ^ 2, 0)
end

-- A power of two changes no digit. With it, squares hold from about 1e-13 to 1e25.
local SHRINK = 2 ^ -20

---The Euclidean norm of all these values together. If it overflows it is NaN, so that the run stops: an infinity
---would scale what is divided by it to zero.
---@param values table<any, Tensor>
---@return Tensor
function sums.norm(values)
  local squares = core.tensor(0)
  for _, x in pairs(values) do squares = squares + sum((x * SHRINK) ^ 2) end
  return sqrt(squares) * (1 / SHRINK) + 0 * squares
end

return sums
