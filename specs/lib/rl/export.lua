-- One step of a policy on one seat, with named inputs and outputs, for `tabula export`.
local check = require("tensor.check")
local context = require("tensor.context")
local steps = require("rl.step")
local wrappers = require("rl.wrappers")

---A Gymnasium environment's observations and actions, where they differ from a policy's. Each has the numbers of its
---parts end to end, in the space's order.
---@class OwnSpaces
---@field observation {shape: Shape, runs: {size: integer, choices?: integer, start?: integer}[], leaves: Leaf[]}
---@field action {shape: Shape, parts: OwnAction[], leaves: Leaf[]}

---A space that holds no other.
---@class Leaf
---@field path (string|integer)[] The keys that lead to it. A Tuple's count from 0.
---@field in_tuple boolean[] Which of those are a Tuple's.
---@field shape Shape
---@field dtype string NumPy's.
---@field seen Shape Of an observation, as the policy gets it.

---Some of a policy's actions, which become centre + radius * action. Each list has a number for each.
---@class OwnAction
---@field first integer Counted from 0.
---@field whole boolean Whether they are then rounded.
---@field centre number[]
---@field radius number[]
---@field low number[]
---@field high number[]

---Gathers a distribution's traced values by their keys, through any parts that it has.
---@param holder table
---@param fields table<string, Tensor[]>
---@param seen table<table, boolean>
local function gather_fields(holder, fields, seen)
  seen[holder] = true
  local keys = {}
  for key in next, holder do
    if type(key) == "string" and key:match("^%a[%w_]*$") or math.type(key) == "integer" then keys[#keys + 1] = key end
  end
  table.sort(keys, function(a, b) return type(a) == type(b) and a < b or type(a) < type(b) end)
  for _, key in ipairs(keys) do
    local value = rawget(holder, key)
    if type(key) == "string" and check.is_tensor(value) then
      fields[key] = fields[key] or {}
      table.insert(fields[key], reshape(value, -1))
    elseif type(value) == "table" and not seen[value] and not (getmetatable(value) or {}).__call then
      gather_fields(value, fields, seen)
    end
  end
end

---What the policy sees of the environment's own observation, as runtime/python/tabula_rl/gym/spaces.py encodes it.
---@param env Environment
---@param domain Domain
---@return Tensor
local function observe(env, domain)
  if not env.own_spaces then return core.input("obs", env.obs_shape, domain) end
  local space = env.own_spaces.observation
  local own, parts, first = flatten(core.input("obs", space.shape, domain)), {}, 1
  for i, run in ipairs(space.runs) do
    local part = own:slice(first, run.size)
    parts[i] = run.choices and flatten(eq(part:reshape(run.size, 1) - run.start, arange(run.choices))) or part
    first = first + run.size
  end
  return wrappers.observation(env, reshape(parts[2] and concat(parts) or parts[1], env.obs_shape))
end

---The action as a backend or a header gets it: each head's within its choices, the rest in [-1, 1], and 0 for NaN.
---@param action Tensor
---@param env Environment
---@return Tensor
local function as_taken(action, env)
  local parts = {}
  if env.heads[1] then
    local chosen = action:slice(1, #env.heads)
    parts[1] = where(chosen:gt(0), floor(min(chosen, concat(env.heads) - 1)), 0)
  end
  if env.continuous > 0 then
    local values = action:slice(#env.heads + 1, env.continuous)
    parts[#parts + 1] = where(values:ge(-1), min(values, 1), where(values:lt(-1), -1, 0))
  end
  return parts[2] and concat(parts) or parts[1]
end

---To the nearest whole number, and a tie to the even one, as NumPy's rint.
---@param x Tensor
---@return Tensor
local function round(x)
  local below = floor(x)
  local excess, is_odd = x - below, below - 2 * floor(below / 2)
  return below + where(excess:eq(0.5), is_odd, excess:gt(0.5))
end

---@param env Environment
---@param action Tensor
---@return Tensor
local function own_action(env, action)
  if not env.own_spaces then return action end
  local parts = {}
  for i, part in ipairs(env.own_spaces.action.parts) do
    local value = concat(part.centre) + concat(part.radius) * action:slice(part.first + 1, #part.centre)
    value = min(max(value, concat(part.low)), concat(part.high))
    parts[i] = part.whole and round(value) or value
  end
  return reshape(parts[2] and concat(parts) or parts[1], env.own_spaces.action.shape)
end

---What the policy reads of its step. The last action is a state, and the rest are inputs.
---@param rollout Rollout
---@param domain Domain
---@return Step
local function given_step(rollout, domain)
  local fields, kept = {}, rollout.step.prev_action
  for _, name in ipairs{ "prev_reward", "first", "seat" } do
    fields[name] = rollout._reads[name] and core.input(name, {}, domain, true)
  end
  fields.prev_reward = fields.prev_reward and wrappers.reward(rollout.env, fields.prev_reward)
  fields.prev_action = rollout._reads.prev_action and core.input(kept, kept.shape, domain)
  return steps.new(function(name) return fields[name] end)
end

---An export sees one seat, so each call of all_agents becomes a message out, and an input for all the seats' messages.
---Gives the messages, and a function that says whether a value needs any such input.
---@param env Environment
---@param domain Domain
---@return Tensor[], fun(x: Operand): boolean
local function pass_messages(env, domain)
  local sent, received = {}, {}
  context.rows[domain].receive = function(x)
    local nth = #sent + 1
    sent[nth], received[nth] = x, core.input("all_agents_" .. nth, { env.agents, table.unpack(x.shape) }, domain, true)
    return received[nth]
  end
  return sent, function(x)
    for _, input in ipairs(received) do
      if core.depends(x, input) then return true end
    end
    return false
  end
end

---@param rollout Rollout
---@param run_policy RunPolicy
---@param samples boolean Whether the input `sample` chooses a draw over the likeliest action.
return function(rollout, run_policy, samples)
  local env, domain = rollout.env, core.domain(1, 1)
  local obs = observe(env, domain)
  local illegal = env.masks and core.input("legal", { env.choices }, domain):eq(0) or nil
  context.rows[domain] = { count = 1, steps = 1, starts = core.spread(0, domain), origins = {}, illegal = illegal }
  local messages, needs_messages = pass_messages(env, domain)
  local talks = false
  local function output(name, x)
    talks = talks or needs_messages(x)
    core.output(name, x)
  end
  context.muted = true
  local pi, value = run_policy(rollout, obs, given_step(rollout, domain), function(layer, call)
    local variables, states = rollout._memory[layer][call], {}
    for i, variable in ipairs(variables) do states[i] = core.input(variable, variable.shape, domain) end
    return states, function(new)
      for i, variable in ipairs(variables) do output(variable, new[i]) end
    end
  end)
  context.drawing = domain
  local likeliest, kept = flatten(pi.mode and pi:mode() or pi:sample()), rollout.step.prev_action
  if samples then likeliest = where(core.input("sample", {}, domain), flatten(pi:sample()), likeliest) end
  context.drawing = nil
  if samples and rollout.reset_memory then core.output("reset_memory", core.spread(rollout.horizon, domain)) end
  output("action", own_action(env, as_taken(likeliest, env)))
  if rollout._reads.prev_action then core.output(kept, reshape(likeliest, kept.shape)) end
  if value and (talks or not needs_messages(value)) then output("value", value) end
  local fields, names = {}, {}
  if not samples then gather_fields(pi, fields, {}) end
  for name in pairs(fields) do names[#names + 1] = name end
  table.sort(names)
  local taken = { obs = true, legal = true, noise = true, action = true, value = true }
  taken.prev_reward, taken.first, taken.seat = true, true, true
  for _, name in ipairs(names) do output(taken[name] and "pi_" .. name or name, concat(fields[name])) end
  for i, message in ipairs(talks and messages or {}) do core.output("message_" .. i, message) end
  context.muted = false
end
