-- The loop over minibatches that are drawn from tables, as a Replay's and a Dataset's are.
local batch = require("rl.batch")
local check = require("tensor.check")
local context = require("tensor.context")
local steps = require("rl.step")

local draws = {}

---What one minibatch holds. Its maker may also fill in the Rows that it is given.
---@class Drawn
---@field fields table<string, Operand>
---@field setters? table<string, fun(field: any)> What takes the assignments to these fields.
---@field absent? fun(name: any) Says why there is no such field, and never returns.
---@field finish? fun() Runs after the loop's body.

---@class SampleOptions
---@field size integer In steps.
---@field count? integer Of minibatches. 1 by default.
---@field length? integer Of each run of a seat's consecutive steps. 1 by default.
---@field burn_in? integer How many of a run's first steps only bring recurrent states up to date.

local SAMPLE_OPTIONS = {
  size = { "a number", required = true }, count = { "a number", default = 1 }, length = { "a number", default = 1 },
  burn_in = { "a number", default = 0 },
}

---@param options SampleOptions
---@return integer runs
---@return integer length
---@return integer count
---@return integer burn_in
function draws.sizes(options)
  local o = check.options("samples", options, SAMPLE_OPTIONS)
  local size, length = check.size(o.size, "a minibatch's size"), check.size(o.length, "length")
  local burn_in = check.size(o.burn_in, "burn_in", 0)
  if size % length ~= 0 then check.fail("a minibatch of %d steps cannot hold whole runs of length %d", size, length) end
  if burn_in >= length then check.fail("burn_in = %d leaves nothing of a run of length %d", burn_in, length) end
  return size // length, length, check.size(o.count, "the number of minibatches"), burn_in
end

---A traced loop over `count` minibatches, each of `runs` rows by `length` steps. Its body is traced once.
---@param runs integer
---@param length integer
---@param count integer
---@param draw fun(domain: Domain, rows: Rows): Drawn
---@param condition? Tensor Without which the loop does not run.
---@param agents? integer Of each environment, if `draw` can take whole ones.
---@return fun(): Batch?
function draws.loop(runs, length, count, draw, condition, agents)
  if core.entry() ~= "train" or context.acting or context.muted then
    check.fail("samples can be drawn only in `train`, outside the policy and any recurrence")
  end
  local loop, conditional, drawn
  return function()
    if loop then
      if drawn.finish then drawn.finish() end
      core.end_loop(loop)
      if conditional then core.end_loop(conditional) end
      context.depth = context.depth - 1
      table.remove(context.minibatches)
      return nil
    end
    conditional = condition and core.conditional(condition)
    loop, context.depth = core.loop(count), context.depth + 1
    local domain = core.domain(runs, length, "minibatch", nil, true)
    local rows = { count = runs, steps = length, starts = core.spread(1, domain), origins = {}, step = {} }
    rows.is_drawn = true
    if agents then core.keep_together(domain, steps.keep_together(rows, agents, 1)) end
    context.rows[domain] = rows
    table.insert(context.minibatches, rows)
    drawn = draw(domain, rows)
    local fields = {}
    for name, field in pairs(drawn.fields) do fields[name] = detach(core.name(core.spread(field, domain), name)) end
    if fields.obs and fields.next_obs then
      rows.sights = rows.sights or {}
      rows.sights.obs, rows.sights.next_obs = fields.obs, fields.next_obs
    end
    steps.settle(domain)
    local b = batch.new(domain, fields)
    batch.facts[b].setters, batch.facts[b].absent = drawn.setters or {}, drawn.absent
    return b
  end
end

return draws
