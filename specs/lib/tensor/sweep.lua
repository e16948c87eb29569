-- The values that `tabula sweep` may give a setting, as in `sweep = { lr = LogUniform(1e-4, 1e-2) }`.
local check = require("tensor.check")
local objects = require("tensor.objects")

---What codegen/front/sweep_table.c reads.
---@class Range
---@field distribution "Uniform"|"LogUniform"|"LogitUniform"|"Choice"
---@field line integer
---@field low? number
---@field high? number
---@field values? (number|string|boolean)[]

local LARGEST_FLOAT = 3.4e38

---@param value any
---@return boolean
local function is_number(value)
  return type(value) == "number" and math.abs(value) <= LARGEST_FLOAT
end

---@param distribution "Uniform"|"LogUniform"|"LogitUniform"
---@param low any
---@param high any
---@return Range
local function between(distribution, low, high)
  if not is_number(low) or not is_number(high) then
    check.fail("%s takes two plain numbers that fit a 32-bit float, not %s and %s", distribution, check.describe(low),
      check.describe(high))
  end
  if low >= high then check.fail("%s needs its low end below its high end, not %s and %s", distribution, low, high) end
  return objects.fix({ distribution = distribution, line = core.line(), low = low, high = high }, "a range")
end

---Evenly from `low` to `high`. For an integer setting, the whole numbers among them.
---@param low number
---@param high number
---@return Range
function Uniform(low, high)
  return between("Uniform", low, high)
end

---Evenly in log(x), as suits a rate or a size.
---@param low number
---@param high number
---@return Range
function LogUniform(low, high)
  local range = between("LogUniform", low, high)
  if low <= 0 then check.fail("LogUniform needs ends above 0, not %s", low) end
  return range
end

---Evenly in log(x / (1 - x)), as suits a discount: 0.9, 0.99 and 0.999 are about equally far apart.
---@param low number
---@param high number
---@return Range
function LogitUniform(low, high)
  local range = between("LogitUniform", low, high)
  if low <= 0 or high >= 1 then check.fail("LogitUniform needs ends above 0 and below 1, not %s and %s", low, high) end
  return range
end

---One of a list of numbers, strings or booleans.
---@param values (number|string|boolean)[]
---@param ... nil
---@return Range
function Choice(values, ...)
  local usage = "Choice takes a list of one value or more, as in Choice{ 32, 64 }"
  if type(values) ~= "table" or next(values) == nil or check.count(...) > 0 then check.fail(usage) end
  local listed, seen = {}, {}
  for position, value in pairs(values) do
    if position ~= #listed + 1 then check.fail(usage) end
    if not is_number(value) and type(value) ~= "string" and type(value) ~= "boolean" then
      check.fail("Choice takes plain numbers, strings or booleans, not %s", check.describe(value))
    end
    if seen[value] then check.fail("Choice lists %s twice", check.describe(value)) end
    listed[position], seen[value] = value, true
  end
  return objects.fix({ distribution = "Choice", line = core.line(), values = listed }, "a Choice")
end
