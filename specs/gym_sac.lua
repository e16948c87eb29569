-- Soft actor-critic on any Gymnasium environment with continuous actions, which `id` names. It needs a Python with
-- gymnasium: see docs/gymnasium.md.
hp = Hyper{
  id = "Pendulum-v1", envs = 8, hidden = 128, batch_size = 256, gradient_steps = 4, capacity = 1000000, n_step = 1,
  learning_starts = 2000, lr = 1e-3, gamma = 0.99, tau = 0.01, alpha = 0.2,
}
steps = 20e3
env = Env("gym:" .. hp.id)
assert(env.continuous > 0 and #env.heads == 0, "SAC needs continuous actions, and no others; the spec `gym` takes any")

-- Network
local function Mlp(head)
  return Sequential{ Linear(hp.hidden), relu, Linear(hp.hidden), relu, head }
end
local function Critic()
  local mlp = Mlp(QHead(env))
  return function(obs, action) return mlp(concat{ norm(flatten(obs)), action }) end
end
norm = RunningNorm()
actor = Mlp(Linear(2 * env.continuous))
critics = { Critic(), Critic() }

function policy(obs)
  local centre, log_sigma = actor(norm(flatten(obs))):chunk(2)
  return TanhGaussian(centre, log_sigma:clamp(-20, 2))
end

-- Training. The rate falls to 0 over the last third, since the score keeps swinging at a constant one.
optimizer = Adam{ lr = hp.lr * min(1, 3 * (1 - progress)) }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = 1 }
replay = Replay{ capacity = hp.capacity, gamma = hp.gamma, n_step = hp.n_step }

train = SAC{
  rollout = rollout, replay = replay, optimizer = optimizer, critics = critics, tau = hp.tau, alpha = hp.alpha,
  batch_size = hp.batch_size, gradient_steps = hp.gradient_steps, learning_starts = hp.learning_starts,
}

-- On some tasks the score swings long after it has risen, so these episodes choose the best checkpoint.
evaluation = Evaluate{ every = 1000, episodes = 16, greedy = true }
