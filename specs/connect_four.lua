-- Self-play on Connect Four, against itself and a pool of its earlier selves.
-- A low gamma makes it win soon, and the entropy bonus shows it the odd positions that weak players make.
-- Score it with `tabula eval RUN --versus random`, or against one of its own checkpoints.
hp = Hyper{
  envs = 512, horizon = 32, hidden = 96, minibatch = 4096, epochs = 1, lr = 6e-3, gamma = 0.85, lambda = 0.9,
  entropy_coef = 0.07,
}
steps = 10e6
env = Env("connect_four")

-- Network
body = Sequential{ Linear(hp.hidden, { gain = 2 }), relu, Linear(hp.hidden // 2, { gain = 2 }), relu }
actor = Actor(env, { gain = 0.1 })
critic = Linear(1)

function policy(obs)
  local h = body(obs:reshape(-1))
  return actor(h), critic(h)
end

-- Training
optimizer = Adam{ lr = linear_decay(hp.lr), max_grad_norm = 0.5 }
pool = Pool{ size = 8, banks = 2, share = 0.25, snapshot_every = 20, swap_every = 10 }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = hp.horizon, opponents = pool }

train = PPO{
  rollout = rollout, optimizer = optimizer, minibatch = hp.minibatch, epochs = hp.epochs,
  gamma = hp.gamma, lambda = hp.lambda, entropy_coef = hp.entropy_coef,
}
