-- The rollout: a policy and its environments, stepping together. The environment closes a cycle through time, so the
-- same layers that train over whole segments run here a step at a time.
local axes = require("axes")
local batch = require("batch")
local check = require("check")
local context = require("context")

---@class Rollout
---@field env Environment
---@field policy fun(obs: Tensor): Distribution, Tensor, ...
---@field envs integer
---@field rows integer Seats in all the environments.
---@field horizon integer
---@field running Tensor For each environment, 0 if its next step is the first of an episode.
---@field episode table<string, Tensor> The `return` and `length` so far.
---@field latest table<string, Tensor> The same of the latest finished episode, whose length is 0 before any.
---@field _line integer
---@field _memory table<Recurrent, Tensor[][]> For each layer and each call of it, its variables.
---@overload fun(): Batch
local metatable = {}

---@param rollout Rollout
---@param shape Shape
---@return Tensor
local function per_environment(rollout, shape)
  return core.variable("float", shape, nil, rollout.envs)
end

---@param x Tensor
---@param position integer
---@return Tensor
local function element(x, position)
  return x:slice(position, 1):reshape({})
end

---A shift that carries on from `variable`, and a function that closes it and stores its last value back.
---@param variable Tensor
---@param domain Domain
---@return Tensor, fun(now: Tensor)
local function carried(variable, domain)
  local earlier = core.shift(core.load(variable, domain), domain, 1)
  return earlier, function(now)
    core.close(earlier, now)
    core.store(variable, core.last(now), true)
  end
end

---@param rollout Rollout
---@param layer Recurrent
---@param call integer A layer that the policy calls twice has two sets of states.
---@return Tensor[]
local function memory_of(rollout, layer, call)
  local calls = rollout._memory[layer] or {}
  rollout._memory[layer] = calls
  if not calls[call] then
    calls[call] = {}
    for i, shape in ipairs(layer.shapes) do
      calls[call][i] = per_environment(rollout, shape)
      table.insert(layer.state, calls[call][i])
    end
  end
  return calls[call]
end

---Runs the policy once, with `recall(layer, call)` supplying each recurrent layer's states.
---@param rollout Rollout
---@param obs Tensor
---@param recall fun(layer: Recurrent, call: integer): Tensor[], fun(states: Tensor[])
---@return Distribution, Tensor
local function run_policy(rollout, obs, recall)
  local domain, calls = core.domain_of(obs) --[[@as Domain]], {}
  context.rows[domain].recall = function(layer)
    calls[layer] = (calls[layer] or 0) + 1
    return recall(layer, calls[layer])
  end
  context.acting = true
  local pi, value = rollout.policy(obs)
  context.acting = false
  if type(pi) ~= "table" or type(pi.sample) ~= "function" or type(pi.log_prob) ~= "function" then
    check.fail("the policy must first return a distribution, as from an Actor, with `sample` and `log_prob` methods; "
      .. "it returned %s", check.describe(pi))
  end
  local sizes, heads = rawget(pi, "sizes"), rollout.env.heads
  if sizes and check.shape_text(sizes) ~= check.shape_text(heads) then
    check.fail("the policy chooses among %s actions, but the environment has %s", check.shape_text(sizes),
      check.shape_text(heads))
  end
  local is_value = type(value) == "number" or check.is_tensor(value)
  if not is_value or axes.size(core.tensor(value).shape) ~= 1 then
    check.fail("after its distribution the policy must return a value of one number, not %s",
      is_value and "one of shape " .. check.shape_text(value.shape) or check.describe(value))
  end
  return pi, core.spread(core.reshape(value, {}), domain)
end

---@param pi Distribution
---@param heads integer
---@return Tensor
local function choose(pi, heads)
  local action = core.tensor(pi:sample())
  if core.entry() == "evaluate" and pi.mode then action = where(core.greedy, pi:mode(), action) end
  if axes.size(action.shape) ~= heads then
    check.fail("the policy gives actions of shape %s, but the environment has %d head(s)",
      check.shape_text(action.shape), heads)
  end
  return action
end

