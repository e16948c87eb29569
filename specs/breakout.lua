-- PPO with Muon on Breakout. The best score is 864, and most of it arrives late, as the learning rate falls.
hp = Hyper{
  envs = 1024, horizon = 32, hidden = 32, layers = 2, minibatch = 16384, minibatches = 2, frameskip = 3,
  lr = 0.04, momentum = 0.87, max_grad_norm = 1.11, gamma = 0.968, lambda = 0.983,
  clip = 0.812, value_clip = 4.98, value_coef = 3.47, entropy_coef = 0.0049,
}
steps = 36e6
env = Env("breakout", { frameskip = hp.frameskip })

-- Network
encoder = Linear(hp.hidden, { bias = false, gain = math.sqrt(2) })
memory = Stack(hp.layers, MinGRU, hp.hidden)
actor = Actor(env, { bias = false })
critic = Linear(1, { bias = false })

function policy(obs)
  local h = memory(encoder(obs))
  return actor(h), critic(h)
end

-- Training
optimizer = Muon{ lr = cosine_decay(hp.lr), momentum = hp.momentum, max_grad_norm = hp.max_grad_norm }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = hp.horizon }

train = PPO{
  rollout = rollout, optimizer = optimizer, minibatch = hp.minibatch, minibatches = hp.minibatches,
  gamma = hp.gamma, lambda = hp.lambda, clip = hp.clip, value_clip = hp.value_clip,
  value_coef = hp.value_coef, entropy_coef = hp.entropy_coef,
  fresh_advantages = true, normalize_advantages = false, reward_clip = 1,
}
