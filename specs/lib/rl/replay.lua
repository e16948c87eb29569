-- Replay: the latest steps of a rollout, kept on the device and drawn at random. ring.lua has their layout.
local axes = require("tensor.axes")
local batch = require("rl.batch")
local check = require("tensor.check")
local context = require("tensor.context")
local draws = require("rl.draws")
local objects = require("tensor.objects")
local ring = require("rl.ring")
local steps = require("rl.step")
local sum_tree = require("rl.sum_tree")
local wrappers = require("rl.wrappers")

local MOST_STEPS, MOST_SUMMED = 1 << 30, 256

---A step's weight is (its priority's size + FLOOR) ^ alpha, and at least LEAST.
local FLOOR, LEAST = 1e-6, 1e-30

---A run's priority is this share of its steps' largest, and the rest of their mean.
local SHARE_OF_LARGEST = 0.9

---@class ReplayOptions
---@field capacity integer In steps, of all the seats together.
---@field gamma? Operand
---@field n_step? integer
---@field priority_alpha? Operand 0 by default, which draws uniformly.
---@field priority_beta? Operand

---@class Replay
---@field size Tensor How many steps it holds.
---@field rollouts Tensor How many have been played.
---@field latest Tensor The number of the one that was added last.
---@field ring Ring
---@field fields table<string, Tensor> Tables, like the next four.
---@field steps table<string, Tensor> What each step carries beside its fields.
---@field step table<string, Tensor> Its context.
---@field memory table<Tensor, Tensor> For each variable of a recurrent layer, its value before each step.
---@field priorities? SumTree
---@field greatest? Tensor The largest weight so far.
---@field _o ReplayOptions
---@field _numbers table<Batch, Tensor> Of the rollouts.
---@field _like {rows: Rows, played: Played, linked: boolean, always: boolean} Of the first batch that was added.
local methods = {}

---@param env Environment
---@param rule string
local function refuse_with_turns(env, rule)
  if env.waits_for_resets then
    check.fail("this vector environment spends a step on each reset, so %s; name it with gym: instead", rule)
  end
  local hint = env.own_spaces and "; if all its agents act at every step, give Env the option `together`" or ""
  check.fail("in a game with turns, %s%s", rule, hint)
end

---@param self Replay
---@param rows Rows
---@param played Played
---@param linked boolean
local function begin(self, rows, played, linked)
  local o, env = self._o, played.env
  local obs_bytes = axes.size(env.obs_shape) * (env.byte_observations and 1 or 4)
  if o.capacity > MOST_STEPS then
    check.fail("a Replay of %.0f steps would need over %.3g bytes, and the most that one holds is %d steps", o.capacity,
      o.capacity * obs_bytes, MOST_STEPS)
  end
  o.capacity = math.floor(o.capacity)
  if o.capacity < rows.count then
    check.fail("a Replay of %d steps cannot hold one step of each of the rollout's %d seats", o.capacity, rows.count)
  end
  if steps.wants_whole_environments() then o.capacity = o.capacity - o.capacity % env.agents end
  if env.turns and o.n_step > 1 then refuse_with_turns(env, "a Replay's n_step must be 1") end
  self._like = { rows = rows, played = played, linked = linked, always = false }
  self.ring = ring.new(o.capacity, rows, obs_bytes)
  if o.priority_alpha ~= 0 then self.priorities, self.greatest = sum_tree.new(o.capacity), Var({}, 1) end
end

---Whether the ring can find each next observation, and so need not keep it.
---@param r Batch
---@param played Played
---@return boolean
local function is_linked(r, played)
  return rawequal(r.obs, played.obs) and rawequal(r.next_obs, played.next_obs) and not played.env.turns
end

---@param self Replay
---@param r Batch
---@param entry Tensor
local function add_sights(self, r, entry)
  local facts = batch.facts[r]
  local rows, played = context.rows[facts.domain], facts.played --[[@as Played]]
  local follows = eq(self._numbers[r], self.latest + 1)
  local starts = max(rows.starts, core.time(facts.domain):eq(0) * (1 - follows))
  self.latest:set(self._numbers[r])
  local last_entry = ring.link(self.ring, entry, starts, played.closes, gt(abs(r.terminated), 0))
  if not self._like.linked then return end
  local type = played.env.byte_observations and "u8" or "f32"
  ring.keep_sight(self.ring, "obs", type, entry, played.raw, last_entry, played.last.obs)
  if not rows.illegal then return end
  ring.keep_sight(self.ring, "illegal", "u8", entry, rows.illegal, last_entry, played.last.illegal)
