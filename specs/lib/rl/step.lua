-- What a policy can know beside its observation: the step's context, which is its second argument, and the values of
-- the other seats. The context is always traced, and its variables are optional, so what nothing reads is dropped.
local axes = require("tensor.axes")
local check = require("tensor.check")
local containers = require("nn.containers")
local context = require("tensor.context")
local environment = require("rl.environment")

local steps = {}

---More would leave fewer groups of seats, for ranks to divide.
local MOST_SPREAD = 16

---@class Step
---@field prev_action Tensor The seat's last action, like its reward. Zeros at an episode's start.
---@field prev_reward Tensor
---@field first Tensor 1 on an episode's first step.
---@field seat Tensor The agent's index, from 0.

-- Rows keep these in their `step`, beside `next_prev_action` and `next_prev_reward` for `next_step`.
local NAMES = { prev_action = true, prev_reward = true, first = true, seat = true }

---A Step that calls `read` for each field that is asked for.
---@param read fun(name: string): Tensor
---@return Step
function steps.new(read)
  return setmetatable({}, {
    is_step = true,
    __index = function(_, name)
      if not NAMES[name] then check.strict_index("the step", {})(NAMES, name) end
      return read(name)
    end,
  })
end

---The Step that goes with the observation that each step led to.
---@param read fun(name: string): Tensor Of the rows' `step`.
---@return Step
function steps.next(read)
  return steps.new(function(name)
    if name == "first" then return detach(0 * read("first")) end
    return read(name == "seat" and name or "next_" .. name)
  end)
end

---Calls a policy, or its twin, with as much as it takes.
---@param policy function
---@param obs Tensor
---@param step Step
---@return any ...
function steps.call(policy, obs, step)
  if core.first_edition or containers.room_of(policy) == 0 then return policy(obs) end
  return policy(obs, step)
end

---@param env Environment
---@return Shape
function steps.action_shape(env)
  return #env.heads == 1 and env.continuous == 0 and {} or { #env.heads + env.continuous }
end

---The variables that keep each seat's last action and reward between rollouts.
---@param env Environment
---@param seats integer
---@return {prev_action: Tensor, prev_reward: Tensor}
function steps.variables(env, seats)
  return {
    prev_action = core.variable("episode", steps.action_shape(env), nil, seats, nil, true),
    prev_reward = core.variable("episode", {}, nil, seats, nil, true),
  }
end

---Of rows that hold whole environments. codegen/ir/teams.c knows it by its form.
---@param domain Domain
---@return Tensor
function steps.seat(domain)
  local rows = context.rows[domain]
  local row = rows.slots and floor((core.row(domain) + 0.5) / rows.slots) or core.row(domain)
  return detach(core.name(core.spread(rows.agents == 1 and 0 or core.map("fmod", row, rows.agents), domain), "seat"))
end

---Has a minibatch's `rows` hold whole environments, if the spec may need that and its size allows it.
---@param rows Rows
---@param agents integer
---@param parts integer
---@return integer together
function steps.keep_together(rows, agents, parts)
  if rows.count % (agents * parts) ~= 0 then
    rows.parted = ("give the minibatch a size that is a multiple of %d: %d agents, times %d step(s) of each%s"):format(
      agents * rows.steps * parts, agents, rows.steps, parts > 1 and ", times `accumulate`" or "")
  elseif steps.wants_whole_environments() then
    rows.agents = agents
  end
  return rows.agents or 1
end

---How many evenly spaced seats a minibatch draws together if it cannot hold whole environments, so that each team
---still has a fixed share of it.
---@param segments integer
---@param agents integer
---@return integer
function steps.spread_of_seats(segments, agents)
  local count = context.reads_seat and MOST_SPREAD or 1
  while segments % count ~= 0 or agents % count ~= 0 do count = count - 1 end
  return count
end

---@return boolean
function steps.wants_whole_environments() return context.reads_seat or (core.mentions("all_agents")) end

