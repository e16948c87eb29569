-- Batches of experience: their fields, their minibatches, and advantages.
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
---@field [string] any
local Batch = {}

local batch = {}

---@type table<Batch, {domain: Domain, parent: Batch?}>
batch.facts = {}

local metatable = {}

---A minibatch takes a field from its rollout when it is first read.
function metatable.__index(self, name)
  if Batch[name] then return Batch[name] end
  local facts = batch.facts[self]
  local source = facts.parent or self
  local field = rawget(source, name)
  if field == nil then check.strict_index("the batch", Batch)(source, name) end
  return check.is_tensor(field) and core.name(core.gather(field, facts.domain), name) or field
end

function metatable.__newindex(self, name, field)
  rawset(self, name, core.name(field, name))
end

---Gives a layer the states that begin at `origins` and follow its new states from step to step.
---@param domain Domain
---@param origins Tensor[]
---@param kept? fun(states: Tensor[]) Is shown the new states.
---@return Tensor[] states
---@return fun(states: Tensor[]) keep
function batch.unroll(domain, origins, kept)
  local shifts, states = {}, {}
  for i, origin in ipairs(origins) do
    local earlier = core.shift(origin, domain, 1)
    local memory = where(context.rows[domain].starts, 0, earlier)
    shifts[i], states[i] = earlier, memory
  end
  return states, function(new)
    for i, shift in ipairs(shifts) do
      new[i] = core.spread(new[i], domain)
      core.close(shift, new[i])
    end
    if kept then kept(new) end
  end
end

---Makes the batch over `domain`. From now on recurrent layers replay it from the states that its rollout began with.
---@param domain Domain
---@param fields table<string, Tensor>
---@param parent? Batch
---@return Batch
function batch.new(domain, fields, parent)
  local rows, calls = context.rows[domain], {}
  function rows.recall(layer)
    local by_call = rows.origins[layer]
    if not by_call then
      check.fail("this recurrent layer never ran in the rollout's policy, so it has no state to replay from")
    end
    calls[layer] = (calls[layer] or 0) % #by_call + 1
    local origins = {}
    for i, origin in ipairs(by_call[calls[layer]]) do origins[i] = parent and core.gather(origin, domain) or origin end
    return batch.unroll(domain, origins)
  end
  batch.facts[fields] = { domain = domain, parent = parent }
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

---A traced loop over shuffled minibatches of whole segments. Its body is traced once.
---@param options {size: integer, epochs?: integer, count?: integer} `size` is in steps. One epoch by default.
---@return fun(): Batch?
function Batch:minibatches(options)
  local facts = batch.facts[self]
  if not facts then check.fail("call it with a colon, as in r:minibatches{ size = 4096 }") end
  if facts.parent then check.fail("a minibatch cannot be split into minibatches") end
  local whole = context.rows[facts.domain]
  local segments, count = plan_minibatches(whole, check.options("minibatches", options, {
    size = { "a number", required = true }, epochs = { "a number" }, count = { "a number" },
  }))
  local turn
  return function()
    if turn then return core.end_loop(turn) end
    turn = core.loop(count)
    local domain = core.minibatch(facts.domain, segments, turn)
    local starts = core.gather(whole.starts, domain)
    context.rows[domain] = { count = segments, steps = whole.steps, starts = starts, origins = whole.origins }
    return batch.new(domain, {}, self)
  end
end

---Generalised advantage estimates, from a batch's `reward`, `value`, `next_value`, `terminated` and `truncated`.
---@param r Batch
---@param gamma Operand
---@param lambda Operand
---@return Tensor
function gae(r, gamma, lambda)
  if type(r) ~= "table" then check.fail("gae takes a batch, not %s", check.describe(r)) end
  local surprise = r.reward + gamma * where(r.terminated, 0, r.next_value) - r.value
  local ended = max(r.terminated, r.truncated)
  return backwards(0, function(later) return surprise + where(ended, 0, later * (core.tensor(gamma) * lambda)) end)
end

return batch