---Traces `horizon` steps of every environment.
---@param rollout Rollout
---@return table<string, Tensor> fields
---@return Domain domain
---@return Tensor outcome Reward, terminated, truncated, then the environment's metrics.
local function play(rollout)
  core.at(rollout._line)
  local domain, state = core.domain(rollout.envs, rollout.horizon), rollout.env.state --[[@as Tensor]]
  local running, set_running = carried(rollout.running, domain)
  local starts = 1 - running
  local rows = { count = rollout.envs, steps = rollout.horizon, starts = starts, origins = {} }
  context.rows[domain] = rows

  local obs, memories = core.observe(state, running), {}
  local pi, value = run_policy(rollout, obs, function(layer, call)
    local variables, origins = memory_of(rollout, layer, call), {}
    for i, variable in ipairs(variables) do origins[i] = core.load(variable, domain) end
    rows.origins[layer], memories[layer] = rows.origins[layer] or {}, memories[layer] or {}
    rows.origins[layer][call] = origins
    return batch.unroll(domain, origins, function(new)
      memories[layer][call] = new
      for i, variable in ipairs(variables) do core.store(variable, core.last(new[i]), true) end
    end)
  end)
  local action = core.spread(choose(pi, #rollout.env.heads), domain)
  local outcome = core.step(state, action, obs)
  local reward, terminated, truncated = element(outcome, 1), element(outcome, 2), element(outcome, 3)
  local fields = { obs = obs, action = action, reward = reward, terminated = terminated, truncated = truncated }

  local last_use = outcome
  if core.entry() == "train" then
    -- The next step's value is of no use after a time limit, and there is none after the last step. Only then is the
    -- observation before any reset valued, with the memory from before the reset.
    local cut_off = max(truncated, core.time(domain):eq(rollout.horizon - 1))
    context.muted = true
    local final_value = core.guard(cut_off, function()
      local _, worth = run_policy(rollout, core.observe(state, outcome), function(layer, call)
        if not memories[layer] then
          check.fail("a recurrent layer is built anew at each call; build it once, outside the policy, in a global")
        end
        return memories[layer][(call - 1) % #memories[layer] + 1], function() end
      end)
      return worth
    end)
    context.muted = false
    last_use = final_value
    fields.value, fields.log_prob = value, core.spread(core.reshape(pi:log_prob(action), {}), domain)
    fields.next_value = where(terminated, 0, where(cut_off, final_value, value:next(0)))
  end
  local ended = core.reset(state, max(terminated, truncated), last_use)
  set_running(core.name(1 - ended, "running"))
  return fields, domain, outcome
end

---Keeps each environment's return and length, and logs their means over the latest finished episodes.
---@param rollout Rollout
---@param fields table<string, Tensor>
---@param domain Domain
local function log_episodes(rollout, fields, domain)
  local ended, totals = max(fields.terminated, fields.truncated), {}
  for name, gain in pairs{ ["return"] = fields.reward, length = 1 } do
    local earlier, keep = carried(rollout.episode[name], domain)
    local so_far = earlier + gain
    keep(where(ended, 0, so_far))
    local previous, keep_latest = carried(rollout.latest[name], domain)
    local latest = where(ended, so_far, previous)
    keep_latest(latest)
    totals[name] = core.last(latest)
  end
  local finished = core.across("add", totals.length:gt(0))
  for name, total in pairs(totals) do core.metric("mean_" .. name, core.across("add", total) / finished) end
  core.metric("episodes", sum(ended))
end

---Until something is updated, every ratio of new to old probabilities should be 1.
---@param rollout Rollout
---@param played Batch
local function claim_replay(rollout, played)
  for b in played:minibatches{ size = rollout.envs * rollout.horizon } do
    local miss = core.reshape(rollout.policy(b.obs):log_prob(b.action), {}) - b.log_prob
    core.claim("replaying the policy on its rollout gives the stored log_prob", amax(abs(miss)))
  end
end

---@return Batch
function metatable:__call()
  if context.acting or context.muted then check.fail("a rollout cannot run inside a policy or a recurrence") end
  if core.entry() ~= "train" then check.fail("a rollout can run only inside `train`") end
  local fields, domain, outcome = play(self)
  core.at(self._line)
  log_episodes(self, fields, domain)
  for i, name in ipairs(self.env.metrics) do
    metric("env/" .. name, sum(element(outcome, 3 + i)) / sum(max(fields.terminated, fields.truncated)))
  end
  for name, field in pairs(fields) do fields[name] = detach(core.name(field, name)) end
  local played = batch.new(domain, fields)
  if core.probing() then claim_replay(self, played) end
  return played
end

---@param rollout Rollout
local function add_entries(rollout)
  local function start()
    core.at(rollout._line)
    local domain = core.domain(rollout.envs, 1)
    local all = core.spread(1, domain)
    core.store(rollout.running, 1 - core.last(core.reset(rollout.env.state, all, all)), true)
  end
  core.entries.init, core.entries.evaluate_start = start, start

  function core.entries.evaluate()
    local fields = play(rollout)
    for kind, field in pairs{ eval_reward = fields.reward, eval_done = max(fields.terminated, fields.truncated) } do
      core.store(core.variable(kind, {}, nil, rollout.envs, rollout.horizon), field, true)
    end
  end
end

---Call the result inside `train` to step `envs` environments `horizon` times and get the batch. `policy(obs)` returns a
---distribution, a value, and anything more.
---@param options {env: Environment, policy: function, envs: integer, horizon: integer}
---@return Rollout
function Rollout(options)
  local rollout = check.options("Rollout", options, {
    env = { "a table", required = true }, policy = { "a function", required = true },
    envs = { "a number", required = true }, horizon = { "a number", required = true },
  })
  local env = rollout.env
  if not rawget(env, "heads") then check.fail("Rollout's option 'env' must be an Env") end
  if rawget(env, "state") then check.fail("an Env can serve only one Rollout") end
  check.callable(rollout.policy, "the policy")
  rollout.envs, rollout.horizon = check.size(rollout.envs, "envs"), check.size(rollout.horizon, "horizon")
  rollout.rows = rollout.envs
  rollout._line, rollout._memory = core.place(), {}
  env.state = core.variable("bytes", { env.state_bytes }, nil, rollout.envs)
  rollout.running = per_environment(rollout, {})
  rollout.episode = { ["return"] = per_environment(rollout, {}), length = per_environment(rollout, {}) }
  rollout.latest = { ["return"] = per_environment(rollout, {}), length = per_environment(rollout, {}) }
  add_entries(rollout)
  return setmetatable(rollout, metatable --[[@as metatable]])
end
