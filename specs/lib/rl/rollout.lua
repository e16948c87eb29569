-- The rollout: a policy and its environments, stepping together. The environment closes a cycle through time, so the
-- same layers that train over whole segments run here a step at a time.
local actor = require("rl.actor")
local axes = require("tensor.axes")
local batch = require("rl.batch")
local check = require("tensor.check")
local context = require("tensor.context")
local environment = require("rl.environment")
local episodes = require("rl.episodes")
local export = require("rl.export")
local metrics = require("tensor.metrics")
local objects = require("tensor.objects")
local opponents = require("rl.opponents")
local pool = require("rl.pool")
local record = require("rl.record")
local rival = require("rl.rival")
local steps = require("rl.step")
local turns = require("rl.turns")
local wrappers = require("rl.wrappers")

---@class Rollout
---@field env Environment
---@field policy fun(obs: Tensor, step: Step): Distribution, ...
---@field envs integer
---@field rows integer Seats in all the environments. Agent a of environment e is row e * agents + a.
---@field horizon integer
---@field opponents? Pool
---@field reset_memory? boolean Whether recurrent states are zeroed at each horizon, as well as at each episode.
---@field running Tensor For each seat, 0 if its next step is the first of an episode.
---@field episode table<string, Tensor> The `return` and `length` so far.
---@field episode_low table<string, Tensor> What rounding took from those.
---@field longest Tensor The length of the longest episode that has been logged.
---@field move table In a game with turns, each seat's latest.
---@field latest table<string, Tensor> The same of the latest finished episode, whose length is 0 before any.
---@field history Recurrent[] What the policy's calls of `history` remember.
---@field step {prev_action: Tensor, prev_reward: Tensor} Each seat's last, if anything reads them.
---@field _reads table<string, boolean> The fields of its step that the policy has read.
---@field _line integer
---@field _memory table<Recurrent, Tensor[][]> For each layer and each call of it, its variables.
---@overload fun(options?: {uniform?: Operand}): Batch
local metatable = {}

---@param rollout Rollout
---@param shape Shape
---@return Tensor
local function per_episode(rollout, shape)
  return core.variable("episode", shape, nil, rollout.rows)
end

---@param x Tensor
---@param position integer
---@return Tensor
local function element(x, position)
  return x:slice(position, 1):reshape({})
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
      calls[call][i] = per_episode(rollout, shape)
      table.insert(layer.state, calls[call][i])
    end
  end
  return calls[call]
end

---Runs the policy once, with `recall(layer, call)` supplying each recurrent layer's states.
---@alias RunPolicy fun(rollout: Rollout, obs: Tensor, step: Step, recall: function): Distribution, Tensor?
---@type RunPolicy
local function run_policy(rollout, obs, step, recall)
  local domain, calls = core.domain_of(obs) --[[@as Domain]], {}
  context.rows[domain].recall = function(layer)
    calls[layer] = (calls[layer] or 0) + 1
    return recall(layer, calls[layer])
  end
  context.acting = true
  local pi, value = steps.call(rollout.policy, obs, step)
  context.acting = false
  actor.check_fit(pi, rollout.env, context.rows[domain])
  if value == nil then return pi end
  local is_value = type(value) == "number" or check.is_tensor(value)
  if not is_value or axes.size(core.tensor(value).shape) ~= 1 then
    check.fail("after its distribution the policy must return a value of one number, not %s",
      is_value and "one of shape " .. check.shape_text(value.shape) or check.describe(value))
  end
  return pi, core.spread(core.reshape(value, {}), domain)
end

---Observes the environments, and tells their rows which seats act and what they may choose.
---@param env Environment
---@param after Tensor
---@param used? Tensor Given if the episodes may be over: where the observation matters.
---@return Tensor obs
---@return Tensor raw Before any normalising wrapper.
local function look(env, after, used)
  local state, rows = env.state --[[@as Tensor]], context.rows[core.domain_of(after)]
  if env.masks or env.turns then
    local rules = core.observe(state, "rules", after, used)
    rows.valid = env.turns and element(rules, 1) or nil
    rows.illegal = env.masks and core.name(rules:slice(2, rules.shape[1] - 1), "illegal") or nil
    after = used and after or rules
  end
  local raw = core.observe(state, "observation", after, used)
  return wrappers.observation(env, raw), raw
