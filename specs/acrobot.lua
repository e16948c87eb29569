-- PPO with a small feed-forward policy on Acrobot-v1.
hp = Hyper{
  envs = 64, horizon = 32, hidden = 32, minibatch = 512, epochs = 4,
  lr = 5e-3, gamma = 0.99, lambda = 0.9, entropy_coef = 0.003,
}
sweep = { lr = LogUniform(1e-3, 0.05), hidden = Choice{ 16, 32, 64 } }
steps = 500e3
env = Env("acrobot")

-- Network
body = Sequential{ Linear(hp.hidden), tanh, Linear(hp.hidden), tanh }
actor = Actor(env, { gain = 0.1 })
critic = Linear(1, { gain = 0.1 })

function policy(obs)
  local h = body(obs)
  return actor(h), critic(h)
end

-- Training
optimizer = Adam{ lr = linear_decay(hp.lr), max_grad_norm = 0.5 }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = hp.horizon }

train = PPO{
  rollout = rollout, optimizer = optimizer, minibatch = hp.minibatch, epochs = hp.epochs,
  gamma = hp.gamma, lambda = hp.lambda, entropy_coef = hp.entropy_coef, reward_scale = 0.05,
}
