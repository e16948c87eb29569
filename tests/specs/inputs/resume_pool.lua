-- Self-play on Kuhn poker, with a pool that takes snapshots and refills its banks every other iteration.
hp = Hyper{ envs = 16, horizon = 8, hidden = 8, minibatch = 128, lr = 1e-2 }
steps = 12 * 2 * hp.envs * hp.horizon
env = Env("kuhn")

body = Sequential{ Linear(hp.hidden), tanh }
actor, critic = Actor(env), Linear(1)

function policy(obs)
  local h = body(obs)
  return actor(h), critic(h)
end

optimizer = Adam{ lr = linear_decay(hp.lr), max_grad_norm = 0.5 }
pool = Pool{ size = 3, banks = 2, share = 0.5, snapshot_every = 2, swap_every = 2 }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = hp.horizon, opponents = pool }
train = PPO{ rollout = rollout, optimizer = optimizer, minibatch = hp.minibatch, epochs = 1 }
