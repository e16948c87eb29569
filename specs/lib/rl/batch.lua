-- Batches of experience: their fields and their minibatches.
local check = require("tensor.check")
local context = require("tensor.context")
local contexts = require("rl.step")

---Segments of experience. Assign to it to add a field. No field of a rollout or a minibatch carries a gradient.
---@class Batch
---@field obs Tensor
---@field action Tensor
---@field log_prob Tensor
---@field value Tensor
---@field reward Tensor
---@field terminated Tensor
---@field truncated Tensor
---@field next_obs Tensor The observation that the step led to, before any reset.
---@field next_value Tensor The value of the observation that the step led to; 0 where the episode terminated.
---@field lead Tensor With several agents: the step's reward less the mean of the others'.
---@field step Step What the policy was given with `obs`.
---@field next_step Step What goes with `next_obs`.
---@field [string] any
local Batch = {}

local batch = {}

---@class BatchFacts
---@field domain Domain
---@field depth integer
---@field parent? Batch
---@field kept? table<string, Tensor> The variables of the fields that a minibatch writes back.
---@field homes? table<string, Tensor> The variables in which an Archive keeps the fields.
---@field played? Played Of a rollout's.
---@field setters? table<string, fun(field: any)> Of a drawn minibatch: what takes the assignments to these fields.
---@field absent? fun(name: any) Of one too: what refuses a field that it lacks.
---@field loaded table<Tensor, boolean> The fields that are still as their variables have them.

---@type table<Batch, BatchFacts>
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

---@param facts BatchFacts
---@param name string One of the FIELDS of a step's context.
---@return Tensor
local function context_field(facts, name)
  if name == "seat" and context.rows[facts.domain].agents then return contexts.seat(facts.domain) end
  if facts.parent then
    return detach(core.name(core.gather(context_field(batch.facts[facts.parent], name), facts.domain), name))
  end
  return context.rows[facts.domain].step[name] or contexts.refuse(name)
end

---A minibatch takes a field from its rollout when it is first read.
function metatable.__index(self, name)
  if Batch[name] then return Batch[name] end
  local facts = batch.facts[self]
  local source = facts.parent or self
  local field = rawget(source, name)
  if field == nil and (name == "step" or name == "next_step") then
    return contexts[name == "step" and "new" or "next"](function(part) return context_field(facts, part) end)
  end
  if field == nil and (name == "value" or name == "next_value") and batch.facts[source].played then
    check.fail("the batch has no '%s': after its distribution the policy must return a value of one number", name)
  end
  if field == nil and facts.absent then facts.absent(name) end
  if field == nil then check.strict_index("the batch", Batch)(source, name) end
  return changed(field, function(x) return detach(core.name(core.gather(x, facts.domain), name)) end)
end

