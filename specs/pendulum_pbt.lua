-- PPO on Pendulum-v1 with no schedules, for `tabula sweep pendulum_pbt --pbt 8` to find them: see docs/pbt.md.
hp = Hyper{
  envs = 32, horizon = 32, hidden = 16, minibatch = 256, epochs = 4,
  lr = 0.01, gamma = 0.98, lambda = 0.93, entropy_coef = 0.01,
}
sweep = {
  lr = LogUniform(1e-3, 0.1), gamma = LogitUniform(0.9, 0.999), lambda = Uniform(0.7, 1),
  entropy_coef = LogUniform(1e-3, 0.1),
}
steps = 204800
env = Env("pendulum")

-- Network
local function Body()
  return Sequential{ Linear(hp.hidden), tanh, Linear(hp.hidden), tanh }
end
actor = Sequential{ Body(), Actor(env, { gain = 0.1 }) }
critic = Sequential{ Body(), Linear(1) }

function policy(obs)
  local x = concat{ obs:slice(1, 2), obs:slice(3, 1) / 4 } -- the spin reaches 8
  return actor(x), critic(x)
end

-- Training
optimizer = Adam{ lr = hp.lr, max_grad_norm = 0.5 }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = hp.horizon }
evaluation = Evaluate{ every = 20, episodes = 96 }

train = PPO{
  rollout = rollout, optimizer = optimizer, minibatch = hp.minibatch, epochs = hp.epochs,
  gamma = hp.gamma, lambda = hp.lambda, entropy_coef = hp.entropy_coef, reward_scale = 0.05, value_clip = false,
}
