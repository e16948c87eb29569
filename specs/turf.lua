-- PPO with up to 1,024 agents in each environment, in two teams. The return is the cells that an agent won in 32 steps.
hp = Hyper{
  agents = 1024, seats = 2048, horizon = 16, hidden = 32, minibatch = 2048, epochs = 1,
  lr = 1e-2, gamma = 0.8, lambda = 0.8, entropy_coef = 0.003,
}
steps = 3e6
env = Env("turf", { agents = hp.agents, size = math.ceil(3 * math.sqrt(hp.agents)) })

-- Network
body = Sequential{ flatten, Linear(hp.hidden), relu, Linear(hp.hidden), relu }
actor = Actor(env, { gain = 0.1 })
critic = Linear(1, { gain = 0.1 })

function policy(obs)
  local h = body(obs)
  return actor(h), critic(h)
end

-- Training
optimizer = Adam{ lr = linear_decay(hp.lr), max_grad_norm = 0.5 }
rollout = Rollout{ env = env, policy = policy, envs = hp.seats // hp.agents, horizon = hp.horizon }

train = PPO{
  rollout = rollout, optimizer = optimizer, minibatch = hp.minibatch, epochs = hp.epochs,
  gamma = hp.gamma, lambda = hp.lambda, entropy_coef = hp.entropy_coef,
}