---A variable is read now, not when the field is. Where a minibatch holds a segment twice, the first writes it back.
function metatable.__newindex(self, name, field)
  local facts = batch.facts[self]
  if facts.setters and facts.setters[name] then return facts.setters[name](field) end
  if facts.kept and facts.kept[name] then
    local row = where(core.sampled(facts.domain, "first"), core.sampled(facts.domain, "row"), -1)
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
    local rows = context.rows[domain]
    local memory = where(rows.starts, 0, rows.burning and where(rows.burning, detach(earlier), earlier) or earlier)
    shifts[i], states[i] = earlier, memory
    context.edges[memory] = not (rows.burning or origin.second) and origin.state or nil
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
---On a value from `next_obs` they take one more step, from the states that they reached on `obs`.
---@param domain Domain
---@param fields table<string, Tensor>
---@param parent? Batch
---@return Batch
function batch.new(domain, fields, parent)
  local rows = context.rows[domain]
  local _reached = {} ---@type table<table, table<string, Tensor[]>>
  rows.reached = {}
  function rows.recall(layer, call, x)
    local by_call = rows.origins[layer]
    if not by_call then
      check.fail("this recurrent layer never ran in the rollout's policy, so it has no state to replay from")
    end
    local key = context.twin .. call
    _reached[layer] = _reached[layer] or {}
    if context.is_of_next_obs(x, "a recurrent layer") then
      if rows.sights.far then check.fail("a recurrent layer cannot take a next_obs that is several steps ahead") end
      return _reached[layer][key] or check.fail("on next_obs a recurrent layer goes on from the "
        .. "states that it reached on obs, so call the same network on obs first"), function() end
    end
    local origins = {}
    for i, origin in ipairs(by_call[call]) do
      origins[i] = parent and batch.moved(origin, function(state) return core.gather(state, domain) end) or origin
    end
    return batch.unroll(domain, origins, function(new)
      _reached[layer][key] = new
      table.move(new, 1, #new, #rows.reached + 1, rows.reached)
    end)
  end
  batch.facts[fields] = { domain = domain, depth = context.depth, parent = parent, loaded = {} }
  return setmetatable(fields, metatable)
end

---@param rows Rows
---@param options table<string, any>
---@return integer segments
---@return integer steps Of each: the horizon, or 1 if the size is no multiple of that.
---@return integer count
local function plan_minibatches(rows, options)
  local size, total = check.size(options.size, "a minibatch's size"), rows.count * rows.steps
  local rollout = ("the rollout of %d steps (%d environments, horizon %d)"):format(total, rows.count, rows.steps)
  if size > total then check.fail("a minibatch of %d steps does not fit %s", size, rollout) end
  local steps = size % rows.steps == 0 and rows.steps or 1
  if options.count and options.epochs then check.fail("give the number of minibatches or of epochs, not both") end
  if not options.count and total % size ~= 0 then
    check.fail("a minibatch of %d steps does not fit %s: an epoch needs a size that divides it; or give the number of "
      .. "minibatches", size, rollout)
  end
  local count = options.count and check.size(options.count, "the number of minibatches")
  return size // steps, steps, count or check.size(options.epochs or 1, "the number of epochs") * (total // size)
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

---Makes a field of `r` what `variable` holds now.
---@param r Batch
---@param name string
---@param variable Tensor
function batch.load(r, name, variable)
  local field = core.name(core.load(variable, batch.facts[r].domain), name)
  rawset(r, name, field)
  batch.facts[r].loaded[field] = true
end

---Moves the named fields of `r` into variables, which are an Archive's own if it keeps them.
---Gives those, and a function that makes `r` read them afresh.
---@param r Batch
---@param names string[]
---@return table<string, Tensor>, fun()
local function keep_fields(r, names)
  local facts, kept = batch.facts[r], {}
  local domain, rows = facts.domain, context.rows[facts.domain]
  for _, name in ipairs(check.list(names, "write_back")) do
    if facts.depth ~= context.depth then
      check.fail("write_back cannot be used in a loop or phase that began after its batch was made")
    end
    local field = batch.storable(name, r[name])
    local home = facts.homes and facts.homes[name]
    kept[name] = home or core.temporary(field.shape, rows.count, rows.steps)
    if not (home and facts.loaded[r[name]]) then core.scatter(kept[name], field, core.row(domain)) end
  end
  return kept, function()
    for name, variable in pairs(kept) do batch.load(r, name, variable) end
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

---Each segment's or step's chance of being drawn, but for a factor. The floor makes the draw fair where all are 0.
---@param priority Tensor For each step.
---@param domain Domain
---@param of_steps boolean
---@return Tensor
local function chances(priority, domain, of_steps)
  local rows = context.rows[domain]
  priority = core.spread(priority, domain)
  priority = max(of_steps and detach(priority) or batch.total(priority), 0) + 1e-30
  return rows.slots and where(lt(core.row(domain) % rows.slots, rows.filled), priority, 0) or priority
end

---How a loop over minibatches ends early.
---@class Brake
---@field stopped Tensor A variable. Once it is not 0, the remaining minibatches are not even drawn.
---@field finish fun() Ends each that is drawn, after all its parts, so it can have only what variables hold.

---@param self Batch
---@param options MinibatchOptions
---@param brake? Brake
---@return fun(): Batch?
function batch.minibatches(self, options, brake)
  local facts = batch.facts[self]
  if not facts then check.fail("call it with a colon, as in r:minibatches{ size = 4096 }") end
  if facts.parent or facts.setters then check.fail("a minibatch cannot be split into minibatches") end
  local whole, o = context.rows[facts.domain], check.options("minibatches", options, MINIBATCH_OPTIONS)
  local segments, steps, count = plan_minibatches(whole, o)
  local parts = check.size(o.accumulate, "accumulate")
  if segments % parts ~= 0 then
    check.fail("accumulate = %d must divide the %d segments of a minibatch, each of %d steps", parts, segments,
      steps)
  end
  local kept, reload = keep_fields(self, o.write_back)
  local loop, conditional, domain
  return function()
    if loop then
      if parts > 1 then core.accumulate(domain, parts) end
      if brake then
        brake.finish()
        core.end_loop(conditional)
      end
      core.end_loop(loop)
      context.depth = context.depth - 1
      table.remove(context.minibatches)
      return reload()
    end
    loop, context.depth = core.loop(count), context.depth + 1
    if brake then conditional = core.conditional(eq(brake.stopped, 0)) end
    reload()
    local priority = o.prepare and o.prepare(self)
    priority = priority and chances(priority, facts.domain, steps < whole.steps) or nil
    if o.prepare or next(kept) then core.cut() end
    local rows = { count = segments, steps = steps, origins = whole.origins, parted = whole.parted }
    local agents = whole.agents and contexts.keep_together(rows, whole.agents, parts)
    if agents == 1 and parts == 1 then agents = contexts.spread_of_seats(segments, whole.agents) end
    domain = core.minibatch(facts.domain, segments, steps < whole.steps, loop, priority, whole.filled, agents)
    for _, name in ipairs(context.PER_STEP) do rows[name] = whole[name] and core.gather(whole[name], domain) end
    local sights = whole.sights
    rows.sights = sights and {
      obs = sights.obs, next_obs = sights.next_obs, next_step = sights.next_step,
      next_illegal = sights.next_illegal and core.gather(sights.next_illegal, domain),
    }
    context.rows[domain] = rows
    table.insert(context.minibatches, rows)
    local odds = priority and core.sampled(domain, "odds") * (whole.slots and whole.filled / whole.slots or 1)
    local b = batch.new(domain, { odds = odds and core.spread(odds, domain) }, self)
    batch.facts[b].kept = kept
    return b
  end
end

---A traced loop over shuffled minibatches. Its body is traced once. A minibatch holds whole segments if its size is a
---multiple of theirs, and otherwise single steps. Given priorities, it draws those by their sums, with replacement, and
---`b.odds` is each one's chance over that of a fair draw.
---@param options MinibatchOptions
---@return fun(): Batch?
function Batch:minibatches(options) return batch.minibatches(self, options) end

return batch
