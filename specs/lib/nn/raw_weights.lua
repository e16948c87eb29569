-- The order of the floats in a file of weights that has no names, such as PufferLib writes.
local axes = require("tensor.axes")
local check = require("tensor.check")
local context = require("tensor.context")

local is_given = false

---Appends the Params of `part`: a list's item by item, and a layer's in the order they were made.
---@param part any
---@param into Tensor[]
---@return Tensor[] into
local function collect(part, into)
  if type(part) == "table" and rawget(part, 1) then
    for _, item in ipairs(part) do collect(item, into) end
  else
    for parameter in pairs(core.parameters_in(part)) do into[#into + 1] = parameter end
  end
  return into
end

---@param entries any[]
---@param align integer
local function lay_out(entries, align)
  local own, placed, offset = {}, {}, 0
  for _, entry in ipairs(entries) do own[entry] = check.is_tensor(entry) end
  for _, entry in ipairs(entries) do
    offset = (offset + align - 1) // align * align
    for _, parameter in ipairs(collect(entry, {})) do
      if not placed[parameter] and (own[entry] or not own[parameter]) then
        core.place_raw(parameter, offset)
        placed[parameter], offset = true, offset + axes.size(parameter.shape)
      end
    end
  end
  if offset == 0 then check.fail("raw_weights found no Param") end
end

---Lets `--init FILE.bin` read bare fp32. Each entry is a Param, a layer or a list of them, whose weights lie end to end
---from the next multiple of `align` floats. A Param that is an entry by itself is left out of any layer that holds it.
---@param entries table A list, with `align` if that is not 1.
function raw_weights(entries)
  if type(entries) ~= "table" or getmetatable(entries) or core.entry() or is_given then
    check.fail("call raw_weights once, outside `train`, with a list, as in raw_weights{ body, actor, critic }")
  end
  local listed = 0
  for key, entry in pairs(entries) do
    if key ~= "align" then
      listed = listed + 1
      if key ~= listed or not (type(entry) == "table" or type(entry) == "function" or check.is_tensor(entry)) then
        check.fail("item %d of raw_weights must be a Param, a layer or a list; its only option is `align`", listed)
      end
    end
  end
  local line, align = core.line(), check.size(entries.align or 1, "align")
  is_given = true
  -- Layers make their parameters at their first call.
  table.insert(context.at_end, function()
    core.at(line)
    lay_out(entries, align)
  end)
end
