-- Draws from a Replay of timeline.h, and keeps in `wrong` the largest miss of each thing that a draw should give.
hp = Hyper{
  envs = 4, horizon = 3, capacity = 30, n_step = 1, length = 1, burn_in = 0, size = 64, limit = 4, padding = 0,
  host = false, prioritised = false, period = 1, own_obs = false,
}
steps = hp.envs * hp.horizon * 12
env = Env("timeline.h", { limit = hp.limit, padding = hp.padding }, { host = hp.host })

-- Its state counts the steps of the episode, and its output is the state that it was given.
counter = recurrent(1, function(x, count) return count + 0 * x:slice(1, 1), count + 1 end)
function policy(obs)
  keep("count", counter(obs))
  return Categorical(masked(0 * obs:slice(1, 3)))
end
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = hp.horizon }
replay = Replay{ capacity = hp.capacity, gamma = 0.5, n_step = hp.n_step, priority_alpha = hp.prioritised and 1 or 0 }

newest, wrong, drawn, probe = Var({}), {}, Var(256), Param(256)

local function expect(name, x, wanted)
  wrong[name] = wrong[name] or Var({})
  wrong[name]:set(max(wrong[name], amax(abs(x - wanted))))
end

local function part(obs, position) return obs:slice(position, 1):sum(1) end
local function terminates(now) return eq(now % 7, 5) end
local function ends(now) return max(terminates(now), eq(now % hp.limit, 0)) end
local function forbidden(obs) return sum(arange(3) * masked(0 * obs:slice(1, 3)):lt(0), 1) end

local function check_draw(b)
  local now = part(b.obs, 1)
  local last, reward, discount, goes = now, 2 ^ (now % 3), 0.5, 1
  for _ = 2, hp.n_step do
    local is_cut = hp.period > 1 and eq((last + 1) % hp.horizon, 0) or 0
    goes = goes * (1 - ends(last)) * lt(last, newest) * (1 - is_cut)
    last = last + goes
    reward, discount = reward + goes * discount * 2 ^ (last % 3), where(goes, discount / 2, discount)
  end
  local terminated = terminates(last)
  local stays = hp.own_obs and 0 or terminated
  expect("reward", b.reward, reward)
  expect("discount", b.discount, discount * (1 - terminated))
  expect("terminated", b.terminated, terminated)
  expect("truncated", b.truncated, ends(last) - terminated)
  expect("next_now", part(b.next_obs, 1), last + 1 - stays)
  expect("next_over", part(b.next_obs, 2), ends(last) - stays)
  expect("number", part(b.next_obs, 3), part(b.obs, 3))
  expect("filled", part(b.obs, 3):gt(0), 1)
  expect("field", b.twice, 2 * now)
  expect("mask", forbidden(b.obs), now % 3)
  expect("next_mask", (1 - terminated) * (forbidden(b.next_obs) - (last + 1 + ends(last)) % 3), 0)
  if hp.period == 1 then
    expect("held", now:gt(newest - hp.capacity / hp.envs), 1)
    expect("memory", counter(b.obs), b.count)
    if hp.n_step == 1 then expect("next_memory", counter(b.next_obs), b.count + 1) end
  end
  if hp.length > 1 then expect("run", (now:next(-1) - now - 1) * now:next(-1):gt(0), 0) end
  drawn:set(drawn + gradients(sum(eq(now, arange(256)) * probe))[probe]) -- a count for each `now`
  b.priority = now % 2 + 1
end

function train()
  local r = rollout()
  local now = part(r.obs, 1)
  expect("rollout_now", part(r.next_obs, 1), now + 1)
  expect("rollout_over", part(r.next_obs, 2), ends(now))
  expect("rollout_mask", forbidden(r.next_obs), (now + 1 + ends(now)) % 3)
  r.twice = 2 * now
  if hp.own_obs then r.obs, r.next_obs = r.obs + 0 * now, r.next_obs + 0 * now end
  local function add()
    newest:set(amax(now))
    replay:add(r)
  end
  if hp.period > 1 then every(hp.period, add) else add() end
  metric("size", replay.size)
  drawn:set(0 * drawn)
  for b in replay:samples{ size = hp.size, count = 2, length = hp.length, burn_in = hp.burn_in } do check_draw(b) end
end
