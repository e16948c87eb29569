-- Takes windows of timeline.h, and keeps in `wrong` the largest miss of each thing that they should hold.
hp = Hyper{ window = 4, horizon = 20, limit = 200, host = false, replay = false, burn_in = 0 }
local ENVS = 4
steps = ENVS * hp.horizon * 5
env = Env("timeline.h", { limit = hp.limit }, { host = hp.host })
scale, wrong = Param({}, 1), {}

local AGES = hp.window - 1 - arange(hp.window)
local function now_of(obs) return obs:slice(1, 1):sum(1) end

-- The second history is of what the first gave.
local function look(obs)
  local window, present = history(scale * concat{ obs:slice(1, 1), -obs:slice(1, 1) }, hp.window)
  local nested = history(window:sum(1):slice(1, 1), 2)
  return window:slice(1, 1, 2):flatten(), present, window:slice(2, 1, 2):flatten(), nested:flatten()
end

function policy(obs)
  local window, _, _, nested = look(obs)
  keep("window", window)
  return Categorical(masked(0 * obs + 0 * nested:sum(1))), window:sum(1)
end
rollout = Rollout{ env = env, policy = policy, envs = ENVS, horizon = hp.horizon }
replay = hp.replay and Replay{ capacity = 200 }

local function expect(name, x, wanted)
  wrong[name] = wrong[name] or Var({})
  wrong[name]:set(max(wrong[name], amax(abs(x - wanted))))
end

-- Which of the window's steps are in the episode that step `last` is in.
local function presence(now, last)
  local first = max(max(last - 1 - (last - 1 - 5) % 7, last - 1 - (last - 1) % hp.limit) + 1, 0)
  return ge(now - AGES, first)
end

local function check(b)
  local now = now_of(b.obs)
  local window, present, negated, nested = look(b.obs)
  expect("present", present, presence(now, now))
  expect("window", window, present * (now - AGES))
  expect("negated", negated, -window)
  expect("acting", b.window, window)
  expect("nested", nested:slice(2, 1), window:sum(1))
  local ahead, goes = presence(now + 1, now) * (now + 1 - AGES), 1 - b.terminated
  local next_window, _, _, next_nested = look(b.next_obs)
  expect("next_obs", goes * (next_window - ahead), 0)
  expect("next_nested", goes * (next_nested:slice(1, 1) - window:sum(1)), 0)
  if hp.replay then return end
  expect("next_value", b.next_value, goes * ahead:sum(1))
  expect("gradient", gradients(sum(window))[scale], sum(window * le(AGES, now % hp.horizon)))
end

function train()
  local r = rollout()
  if hp.replay then replay:add(r) end
  local runs = { size = 32, length = 4, burn_in = hp.burn_in }
  for b in hp.replay and replay:samples(runs) or r:minibatches{ size = 2 * hp.horizon } do check(b) end
end
