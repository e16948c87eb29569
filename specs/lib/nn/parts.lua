-- The variables that belong to a part of a model. They are sought through table fields, upvalues and the globals that
-- a function names, and each has the path by which it was found.
local check = require("tensor.check")
local context = require("tensor.context")
local objects = require("tensor.objects")
local weights = require("nn.weights")

local parts = {}

---@alias Part Layer|Tensor|table A layer, a function that calls layers, a variable, or a list of any of those.

---What one call of `copy` made.
---@class Family
---@field copy fun(variable: Tensor): Tensor Its copy of a variable, if that is the original's.
---@field is_open? boolean Whether it is being searched.

---What each twin stands for. A twin's fields are twins too, of the same family.
---@type table<any, {original: any, family: Family}>
parts.twins = {}

---The lists that `parameters` gave. Keeping one must not rename its Params.
---@type table<table, boolean>
parts.lists = {}

---@class Member
---@field path string
---@field variable Tensor
---@field is_parameter boolean Or else a Var.
---@field is_copy? boolean Whether it is a twin's, in which case `is_parameter` is of the original.

---@param first string
---@param rest string
---@return string
local function joined(first, rest) return first == "" and rest or rest == "" and first or first .. "." .. rest end

---@param part any
---@param promises? boolean
---@return Content[]
local function contents(part, promises)
  local found, grew = core.contents(part, objects.apart), false
  for _, content in ipairs(found) do
    local object = content.kind == "table" and not objects.apart[content.value] and content.value
    if object then grew = objects.read_parts(object) or promises and weights.promise_all(object) or grew end
  end
  return grew and contents(part, promises) or found
end

---@param part any
---@param promises? boolean Whether Params that have no shape yet count, those of layers never called included.
---@return Member[] members
---@return boolean whole Whether no layer in it has variables yet to make, as far as can be known.
function parts.members(part, promises)
  local members, seen, whole = {}, {}, true
  local function add(path, variable, is_parameter, is_copy)
    if seen[variable] then return end
    while seen[path] do path = path .. "'" end -- as for a field and an upvalue of one name
    seen[variable], seen[path] = true, true
    members[#members + 1] = { path = path, variable = variable, is_parameter = is_parameter, is_copy = is_copy }
  end
  for _, content in ipairs(contents(part, promises)) do
    local twin = content.kind == "table" and parts.twins[content.value]
    if twin and not twin.family.is_open then -- a function may call its own twin
      twin.family.is_open = true
      local originals, is_whole = parts.members(twin.original, promises)
      twin.family.is_open, whole = false, whole and is_whole
      for _, original in ipairs(originals) do
        add(joined(content.path, original.path), twin.family.copy(original.variable), original.is_parameter, true)
      end
    elseif content.kind == "table" then
      whole = whole and not weights.uncalled[content.value]
    elseif content.kind == "unmade" and not promises then
      whole = false
    else
      local is_copy = parts.twins[content.value] ~= nil
      local is_parameter = content.kind ~= "Var"
      if is_copy then is_parameter = parts.members(parts.twins[content.value].original, true)[1].is_parameter end
      add(content.path, content.value, is_parameter, is_copy)
    end
  end
  return members, whole
end

---@param x any
---@return boolean
function parts.is_unmade(x)
  return check.is_tensor(x) and (core.contents(x, objects.apart)[1] or {}).kind == "unmade"
end

---The Params of `part` that exist by now, as a set.
---@param part Part
---@return table<Tensor, true>
function parts.trained(part)
  local found = {}
  for _, content in ipairs(contents(part)) do
    if content.kind == "Param" then found[content.value] = true end
  end
  return found
end

---@param x any
---@return boolean
function parts.is_list(x)
  return type(x) == "table" and not getmetatable(x) and not parts.twins[x]
end

---What is in a list and in its lists, in order; or the part alone, if it is no list.
---@param part any
---@param what string
---@return Part[]
function parts.items(part, what)
  if type(part) ~= "table" and type(part) ~= "function" and not check.is_tensor(part) then
    check.fail("%s must be a layer, a function, a Param or a list of them, not %s", what, check.describe(part))
  end
  if not parts.is_list(part) or part[1] == nil then return { part } end
  local items, count = {}, 0
  for _ in next, part do count = count + 1 end
  if count ~= #part then return { part } end -- a model that has fields too
  for _, item in ipairs(part) do
    for _, inner in ipairs(parts.items(item, "each item of " .. what)) do items[#items + 1] = inner end
  end
  return items
end

---Numbers sort by their size, and a layer's weights come before its biases.
---@param member Member
---@return string
local function rank(member)
  local padded = member.path:gsub("%d+", function(digits) return ("0"):rep(12 - #digits) .. digits end)
  return (padded:gsub("weight", "\1"):gsub("_ih$", "_1"))
end

---@param x Part
---@param promises boolean
---@return Tensor[]
local function listed(x, promises)
  local list, seen = {}, {}
  for _, item in ipairs(parts.items(x, "the argument of parameters")) do
    local members = parts.members(item, promises)
    table.sort(members, function(a, b) return rank(a) < rank(b) end)
    for _, member in ipairs(members) do
      if member.is_parameter and not seen[member.variable] and (parts.twins[item] or not member.is_copy) then
        list[#list + 1], seen[member.variable] = member.variable, true
      end
    end
  end
  return list
end

---The Params of `x`, each once, in the order of their names. Until a layer's first call its Params have no shape. For a
---twin, it gives the Vars that stand for them.
---@param x Part
---@return Tensor[]
function parameters(x)
  local list, line, given = listed(x, true), core.line(), {}
  parts.lists[list] = true
  for _, parameter in ipairs(list) do given[parameter] = true end
  table.insert(context.at_end, function()
    core.at(line)
    for _, parameter in ipairs(listed(x, false)) do
      if not given[parameter] then
        check.fail("this list lacks a Param of shape %s, which was made or assigned later; call parameters after "
          .. "that, or give an optimizer the layer itself, as in params = layer", check.shape_text(parameter.shape))
      end
    end
  end)
  return list
end

return parts
