-- Steps the workers of specs/gym.lua with no network and no learner.
hp = Hyper{ id = "CartPole-v1", envs = 64, horizon = 32 }
steps = 1e6
env = Env("gym:" .. hp.id)

-- A rule keeps CartPole's pole up, since the resets of random play would slow the workers and flatter the trainer.
function policy(obs)
  if env.continuous > 0 then return Gaussian(0 * obs:slice(1, env.continuous)), 0 end
  return Categorical(concat{ 0, 1000 * (2 * obs:slice(3, 1) + obs:slice(4, 1)) }), 0
end

rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = hp.horizon }

function train() rollout() end
