-- PPO under the usual wrappers, which logs what the learner is given.
steps = 32 * 24 * 30
env = Env("gym:games.gauge:usual", {}, { metrics = { "episode" } })
actor, critic = Actor(env), Linear(1)
function policy(obs) return actor(obs), critic(obs) end

optimizer = Adam{ lr = 0.1 }
rollout = Rollout{ env = env, policy = policy, envs = 32, horizon = 24 }
local ppo = PPO{ rollout = rollout, optimizer = optimizer, entropy_coef = 0 }

function train()
  local r = ppo()
  metric("largest_observation", amax(abs(r.obs)))
  metric("largest_reward", amax(r.reward))
end
