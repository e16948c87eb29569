-- Checks the arrays of a dataset's file, against each other and against the environment. Rows count from 0.
local axes = require("tensor.axes")
local check = require("tensor.check")

local arrays = {}

local MOST_ROWS, LARGEST_FLOAT, LARGEST_EXACT = 1 << 30, 0x1.fffffep127, 1 << 24

local KINDS = {
  BOOL = "byte", U8 = "byte", I8 = "integer", U16 = "integer", I16 = "integer", U32 = "integer", I32 = "integer",
  U64 = "integer", I64 = "integer", F16 = "float", BF16 = "float", F32 = "float", F64 = "float",
}

---@class DatasetFile
---@field name string
---@field facts TensorFile
---@field rows integer
---@field inexact table<string, string> Why a spec cannot read these arrays.

---The first element of an array that is out of `bounds`, in words.
---@param file DatasetFile
---@param name string
---@param bounds Bounds[]
---@return string? finding
---@return integer? place In its row, from 0.
local function first_outside(file, name, bounds)
  local index, value = core.first_outside(file.facts, name, bounds)
  if not index then return nil end
  local size = axes.size(file.facts.tensors[name].shape, 2)
  local shown = value ~= value and "NaN" or math.abs(value) == math.huge and "an infinity"
    or math.tointeger(value) or ("%.7g"):format(value)
  return ("'%s' in %s holds %s in row %d"):format(name, file.name, shown, index // size), index % size
end

---@param file DatasetFile
---@param name string
---@param bounds Bounds[]
---@param rule string
local function expect_within(file, name, bounds, rule)
  local finding = first_outside(file, name, bounds)
  if finding then check.fail("%s, and %s", finding, rule) end
end

---The length that most arrays have, and the first that has it.
---@param facts TensorFile
---@return integer?, string
local function usual_length(facts)
  local votes, first, usual = {}, {}, nil
  for name, array in pairs(facts.tensors) do
    local length = array.shape[1] or 0
    votes[length], first[length] = (votes[length] or 0) + 1, first[length] or name
    if not usual or votes[length] > votes[usual] then usual = length end
  end
  return usual, first[usual]
end

---@param file DatasetFile
---@param name string
---@param model string An array of the right length.
local function check_form(file, name, model)
  local array = file.facts.tensors[name]
  if not KINDS[array.dtype] then
    check.fail("'%s' in %s is of type %s; a dataset takes booleans, integers, and floats of 16 bits or more", name,
      file.name, array.dtype)
  end
  if #array.shape == 0 or axes.size(array.shape, 2) == 0 then
    check.fail("'%s' in %s has shape %s, and each array needs something in each row", name, file.name,
      check.shape_text(array.shape))
  end
  if array.shape[1] ~= file.rows then
    check.fail("'%s' in %s has %d rows, but '%s' has %d", name, file.name, array.shape[1], model, file.rows)
  end
end

---@param name string
---@return DatasetFile
function arrays.open(name)
  local facts = core.tensor_file(name, "data") or check.fail("there is no dataset '%s' beside the spec or in the "
    .. "current folder; to record one from a trained run: tabula eval RUN --record %s", name, name)
  ---@cast facts TensorFile
  if facts.is_checkpoint then
    check.fail("%s is a checkpoint; to record a dataset from it: tabula eval %s --record FILE", name, name)
  end
  local rows, model = usual_length(facts)
  if not rows then check.fail("%s is empty: it has no arrays", name) end
  local file = { name = name, facts = facts, rows = rows, inexact = {} }
  for field in pairs(facts.tensors) do check_form(file, field, model) end
  if rows == 0 then check.fail("%s is empty: its arrays have no rows", name) end
  if rows > MOST_ROWS then check.fail("%s has %d rows, and the most is %d", name, rows, MOST_ROWS) end
  for field, array in pairs(facts.tensors) do
    if KINDS[array.dtype] == "float" then
      expect_within(file, field, { { -LARGEST_FLOAT, LARGEST_FLOAT } }, "every number must be finite in fp32")
    elseif KINDS[array.dtype] == "integer" then
      local finding = first_outside(file, field, { { -LARGEST_EXACT, LARGEST_EXACT } })
      file.inexact[field] = finding and finding .. ", and a spec's numbers are exact only up to 2^24"
    end
  end
  return file
end

---How one row of an array is kept.
---@class Layout
---@field shape Shape
---@field is_bytes boolean

---Gives the layout the `wanted` shape. The array must have that, or have its elements along one axis.
---@param file DatasetFile
---@param name string
---@param layout Layout
---@param wanted Shape
---@param whose string
local function expect_shape(file, name, layout, wanted, whose)
  local is_flat = #layout.shape <= 1 and axes.size(layout.shape) == axes.size(wanted)
  if not is_flat and check.shape_text(layout.shape) ~= check.shape_text(wanted) then
    check.fail("each row of '%s' in %s has shape %s, but %s has shape %s", name, file.name,
      check.shape_text(layout.shape), whose, check.shape_text(wanted))
  end
  layout.shape = wanted
end

---@param file DatasetFile
---@param name string
---@param layout Layout
---@param largest integer
---@param rule string
local function expect_bytes(file, name, layout, largest, rule)
  if not (layout.is_bytes and largest == 255) then expect_within(file, name, { { 0, largest, true } }, rule) end
  layout.is_bytes = true
end

---@param file DatasetFile
---@param layout Layout
---@param env Environment
local function check_action(file, layout, env)
  local heads, dtype = env.heads, file.facts.tensors.action.dtype
  local size = #heads + env.continuous
  expect_shape(file, "action", layout, size == 1 and heads[1] and {} or { size }, "the environment's action")
  if env.continuous > 0 and KINDS[dtype] ~= "float" then
    check.fail("'action' in %s is of type %s, but the environment takes continuous actions", file.name, dtype)
  end
  local legal, usual = {}, {}
  for i = 1, size do
    legal[i] = heads[i] and { 0, heads[i] - 1, true } or { -math.huge, math.huge }
    usual[i] = heads[i] and legal[i] or { -1.001, 1.001 }
  end
  local finding, place = first_outside(file, "action", legal)
  if finding then
    check.fail("%s, and the environment takes a whole number from 0 to %d", finding, heads[place + 1] - 1)
  end
  finding = first_outside(file, "action", usual)
  if finding then core.warn(finding .. ", and the environment clips each continuous action to [-1, 1]") end
end

---The layout of each array that a spec may read. Those with the names of a batch's fields must be like them.
---@param file DatasetFile
---@param env? Environment
---@return table<string, Layout>
function arrays.layouts(file, env)
  local layouts = {}
  for name, array in pairs(file.facts.tensors) do
    local layout = { shape = { table.unpack(array.shape, 2) }, is_bytes = KINDS[array.dtype] == "byte" }
    local is_flag, is_mask = name == "terminated" or name == "truncated", name == "mask" or name == "next_mask"
    if is_flag or name == "reward" or name == "discount" or name == "weight" then
      if env or axes.size(layout.shape) == 1 then expect_shape(file, name, layout, {}, "a step's " .. name) end
    end
    if is_flag then expect_bytes(file, name, layout, 1, "it must be 0 or 1") end
    if env and env.masks and is_mask then
      expect_shape(file, name, layout, { env.choices }, "the environment's mask")
      expect_bytes(file, name, layout, 1, "it must be 1 for a legal choice and otherwise 0")
    end
    if env and (name == "obs" or name == "next_obs") then
      expect_shape(file, name, layout, env.obs_shape, "the environment's observation")
      if env.byte_observations then expect_bytes(file, name, layout, 255, "the environment observes bytes") end
    end
    if env and name == "action" then check_action(file, layout, env) end
    layouts[name] = not file.inexact[name] and layout or nil
  end
  return layouts
end

return arrays
