-- PPG with a short cycle, so that a run can stop with its archive partly full.
hp = Hyper{ envs = 16, horizon = 8, hidden = 8, minibatch = 64, cycle = 3, lr = 5e-3 }
steps = 12 * hp.envs * hp.horizon
env = Env("cartpole")

body = Sequential{ Linear(hp.hidden), tanh }
actor, aux_critic, critic = Actor(env), Linear(1), Linear(1)

function policy(obs)
  local h = body(obs)
  return actor(h), critic(obs), aux_critic(h)
end

optimizer, aux_optimizer = Adam{ lr = linear_decay(hp.lr), max_grad_norm = 0.5 }, Adam{ lr = hp.lr }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = hp.horizon }
train = PPG{
  rollout = rollout, optimizer = optimizer, minibatch = hp.minibatch, aux_optimizer = aux_optimizer, cycle = hp.cycle,
  aux_epochs = 1,
}
