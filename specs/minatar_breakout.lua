-- PPO with Muon and a convolutional policy on MinAtar's Breakout. The score climbs slowly until the first wall falls,
-- at 30, and quickly after that, so a longer run scores far more.
hp = Hyper{
  envs = 512, horizon = 32, channels = 16, hidden = 64, minibatch = 4096, epochs = 1,
  lr = 0.03, weight_decay = 0.01, gamma = 0.997, lambda = 0.9, clip = 0.3, entropy_coef = 0.02,
}
steps = 12e6
env = Env("minatar_breakout")

-- Network
body = Sequential{
  Conv2d(hp.channels, 4, { stride = 2, gain = 2 }), relu, flatten,
  Linear(hp.hidden, { gain = 2 }), relu,
  Linear(hp.hidden, { gain = 2 }), relu,
}
actor = Actor(env, { gain = 0.1 })
critic = Linear(1)

function policy(obs)
  local h = body(obs)
  return actor(h), critic(h)
end

-- Training
optimizer = Muon{ lr = linear_decay(hp.lr), momentum = 0.9, weight_decay = hp.weight_decay, max_grad_norm = 0.5 }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = hp.horizon }

-- The game is nearly deterministic, so normalised advantages would blow tiny differences up and end exploration.
train = PPO{
  rollout = rollout, optimizer = optimizer, minibatch = hp.minibatch, epochs = hp.epochs,
  gamma = hp.gamma, lambda = hp.lambda, clip = hp.clip, entropy_coef = linear_decay(hp.entropy_coef),
  reward_scale = 0.2, normalize_advantages = false, value_clip = false,
}
