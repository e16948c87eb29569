-- Twins of layers, such as target networks. A twin has no code of its own: it runs its original, which then reads the
-- twin's variables in place of its own. Those are made as they are needed, so either may be called first.
local check = require("tensor.check")
local containers = require("nn.containers")
local context = require("tensor.context")
local objects = require("tensor.objects")
local parts = require("nn.parts")
local weights = require("nn.weights")

local twins = {}

---@class Family
---@field root Part What was copied.
---@field word string Its part of `context.twin`.
---@field line integer
---@field owned table<Tensor, boolean> The root's variables, as of the latest search.
---@field copies table<Tensor, Tensor>
---@field twins table<any, any> By original.
---@field made table[] Those that are tables, in order.

-- No variable's name goes through a local that begins with an underscore.
local _families = {} ---@type Family[]

---Whether a variable is one of those that the family copies. Others, such as settings, it shares with the original.
---@param family Family
---@param variable Tensor
---@return boolean
local function owns(family, variable)
  if not family.owned[variable] then
    local was_open = family.is_open
    family.is_open = true
    for _, member in ipairs(parts.members(family.root, parts.is_unmade(variable))) do
      family.owned[member.variable] = true
    end
    family.is_open = was_open
  end
  return family.owned[variable] or false
end

---@param family Family
---@param variable Tensor
---@return Tensor
local function copy_variable(family, variable)
  if family.copies[variable] or not owns(family, variable) then return family.copies[variable] or variable end
  local function make()
    core.at(family.line)
    return core.twin(variable)
  end
  local is_unmade = parts.is_unmade(variable)
  local copied = is_unmade and core.unmade() or make()
  if is_unmade then weights.once_made(variable, function() core.become(copied, make()) end) end
  family.copies[variable], parts.twins[copied] = copied, { original = variable, family = family }
  return copied
end

---@param family Family
---@param x any
---@return boolean
local function holds_originals(family, x)
  for _, member in ipairs(parts.members(x)) do
    if owns(family, member.variable) then return true end
  end
  return false
end

---What a twin gives for a result of its original, which may read its variables only later, as a distribution may.
---@param family Family
---@param result any
---@param handed table<table, table> For each table so far.
---@return any
local function handed_out(family, result, handed)
  if handed[result] or not holds_originals(family, result) then return handed[result] or result end
  if type(result) == "function" then return function(...) return twins.call(family, result, ...) end end
  if check.is_tensor(result) or (getmetatable(result) or {}).__call then return twins.of(family, result) end
  handed[result] = {}
  for key, field in pairs(result) do handed[result][key] = handed_out(family, field, handed) end
  return setmetatable(handed[result], getmetatable(result))
end

---Calls `original` on the family's variables. Its arguments are the caller's, but for a twin that is given as `self`.
---@param family Family
---@param original any
---@param ... any
---@return any ...
function twins.call(family, original, ...)
  local given, outer = table.pack(...), context.twin
  for i = 1, given.n do
    local twin = parts.twins[given[i]]
    if check.is_tensor(given[i]) then
      if not core.variable_id(given[i]) or owns(family, given[i]) then given[i] = core.tensor(given[i]) end
    elseif twin and twin.family == family then
      given[i] = twin.original
    end
  end
  local function stand_in(variable, is_setting) return is_setting and variable or family.copy(variable) end
  context.twin = outer .. family.word
  local results = table.pack(context.with_stand_in(stand_in, original, table.unpack(given, 1, given.n)))
  context.twin = outer
  for i = 1, results.n do results[i] = handed_out(family, results[i], {}) end
  return table.unpack(results, 1, results.n)
end

local TWIN = {}

function TWIN.__call(twin, ...)
  local known = parts.twins[twin]
  check.callable(known.original, "a copy that is called")
  return twins.call(known.family, known.original, ...)
end

function TWIN.__index(twin, key)
  local known = parts.twins[twin]
  if type(known.original) == "function" then check.fail("a function's copy has no field %s", check.describe(key)) end
  return twins.of(known.family, known.original[key])
end

function TWIN.__len(twin) return #parts.twins[twin].original end

function TWIN.room(twin) return containers.room_of(parts.twins[twin].original) end

function TWIN.takes_step(twin) return containers.takes_step(parts.twins[twin].original) end

---The twin of a plain table is a plain table of twins. That of a layer or a function looks its fields up when asked.
---@param family Family
---@param original any
---@return any
function twins.of(family, original)
  if core.variable_id(original) or parts.is_unmade(original) then return family.copy(original) end
  if check.is_tensor(original) and holds_originals(family, original) then
    return twins.call(family, function() return core.tensor(original) end) -- a formula
  end
  if type(original) ~= "table" and type(original) ~= "function" then return original end
  if objects.apart[original] and not parts.twins[original] then return original end
  if family.twins[original] then return family.twins[original] end
  local twin = objects.fix({}, "a copy")
  family.twins[original], parts.twins[twin] = twin, { original = original, family = family }
  table.insert(family.made, twin)
  if type(original) == "function" or getmetatable(original) then return setmetatable(twin, TWIN) end
  for key, item in pairs(original) do twin[key] = twins.of(family, item) end
  return twin
end

