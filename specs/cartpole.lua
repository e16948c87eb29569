-- PPO with a small recurrent policy on CartPole-v1.
hp = Hyper{ envs = 256, horizon = 32, hidden = 32, layers = 1, minibatch = 2048, epochs = 2, lr = 5e-3, gamma = 0.997 }
steps = 2e6
env = Env("cartpole")

-- Network
body = Sequential{ Linear(hp.hidden), Stack(hp.layers, MinGRU, hp.hidden) }
actor = Actor(env, { gain = 0.1 })
critic = Linear(1, { gain = 0.1 })

function policy(obs)
  local h = body(obs)
  return actor(h), critic(h)
end

-- Training
optimizer = Adam{ lr = cosine_decay(hp.lr), max_grad_norm = 0.5 }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = hp.horizon }

train = PPO{
  rollout = rollout, optimizer = optimizer, minibatch = hp.minibatch, epochs = hp.epochs,
  gamma = hp.gamma, reward_scale = 0.05,
}
