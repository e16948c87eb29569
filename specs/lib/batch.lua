-- Batches of experience: their fields and their minibatches.
local check = require("check")
local context = require("context")

---Segments of experience. Assign to it to add a field. No field of a rollout or a minibatch carries a gradient.
---@class Batch
---@field obs Tensor
---@field action Tensor
---@field log_prob Tensor
---@field value Tensor
---@field reward Tensor
---@field terminated Tensor
---@field truncated Tensor
---@field next_value Tensor The value of the observation that the step led to; 0 where the episode terminated.
---@field lead Tensor With several agents: the step's reward less the mean of the others'.
---@field [string] any
local Batch = {}

local batch = {}

---`kept` has the variables of the fields that a minibatch writes back.
---@type table<Batch, {domain: Domain, depth: integer, parent: Batch?, kept: table<string, Tensor>?}>
batch.facts = {}

local metatable = {}

---A copy of `field` with `change` applied to it, or to each traced value in it if it is a table such as a distribution.
---@param field any
---@param change fun(x: Tensor): Tensor
---@return any
local function changed(field, change)
  if check.is_tensor(field) then return change(field) end
  if type(field) ~= "table" then return field end
  local copy = {}
  for key, item in pairs(field) do copy[key] = changed(item, change) end
  return setmetatable(copy, getmetatable(field))
end

---A minibatch takes a field from its rollout when it is first read.
function metatable.__index(self, name)
  if Batch[name] then return Batch[name] end
  local facts = batch.facts[self]
  local source = facts.parent or self
  local field = rawget(source, name)
  if field == nil then check.strict_index("the batch", Batch)(source, name) end
  return changed(field, function(x) return detach(core.name(core.gather(x, facts.domain), name)) end)
end

---A variable is read now, not when the field is. Where a minibatch holds a segment twice, the first writes it back.
function metatable.__newindex(self, name, field)
  local facts = batch.facts[self]
  if facts.kept and facts.kept[name] then
    local row = where(core.picks(facts.domain, "first"), core.picks(facts.domain, "row"), -1)
    return core.scatter(facts.kept[name], detach(field), row)
  end
  local function read(x) return core.variable_id(x) and core.tensor(x) or x end
  rawset(self, name, core.name(changed(field, read), name))
end

---A shift that carries on from `variable`, and a function that closes it and stores its last value back.
---@param variable Tensor
---@param domain Domain
---@return Tensor, fun(now: Tensor)
function batch.carried(variable, domain)
  local earlier = core.shift(core.load(variable, domain), domain, 1)
  return earlier, function(now)
    core.close(earlier, now)
    core.store(variable, core.last(now), true)
  end
end

---The sum over each segment's steps. It has no steps itself, which no value that a spec sees may lack.
---@param x Tensor
---@return Tensor
function batch.total(x)
  local earlier = core.shift(core.view(0, x.shape, 0, {}), core.domain_of(x) --[[@as Domain]], 1)
  local so_far = earlier + detach(x)
  core.close(earlier, so_far)
  return core.last(so_far)
end

---At each step, the sum of `x` over its whole segment, with no gradient.
---@type fun(x: Tensor): Tensor
function segment_sum(x)
  local domain = core.domain_of(x)
  if not domain or context.acting then check.fail("segment_sum needs a value of a batch, outside the policy") end
  ---@cast domain Domain
  return core.spread(batch.total(where(context.rows[domain].valid or 1, x, 0)), domain)
end

---Gives a layer the states that begin at `origins` and follow its new states from step to step.
---@param domain Domain
---@param origins Origin[]
---@param kept? fun(states: Tensor[]) Is shown the new states.
---@return Tensor[] states
---@return fun(states: Tensor[]) keep
function batch.unroll(domain, origins, kept)
  local shifts, states = {}, {}
  for i, origin in ipairs(origins) do
    local earlier = core.shift(origin.state, domain, 1)
    local memory = where(context.rows[domain].starts, 0, earlier)
    shifts[i], states[i] = earlier, memory
  end
  return states, function(new)
    for i, shift in ipairs(shifts) do
      new[i] = core.spread(new[i], domain)
      local second = origins[i].second
      core.close(shift, second and where(context.rows[domain].resumed, second, new[i]) or new[i])
    end
    if kept then kept(new) end
  end
end

---The same origin among other rows.
---@param origin Origin
---@param move fun(state: Tensor, name: "state"|"second"): Tensor
---@return Origin
function batch.moved(origin, move)
  local second = origin.second and move(origin.second, "second")
  return { variable = origin.variable, state = move(origin.state, "state"), second = second }
end

---Makes the batch over `domain`. From now on recurrent layers replay it from the states that its rollout began with.
---@param domain Domain
---@param fields table<string, Tensor>
---@param parent? Batch
---@return Batch
function batch.new(domain, fields, parent)
  local rows = context.rows[domain]
  function rows.recall(layer, call)
    local by_call = rows.origins[layer]
    if not by_call then
      check.fail("this recurrent layer never ran in the rollout's policy, so it has no state to replay from")
    end
    local origins = {}
    for i, origin in ipairs(by_call[call]) do
      origins[i] = parent and batch.moved(origin, function(state) return core.gather(state, domain) end) or origin
    end
    return batch.unroll(domain, origins)
  end
  batch.facts[fields] = { domain = domain, depth = context.depth, parent = parent }
  return setmetatable(fields, metatable)
