-- PPO on a cooperative task. Every agent is played by the one policy, and the return is the share of games won.
hp = Hyper{
  agents = 2, size = 5, envs = 128, horizon = 16, hidden = 32, minibatch = 512, epochs = 2,
  lr = 1e-2, gamma = 0.9, lambda = 0.8, entropy_coef = 0.01,
}
steps = 1e6
env = Env("plates", { agents = hp.agents, size = hp.size })

-- Network
body = Sequential{ Linear(hp.hidden), relu, Linear(hp.hidden), relu }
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
  gamma = hp.gamma, lambda = hp.lambda, entropy_coef = hp.entropy_coef,
}
