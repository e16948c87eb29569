-- Phasic policy gradient on CartPole-v1. The value has a network of its own, and the policy's features learn to
-- predict returns only in the auxiliary phase, through `aux_critic`.
hp = Hyper{
  envs = 64, horizon = 32, hidden = 32, minibatch = 256, cycle = 16, aux_epochs = 3, aux_minibatch = 1024,
  lr = 5e-3, aux_lr = 2e-3, gamma = 0.99, beta = 1.0,
}
steps = 500e3
env = Env("cartpole")

-- Network
local function Body()
  return Sequential{ Linear(hp.hidden), tanh, Linear(hp.hidden), tanh }
end
body = Body()
actor = Actor(env, { gain = 0.1 })
aux_critic = Linear(1, { gain = 0.1 })
critic = Sequential{ Body(), Linear(1, { gain = 0.1 }) }

function policy(obs)
  local h = body(obs)
  return actor(h), critic(obs), aux_critic(h)
end

-- Training
optimizer = Adam{ lr = linear_decay(hp.lr), max_grad_norm = 0.5 }
aux_optimizer = Adam{ lr = linear_decay(hp.aux_lr), max_grad_norm = 0.5 }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = hp.horizon }

train = PPG{
  rollout = rollout, optimizer = optimizer, minibatch = hp.minibatch, gamma = hp.gamma, normalize_returns = true,
  aux_optimizer = aux_optimizer, cycle = hp.cycle, aux_epochs = hp.aux_epochs, aux_minibatch = hp.aux_minibatch,
  beta = hp.beta,
}