end

---@param rows Rows
---@param options table<string, any>
---@return integer segments
---@return integer count
local function plan_minibatches(rows, options)
  local size, total = check.size(options.size, "a minibatch's size"), rows.count * rows.steps
  local rollout = ("the rollout of %d steps (%d environments, horizon %d)"):format(total, rows.count, rows.steps)
  if size > total then check.fail("a minibatch of %d steps does not fit %s", size, rollout) end
  if size % rows.steps ~= 0 then
    check.fail("a minibatch of %d steps does not fit %s: it holds whole segments, so its size must be a multiple of "
      .. "the horizon", size, rollout)
  end
  if options.count and options.epochs then check.fail("give the number of minibatches or of epochs, not both") end
  if options.count then return size // rows.steps, check.size(options.count, "the number of minibatches") end
  if total % size ~= 0 then
    check.fail("a minibatch of %d steps does not fit %s: an epoch needs a size that divides it; or give the number of "
      .. "minibatches", size, rollout)
  end
  return size // rows.steps, check.size(options.epochs or 1, "the number of epochs") * (total // size)
end

---A field that is to be kept in a variable.
---@param name string
---@param field any
---@return Tensor
function batch.storable(name, field)
  if type(field) ~= "number" and not check.is_tensor(field) then
    check.fail("the field '%s' is %s, and only a traced value can be kept, such as a distribution's logits",
      name, check.describe(field))
  end
  return core.tensor(field)
end

---Moves the named fields of `r` into variables. Gives those, and a function that makes `r` read them afresh.
---@param r Batch
---@param names string[]
---@return table<string, Tensor>, fun()
local function keep_fields(r, names)
  local domain, kept = batch.facts[r].domain, {}
  local rows = context.rows[domain]
  for _, name in ipairs(check.list(names, "write_back")) do
    if batch.facts[r].depth ~= context.depth then
      check.fail("write_back cannot be used in a loop or phase that began after its batch was made")
    end
    local field = batch.storable(name, r[name])
    kept[name] = core.temporary(field.shape, rows.count, rows.steps)
    core.scatter(kept[name], field, core.row(domain))
  end
  return kept, function()
    for name, variable in pairs(kept) do rawset(r, name, core.name(core.load(variable, domain), name)) end
  end
end

---@class MinibatchOptions
---@field size integer In steps.
---@field epochs? integer 1 by default.
---@field count? integer Of minibatches, in place of `epochs`.
---@field accumulate? integer Each runs as this many parts in turn, in less memory and with the same result.
---@field write_back? string[] Fields that a minibatch's assignments change in the whole batch, for later minibatches.
---@field prepare? fun(r: Batch): Tensor? Runs before each minibatch. It may return a priority for each step.

local MINIBATCH_OPTIONS = {
  size = { "a number", required = true }, epochs = { "a number" }, count = { "a number" },
  accumulate = { "a number", default = 1 }, write_back = { "a table", default = {} }, prepare = { "a function" },
}

---A traced loop over shuffled minibatches of whole segments. Its body is traced once. Given priorities, it draws
---segments by their sums, with replacement, and `b.odds` is each one's chance over that of a fair draw.
---@param options MinibatchOptions
---@return fun(): Batch?
function Batch:minibatches(options)
  local facts = batch.facts[self]
  if not facts then check.fail("call it with a colon, as in r:minibatches{ size = 4096 }") end
  if facts.parent then check.fail("a minibatch cannot be split into minibatches") end
  local whole, o = context.rows[facts.domain], check.options("minibatches", options, MINIBATCH_OPTIONS)
  local segments, count = plan_minibatches(whole, o)
  local parts = check.size(o.accumulate, "accumulate")
  if segments % parts ~= 0 then
    check.fail("accumulate = %d must divide the %d segments of a minibatch, each of %d steps", parts, segments,
      whole.steps)
  end
  local kept, reload = keep_fields(self, o.write_back)
  local turn, domain
  return function()
    if turn then
      if parts > 1 then core.accumulate(domain, parts) end
      core.end_loop(turn)
      context.depth = context.depth - 1
      return reload()
    end
    turn, context.depth = core.loop(count), context.depth + 1
    reload()
    local priority = o.prepare and o.prepare(self)
    -- The floor makes the draw a fair one where all are 0.
    if priority then priority = max(batch.total(core.spread(priority, facts.domain)), 0) + 1e-30 end
    if o.prepare or next(kept) then core.cut() end
    domain = core.minibatch(facts.domain, segments, turn, priority)
    local rows = { count = segments, steps = whole.steps, origins = whole.origins }
    for _, name in ipairs(context.PER_STEP) do rows[name] = whole[name] and core.gather(whole[name], domain) end
    context.rows[domain] = rows
    local b = batch.new(domain, { odds = priority and core.spread(core.picks(domain, "odds"), domain) }, self)
    batch.facts[b].kept = kept
    return b
  end
end

return batch
