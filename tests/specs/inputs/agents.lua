-- Each seat of seats.h can tell what the others observe. Each metric is the total error in what all_agents gives.
hp = Hyper{ agents = 3, envs = 4, each_part = 1, host = false }
steps = 1e6
env = Env("seats.h", { agents = hp.agents, turns = false, respawn = true }, { host = hp.host })
actor, kept = Actor(env), Archive(2)
replay = Replay{ capacity = (6 * hp.envs + 1) * hp.agents + 1, priority_alpha = 1 }

local function clock(obs) return obs:slice(3, 1):reshape({}) end

local function miss(obs, step)
  local mark, agent = all_agents(obs):split({ 1, 1, 2 }, 2)
  local newest = amax(all_agents(clock(obs) + step.seat), 1) - clock(obs)
  return sum(abs(flatten(mark) - obs:slice(1, 1)) + abs(flatten(agent) - arange(hp.agents)), 1)
    + abs(newest - (hp.agents - 1)) + abs(step.seat - obs:slice(2, 1))
end

function policy(obs, step)
  local heard = hp.agents > 64 and sin(obs) or mean(all_agents(sin(obs)), 1)
  return actor(heard), sum(all_agents(clock(obs)), 1) + miss(obs, step)
end

rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = 5 }

local function compare(name, b) metric(name, sum(abs(select(2, policy(b.obs, b.step)) - hp.agents * clock(b.obs)))) end

function train()
  local r = rollout()
  metric("acting", sum(abs(r.value - hp.agents * clock(r.obs))))
  local ended = r.truncated * (1 - r.terminated)
  metric("last", sum(ended * abs(r.next_value - hp.agents * (clock(r.obs) + 1))))
  metric("ended", sum(ended))
  local function priority(whole) return whole.reward end
  for b in r:minibatches{ size = 5 * hp.agents * 2 * hp.each_part, accumulate = 2, prepare = priority } do
    compare("segments", b)
  end
  kept:add(r, { obs = r.obs })
  local all = kept:batch()
  compare("archive", all)
  for b in all:minibatches{ size = 2 * hp.agents, count = 2 } do compare("single", b) end
  replay:add(r)
  for b in replay:samples{ size = 8 * hp.agents, length = 2 } do
    compare("replay", b)
    b.priority = b.reward
  end
end
