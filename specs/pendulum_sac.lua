-- Soft actor-critic on Pendulum-v1, from the library. sac.lua writes the same algorithm out.
hp = Hyper{
  envs = 1, hidden = 64, batch_size = 100, gradient_steps = 1, capacity = 10000, learning_starts = 100,
  lr = 1e-3, gamma = 0.99, tau = 0.005, alpha = 0.5,
}
sweep = { lr = LogUniform(1e-4, 1e-2), tau = LogUniform(1e-3, 0.1), gamma = LogitUniform(0.9, 0.999) }
steps = 10e3
env = Env("pendulum")

-- Network
local function Mlp(head)
  return Sequential{ Linear(hp.hidden), relu, Linear(hp.hidden), relu, head }
end
actor = Mlp(Linear(2 * env.continuous))
critics = { Mlp(QHead(env)), Mlp(QHead(env)) }

function policy(obs)
  local centre, log_sigma = actor(obs):chunk(2)
  return TanhGaussian(centre, log_sigma:clamp(-20, 2))
end

-- Training
optimizer = Adam{ lr = hp.lr }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = 1 }
replay = Replay{ capacity = hp.capacity, gamma = hp.gamma }

train = SAC{
  rollout = rollout, replay = replay, optimizer = optimizer, critics = critics, tau = hp.tau, alpha = hp.alpha,
  batch_size = hp.batch_size, gradient_steps = hp.gradient_steps, learning_starts = hp.learning_starts,
}
