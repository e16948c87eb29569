-- A small learner on an environment of small_envs.py. Its values are the observed step, so next_value shows the last.
hp = Hyper{ name = "Counter-v0", envs = 40 }
steps = 1e9
env = Env("gym:small_envs:" .. hp.name, hp.name == "Counter-v0" and { reward = 0.5 } or {},
  { mask = true, metrics = { "twice" } })

actor = Actor(env)
function policy(obs) return actor(obs), obs:slice(1, 1) end

optimizer = SGD{ lr = 0.01 }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = 4 }

function train()
  local r = rollout()
  metric("truncated", r.truncated)
  metric("terminated", r.terminated)
  metric("after_truncation", r.truncated * r.next_value)
  metric("reward", r.reward)
  for b in r:minibatches{ size = 4 * hp.envs, epochs = 1 } do
    optimizer:step(mean(policy(b.obs):log_prob(b.action) * b.terminated))
  end
end