end

---What a step gave each seat.
---@class Outcome
---@field all Tensor
---@field reward Tensor
---@field terminated Tensor
---@field truncated Tensor
---@field ended Tensor Either of those.
---@field over Tensor Whether the whole environment's episode ended.
---@field score Tensor What counts towards a return: the reward, unless the environment `scores`.
---@field game_over Tensor Whether that return is complete.
---@field length Operand What counts towards an episode's length.
---@field frozen? Tensor Whether a bank played the seat.
---@field lead? Tensor With several agents, the reward less the mean of the others'.

---@param env Environment
---@param action Tensor
---@param obs Tensor
---@return Outcome
local function advance(env, action, obs)
  local all, extras = core.step(env.state --[[@as Tensor]], action, obs), 3 + #env.metrics
  local outcome = { all = all, reward = element(all, 1), terminated = element(all, 2), truncated = element(all, 3) }
  outcome.ended = max(outcome.terminated, outcome.truncated)
  outcome.over = env.respawns and element(all, extras + 1) or outcome.ended
  outcome.score = env.scores and element(all, extras + 1) or outcome.reward
  outcome.game_over = env.scores and element(all, extras + 2) or outcome.ended
  outcome.lead = env.agents > 1 and element(all, extras + 2) or nil
  return outcome
end

