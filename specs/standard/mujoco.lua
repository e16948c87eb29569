-- PPO on a MuJoCo task, with CleanRL's settings. `id` is Gymnasium's, and HalfCheetah-v5 by default. With `model`, the
-- path of that task's XML file, MuJoCo's C library steps it and no Python is needed: see docs/mujoco.md.
hp = Hyper{
  id = "", model = "", envs = 1, horizon = 2048, hidden = 64, minibatch = 64, epochs = 10,
  lr = 3e-4, gamma = 0.99, lambda = 0.95, clip = 0.2, entropy_coef = 0.0,
}
sweep = { lr = LogUniform(3e-5, 3e-3), gamma = LogitUniform(0.95, 0.999), lambda = Uniform(0.8, 1) }
steps = 1e6
assert(hp.model == "" or hp.id ~= "", "a model needs the id of its task too, as in id=Hopper-v5")
local id = hp.id ~= "" and hp.id or "HalfCheetah-v5"
env = hp.model == "" and Env("gym:" .. id) or Env("mujoco:" .. hp.model, { task = id })

-- Network
local function Body()
  local hidden = { init = orthogonal(2 ^ 0.5) }
  return Sequential{ Linear(hp.hidden, hidden), tanh, Linear(hp.hidden, hidden), tanh }
end
norm = RunningNorm()
actor = Sequential{ Body(), Actor(env, { init = orthogonal(0.01) }) }
critic = Sequential{ Body(), Linear(1, { init = orthogonal(1) }) }

function policy(obs)
  local x = norm(flatten(obs))
  return actor(x), critic(x)
end

-- Training
optimizer = Adam{ lr = linear_decay(hp.lr), eps = 1e-5, max_grad_norm = 0.5 }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = hp.horizon }

train = PPO{
  rollout = rollout, optimizer = optimizer, minibatch = hp.minibatch, epochs = hp.epochs, clip = hp.clip,
  gamma = hp.gamma, lambda = hp.lambda, entropy_coef = hp.entropy_coef, normalize_returns = true, reward_clip = 10,
}