---A twin of `x`, which is called as it is and starts with the same values. It takes no gradient step.
---@generic T
---@param x T
---@return T
function copy(x)
  if core.entry() then
    check.fail("a copy lasts for the whole run, so make it outside `train`; inside, follow(twin, x) updates it")
  end
  for _, item in ipairs(parts.items(x, "the argument of copy")) do
    if check.is_tensor(item) and not parts.members(item, true)[1] then
      check.fail("copy takes layers, functions, Params and Vars, and this is some other traced value")
    end
  end
  local family = { root = x, word = #_families + 1 .. " ", line = core.line() }
  family.owned, family.copies, family.twins, family.made = {}, {}, {}, {}
  function family.copy(variable) return copy_variable(family, variable) end
  table.insert(_families, family)
  return twins.of(family, x)
end

---Each twin holds its variables under their paths in the original, which thus become the ends of their names.
function core.before_naming()
  local fields = {}
  for _, family in ipairs(_families) do
    core.at(family.line)
    if not parts.members(family.root)[1] then
      check.fail("copy found no variable in this; a layer makes its own at its first call, and none was called")
    end
    for _, twin in ipairs(family.made) do
      for _, member in ipairs(parts.members(twin)) do
        if parts.twins[member.variable] then fields[#fields + 1] = { twin, member.path, member.variable } end
      end
    end
  end
  for _, field in ipairs(fields) do rawset(table.unpack(field)) end
  return parts.lists
end

---@class Pair
---@field moves Tensor
---@field leads Tensor

---Appends the variables of `twin`, each with the one of `x` that has the same path.
---@param twin any
---@param x any
---@param into Pair[]
---@param is_last boolean Whether all layers have made their variables, so that each must have its partner.
---@return boolean whole Whether that is so already, as far as can be known.
local function pair_up(twin, x, into, is_last)
  if parts.is_list(twin) and type(x) == "table" and twin[1] ~= nil and #parts.items(twin, "a twin") > 1 then
    if #twin ~= #x then check.fail("follow was given a list of %d twins for one of %d", #twin, #x) end
    local whole = true
    for i, item in ipairs(twin) do whole = pair_up(item, x[i], into, is_last) and whole end
    return whole
  end
  local leaders, moving, twin_is_whole = {}, parts.members(twin)
  local leading, is_whole = parts.members(x)
  for _, member in ipairs(leading) do leaders[member.path] = member.variable end
  local function refuse(path, what)
    local name = path == "" and "a variable" or "'" .. path .. "'"
    check.fail("follow needs two parts that are built alike, but %s %s", name, what)
  end
  for _, member in ipairs(moving) do
    local leader = leaders[member.path]
    if not leader and is_last then refuse(member.path, "is only in the first") end
    if leader and check.shape_text(leader.shape) ~= check.shape_text(member.variable.shape) then
      refuse(member.path, ("has shape %s in the first and %s in the second"):format(
        check.shape_text(member.variable.shape), check.shape_text(leader.shape)))
    end
    into[#into + 1], leaders[member.path] = leader and { moves = member.variable, leads = leader }, nil
  end
  for path in pairs(is_last and leaders or {}) do refuse(path, "is only in the second") end
  return is_whole and twin_is_whole and moving[1] ~= nil and #moving == #leading
end

local _moved = {} ---@type table<Tensor, boolean> By any `follow`.

---@param found Pair[]
---@param done table<Tensor, Tensor> What each variable has followed already, in this call of `follow`.
---@param tau Operand
local function move(found, done, tau)
  local values = {}
  for _, pair in ipairs(found) do
    if pair.moves == pair.leads then check.fail("follow has the same variable on both sides; use copy for a twin") end
    if done[pair.moves] and done[pair.moves] ~= pair.leads then
      check.fail("follow would move one variable towards two, since the twins share a layer that the others do not")
    end
    if not done[pair.moves] then
      -- Reading the twin keeps it state, whatever tau is.
      local from, to = core.tensor(pair.moves), core.tensor(pair.leads)
      local between = tau == 1 and to or lerp(from, to, tau)
      values[pair.moves] = check.is_tensor(tau) and where(eq(tau, 1), to, between) or between
    end
    done[pair.moves], _moved[pair.moves] = pair.leads, true
  end
  for variable, value in pairs(values) do variable:set(value) end
end

---Moves each variable of `twin` a fraction `tau` of the way to that of `x`.
---@param twin Part
---@param x Part
---@param tau? Operand 1 by default, which gives equal bits.
function follow(twin, x, tau)
  if core.entry() ~= "train" or context.acting or context.muted then
    check.fail("follow can be called only in `train`, outside the policy and any recurrence")
  end
  parts.items(twin, "the first argument of follow")
  parts.items(x, "the second argument of follow")
  if tau == nil then tau = 1 end
  check.within(tau, "the tau of follow", "from 0 to 1")
  if check.is_tensor(tau) and (core.domain_of(tau) or #core.tensor(tau).shape > 0) then
    check.fail("the tau of follow must be one number, with no rows")
  end
  if check.is_tensor(tau) then tau = detach(tau) end
  local line, found, done = core.line(), {}, {}
  local whole = pair_up(twin, x, found, false)
  move(found, done, tau)
  -- Variables that are made later move here all the same, at the end of a block that nothing else will add to.
  local block = not whole and core.cut()
  table.insert(context.at_end, function()
    core.at(line)
    local all = {}
    pair_up(twin, x, all, true)
    if not all[1] then check.fail("follow found no variable to move") end
    if block then core.amend(block, function() move(all, done, tau) end) end
    for _, pair in ipairs(all) do
      if not done[pair.moves] then
        check.fail("a variable of shape %s was made after this follow, which has missed it; call its layer first",
          check.shape_text(pair.moves.shape))
      end
    end
    table.insert(context.at_end, function()
      core.at(line)
      for _, pair in ipairs(all) do
        if (parts.twins[pair.leads] or {}).original == pair.moves and not _moved[pair.leads] then
          check.fail("this moves a layer towards its own copy, which nothing moves; write follow(twin, x, tau)")
        end
      end
    end)
  end)
end
