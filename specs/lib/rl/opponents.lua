-- Seats that something other than the learner plays: a pool's frozen banks in training, or a rival in evaluation.
--
-- One side plays a seat for a whole episode, so the seat's recurrent state is that side's own.
local actor = require("rl.actor")
local axes = require("tensor.axes")
local context = require("tensor.context")
local rival = require("rl.rival")

local opponents = {}

---@class Side
---@field plays Tensor 1 in the seats and steps that it plays.
---@field stand_in? StandIn Its own copy, for this policy to read.
---@field has_own_spec? boolean With neither this nor `stand_in`, play is random.

---One call of a recurrent layer in the learner's policy.
---@class Cell
---@field origins Origin[]
---@field states Tensor[]
---@field new Tensor[]

---Each seat's environment, and whether it is the one that the learner always has there. Those seats go in turn.
---@param env Environment
---@param domain Domain
---@return Tensor, Tensor
function opponents.places(env, domain)
  local index = floor((core.row(domain) + 0.5) / env.agents)
  return index, eq(core.row(domain) - index * env.agents, index - floor((index + 0.5) / env.agents) * env.agents)
end

---The sides that `tabula eval --versus` chooses between.
---@param env Environment
---@param domain Domain
---@return Side[]
function opponents.rivals(env, domain)
  local _, home = opponents.places(env, domain)
  local chosen, copies = core.rival(), {}
  local function stand_in(variable)
    copies[variable] = copies[variable] or core.rival(variable)
    return copies[variable]
  end
  local away = core.spread(1 - home, domain)
  local other = { plays = away * eq(chosen, 1), has_own_spec = core.has_rival() }
  other.stand_in = not other.has_own_spec and stand_in or nil
  return { other, { plays = away * eq(chosen, 2) } }
end

---Runs the policy on a side's variables, only in tiles where it has a seat. Gives its action, and then the new states.
---@param side Side
---@param cells Cell[]
---@param act fun(recall: function): Tensor
---@param sizes integer[] Of the action and of each state.
---@return Tensor ...
local function run_side(side, cells, act, sizes)
  local function run()
    local results, called = {}, 0
    local action = act(function()
      called = called + 1
      local first = 1
      for i = 1, called - 1 do first = first + #cells[i].states end
      return cells[called].states, function(new) table.move(new, 1, #new, first + 1, results) end
    end)
    results[1] = action
    for i, result in ipairs(results) do results[i] = reshape(result, -1) end
    return concat(results)
  end
  context.muted = true
  local joined = core.guard(side.plays, function() return context.with_stand_in(side.stand_in, run) end)
  context.muted = false
  return split(joined, sizes)
end

---Lets each side replace the learner's action and new states in its seats.
---@param sides Side[]
---@param env Environment
---@param obs Tensor
---@param action Tensor
---@param cells Cell[] It changes their `new`.
---@param act fun(recall: function): Tensor Runs the policy again, and chooses.
---@return Tensor action
function opponents.act(sides, env, obs, action, cells, act)
  local sizes = { axes.size(action.shape) }
  for _, cell in ipairs(cells) do
    for _, state in ipairs(cell.states) do sizes[#sizes + 1] = axes.size(state.shape) end
  end
  for _, side in ipairs(sides) do
    local results = side.stand_in and { run_side(side, cells, act, sizes) }
      or side.has_own_spec and { rival.act(side.plays, obs, env) }
      or { (actor.uniform(env, core.domain_of(action) --[[@as Domain]], "rival")) }
    local function replace(own) return where(side.plays, reshape(table.remove(results, 1), own.shape), own) end
    action = replace(action)
    for _, cell in ipairs(side.stand_in and cells or {}) do
      for i, state in ipairs(cell.new) do cell.new[i] = replace(core.tensor(state)) end
    end
  end
  return action
end

return opponents
