-- Runs the cases that record.py puts before this text, as it ran them in PyTorch.
--
-- A case of `functions` has a `layer`, and the `shapes` of its inputs. Each input is a Param with a row for each step.
-- The loss weighs the outputs by the Param `output`, whose gradient is thus the outputs themselves. Layers make their
-- parameters in the first iteration, which ends by setting them, so the second one gives the results. The policy runs
-- each, unless it `only_trains`.
--
-- `sequences` are such cases too, but their horizon is longer than the cycle of steps. The third iteration gives their
-- results, and begins late in an episode. They are saved under `functions` too.
--
-- A case of `descents` has `weights` of some `shapes`, and a function that makes their `optimizer`. It takes two steps
-- in each iteration.
local ENVS, STEPS = 3, 5
local horizon, iterations = table.unpack(rawget(_ENV, "sequences") and { 7, 3 } or { STEPS, 2 })
steps = iterations * ENVS * horizon
env = Env("env.h")
functions = rawget(_ENV, "functions") or rawget(_ENV, "sequences") or {}
descents, gradient = rawget(_ENV, "descents") or {}, {}

local function at_step(case, name, shape, step)
  case[name] = case[name] or Param({ STEPS, table.unpack(shape) }, pattern(name))
  return one_hot(step, STEPS):matmul(case[name]:reshape(STEPS, -1)):reshape(shape)
end

local function weighed_output(case, step)
  local inputs = {}
  for i, shape in ipairs(case.shapes) do inputs[i] = at_step(case, "input" .. i, shape, step) end
  local y = flatten(case.layer(table.unpack(inputs)))
  return sum(y * at_step(case, "output", y.shape, step), -1)
end

local function weighed_outputs(step, acts)
  local total = 0
  for _, case in pairs(functions) do
    if not (acts and case.only_trains) then total = total + weighed_output(case, step) end
  end
  return total
end

local function set_parameters(part, name, reached)
  if reached[part] then part:set(pattern(name)(part.shape)) end
  for key, inner in pairs(type(part) == "table" and part or {}) do
    set_parameters(inner, name .. "." .. key, reached)
  end
end

for _, case in pairs(descents) do
  case.weights = {}
  for i, shape in ipairs(case.shapes) do case.weights[i] = Param(shape, pattern("weight" .. i)) end
  case.optimizer = case.optimizer(case.weights)
end

local function descend(case)
  local loss = 0
  for i, weight in ipairs(case.weights) do loss = loss + sum((weight - pattern("target" .. i)(weight.shape)) ^ 2) end
  case.optimizer:step(loss)
end

local function policy(obs) return Categorical(concat{ obs, obs }), 0, weighed_outputs(obs, true) end
rollout = Rollout{ env = env, policy = policy, envs = ENVS, horizon = horizon }

function train()
  local r = rollout()
  local found = next(functions) and gradients(sum(weighed_outputs(r.obs)) / ENVS) or {}
  for weight, value in pairs(found) do
    gradient[weight] = Var(weight.shape)
    gradient[weight]:set(value)
  end
  for _, case in pairs(functions) do set_parameters(case.layer, "layer", found) end
  for _, case in pairs(descents) do
    descend(case)
    descend(case)
  end
end
