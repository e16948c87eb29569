-- The returns and lengths of a rollout's episodes, and the means that it logs.
local batch = require("rl.batch")
local metrics = require("tensor.metrics")
local opponents = require("rl.opponents")
local sums = require("tensor.sums")

local episodes = {}

---A figure is stale once an episode under way has lasted so many times the longest that has ended.
local STALE = 2

---@param rollout Rollout
function episodes.join(rollout)
  rollout.episode, rollout.episode_low, rollout.latest, rollout.longest = {}, {}, {}, Var({})
  for _, name in ipairs{ "return", "length" } do
    rollout.episode[name] = core.variable("episode", {}, nil, rollout.rows)
    rollout.episode_low[name] = core.variable("episode", {}, nil, rollout.rows)
    rollout.latest[name] = core.variable("float", {}, nil, rollout.rows)
  end
end

---Sums `gain` over each seat's episodes.
---@param rollout Rollout
---@param name string
---@param gain Operand
---@param outcome Outcome
---@return Tensor latest Of the latest that the learner finished.
---@return Tensor running Of the one under way.
local function follow(rollout, name, gain, outcome)
  local ended, domain = outcome.game_over, core.domain_of(outcome.ended) --[[@as Domain]]
  local earlier, keep = batch.carried(rollout.episode[name], domain)
  local earlier_low, keep_low = batch.carried(rollout.episode_low[name], domain)
  local so_far, low = sums.add(earlier, earlier_low, gain)
  local running = where(ended, 0, so_far)
  keep(running)
  keep_low(where(ended, 0, low))
  local previous, keep_latest = batch.carried(rollout.latest[name], domain)
  local latest = where(outcome.frozen and ended * (1 - outcome.frozen) or ended, so_far, previous)
  keep_latest(latest)
  return core.last(latest), core.last(running)
end

---Whether the finished episodes stand for all. Short ones end first, so they do not while a seat has finished none, or
---while one goes on far longer than any of them. A seat that a bank may play all the time has no say.
---@param rollout Rollout
---@param length Tensor
---@param running Tensor
---@return Tensor
local function is_fair(rollout, length, running)
  local waited = where(length, running, math.huge)
  if rollout.opponents then
    waited = where(select(2, opponents.places(rollout.env, core.domain_of(length) --[[@as Domain]])), waited, 0)
  end
  rollout.longest:set(max(rollout.longest, core.batch_reduce("max", length)))
  return le(core.batch_reduce("max", waited), STALE * rollout.longest)
end

---Logs the means over each seat's latest finished episode, or null if those would mislead.
---@param rollout Rollout
---@param outcome Outcome
function episodes.log(rollout, outcome)
  local length, running = follow(rollout, "length", outcome.length, outcome)
  local total = follow(rollout, "return", outcome.score, outcome)
  local finished = where(is_fair(rollout, length, running), core.batch_reduce("add", length:gt(0)), 0 / 0)
  metrics.log("mean_length", core.batch_reduce("add", length) / finished)
  metrics.log("mean_return", core.batch_reduce("add", total) / finished)
  metrics.log("episodes", core.batch_reduce("add", outcome.game_over))
end

return episodes
