-- Dataset: the arrays of a file, as tables that the runtime fills and that minibatches are drawn from.
local arrays = require("rl.arrays")
local check = require("tensor.check")
local draws = require("rl.draws")
local environment = require("rl.environment")
local objects = require("tensor.objects")
local steps = require("rl.step")
local wrappers = require("rl.wrappers")

---@class Dataset
---@field size integer Its rows.
---@field _file DatasetFile
---@field _gamma Operand
---@field _line integer
---@field _tables? table<string, Tensor> From the first draw on, when the spec's Env is known.
local methods = {}

local made = 0

---@param self Dataset
---@return table<string, Tensor>
local function make_tables(self)
  core.at(self._line)
  made = made + 1
  local tables = {}
  for name, layout in pairs(arrays.layouts(self._file, environment.declared)) do
    tables[name] = core.table(layout.is_bytes and "u8" or "f32", self.size, layout.shape, true)
    core.fill_from(self._file.facts, name, tables[name], ("dataset#%d.%s"):format(made, name))
  end
  return tables
end

---@param self Dataset
---@param name any
local function refuse_field(self, name)
  local file, names = self._file, {}
  if file.inexact[name] then check.fail("%s", file.inexact[name]) end
  if name == "discount" then
    check.fail("b.discount is gamma, or 0 where an episode terminated, and %s has no 'terminated'", file.name)
  end
  for known in pairs(file.facts.tensors) do names[#names + 1] = known end
  check.fail("%s has no '%s'%s; it has %s", file.name, tostring(name), core.suggest(name, file.facts.tensors),
    table.concat(names, ", "))
end

---@param self Dataset
---@param fields table<string, Tensor>
---@param rows Rows
local function apply_masks(self, fields, rows)
  if not (fields.mask and environment.declared and environment.declared.masks) then return end
  rows.illegal = core.name(1 - fields.mask, "illegal")
  if not fields.next_obs then return end
  rows.sights = setmetatable({}, {
    __index = function(_, name) return name == "next_illegal" and refuse_field(self, "next_mask") or nil end,
  })
  -- A state that ends a game may have no legal choice, and then all count as legal.
  rows.sights.next_illegal = fields.next_mask
    and where((fields.terminated or 0) + 1 - amax(fields.next_mask, 1), 0, 1 - fields.next_mask)
end

---A file has no recurrent states, so they are zero at each run's first step, and again wherever an episode starts.
---@param self Dataset
---@param row Tensor
---@param rows Rows
local function follow_episodes(self, row, rows)
  local tables, ended = self._tables --[[@as table<string, Tensor>]], core.tensor(0)
  for _, name in ipairs{ "terminated", "truncated" } do
    if rows.steps > 1 and tables[name] then ended = max(ended, core.take(tables[name], row - 1)) end
  end
  rows.starts = max(ended, core.time(core.domain_of(row) --[[@as Domain]]):eq(0))
  setmetatable(rows.origins, {
    __index = function(_, layer)
      if rows.steps == 1 then
        check.fail("a recurrent layer needs runs of steps, as from dataset:samples{ size = 256, length = 32 }")
      end
      local origins = {}
      for i, shape in ipairs(layer.shapes) do origins[i] = { state = core.view(0, shape, 0, {}) } end
      return setmetatable({}, { __index = function() return origins end })
    end,
  })
end

---A step's context comes from the row before it. A file's first row starts an episode.
---@param self Dataset
---@param row Tensor
---@param fields table<string, Tensor> Of the row itself, before any wrapper.
---@param rows Rows
local function read_context(self, row, fields, rows)
  local tables, env, step = self._tables --[[@as table<string, Tensor>]], environment.declared, {}
  rows.step = step
  local function before(name) return tables[name] and core.take(tables[name], row - 1) or 0 end
  local function as_seen(name, x)
    if not env then return x end
    return name == "reward" and wrappers.reward(env, x) or reshape(x, steps.action_shape(env))
  end
  if tables.terminated or tables.truncated then
    step.first = max(max(before("terminated"), before("truncated")), eq(row, 0))
  end
  step.seat = fields.seat or (not env or env.agents == 1) and 0 or nil
  for _, name in ipairs{ "action", "reward" } do
    if step.first and tables[name] then
      step["prev_" .. name] = as_seen(name, where(step.first, 0, before(name)))
      step["next_prev_" .. name] = as_seen(name, where(fields.terminated or 0, 0, fields[name]))
    end
  end
end

---A traced loop over minibatches that are drawn with replacement. Its body is traced once.
---@param options SampleOptions
---@return fun(): Batch?
function methods:samples(options)
  if type(self) ~= "table" or not rawget(self, "_file") then
    check.fail("call it with a colon, as in dataset:samples{ size = 256 }")
  end
  local runs, length, count, burn_in = draws.sizes(options)
  if length > self.size then
    check.fail("%s has %d rows, too few for a run of %d", self._file.name, self.size, length)
  end
  return draws.loop(runs, length, count, function(domain, rows)
    rawset(self, "_tables", rawget(self, "_tables") or make_tables(self))
    local first = core.random_index("dataset", domain, self.size - length + 1)
    local row, fields = core.spread(length > 1 and first + core.integer(core.time(domain)) or first, domain), {}
    for name, stored in pairs(self._tables) do fields[name] = core.take(stored, row) end
    fields.discount = fields.discount or fields.terminated and where(fields.terminated, 0, self._gamma)
    fields.weight = fields.weight or 1
    read_context(self, row, fields, rows)
    if environment.declared then wrappers.apply_to_data(environment.declared, fields) end
    apply_masks(self, fields, rows)
    follow_episodes(self, row, rows)
    rows.is_data = true
    if burn_in > 0 then rows.valid, rows.burning = ge(core.time(domain), burn_in), le(core.time(domain), burn_in) end
    local function absent(name) refuse_field(self, name) end
    return { fields = fields, setters = { priority = function() end }, absent = absent }
  end)
end

---A safetensors file whose arrays have a common first axis. Each is a field of the minibatches that `samples` draws.
---@param file string Beside the spec.
---@param options? {gamma?: Operand}
---@return Dataset
function Dataset(file, options)
  if core.entry() then check.fail("a Dataset lasts for the whole run, so make it outside `train`") end
  if type(file) ~= "string" then
    check.fail("Dataset takes a file and then any options, as in Dataset(\"play.safetensors\", { gamma = 0.99 })")
  end
  local o = check.options("Dataset", options, { gamma = { "a number", default = 0.99, range = "from 0 to 1" } })
  local opened = arrays.open(file)
  local dataset = { size = opened.rows, _file = opened, _gamma = o.gamma, _line = core.line() }
  return objects.fix(setmetatable(dataset, { __index = check.strict_index("a Dataset", methods) }), "a Dataset")
end
