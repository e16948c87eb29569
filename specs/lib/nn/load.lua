-- Starts layers from a file of weights. Layers make their variables at their first call, so each is paired with its
-- tensor only once all is traced and named.
local check = require("tensor.check")
local context = require("tensor.context")
local parts = require("nn.parts")

local LARGEST_FLOAT, LONGEST_LIST = 0x1.fffffep127, 40
local IS_FLOAT = { F16 = true, BF16 = true, F32 = true, F64 = true }

---@class Load
---@field part Part
---@field name string
---@field file TensorFile
---@field prefix? string
---@field line integer

---@param name string
---@param prefix string
---@return boolean
local function is_under(name, prefix)
  return prefix == "" or name == prefix or name:sub(1, #prefix + 1) == prefix .. "."
end

---@param path string
---@return string
local function counted_from_zero(path)
  return (path:gsub("[^.]+", function(word) return word:find("^%d+$") and tostring(tonumber(word) - 1) or word end))
end

---A layer cannot do without what it applies to its input. The rest, such as a normaliser's count, only updates that.
---@param member Member
---@return boolean
local function is_needed(member) return member.is_parameter or core.meets_rows(member.variable) end

---The names under `prefix` that must find a partner. A checkpoint also holds what starts afresh.
---@param file TensorFile
---@param prefix string
---@return string[]
local function offered(file, prefix)
  local names, is_of_policy = {}, {}
  for _, name in ipairs(file.policy or {}) do is_of_policy[name] = true end
  for name in pairs(file.tensors) do
    local counts = not file.is_checkpoint or is_of_policy[name] or not file.policy and name:find("%.weight[_a-z]*$")
    if counts and is_under(name, prefix) then names[#names + 1] = name end
  end
  return names
end

---@param file TensorFile
---@param members Member[]
---@param prefix string
---@param from_zero boolean Whether the file counts layers from 0, as PyTorch does.
---@return table<Member, string> sources
---@return string[] misses
local function match(file, members, prefix, from_zero)
  local sources, misses, used = {}, {}, {}
  for _, member in ipairs(members) do
    local path = from_zero and counted_from_zero(member.path) or member.path
    local name = prefix .. (prefix ~= "" and path ~= "" and "." or "") .. path
    local tensor, shape = file.tensors[name], check.shape_text(member.variable.shape)
    used[name] = true
    local suits = tensor and (IS_FLOAT[tensor.dtype] or tensor.dtype == "I64" and not is_needed(member)) -- a count
    if suits and check.shape_text(tensor.shape) == shape then
      sources[member] = name
    elseif is_needed(member) then
      local fault = not tensor and "is missing from the file"
        or ("is %s %s in the file, and F32 %s here"):format(tensor.dtype, check.shape_text(tensor.shape), shape)
      misses[#misses + 1] = (name == "" and core.name_of(member.variable) or name) .. " " .. fault
    end
  end
  for _, name in ipairs(offered(file, prefix)) do
    if not used[name] then misses[#misses + 1] = name .. " is only in the file" end
  end
  return sources, misses
end

---Without a prefix, a part is sought under the spec's own name for it, if the file has that, and then at the root.
---@param wanted Load
---@param first Member
---@return string[]
local function prefixes_for(wanted, first)
  if wanted.prefix then return { wanted.prefix } end
  local name, tail = core.name_of(first.variable), first.path == "" and "" or "." .. first.path
  local own = name:sub(1, #name - #tail)
  return own ~= "" and own .. tail == name and offered(wanted.file, own)[1] and { own, "" } or { "" }
end

---@param items string[]
---@param separator string
---@return string
local function listed(items, separator)
  local shown = table.concat(items, separator, 1, math.min(#items, LONGEST_LIST))
  return #items > LONGEST_LIST and ("%s%sand %d more"):format(shown, separator, #items - LONGEST_LIST) or shown
end

---@param wanted Load
---@param members Member[]
---@param misses string[]
local function refuse(wanted, members, misses)
  local theirs, own = {}, {}
  for i, name in ipairs(offered(wanted.file, "")) do
    theirs[i] = name .. " " .. check.shape_text(wanted.file.tensors[name].shape)
  end
  for _, member in ipairs(members) do
    local path = member.path == "" and core.name_of(member.variable) or member.path
    if is_needed(member) then own[#own + 1] = path .. " " .. check.shape_text(member.variable.shape) end
  end
  check.fail("%s does not fit what load was given:\n  %s\n  the file has: %s\n  the layer has: %s\n  to take a part of "
    .. "the file, give its name as the prefix, as in load(body, file, \"features\")", wanted.name,
    listed(misses, "\n  "), listed(theirs, ", "), listed(own, ", "))
end

---Either way of counting is taken only if every name then has its partner. The likelier comes first.
---@param wanted Load
---@param members Member[]
---@return table<Member, string>
local function choose_sources(wanted, members)
  local file, first_misses = wanted.file, nil
  for _, prefix in ipairs(prefixes_for(wanted, members[1])) do
    local has_zero = false
    for _, name in ipairs(offered(file, prefix)) do
      has_zero = has_zero or ("." .. name:sub(#prefix + 1) .. "."):find(".0.", 1, true) ~= nil
    end
    for _, from_zero in ipairs(file.is_checkpoint and { false } or { has_zero, not has_zero }) do
      local sources, misses = match(file, members, prefix, from_zero)
      if not misses[1] and next(sources) then return sources end
      first_misses = first_misses or misses
    end
  end
  refuse(wanted, members, first_misses[1] and first_misses or { "no name is in both" })
  return {}
end

---@param wanted Load
local function take(wanted)
  core.at(wanted.line)
  local members = parts.members(wanted.part)
  if not members[1] then
    check.fail("load found no variable in this; a layer makes its own at its first call, and none was called")
  end
  local sources = choose_sources(wanted, members)
  for _, member in ipairs(members) do
    local name, largest = sources[member], member.is_parameter and LARGEST_FLOAT or math.huge
    if name then
      local index, value = core.first_outside(wanted.file, name, { { -largest, largest } })
      local bad = index and (value ~= value and "NaN" or "an infinity")
      if bad then check.fail("'%s' holds %s in %s", name, bad, wanted.name) end
      core.start_from(wanted.file, name, member.variable)
    end
  end
end

---Starts the variables of `x` from the tensors of a safetensors file whose names begin with `prefix`, and returns `x`.
---@generic T
---@param x T A layer, which may not have been called yet, a function that calls layers, a variable or a table of them.
---@param file string
---@param prefix? string
---@return T
function load(x, file, prefix) ---@diagnostic disable-line: duplicate-set-field
  if core.entry() then check.fail("load says how a run starts, so call it outside `train`") end
  parts.items(x, "the first argument of load")
  if type(file) ~= "string" or prefix ~= nil and type(prefix) ~= "string" then
    check.fail("load takes a layer, a file and perhaps a prefix, as in load(body, \"teacher.safetensors\", \"body\")")
  end
  local found = core.tensor_file(file, "weights")
    or check.fail("there is no file '%s' to load, beside the spec or in the current folder", file)
  prefix = prefix and prefix:gsub("%.$", "")
  local wanted = { part = x, name = file, file = found, prefix = prefix, line = core.line() }
  table.insert(context.after_naming, function() take(wanted) end)
  return x
end
