-- Advantages and returns. The steps of a seat that waits are passed over, so each move leads to the seat's next.
local batch = require("rl.batch")
local check = require("tensor.check")
local context = require("tensor.context")
local moments = require("nn.moments")
local objects = require("tensor.objects")

local advantages = {}

---@param r Batch|table
---@param what string
---@return Tensor? valid
---@return Tensor ended
local function flags_of(r, what)
  if type(r) ~= "table" then check.fail("%s takes a batch, not %s", what, check.describe(r)) end
  local ended = max(r.terminated, r.truncated)
  local rows = context.rows[core.domain_of(ended)]
  return rows and rows.valid, ended
end

---@param r Batch|table
---@param what string
---@param gamma Operand
---@param weight Operand Of a step's own surprise.
---@param decay Operand Of what follows it.
---@return Tensor
local function traced(r, what, gamma, weight, decay)
  local valid, ended = flags_of(r, what)
  local surprise = weight * (r.reward + gamma * where(r.terminated, 0, r.next_value) - r.value)
  return backwards(0, function(later)
    local advantage = surprise + where(ended, 0, later * decay)
    return valid and where(valid, advantage, where(ended, 0, later)) or advantage
  end)
end

---Generalised advantage estimates, from a batch's `reward`, `value`, `next_value`, `terminated` and `truncated`.
---@param r Batch|table
---@param gamma Operand
---@param lambda Operand
---@return Tensor
function gae(r, gamma, lambda)
  check.within(gamma, "gae's gamma", "from 0 to 1")
  check.within(lambda, "gae's lambda", "from 0 to 1")
  return traced(r, "gae", gamma, 1, core.tensor(gamma) * lambda)
end

---The same for actions that an older policy chose. `ratio` is their probability now over their probability then.
---@param r Batch|table
---@param gamma Operand
---@param lambda Operand
---@param ratio Operand
---@param rho_clip? Operand 1 by default, like the next.
---@param c_clip? Operand
---@return Tensor
function vtrace(r, gamma, lambda, ratio, rho_clip, c_clip)
  check.within(gamma, "vtrace's gamma", "from 0 to 1")
  check.within(lambda, "vtrace's lambda", "from 0 to 1")
  check.within(rho_clip or 1, "vtrace's rho_clip", "at least 0")
  check.within(c_clip or 1, "vtrace's c_clip", "at least 0")
  return traced(r, "vtrace", gamma, min(ratio, rho_clip or 1), core.tensor(gamma) * lambda * min(ratio, c_clip or 1))
end

---What `gae` needs of `b`, with other values. Where no later step of the segment continues the episode, the rollout's
---next value stands in.
---@param b Batch
---@param value Tensor
---@return table<string, Tensor>
function advantages.revalued(b, value)
  local valid, ended = flags_of(b, "gae")
  local known, coming = 0 * b.truncated + 1, value
  if valid then
    known = backwards(0, function(later) return where(valid, 1, where(ended, 0, later)) end)
    coming = backwards(0, function(later) return where(valid, value, later) end)
  end
  return {
    reward = b.reward, terminated = b.terminated, truncated = b.truncated,
    value = value, next_value = where((1 - b.truncated) * known:next(0), coming:next(0), b.next_value),
  }
end

---Call the result on each rollout's batch. It gives the rewards over the deviation of the discounted return so far in
---an episode, taken over the whole run up to this rollout's end.
---@param gamma Operand
---@return table|fun(r: Batch): Tensor
function ReturnNorm(gamma)
  check.within(gamma, "a ReturnNorm's gamma", "from 0 to 1")
  return setmetatable(objects.fix(moments.new({}), "a ReturnNorm"), {
    __call = function(norm, r)
      local valid, ended = flags_of(r, "a ReturnNorm")
      local domain = core.domain_of(ended) --[[@as Domain]]
      local facts = batch.facts[r]
      if not facts or facts.parent or facts.depth ~= context.depth or rawget(norm, "_latest") == domain then
        check.fail("a ReturnNorm takes each batch of a rollout once, before any loop over it")
      end
      norm._latest = domain
      norm.running = rawget(norm, "running") or core.variable("episode", {}, nil, context.rows[domain].count)
      local before = core.shift(core.load(norm.running, domain), domain, 1)
      local earlier = where(context.rows[domain].starts, 0, before)
      local discounted = where(valid or 1, gamma * earlier + r.reward, earlier)
      core.close(before, discounted)
      core.store(norm.running, core.last(discounted), true)
      moments.absorb(norm, moments.of(discounted))
      return r.reward / sqrt(norm.variance + 1e-8)
    end,
  })
end

return advantages