---`x` of every seat of this environment, at this step.
---@param x Tensor
---@return Tensor [agents, ...]
function all_agents(x)
  local domain, env = check.is_tensor(x) and core.domain_of(x), environment.declared
  if not (domain and env) then
    check.fail("all_agents needs a value of each seat, such as an observation or what a layer makes of one")
  end
  ---@cast domain Domain
  ---@cast env Environment
  local rows, shape = context.rows[domain], { env.agents, table.unpack(x.shape) }
  if env.agents == 1 then return reshape(x, shape) end
  if env.turns then check.fail("all_agents needs seats that move at the same steps, and this game has turns") end
  if rows.receive then return rows.receive(x) end
  if not rows.agents then
    local why = rows.is_data and "a Dataset does not have them so" or "minibatches keep them so if the spec names it"
    check.fail("all_agents needs each environment's seats together; %s", rows.parted or why)
  end
  local function reduce(map, y)
    local result, spans_tiles = core.agent_reduce(map, core.spread(y, domain), env.agents, rows.slots or 1)
    rows.spans_tiles = spans_tiles
    return result
  end
  local is_own = eq(steps.seat(domain), arange(env.agents)):reshape(-1, 1)
  local all = reshape(reduce("add", where(is_own, reshape(x, axes.size(x.shape)), 0)), shape)
  context.gathered[all] = { own = x, gather = all_agents, reduce = function(map) return reduce(map, x) end }
  return all
end

---Follows the seats of a rollout from step to step. In a game with turns, a seat's action stands until its next move,
---and its rewards add up.
---@param variables {prev_action: Tensor, prev_reward: Tensor}
---@param env Environment
---@param domain Domain
---@param as_seen fun(env: Environment, reward: Tensor): Tensor The work of any wrapper.
---@return table<string, Tensor> step Those for `next_step` come once the rollout has called its `followers`.
function steps.follow(variables, env, domain, as_seen)
  local rows, fields, earlier, known = context.rows[domain], {}, {}, {}
  local function give(name, x) fields[name] = detach(core.name(x, name)) end
  for name, variable in pairs(variables) do
    earlier[name] = core.shift(core.load(variable, domain), domain, 1)
    known[name] = where(rows.starts, 0, earlier[name])
  end
  give("prev_action", known.prev_action)
  give("prev_reward", as_seen(env, known.prev_reward))
  give("first", rows.starts)
  fields.seat = steps.seat(domain)
  table.insert(rows.followers, function(action, outcome, acts)
    local now = { prev_action = reshape(action, variables.prev_action.shape), prev_reward = outcome.reward }
    if acts then
      now.prev_action = where(acts, now.prev_action, known.prev_action)
      now.prev_reward = where(acts, 0, known.prev_reward) + now.prev_reward
    end
    for name, variable in pairs(variables) do
      now[name] = where(outcome.terminated, 0, now[name])
      core.close(earlier[name], now[name])
      core.store(variable, core.last(now[name]), true)
    end
    give("next_prev_action", now.prev_action)
    give("next_prev_reward", as_seen(env, now.prev_reward))
  end)
  return fields
end

---Makes the rows' contexts fields of a batch.
---@param domain Domain
function steps.settle(domain)
  local rows = context.rows[domain]
  local step = rows.step --[[@as table<string, Tensor>]]
  for name, field in pairs(step) do step[name] = detach(core.name(core.spread(field, domain), name)) end
  if rows.agents then step.seat = steps.seat(domain) end
  if not rows.sights then return end
  rows.sights.next_step = { step.next_prev_action }
  table.insert(rows.sights.next_step, step.next_prev_reward)
end

---Only a Dataset can lack a field.
---@param name string
function steps.refuse(name)
  name = name:gsub("^next_", "")
  check.fail("this dataset gives no step.%s, which %s", name, name == "seat" and "needs an array 'seat'"
    or ("comes from the row before, and so needs %s'terminated' or 'truncated'"):format(
      name == "first" and "" or ("'%s', and "):format(name:sub(6))))
end

return steps
