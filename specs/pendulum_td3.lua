-- TD3 on Pendulum-v1. With atoms=51, each critic gives a distribution of the return, as FastTD3's do.
hp = Hyper{
  envs = 1, hidden = 64, atoms = 0, batch_size = 100, gradient_steps = 1, capacity = 20000, learning_starts = 1000,
  lr = 1e-3, gamma = 0.98, tau = 0.01, exploration_noise = 0.1,
}
steps = 20e3
env = Env("pendulum")

-- Network
local function Mlp(...)
  return Sequential{ Linear(hp.hidden), relu, Linear(hp.hidden), relu, ... }
end
local atoms = hp.atoms > 0 and Atoms{ count = hp.atoms, low = -10 / (1 - hp.gamma), high = 0 }
actor = Mlp(Linear(env.continuous), tanh)
critics = { Mlp(QHead(env, { atoms = atoms })), Mlp(QHead(env, { atoms = atoms })) }

function policy(obs)
  return Gaussian(actor(obs), log(hp.exploration_noise))
end

-- Training
optimizer = Adam{ lr = hp.lr }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = 1 }
replay = Replay{ capacity = hp.capacity, gamma = hp.gamma }

train = TD3{
  rollout = rollout, replay = replay, optimizer = optimizer, critics = critics, tau = hp.tau,
  batch_size = hp.batch_size, gradient_steps = hp.gradient_steps, learning_starts = hp.learning_starts,
}
