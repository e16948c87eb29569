-- specs/yardstick.lua, with one LSTM layer in place of its MinGRU layers.
hp = Hyper{ envs = 1024, horizon = 64, hidden = 128, minibatch = 8192, lr = 3e-3 }
steps = 3e6
env = Env("cartpole")

-- Network
body = Sequential{ Linear(hp.hidden, { bias = false }), LSTM(hp.hidden) }
actor = Actor(env, { bias = false, gain = 0.1 })
critic = Linear(1, { bias = false, gain = 0.1 })

function policy(obs)
  local h = body(obs)
  return actor(h), critic(h)
end

-- Optimizer
optimizer = Adam{ lr = hp.lr, max_grad_norm = 0.5 }

-- Rollout
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = hp.horizon }

train = PPO{
  rollout = rollout, optimizer = optimizer, minibatch = hp.minibatch, epochs = 1,
  gamma = 0.99, lambda = 0.95, clip = 0.2, value_coef = 0.5, entropy_coef = 0.01,
  normalize_advantages = true, reward_scale = 0.05,
}
