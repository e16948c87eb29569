-- A rival that another spec trained, in `tabula eval --versus`.
--
-- That spec is traced by itself, for one step of its policy on one seat. The step is then copied into this spec's
-- evaluation, with variables, settings and memory of its own.
local actor = require("rl.actor")
local axes = require("tensor.axes")
local batch = require("rl.batch")
local context = require("tensor.context")
local steps = require("rl.step")
local wrappers = require("rl.wrappers")

local rival = {}

---In the rival's own spec. The inputs are the observation, the illegal choices, the step's `first` and `seat`, its
---place in the horizon, its `prev_action` and `prev_reward`, and then the memory. The outputs are the action, and the
---next place and memory.
---@param rollout Rollout
---@param run_policy RunPolicy
function rival.describe(rollout, run_policy)
  local env, domain = rollout.env, core.domain(1, 1)
  local obs = core.input("obs", env.obs_shape, domain)
  local illegal = core.input("illegal", { math.max(env.choices, 1) }, domain)
  local step = { first = core.input("first", {}, domain), seat = core.input("seat", {}, domain) }
  local place, count, new = core.input("place", {}, domain), 0, {}
  step.prev_action = core.input("prev_action", steps.action_shape(env), domain)
  step.prev_reward = core.input("prev_reward", {}, domain)
  context.rows[domain] = {
    count = 1, steps = 1, starts = core.spread(0, domain), origins = {}, illegal = env.masks and illegal or nil,
  }
  context.rows[domain].agents, context.muted = env.agents, true
  local pi = run_policy(rollout, obs, steps.new(function(name) return step[name] end), function(layer, call)
    local first, states = count + 1, {}
    for i, variable in ipairs(rollout._memory[layer][call]) do
      local state = core.input("memory", variable.shape, domain)
      states[i], count = rollout.reset_memory and where(place, state, 0) or state, count + 1
    end
    return states, function(given) table.move(given, 1, #states, first, new) end
  end)
  core.output("action", actor.choose(pi, env, domain))
  core.output("place", where(eq(place, rollout.horizon - 1), 0, place + 1))
  for _, state in ipairs(new) do core.output("memory", state) end
  context.muted = false
end

---In the spec that it plays against. Gives its action in the seats that it `plays`.
---@param plays Tensor
---@param obs Tensor
---@param env Environment
---@return Tensor
function rival.act(plays, obs, env)
  local domain = core.domain_of(obs) --[[@as Domain]]
  local rows = context.rows[domain]
  local variables = core.rival_memory(rows.count)
  local place, keep_place = batch.carried(table.remove(variables, 1), domain)
  local last = { prev_action = table.remove(variables, 1) }
  last.prev_reward = table.remove(variables, 1)
  local step = steps.follow(last, env, domain, wrappers.reward)
  local origins = {}
  for i, variable in ipairs(variables) do origins[i] = { variable = variable, state = core.load(variable, domain) } end
  local states, keep = batch.unroll(domain, origins, function(new)
    for i, variable in ipairs(variables) do core.store(variable, core.last(new[i]), true) end
  end)
  local illegal, sizes = rows.illegal or core.spread(core.view(0, { math.max(env.choices, 1) }, 0, {}), domain), {}
  local joined = core.guard(plays, function()
    local outputs = core.rival_step({
      obs, illegal, step.first, step.seat, place, step.prev_action, step.prev_reward, table.unpack(states),
    })
    for i, output in ipairs(outputs) do outputs[i], sizes[i] = reshape(output, -1), axes.size(output.shape) end
    return concat(outputs)
  end)
  local results = { split(joined, sizes) }
  keep_place(reshape(results[2], {}))
  local new = {}
  for i, variable in ipairs(variables) do new[i] = reshape(results[i + 2], variable.shape) end
  keep(new)
  return results[1]
end

return rival