---Values the observation that a step led to, before any reset and with the memory from before it.
---@param rollout Rollout
---@param outcome Outcome
---@param cut_off Tensor Where to do so.
---@param memories table<Recurrent, Tensor[][]> The states after the step.
---@param has_value boolean
---@return Tensor? value
---@return Tensor? acts In a game with turns, whether the seat would move next.
---@return Tensor? last_use What must come before the reset, if not those.
local function value_last(rollout, outcome, cut_off, memories, has_value)
  local rows, used = context.rows[core.domain_of(cut_off)], cut_off * (1 - outcome.terminated)
  local valid, illegal = rows.valid, rows.illegal
  context.muted = true
  local function see() return (look(rollout.env, outcome.all, used)) end
  local function value_of(obs)
    if not has_value then return obs end
    local step = steps.next(function(name) return rows.step[name] end)
    local _, worth = run_policy(rollout, obs, step, function(layer, call)
      if not memories[layer] then
        check.fail("a recurrent layer is built anew at each call; build it once, outside the policy, in a global")
      end
      return memories[layer][(call - 1) % #memories[layer] + 1], function() end
    end)
    return worth --[[@as Tensor]]
  end
  -- A value that needs other tiles must wait for a later kernel, which then finds it for every step.
  local seen = has_value and rows.spans_tiles and see() or nil
  local value = seen and value_of(seen) or core.guard(cut_off, function() return value_of(see()) end)
  local acts = rollout.env.turns and core.guard(cut_off, function() return rows.valid end) or nil
  context.muted, rows.valid, rows.illegal = false, valid, illegal
  return has_value and value or nil, acts, seen
end

---What each step led to, before any reset. It costs nothing unless something reads it.
---@param env Environment
---@param outcome Outcome
---@param closes Tensor 1 where the next step does not show that. Elsewhere the results are 0.
---@return {obs: Tensor, illegal?: Tensor} The observation is raw.
local function look_last(env, outcome, closes)
  local rows, last = context.rows[core.domain_of(closes)], {}
  local valid, illegal, used = rows.valid, rows.illegal, closes * (1 - outcome.terminated)
  last.obs = core.guard(closes, function() return select(2, look(env, outcome.all, used)) end)
  last.illegal = env.masks and core.guard(closes, function() return rows.illegal end) or nil
  rows.valid, rows.illegal = valid, illegal
  return last
end

---Runs the policy on `obs`, for the learner and for any other `sides`, and moves each seat's memory on.
---@param rollout Rollout
---@param obs Tensor
---@param sides Side[]
---@return Tensor action
---@return Distribution pi The learner's, like the value.
---@return Tensor? value
---@return table<Recurrent, Tensor[][]> memories
---@return Cell[] cells
---@return table<string, Tensor> kept
local function act(rollout, obs, sides)
  local domain, memories, cells = core.domain_of(obs) --[[@as Domain]], {}, {}
  local rows, kept = context.rows[domain], {}
  local step = steps.new(function(name)
    rollout._reads[name], context.reads_seat = true, context.reads_seat or name == "seat"
    return rows.step[name]
  end)
  context.kept = kept
  local pi, value = run_policy(rollout, obs, step, function(layer, call)
    local variables, origins = memory_of(rollout, layer, call), {}
    for i, variable in ipairs(variables) do
      origins[i] = { variable = variable, state = core.load(variable, domain) }
    end
    rows.origins[layer], memories[layer] = rows.origins[layer] or {}, memories[layer] or {}
    rows.origins[layer][call] = origins
    local cell = { origins = origins }
    cell.states, cell.keep = batch.unroll(domain, origins, function(new)
      memories[layer][call], cell.new = new, new
      if rollout.reset_memory then return end -- so the variables keep the zeros that they start with
      for i, variable in ipairs(variables) do core.store(variable, core.last(new[i]), true) end
    end)
    for i, origin in ipairs(origins) do
      origin.each = cell.states[i]
      if sides[1] then context.edges[origin.each] = nil end -- another side's state may take its place
    end
    cells[#cells + 1] = cell
    return cell.states, sides[1] and function(new) cell.new = new end or cell.keep
  end)
  context.kept = nil
  local action = opponents.act(sides, rollout.env, obs, actor.choose(pi, rollout.env, domain), cells, function(recall)
    return actor.choose(run_policy(rollout, obs, step, recall), rollout.env, domain)
  end)
  for _, cell in ipairs(sides[1] and cells or {}) do cell.keep(cell.new) end
  return action, pi, value, memories, cells, kept
end

---What a Replay needs of a rollout's batch, beside its fields.
---@class Played
---@field env Environment
---@field cells Cell[]
---@field obs Tensor The field as it was first, like the next.
---@field next_obs Tensor
---@field next_illegal? Tensor
---@field raw Tensor The observations before any normalising wrapper.
---@field closes Tensor 1 on the last step of an episode or of the batch.
---@field last {obs: Tensor, illegal?: Tensor} There, the raw observation and the mask that the step led to.

local kept_names = {} ---@type table<string, boolean>

local OWN_FIELDS = {
  obs = true, action = true, reward = true, terminated = true, truncated = true, lead = true, value = true,
  log_prob = true, next_value = true, next_obs = true, next_illegal = true, minibatches = true, step = true,
  next_step = true,
}

---Inside the policy: the rollout's batch gains a field `name`, which is `x` as the rollout computed it.
---@param name string
---@param x Operand
---@return Operand x
function keep(name, x)
  if type(name) ~= "string" or OWN_FIELDS[name] then
    check.fail("keep takes a name that no field of a batch has, and then a value, not %s", check.describe(name))
  end
  batch.storable(name, x)
  if context.kept and context.kept[name] then check.fail("the policy keeps '%s' twice", name) end
  if context.kept then context.kept[name] = core.tensor(x) end
  if context.acting then
    kept_names[name] = true
  elseif not kept_names[name] then
    check.fail("keep works inside a rollout's policy; elsewhere, assign the field, as in r.%s = x", name)
  end
  return x
end

---Traces `horizon` steps of every environment.
---@param rollout Rollout
---@param uniform? Operand Where it is not 0, the learner's actions are uniform.
---@return table<string, Tensor> fields
---@return Domain domain
---@return Outcome outcome Of each step, whoever moved.
---@return Played
local function play(rollout, uniform)
  core.at(rollout._line)
  local env, domain = rollout.env, core.domain(rollout.rows, rollout.horizon)
  local running, set_running = batch.carried(rollout.running, domain)
  local starts = 1 - running
  local rows = { count = rollout.rows, steps = rollout.horizon, starts = starts, origins = {}, followers = {} }
  context.rows[domain] = rows
  rows.agents = env.agents
  rows.step = steps.follow(rollout.step, env, domain, wrappers.reward)

  local sides, frozen, finish = {}, nil, nil
  if core.entry() ~= "train" and env.agents > 1 then sides = opponents.rivals(env, domain) end
  if core.entry() == "train" and rollout.opponents then
    sides, frozen, finish = pool.seat(rollout.opponents, env, domain, starts)
  end
  local obs, raw = look(env, running)
  local acts = rows.valid
  if frozen then rows.valid = (rows.valid or 1) * (1 - frozen) end
  local action, pi, value, memories, cells, kept = act(rollout, obs, sides)
  local any_action, any_log_prob
  if uniform then
    any_action, any_log_prob = actor.uniform(env, domain, "uniform")
    action = where(frozen and uniform * (1 - frozen) or uniform, reshape(any_action, action.shape), action)
  end
  local outcome = advance(env, action, raw)
  for _, follower in ipairs(rows.followers) do follower(action, outcome, acts) end
  outcome.frozen, outcome.length = frozen, env.waits_for_resets and acts or 1
  local fields = { obs = obs, action = action }
  for _, name in ipairs{ "reward", "terminated", "truncated", "lead" } do fields[name] = outcome[name] end

  local last_use, is_last = outcome.all, core.time(domain):eq(rollout.horizon - 1)
  -- The next step's value is of no use after a time limit, and there is none after the last step.
  local cut_off, acts_after = max(outcome.truncated, is_last), nil
  if core.entry() == "train" then
    local final_value, final_obs
    final_value, acts_after, final_obs = value_last(rollout, outcome, cut_off, memories, value ~= nil)
    last_use = final_obs or (final_value or acts_after) and (final_value or 0) + (acts_after or 0) or last_use
    -- Tiles skip another team's networks only within the environment's time loop, so the critics must be in it.
    if value and context.reads_seat and env.agents > 16 and not rows.spans_tiles then last_use = last_use + value end
    fields.value, fields.log_prob = value, core.spread(core.reshape(pi:log_prob(action), {}), domain)
    if uniform then fields.log_prob = where(uniform, any_log_prob, fields.log_prob) end
    fields.next_value = value and where(outcome.terminated, 0, where(cut_off, final_value or 0, value:next(0)))
    for name, field in pairs(kept) do fields[name] = core.spread(field, domain) end
  end
  local closes = max(outcome.ended, is_last)
  local last = look_last(env, outcome, closes)
  last_use = core.after(last_use, last.obs)
  fields.next_obs = wrappers.observation(env, where(closes, last.obs, raw:next(0)))
  if last.illegal then
    last_use = core.after(last_use, last.illegal)
    fields.next_illegal = where(closes, last.illegal, rows.illegal:next(0))
  end
  if acts_after then turns.fold(rollout.move, fields, cells, cut_off, acts_after, kept) end
  local played = { env = env, cells = cells, raw = raw, closes = closes, last = last }
  played.next_illegal, fields.next_illegal = fields.next_illegal, nil
  local ended = core.reset(env.state --[[@as Tensor]], outcome.over, last_use)
  set_running(core.name(1 - (env.respawns and max(ended, outcome.ended) or ended), "running"))
  if finish then finish(outcome) end
  if core.entry() == "train" then wrappers.learn(env, raw, outcome) end
  fields.reward = wrappers.reward(env, fields.reward)
  return fields, domain, outcome, played
end

---How many episodes a step's metrics are the sums of.
---@param env Environment
---@param outcome Outcome
---@return Tensor
local function episodes_logged(env, outcome)
  return env.on_host and element(outcome.all, outcome.all.shape[1]) or outcome.over
end

---@param rollout Rollout
---@param outcome Outcome
local function log_environment(rollout, outcome)
  for i, name in ipairs(rollout.env.metrics) do
    local summed = episodes_logged(rollout.env, outcome)
    metrics.check_name("env/" .. name)
    metrics.log("env/" .. name, core.batch_reduce("add", element(outcome.all, 3 + i)), core.batch_reduce("add", summed))
  end
end

---Until something is updated, every ratio of new to old probabilities should be 1.
---@param rollout Rollout
---@param played Batch
---@param uniform? Operand
local function claim_replay(rollout, played, uniform)
  for b in played:minibatches{ size = rollout.rows * rollout.horizon } do
    local miss = core.reshape(steps.call(rollout.policy, b.obs, b.step):log_prob(b.action), {}) - b.log_prob
    miss = where(context.rows[core.domain_of(miss)].resumed or 0, 0, miss) -- earlier weights made that move
    core.claim("replaying the policy on its rollout gives the stored log_prob", amax(abs(where(uniform or 0, 0, miss))))
  end
end

---@param options? {uniform?: Operand} While that is not 0, the learner takes any legal action, each as likely.
---@return Batch
function metatable:__call(options)
  if context.acting or context.muted then check.fail("a rollout cannot run inside a policy or a recurrence") end
  if core.entry() ~= "train" then check.fail("a rollout can run only inside `train`") end
  local uniform = check.options("a rollout's call", options, { uniform = { "a number" } }).uniform
  if uniform and (core.domain_of(uniform) or #core.tensor(uniform).shape > 0) then
    check.fail("a rollout's option 'uniform' must be one number, with no rows")
  end
  environment.feed(self.env)
  local fields, domain, outcome, played = play(self, uniform)
  core.at(self._line)
  episodes.log(self, outcome)
  log_environment(self, outcome)
  for name, field in pairs(fields) do fields[name] = detach(core.name(field, name)) end
  played.obs, played.next_obs = fields.obs, fields.next_obs
  context.rows[domain].sights = { obs = fields.obs, next_obs = fields.next_obs, next_illegal = played.next_illegal }
  steps.settle(domain)
  local r = batch.new(domain, fields)
  batch.facts[r].played = played
  for _, notice in ipairs(context.at_rollout) do notice(r) end
  if core.probing() then claim_replay(self, r, uniform) end
  return r
end

---@param rollout Rollout
local function add_entries(rollout)
  local function start()
    environment.feed(rollout.env)
    core.at(rollout._line)
    local domain = core.domain(rollout.rows, 1)
    local all = core.spread(1, domain)
    core.store(rollout.running, 1 - core.last(core.reset(rollout.env.state, all, all)), true)
  end
  core.entries.init, core.entries.evaluate_start = start, start

  function core.entries.export() export(rollout, run_policy, false) end
  function core.entries.export_with_samples() export(rollout, run_policy, true) end

  function core.entries.rival() rival.describe(rollout, run_policy) end

  function core.entries.evaluate()
    local fields, _, outcome, played = play(rollout)
    if core.recording() then record(fields.action, outcome, played) end
    local function report(kind, field)
      core.store(core.variable(kind, field.shape, nil, rollout.rows, rollout.horizon), field, true)
    end
    report("eval_reward", outcome.score)
    report("eval_done", outcome.game_over)
    local logged = #rollout.env.metrics
    if logged > 0 then
      report("eval_log", concat{ outcome.all:slice(4, logged), episodes_logged(rollout.env, outcome):reshape{ 1 } })
    end
    -- The host repeats a fused environment's steps to draw them.
    if rollout.env.has_picture and not rollout.env.on_host then report("eval_action", fields.action) end
  end
end

---@class RolloutOptions
---@field env Environment
---@field policy function
---@field envs integer
---@field horizon integer
---@field opponents? Pool
---@field reset_memory? boolean

---Call the result inside `train` to step `envs` environments `horizon` times and get the batch. `policy(obs, step)`
---returns a distribution, then a value if the algorithm needs one, and anything more.
---@param options RolloutOptions
---@return Rollout
function Rollout(options)
  local rollout = check.options("Rollout", options, {
    env = { "a table", required = true }, policy = { "a function", required = true },
    envs = { "a number", required = true }, horizon = { "a number", required = true }, opponents = { "a table" },
    reset_memory = { "true or false" },
  })
  local env = rollout.env
  if not rawget(env, "heads") then check.fail("Rollout's option 'env' must be an Env") end
  if rawget(env, "state") then check.fail("an Env can serve only one Rollout") end
  check.callable(rollout.policy, "the policy")
  rollout.envs, rollout.horizon = check.size(rollout.envs, "envs"), check.size(rollout.horizon, "horizon")
  rollout.rows = check.size(rollout.envs * env.agents, "the number of seats, envs times agents,")
  rollout._line, rollout._memory = core.line(), {}
  env.state = core.environments(rollout.envs)
  rollout.running = per_episode(rollout, {})
  rollout.move, rollout.history = { memory = {}, step = {} }, context.histories
  rollout.step, rollout._reads = steps.variables(env, rollout.rows), {}
  episodes.join(rollout)
  wrappers.join(rollout)
  if rollout.opponents then pool.join(rollout.opponents, rollout) end
  add_entries(rollout)
  return objects.fix(setmetatable(rollout, metatable --[[@as metatable]]), "a Rollout")
end
