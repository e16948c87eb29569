-- `gather` along long axes, in each way that it can be given rows, beside the same as a product with one-hot vectors.
-- `wrong` counts the elements in which the two, or their gradients, differ.
hp = Hyper{ length = 130 }
steps = 1e6
env = Env("cartpole")
local k = hp.length
values, turns, wrong, results = Param({ 2, k, 3 }, uniform(-1, 1)), Counter(), Var({}), {}

local function policy(obs) return Categorical(0 * obs:slice(1, 2)), 0 end
rollout = Rollout{ env = env, policy = policy, envs = 3, horizon = 5 }

-- Neighbours are often the same, and some are no place at all.
local function places(shape, noise)
  local count = 1
  for _, size in ipairs(shape) do count = count * size end
  local spread = floor(arange(count) / 7) * 37 + turns + floor(4 * noise)
  return reshape(where(arange(count):eq(4), 0.5, spread % (k + 2) - 1), shape)
end

local function compare(x, index)
  local is_place = index:ge(0) * index:lt(k) * index:eq(floor(index))
  local found = where(is_place, gather(x, index, 2), 0):reshape(2, -1, 3)
  local wanted = sum(eq(index:reshape(#index.shape > 0 and { 2, -1, 1, 3 } or { 1, 1, 1, 1 }), arange(k):reshape(k, 1))
    * x:reshape(2, 1, k, 3), 3)
  local slope, wanted_slope = gradients(sum(sin(found)))[values], gradients(sum(sin(wanted)))[values]
  wrong:set(wrong + sum(1 - eq(found, wanted)) + sum(abs(slope - wanted_slope):gt(1e-4)))
  results[#results + 1] = Var({})
  results[#results]:set(sum(abs(slope)))
end

function train()
  local noise = rand(rollout().reward)
  compare(values, places({ 2, 5, 3 }, 0))
  compare(values, places({ 2, 5, 3 }, noise))
  compare(values, places({}, noise))
  compare(values * noise, places({ 2, 5, 3 }, noise))
  compare(values * noise, places({ 2, 3 }, 0))
  turns:set(turns + 1)
end
