-- PPO with every kind of state that a plain run can have: an LSTM, both normalisers, and a rate that adapts.
hp = Hyper{ envs = 16, horizon = 8, hidden = 8, minibatch = 64, accumulate = 1, lr = 1e-3 }
steps = 12 * hp.envs * hp.horizon
env = Env("cartpole")

body = Sequential{ RunningNorm(), Linear(hp.hidden), tanh, LSTM(hp.hidden) }
actor, critic = Actor(env), Linear(1)

function policy(obs)
  local h = body(obs)
  return actor(h), critic(h)
end

rate = AdaptiveRate{ lr = hp.lr }
optimizer = Adam{ lr = linear_decay(rate.value), max_grad_norm = 0.5 }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = hp.horizon }
train = PPO{
  rollout = rollout, optimizer = optimizer, minibatch = hp.minibatch, epochs = 1, accumulate = hp.accumulate,
  normalize_returns = true, watch = rate,
}
