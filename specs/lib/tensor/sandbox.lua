-- Makes Lua's own functions fit for tracing: repeatable, and able to take a float setting as a size.
local check = require("tensor.check")
local objects = require("tensor.objects")

local RANK = { number = 1, string = 2, boolean = 3, userdata = 4 }

---@param a any
---@param b any
---@return boolean
local function before(a, b)
  if type(a) ~= type(b) then return RANK[type(a)] < RANK[type(b)] end
  if type(a) == "userdata" then return core.variable_id(a) < core.variable_id(b) end
  if type(a) == "boolean" then return b and not a end
  return a < b
end

---Lua's `pairs` changes its order from run to run, which would change the order of sums. This one sorts.
---@generic K, V
---@param items table<K, V>
---@return fun(): K, V
function pairs(items) ---@diagnostic disable-line: duplicate-set-field
  if type(items) ~= "table" then check.fail("pairs takes a table, not %s", check.describe(items)) end
  objects.read_all(items)
  local keys = {}
  for key in next, items do
    if not RANK[type(key)] or (type(key) == "userdata" and not core.variable_id(key)) then
      check.fail("pairs has no fixed order for a key that is %s; keep a list instead", check.describe(key))
    end
    keys[#keys + 1] = key
  end
  table.sort(keys, before)
  local position = 0
  return function()
    repeat
      position = position + 1
    until position > #keys or rawget(items, keys[position]) ~= nil
    return keys[position], rawget(items, keys[position])
  end
end

function assert(...) ---@diagnostic disable-line: duplicate-set-field
  if core.is_condition((...)) then
    check.slip("assert needs an answer while tracing, but a traced condition is known only at run time; log it with "
      .. "metric(name, condition)")
  end
  if not ... then error(select(2, ...) or "assertion failed!", 0) end
  return ...
end

for _, name in ipairs{ "floor", "ceil", "tointeger" } do
  local round = math[name]
  rawset(math, name, function(x)
    if not check.is_tensor(x) then return round(x) end
    return round(core.fix(x) or check.fail("math.%s needs a value known at build, and this one is traced", name))
  end)
end

for name, own in pairs{ exp = "exp(x)", log = "log(x)", sqrt = "sqrt(x)", abs = "abs(x)", sin = "sin(x)",
                        cos = "cos(x)", tanh = "tanh(x)", min = "min(a, b)", max = "max(a, b)" } do
  ---@type function
  local plain = math[name] or function() check.fail("Lua has no math.%s; write %s", name, own) end
  rawset(math, name, function(...)
    for _, x in ipairs{ ... } do
      if check.is_tensor(x) then check.fail("math.%s takes plain numbers; for a traced value write %s", name, own) end
    end
    return plain(...)
  end)
end

math.randomseed(0)
