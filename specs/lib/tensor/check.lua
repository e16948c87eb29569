-- Checks on what a spec passes to the library. A failure names the cause at the spec's own line.
local check = {}

local LARGEST_SIZE = 1 << 24

---@param format string
---@param ... any
function check.fail(format, ...)
  core.fail(format:format(...))
end

---Fails on what could be traced, but would not do what it says. For a run of the first edition it warns, and returns.
---@param format string
---@param ... any
function check.slip(format, ...)
  core.slip(format:format(...))
end

---Whether the spec is of the first edition, in which case it warns of what that edition does here.
---@param fault string
---@return boolean
function check.first_edition(fault)
  if core.first_edition then core.slip(fault) end
  return core.first_edition
end

---How many arguments there are, without the nils at their end.
---@param ... any
---@return integer
function check.count(...)
  local count = select("#", ...)
  while count > 0 and select(count, ...) == nil do count = count - 1 end
  return count
end

---Refuses a table that has more than `ipairs` would visit.
---@generic T
---@param list T[]
---@param what string
---@return T[]
function check.list(list, what)
  local length = 0
  while rawget(list, length + 1) ~= nil do length = length + 1 end
  for key in pairs(list) do
    if math.type(key) ~= "integer" or key < 1 then
      check.slip("%s is a list, so its field %s would be dropped", what, check.describe(key))
    elseif key > length then
      check.slip("item %d of %s is nil, so those after it would be dropped", length + 1, what)
    end
  end
  return list
end

---@param value any
---@return boolean
function check.is_tensor(value)
  return getmetatable(value) == core.tensor_metatable
end

---@param value any
---@return string
function check.describe(value)
  if check.is_tensor(value) then return "a traced value" end
  if type(value) == "string" then return ("%q"):format(value) end
  if type(value) == "table" or type(value) == "function" then return "a " .. type(value) end
  return tostring(value)
end

---@param shape Shape
---@return string
function check.shape_text(shape)
  return "[" .. table.concat(shape, ", ") .. "]"
end

---@param sizes integer[] Of the discrete heads.
---@param continuous integer
---@return string
function check.actions_text(sizes, continuous)
  local kinds = { #sizes > 0 and check.shape_text(sizes) .. " discrete" or nil }
  if continuous > 0 or #sizes == 0 then kinds[#kinds + 1] = continuous .. " continuous" end
  return table.concat(kinds, " and ") .. " actions"
end

---A whole number known at build. Whole floats count, since `/` gives floats.
---@param value any
---@param what string
---@param least? integer 1 by default
---@return integer
function check.size(value, what, least)
  local number = core.fix(value)
  local size = number and math.tointeger(number)
  if not size or size < (least or 1) or size > LARGEST_SIZE then
    local given = check.describe(number or value)
    check.fail("%s must be a whole number from %d to %d, not %s", what, least or 1, LARGEST_SIZE, given)
  end
  return size --[[@as integer]]
end

---A list of sizes, or one size for a vector.
---@param value any
---@param what string
---@return Shape
function check.shape(value, what)
  if type(value) ~= "table" then return { check.size(value, what) } end
  local shape = {}
  for axis, size in pairs(value) do
    if axis ~= #shape + 1 then check.fail("%s must be a list of sizes, as in { 3, 4 }", what) end
    shape[axis] = check.size(size, "each size in " .. what)
  end
  return shape
end

---Each has its ends, and the brackets that say which of them it holds.
---@type table<string, [number, number, string]>
local RANGES = {
  ["finite"] = { -math.huge, math.huge, "()" },
  ["at least 0"] = { 0, math.huge, "[]" },
  ["at least 0 and finite"] = { 0, math.huge, "[)" },
  ["above 0"] = { 0, math.huge, "(]" },
  ["at least 1"] = { 1, math.huge, "[]" },
  ["from 0 to 1"] = { 0, 1, "[]" },
  ["at least 0 and below 1"] = { 0, 1, "[)" },
  ["0"] = { 0, 0, "[]" },
}

---Holds a number to a range. So it does a formula of settings and `progress`, whenever a setting is given a value.
---@param value Operand
---@param what string
---@param range string
function check.within(value, what, range)
  if type(value) ~= "number" and not check.is_tensor(value) then
    check.fail("%s must be a number, not %s", what, check.describe(value))
  end
  local ends = RANGES[range]
  core.limit(value, what .. " must be " .. range, ends[1], ends[2], ends[3])
end

---@param value any
---@param what string
function check.callable(value, what)
  local metatable = type(value) == "table" and getmetatable(value)
  if type(value) ~= "function" and not (metatable and metatable.__call) then
    check.fail("%s must be a function or a layer, not %s", what, check.describe(value))
  end
end

---@type table<string, fun(value: any): boolean>
local kinds = {
  ["a number"] = function(value) return type(value) == "number" or check.is_tensor(value) end,
  ["true or false"] = function(value) return type(value) == "boolean" end,
  ["a string"] = function(value) return type(value) == "string" end,
  ["a table"] = function(value) return type(value) == "table" end,
  ["a function"] = function(value) return type(value) == "function" or type(value) == "table" end,
}
kinds["a number or false"] = function(value) return value == false or kinds["a number"](value) end
kinds["a size or two"] = function(value) return kinds["a number"](value) or kinds["a table"](value) end
kinds["a layer, a Param or a list"] = function(value) return check.is_tensor(value) or kinds["a function"](value) end
kinds["an initialiser"] = function(value) return kinds["a number"](value) or type(value) == "function" end

---@class Option
---@field [1] string Its kind.
---@field default? any
---@field required? boolean
---@field range? string Of a number, as `check.within` takes it.
---@field needs? string An option without which nothing reads this one.

---The given options over their defaults. A number whose default is false can be switched off with false.
---@param owner string
---@param given any
---@param known table<string, Option>
---@return table<string, any>
function check.options(owner, given, known)
  if given ~= nil and type(given) ~= "table" then
    check.fail("%s takes a table of options, not %s", owner, check.describe(given))
  end
  local options = {}
  for name, value in pairs(given or {}) do
    local option = known[name]
    if not option then check.fail("%s has no option '%s'%s", owner, tostring(name), core.suggest(name, known)) end
    if not kinds[option[1]](value) and not (value == false and option.default == false) then
      check.fail("%s's option '%s' must be %s, not %s", owner, name, option[1], check.describe(value))
    end
    if option.range and value then check.within(value, ("%s's option '%s'"):format(owner, name), option.range) end
    if option.needs and not core.mentions(option.needs) then
      check.slip("%s's option '%s' does nothing without '%s'", owner, name, option.needs)
    end
    options[name] = value
  end
  for name, option in pairs(known) do
    if options[name] == nil and option.required then check.fail("%s needs the option '%s'", owner, name) end
    if options[name] == nil then options[name] = option.default end
  end
  return options
end

---An `__index` that finds `methods`, and refuses any other name.
---@param what string
---@param methods table
---@return fun(object: table, name: any): any
function check.strict_index(what, methods)
  return function(object, name)
    if methods[name] ~= nil then return methods[name] end
    local hint = core.suggest(name, object)
    check.fail("%s has no '%s'%s", what, tostring(name), hint ~= "" and hint or core.suggest(name, methods))
  end
end

return check