end

---Keeps the steps of the rollout's batch `r`, in place of the oldest. A field that no draw reads takes no memory.
---@param r Batch
function methods:add(r)
  local facts = batch.facts[r]
  if not (facts and facts.played) then check.fail("a Replay takes a rollout's batch, as in replay:add(rollout())") end
  if not self._numbers[r] then check.fail("this Replay was made after the rollout ran; make it outside `train`") end
  objects.read_all(r)
  local rows, played, first = context.rows[facts.domain], facts.played, not rawget(self, "_like")
  ---@cast played Played
  if first then begin(self, rows, played, is_linked(r, played)) end
  local like, capacity = self._like, self._o.capacity
  if like.linked ~= is_linked(r, played) then
    check.fail("either every batch of a Replay has its obs and next_obs as the rollout gave them, or none has")
  end
  like.always = like.always or context.depth == 0
  core.cut() -- ranks divide the rollout's kernel, and each runs this one whole
  local entry, given = ring.advance(self.ring, facts.domain), {}
  local function keep(store, key, value, type)
    store[key] = store[key] or core.table(type or "f32", capacity, value.shape, true)
    -- What a waiting seat's step holds counts for nothing, and state must be finite.
    if rows.valid then value = where(rows.valid + lt(abs(value), math.huge), value, 0) end
    core.put(store[key], entry, detach(value))
  end

  add_sights(self, r, entry)
  for name, field in pairs(r) do given[name] = batch.storable(name, field) end
  given.terminated, given.truncated = nil, nil
  if like.linked then given.obs, given.next_obs = nil, nil end
  for name in pairs(self.fields) do
    if not given[name] then check.fail("this Replay keeps '%s', so each batch that is added must have it", name) end
  end
  for name, field in pairs(given) do
    if not (first or self.fields[name]) then check.fail("'%s' was not among this Replay's first fields", name) end
    keep(self.fields, name, field)
  end
  for name, field in pairs(rows.step) do keep(self.step, name, field, name == "first" and "u8" or nil) end
  keep(self.steps, "ending", gt(abs(r.terminated), 0) + 2 * gt(abs(r.truncated), 0), "u8")
  if rows.valid then keep(self.steps, "valid", rows.valid, "u8") end
  if rows.illegal and not like.linked then
    keep(self.steps, "illegal", rows.illegal, "u8")
    keep(self.steps, "next_illegal", played.next_illegal, "u8")
  end
  for _, cell in ipairs(played.env.turns and {} or played.cells) do
    for _, origin in ipairs(cell.origins) do keep(self.memory, origin.variable, origin.each) end
  end
  local size = self.size + math.min(rows.count * rows.steps, capacity)
  self.size:set(size - size // (capacity + 1) * (size - capacity))
  if rawget(self, "priorities") then
    sum_tree.set(self.priorities, entry, where(rows.valid or 1, self.greatest, LEAST))
  end
end

---Draws the age of each run's first step. A run ends by its seat's newest step, unless the seat has too few.
---@param self Replay
---@param domain Domain
---@param length integer
---@return Tensor age
---@return {leaf: Tensor, weight: Tensor, is_whole: Operand}? chosen By priority.
local function draw_ages(self, domain, length)
  local seats = self._like.rows.count
  local age, chosen
  local youngest, held = (length - 1) * seats, core.integer(self.size, domain)
  if rawget(self, "priorities") then
    chosen = { is_whole = 1 }
    chosen.leaf, chosen.weight = sum_tree.draw(self.priorities, domain)
    age = ring.entry(self.ring, chosen.leaf)
  else
    local skipped = length > 1 and where(lt(youngest, held), core.integer(youngest), 0) or 0
    age = skipped + core.random_index("replay", domain, held - skipped)
  end
  local agents = context.rows[domain].agents or 1
  if agents > 1 then -- its seats have all drawn the same, and an environment's last seat is its youngest
    age = age - age % agents + (agents - 1) - core.integer(core.row(domain)) % agents
    if chosen then
      chosen.leaf = ring.entry(self.ring, age)
      chosen.weight = core.agent_reduce("add", core.take(self.priorities[1], chosen.leaf), agents, 1)
    end
  end
  if self.ring.since and self._like.linked then
    local whole = ring.whole_ages(self.ring, age, agents)
    if chosen then chosen.is_whole = lt(age, whole) end
    age, held = age % whole, where(lt(whole, held), whole, held)
  end
  if length == 1 then return age, chosen end
  local earlier = youngest + age % seats
  return where(lt(age, earlier) * lt(earlier, held), earlier, age), chosen
end

---Sums up to `n_step` rewards from the step of this age on, as far as its episode goes.
---@param self Replay
---@param age Tensor
---@param fields table<string, any> It gains the reward, the discount and the last step's ending.
---@return Tensor last That step's age.
local function sum_steps(self, age, fields)
  local function at(store, name, nth) return core.take(store[name], ring.entry(self.ring, nth)) end
  local reward, discount, goes = at(self.fields, "reward", age), self._o.gamma, core.tensor(1)
  for _ = 2, self._o.n_step do
    goes = goes * (1 - ring.is_last(self.ring, age)) * eq(at(self.steps, "ending", age), 0)
    age = where(goes, age - self._like.rows.count, age)
    reward = where(goes, reward + discount * at(self.fields, "reward", age), reward)
    discount = where(goes, discount * self._o.gamma, discount)
  end
  local ending = at(self.steps, "ending", age)
  fields.truncated = ge(ending, 2)
  fields.terminated = ending - 2 * fields.truncated
  fields.reward, fields.discount = reward, where(fields.terminated, 0, discount)
  return age
end

---Gives a minibatch its observations, and its rows their masks and contexts.
---@param self Replay
---@param age Tensor
---@param last Tensor The age of the last step that was summed.
---@param fields table<string, any>
---@param rows Rows
local function read_sights(self, age, last, fields, rows)
  local entry, last_entry, env = ring.entry(self.ring, age), ring.entry(self.ring, last), self._like.played.env
  rows.sights = { far = self._o.n_step > 1 or nil }
  for name, stored in pairs(self.step) do
    rows.step[name] = core.take(stored, name:find("^next") and last_entry or entry)
  end
  if self._like.linked then
    fields.obs = wrappers.observation(env, core.take(self.ring.sights.obs, entry))
    fields.next_obs = wrappers.observation(env, ring.next_sight(self.ring, "obs", last, fields.terminated))
    if not env.masks then return end
    rows.illegal = core.take(self.ring.sights.illegal, entry)
    rows.sights.next_illegal = ring.next_sight(self.ring, "illegal", last, fields.terminated)
    return
  end
  fields.next_obs = core.take(self.fields.next_obs, last_entry)
  if not env.masks then return end
  rows.illegal = core.take(self.steps.illegal, entry)
  -- A state that ends a game may have no legal choice, and then all count as legal.
  local illegal = core.take(self.steps.next_illegal, last_entry)
  rows.sights.next_illegal = where(fields.terminated + amin(illegal, 1), 0, illegal)
end

---Makes recurrent layers begin from the states that were kept with each run's first step.
---@param self Replay
---@param first Tensor That step's entry.
---@param rows Rows
local function read_memory(self, first, rows)
  if self._like.played.env.turns then
    setmetatable(rows.origins, {
      __index = function() refuse_with_turns(self._like.played.env, "a Replay keeps no recurrent states") end,
    })
    return
  end
  local taken = {}
  for variable, stored in pairs(self.memory) do taken[variable] = core.take(stored, first) end
  for layer, calls in next, self._like.rows.origins do
    rows.origins[layer] = {}
    for call, origins in ipairs(calls) do
      rows.origins[layer][call] = {}
      for i, origin in ipairs(origins) do
        rows.origins[layer][call][i] = { variable = origin.variable, state = taken[origin.variable] }
      end
    end
  end
end

---A run's one priority, from those of its steps.
---@param priority Tensor
---@param rows Rows
---@return Tensor
local function of_run(priority, rows)
  priority = where(rows.valid, priority, 0)
  local earlier = core.shift(0, core.domain_of(priority) --[[@as Domain]], 1)
  local largest = max(earlier, priority)
  core.close(earlier, largest)
  return lerp(batch.total(priority) / max(batch.total(rows.valid), 1), core.last(largest), SHARE_OF_LARGEST)
end

---Gives a minibatch its `weight`, and takes its `priority`. That is stored after the loop's body, so as not to cut it.
---@param self Replay
---@param chosen {leaf: Tensor, weight: Tensor, is_whole: Operand}?
---@param drawn Drawn
---@param domain Domain
local function weigh(self, chosen, drawn, domain)
  local o, rows, depth = self._o, context.rows[domain], context.depth
  drawn.fields.weight = chosen and (-core.batch_reduce("max", -chosen.weight) / chosen.weight) ^ o.priority_beta or 1
  function drawn.setters.priority(priority)
    priority = core.spread(detach(batch.storable("priority", priority)), domain)
    if axes.size(priority.shape) ~= 1 then
      check.fail("a priority must be one number for each step, not of shape %s", check.shape_text(priority.shape))
    end
    if not chosen then return end
    priority = abs(priority:reshape({}))
    priority = rows.steps > 1 and of_run(priority, rows) or priority
    local weight = max((priority + FLOOR) ^ o.priority_alpha, LEAST)
    weight = where(rows.steps == 1 and rows.valid or 1, where(chosen.is_whole, weight, 0), LEAST)
    self.greatest:set(max(self.greatest, core.batch_reduce("max", weight)))
    local function store()
      core.cut()
      sum_tree.set(self.priorities, chosen.leaf, weight, true)
      core.cut()
    end
    if context.depth == depth then drawn.finish = store else store() end
  end
end

---A traced loop over minibatches that are drawn with replacement. Its body is traced once.
---@param options SampleOptions
---@return fun(): Batch?
function methods:samples(options)
  if not rawget(self, "_o") then check.fail("call it with a colon, as in replay:samples{ size = 256 }") end
  local like = rawget(self, "_like") or check.fail("this Replay is empty; call add before samples")
  local seats, runs, length, count, burn_in = like.rows.count, draws.sizes(options)
  if length * seats > self._o.capacity then
    check.fail("a Replay of %d steps cannot hold a run of %d for each of %d seats", self._o.capacity, length, seats)
  end
  local env = like.played.env
  if length > 1 and env.turns then refuse_with_turns(env, "a Replay draws only single steps") end
  return draws.loop(runs, length, count, function(domain, rows)
    local first, chosen = draw_ages(self, domain, length)
    local age = core.spread(length > 1 and first - core.integer(core.time(domain)) * seats or first, domain)
    local entry, drawn = ring.entry(self.ring, age), { fields = {}, setters = {} }
    for name, stored in pairs(self.fields) do drawn.fields[name] = core.take(stored, entry) end
    read_sights(self, age, sum_steps(self, age, drawn.fields), drawn.fields, rows)
    read_memory(self, ring.entry(self.ring, first), rows)
    rows.starts = core.take(self.ring.starts, entry)
    rows.valid = self.steps.valid and core.take(self.steps.valid, entry)
    if length > 1 then rows.valid = (rows.valid or ge(age, 0)) * ge(core.time(domain), burn_in) end
    rows.burning = burn_in > 0 and le(core.time(domain), burn_in) or nil
    weigh(self, chosen, drawn, domain)
    return drawn
  end, not like.always and gt(self.size, 0) or nil, like.rows.agents)
end

---Keeps the latest `capacity` steps of a rollout, as state on the device.
---@param options ReplayOptions
---@return Replay
function Replay(options)
  local o = check.options("Replay", options, {
    capacity = { "a number", required = true }, gamma = { "a number", default = 0.99, range = "from 0 to 1" },
    n_step = { "a number", default = 1 }, priority_alpha = { "a number", default = 0, range = "from 0 to 1" },
    priority_beta = { "a number", default = 0.4, range = "from 0 to 1", needs = "priority_alpha" },
  })
  local capacity = core.fix(o.capacity)
  if not (capacity and capacity >= 1 and capacity == math.floor(capacity)) then
    check.fail("a Replay's capacity must be a whole number from 1, not %s", check.describe(capacity or o.capacity))
  end
  o.capacity, o.n_step = capacity, check.size(o.n_step, "n_step")
  if o.n_step > MOST_SUMMED then check.fail("n_step must be at most %d, not %d", MOST_SUMMED, o.n_step) end
  local replay = { _o = o, _numbers = {}, size = Counter(), rollouts = Counter(), latest = Counter() }
  replay.fields, replay.steps, replay.step, replay.memory = {}, {}, {}, {}
  table.insert(context.at_rollout, function(r)
    replay._numbers[r] = replay.rollouts + 1
    replay.rollouts:set(replay._numbers[r])
  end)
  return objects.fix(setmetatable(replay, { __index = check.strict_index("a Replay", methods) }), "a Replay")
end
