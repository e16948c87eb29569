-- What evaluation gives the runtime for `tabula eval --record`: each step as the environment saw it, and so before any
-- normalising wrapper. runtime/session/transitions.c makes episodes of the steps.
local context = require("tensor.context")

---@param env Environment
---@param action Tensor
---@return Tensor
local function as_taken(env, action)
  local heads = #env.heads
  action = action:reshape(heads + env.continuous)
  if env.continuous == 0 then return heads == 1 and action:reshape({}) or action end
  return where(lt(arange(heads + env.continuous), heads), action, clamp(action, -1, 1))
end

---@param action Tensor
---@param outcome Outcome
---@param played Played
return function(action, outcome, played)
  local domain = core.domain_of(action) --[[@as Domain]]
  local env, rows = played.env, context.rows[domain]
  local function record(name, type, x) core.record(type .. ":" .. name, core.spread(x, domain)) end
  local next_obs = where(played.closes, played.last.obs, played.raw:next(0))
  local obs_type = env.byte_observations and "U8" or "F32"
  record("obs", obs_type, played.raw)
  -- Nothing holds an environment to a finite observation once its episode has terminated.
  record("next_obs", obs_type, where(lt(abs(next_obs), math.huge), next_obs, 0))
  record("action", env.continuous > 0 and "F32" or "I64", as_taken(env, action))
  record("reward", "F32", outcome.reward)
  record("terminated", "BOOL", gt(abs(outcome.terminated), 0))
  record("truncated", "BOOL", gt(abs(outcome.truncated), 0))
  if env.turns then record("acts", "BOOL", rows.valid) end
  if not env.masks then return end
  record("mask", "BOOL", eq(rows.illegal, 0))
  record("next_mask", "BOOL", eq(played.next_illegal, 0))
end
