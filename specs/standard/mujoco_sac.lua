-- Soft actor-critic on a MuJoCo task, with the settings of its paper. `id` and `model` are as in mujoco.lua.
hp = Hyper{
  id = "", model = "", envs = 1, hidden = 256, batch_size = 256, gradient_steps = 1, capacity = 1000000,
  learning_starts = 5000, lr = 3e-4, gamma = 0.99, tau = 0.005,
}
steps = 1e6
assert(hp.model == "" or hp.id ~= "", "a model needs the id of its task too, as in id=Hopper-v5")
local id = hp.id ~= "" and hp.id or "HalfCheetah-v5"
env = hp.model == "" and Env("gym:" .. id) or Env("mujoco:" .. hp.model, { task = id })

-- Network
local function Mlp(head)
  return Sequential{ Linear(hp.hidden), relu, Linear(hp.hidden), relu, head }
end
local function Critic()
  local mlp = Mlp(QHead(env))
  return function(obs, action) return mlp(concat{ flatten(obs), action }) end
end
actor, critics = Mlp(Linear(2 * env.continuous)), { Critic(), Critic() }

function policy(obs)
  local centre, log_sigma = actor(flatten(obs)):chunk(2)
  return TanhGaussian(centre, log_sigma:clamp(-20, 2))
end

-- Training
optimizer = Adam{ lr = hp.lr }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = 1 }
replay = Replay{ capacity = hp.capacity, gamma = hp.gamma }
evaluation = Evaluate{ every = 10000, episodes = 10, greedy = true }

train = SAC{
  rollout = rollout, replay = replay, optimizer = optimizer, critics = critics, tau = hp.tau,
  batch_size = hp.batch_size, gradient_steps = hp.gradient_steps, learning_starts = hp.learning_starts,
}
