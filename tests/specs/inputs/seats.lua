-- Keeps 16 steps of seats.h. A value is made of the seat's age, the environment's clock and its resets.
hp = Hyper{ agents = 2, envs = 11, turns = false, respawn = false, horizon = 8 }
steps = 1e6
env = Env("seats.h", { agents = hp.agents, turns = hp.turns, respawn = hp.respawn })
actor, kept = Actor(env), Archive(16 // hp.horizon)
age = recurrent({ 1 }, function(_, h) return h + 1, h + 1 end)

function policy(obs)
  local _, agent, clock, resets = obs:split{ 1, 1, 1, 1 }
  return actor(sin(agent + clock)), age(obs) + 32 * clock + 1024 * resets
end

rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = hp.horizon }

function train()
  local r, fields = rollout(), {}
  for _, name in ipairs{ "obs", "action", "reward", "terminated", "truncated", "value", "next_value" } do
    fields[name] = r[name]
  end
  fields.lead = env.agents > 1 and r.lead or nil
  for b in r:minibatches{ size = rollout.rows * hp.horizon } do
    metric("reward", b.reward)
    metric("entropy", policy(b.obs):entropy())
  end
  kept:add(r, fields)
  local all = kept:batch()
  metric("replay_error", abs(select(2, policy(all.obs)) - all.value))
end
