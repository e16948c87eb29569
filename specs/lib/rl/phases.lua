-- Work that only some iterations do, and experience that is kept for it.
local axes = require("tensor.axes")
local batch = require("rl.batch")
local check = require("tensor.check")
local context = require("tensor.context")
local objects = require("tensor.objects")

---@param user string
---@param body any
local function expect_training(user, body)
  check.callable(body, "the second argument of " .. user)
  if core.entry() ~= "train" or context.acting or context.muted then
    check.fail("%s can be called only in `train`, outside the policy and any recurrence", user)
  end
end

---Runs `body` only if `condition` is not 0. It is traced once, so no value may escape it but through a Var.
---@param condition Operand
---@param body fun()
function when(condition, body)
  expect_training("when", body)
  if core.domain_of(condition) or axes.size(core.tensor(condition).shape) ~= 1 then
    check.fail("the condition of when must be one number, and this has %s; reduce it, as with amax(x), or choose "
      .. "for each with where", core.domain_of(condition) and "one for each row" or "several")
  end
  local loop = core.conditional(condition)
  context.depth, context.conditions = context.depth + 1, context.conditions + 1
  body()
  context.depth, context.conditions = context.depth - 1, context.conditions - 1
  core.end_loop(loop)
end

---Runs `phase` in iterations n, 2n, and so on. It is traced once, so no value may escape it but through a Var.
---@param n integer
---@param phase fun()
function every(n, phase)
  expect_training("every", phase)
  n = check.size(n, "the period of every")
  if context.depth > 0 and context.depth == context.conditions then
    return when(eq((core.iteration + 1) % n, 0), phase)
  end
  local loop = core.phase(n)
  context.depth = context.depth + 1
  phase()
  context.depth = context.depth - 1
  core.end_loop(loop)
end

---@class Archive
---@field size integer
---@field slot Tensor Where the next batch goes.
---@field full Tensor Whether every slot has been filled.
---@field fields table<string, Tensor>
---@field steps table<string, Tensor> What each step carries beside its fields.
---@field step table<string, Tensor> Its context, as far as that is read.
---@field memory table<Tensor, Tensor> For each variable of a recurrent layer, its value where each segment began.
---@field second table<Tensor, Tensor> Likewise, the `second` of its Origin.
---@field _like? Rows Of the first batch that was added.
local methods = {}

---Calls `visit` on the states that began the segments of `rows`, in a fixed order. Gives origins of its results.
---It is also shown the table in which the archive keeps such states, and their key there.
---@param archive Archive
---@param rows Rows
---@param visit fun(state: Tensor, store: table, key: Tensor): Tensor?
---@return table<table, Origin[][]>
local function each_origin(archive, rows, visit)
  local layers, results = {}, {}
  for layer in next, rows.origins do
    if layer.state[1] then layers[layer.state[1]] = layer end
    results[layer] = { {} }
  end
  for _, layer in pairs(layers) do
    for call, origins in ipairs(rows.origins[layer]) do
      results[layer][call] = {}
      for i, origin in ipairs(origins) do
        results[layer][call][i] = batch.moved(origin, function(state, name)
          return visit(state, name == "state" and archive.memory or archive.second, origin.variable) or state
        end)
      end
    end
  end
  return results
end

---Keeps `fields` of the rollout's batch `r`, in place of the oldest that it has.
---@param r Batch
---@param fields table<string, Tensor>
function methods:add(r, fields)
  local facts = batch.facts[r]
  if not facts or facts.parent or type(fields) ~= "table" then
    check.fail("an Archive takes a rollout's batch and the fields to keep, as in kept:add(r, { obs = r.obs })")
  end
  local rows, first = context.rows[facts.domain], not rawget(self, "_like")
  local count = check.size(rows.count * self.size, "the number of segments in an Archive")
  self._like = first and rows or self._like
  if rows.count ~= self._like.count or rows.steps ~= self._like.steps then
    check.fail("this Archive keeps batches of %d segments of %d steps, not %d of %d", self._like.count,
      self._like.steps, rows.count, rows.steps)
  end
  -- An environment's segments are neighbours, so that they stay in its shard.
  local row = core.row(facts.domain) * self.size + self.slot
  local function keep(store, key, value, steps)
    store[key] = store[key] or core.variable("float", core.tensor(value).shape, nil, count, steps, store == self.step)
    core.scatter(store[key], detach(value), row)
  end
  -- What a waiting seat's step holds counts for nothing, and state must be finite.
  local function finite(x) return rows.valid and where(rows.valid + lt(abs(x), math.huge), x, 0) or x end

  for name in pairs(first and {} or self.fields) do
    if not fields[name] then check.fail("this Archive keeps '%s', so each batch that is added must give it", name) end
  end
  for name, field in pairs(fields) do
    if not first and not self.fields[name] then check.fail("'%s' was not among this Archive's first fields", name) end
    keep(self.fields, name, finite(batch.storable(name, field)), rows.steps)
  end
  for name, field in pairs(rows.step) do keep(self.step, name, finite(field), rows.steps) end
  for _, name in ipairs(context.PER_STEP) do
    local value = rows[name] or name == "valid" and 1 -- slots that are still empty are not valid
    if value then keep(self.steps, name, value, rows.steps) end
  end
  each_origin(self, rows, function(state, store, key) keep(store, key, state) end)
  local wraps = eq(self.slot, self.size - 1)
  self.full:set(where(wraps, 1, self.full))
  self.slot:set(where(wraps, 0, self.slot + 1))
  core.cut()
end

---All that it keeps, as one batch. Recurrent layers replay each segment from the states that it began with, and
---minibatches draw only from the slots that are filled.
---@return Batch
function methods:batch()
  local like = rawget(self, "_like") or check.fail("this Archive is empty; call add before batch")
  local rows = { count = like.count * self.size, steps = like.steps, slots = self.size } ---@type table<string, any>
  local domain = core.domain(rows.count, rows.steps, "archive", self.size)
  rows.agents, rows.parted = not like.slots and like.agents or nil, like.parted
  rows.filled = where(self.full, self.size, max(self.slot, 1))
  for name, variable in pairs(self.steps) do rows[name] = core.load(variable, domain) end
  rows.step = {}
  for name, variable in pairs(self.step) do rows.step[name] = core.load(variable, domain) end
  rows.origins = each_origin(self, like, function(_, store, key) return core.load(store[key], domain) end)
  context.rows[domain] = rows
  local all = batch.new(domain, {})
  for name, variable in pairs(self.fields) do batch.load(all, name, variable) end
  batch.facts[all].homes = self.fields
  return all
end

---Keeps the latest `size` batches from one iteration to the next. They are state, and can be large.
---@param size integer
---@return Archive
function Archive(size)
  local archive = { size = check.size(size, "an Archive's size"), slot = Var({}), fields = {}, steps = {}, memory = {} }
  archive.step, archive.second, archive.full = {}, {}, Var({})
  return objects.fix(setmetatable(archive, { __index = check.strict_index("an Archive", methods) }), "an Archive")
end
