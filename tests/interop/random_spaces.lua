-- A policy whose actions depend strongly on all of its observation, and often reach their bounds.
hp = Hyper{ spaces = 1 }
steps = 2 * 16 * 4
env = Env("gym:random_spaces:Random", { seed = hp.spaces, disable_env_checker = true }, { action_limit = 2.5 })
norm, actor = RunningNorm(), Actor(env, { gain = 1 })
function policy(obs) return actor(norm(flatten(obs))), 0 end

optimizer = SGD{ lr = 0.01 }
rollout = Rollout{ env = env, policy = policy, envs = 16, horizon = 4 }

function train()
  for b in rollout():minibatches{ size = 64 } do optimizer:step(mean(policy(b.obs):log_prob(b.action) * -b.reward)) end
end
