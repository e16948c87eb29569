-- Assignments that a spec makes to the library's objects. Each must take effect: it is refused if the object is fixed,
-- and otherwise if nothing ever reads it.
--
-- An object is a table to which the library gave a metatable. What a spec assigns to one is held aside until it is
-- first read, and so `__index` learns of that read.
local check = require("tensor.check")
local context = require("tensor.context")

local objects = {}

local plain_rawget, plain_setmetatable = rawget, setmetatable

---One assignment in the spec's text. It may run many times, and one read is enough.
---@class Assignment
---@field text string
---@field line integer
---@field hint string
---@field read? boolean

-- No variable's name goes through a local that begins with an underscore.
local _is_object = {} ---@type table<table, boolean>
local _fixed = {} ---@type table<table, string>
local _aside = {} ---@type table<table, table<string, {value: any, assignment: Assignment}>>
local _watched = {} ---@type table<metatable, boolean>
local _assignments = {} ---@type table<integer|string, Assignment> In order, and by their line and text.

function setmetatable(object, metatable) ---@diagnostic disable-line: duplicate-set-field
  if type(object) ~= "table" then check.fail("setmetatable takes a table, not %s", check.describe(object)) end
  _is_object[object] = not core.called_by_spec() or nil
  return plain_setmetatable(object, metatable)
end

---Puts what was held aside in its place, unless the library has put something there since.
---@param object table
---@param name any
---@return Assignment?
local function restore(object, name)
  local held = _aside[object] and _aside[object][name]
  if not held or plain_rawget(object, name) ~= nil then return nil end
  _aside[object][name] = nil
  rawset(object, name, held.value)
  return held.assignment
end

function rawget(object, name) ---@diagnostic disable-line: duplicate-set-field
  if type(object) ~= "table" then check.fail("rawget takes a table, not %s", check.describe(object)) end
  local assignment = restore(object, name)
  if assignment then assignment.read = true end
  return plain_rawget(object, name)
end

---For whatever is about to go through all of an object's fields.
---@param object table
function objects.read_all(object)
  for name in next, _aside[object] or {} do rawget(object, name) end
end

---The same, for those that hold variables or layers.
---@param object table
---@return boolean found Whether any had been held aside.
function objects.read_parts(object)
  local found = false
  for name, held in next, _aside[object] or {} do
    if type(held.value) == "userdata" or type(held.value) == "table" or type(held.value) == "function" then
      found = plain_rawget(object, name) == nil or found
      rawget(object, name)
    end
  end
  return found
end

---Tables whose variables are no part of a layer or a function that refers to them, such as a rollout or an optimizer.
---@type table<table, boolean?>
objects.apart = {}

---@param metatable metatable
local function watch_reads(metatable)
  if _watched[metatable] then return end
  _watched[metatable] = true
  local index = metatable.__index
  function metatable.__index(object, name)
    local value = rawget(object, name)
    if value ~= nil or not index then return value end
    if type(index) == "table" then return index[name] end
    return index(object, name)
  end
end

---A field that no object has yet may be for code that a setting has switched off. A minibatch has its batch's fields.
---@param name string
---@return boolean
local function may_go_unread(name)
  for object in next, _is_object do
    if plain_rawget(object, name) ~= nil then return false end
  end
  return (select(2, core.mentions(name)))
end

---@param object table
---@param name string
---@param text string
---@param adds boolean Whether it adds a field to something other than a layer.
local function hold_aside(object, name, text, adds)
  local value, line = plain_rawget(object, name), core.line()
  rawset(object, name, nil)
  local assignment = _assignments[line .. text]
  if not assignment then
    assignment = { text = text, line = line, hint = core.suggest(name, object), read = adds and may_go_unread(name) }
    _assignments[#_assignments + 1], _assignments[line .. text] = assignment, assignment
  end
  _aside[object] = _aside[object] or {}
  _aside[object][name] = { value = value, assignment = assignment }
  watch_reads(getmetatable(object))
end

local tracing_train = true

---@param object table
---@param name any
---@param value any
---@param text string
local function assign(object, name, value, text)
  if _fixed[object] then
    check.slip("`%s` cannot be assigned, since %s is fixed once it is made; give it as an option then, as a formula "
      .. "or a Var if it is to change", text, _fixed[object])
  end
  local is_new = rawget(object, name) == nil -- which counts as a read, since one assignment may replace another
  local is_layer = (getmetatable(object) or {}).__call ~= nil
  if value == nil and is_new and is_layer then
    check.slip("`%s` is assigned nil, which changes nothing; a layer without a bias is made with bias = false", text)
  end
  if core.variable_id(plain_rawget(object, name)) then core.replaced(plain_rawget(object, name)) end
  object[name] = value
  if tracing_train and not _fixed[object] and type(name) == "string" and plain_rawget(object, name) ~= nil then
    hold_aside(object, name, text, is_new and not is_layer)
  end
end

---What takes a spec's assignment to a field of `object`.
---@param object any
---@param text string How the spec wrote it.
---@return any
function core.assignee(object, text)
  if not (_fixed[object] or _is_object[object]) then return object end
  return plain_setmetatable({}, {
    __newindex = function(_, name, value)
      assign(object, name, value, type(name) == "string" and text .. "." .. name or text .. "[...]")
    end,
  })
end

---From now on a spec can assign nothing to `layer`, or to the plain tables that it holds.
---@generic T: table
---@param layer T
---@param what string Such as "a RunningNorm".
---@return T
function objects.fix_layer(layer, what)
  _fixed[layer] = what
  for _, part in next, layer do
    if type(part) == "table" and not getmetatable(part) and not _fixed[part] then objects.fix_layer(part, what) end
  end
  return layer
end

---The same for an object that is `apart` from all layers.
---@generic T: table
---@param object T
---@param what string Such as "an Env".
---@return T
function objects.fix(object, what)
  objects.apart[object] = true
  return objects.fix_layer(object, what)
end

table.insert(context.at_end, function()
  tracing_train = false
  for object, fields in next, _aside do
    for name in next, fields do restore(object, name) end
  end
  for _, assignment in ipairs(_assignments) do
    core.at(assignment.line)
    if not assignment.read then
      check.slip("`%s` is assigned here%s, but nothing reads it afterwards", assignment.text, assignment.hint)
    end
  end
end)

return objects
