-- PPO on any Gymnasium environment, which `id` names. It needs a Python with gymnasium: see docs/gymnasium.md.
hp = Hyper{
  id = "CartPole-v1", mask = false, envs = 64, horizon = 32, hidden = 32, minibatch = 256, epochs = 4,
  lr = 0.006, gamma = 0.98, lambda = 0.93, entropy_coef = 0.01,
}
sweep = { lr = LogUniform(1e-4, 0.03), gamma = LogitUniform(0.9, 0.999), entropy_coef = LogUniform(1e-4, 0.1) }
steps = 200e3
env = Env("gym:" .. hp.id, {}, { mask = hp.mask }) -- whether info["action_mask"] says which actions are legal

-- Network
local function Body()
  return Sequential{ Linear(hp.hidden), tanh, Linear(hp.hidden), tanh }
end
norm = RunningNorm()
actor = Sequential{ Body(), Actor(env, { gain = 0.1 }) }
critic = Sequential{ Body(), Linear(1) }

function policy(obs)
  local x = norm(flatten(obs))
  return actor(x), critic(x)
end

-- Training
optimizer = Adam{ lr = linear_decay(hp.lr), max_grad_norm = 0.5 }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = hp.horizon }

train = PPO{
  rollout = rollout, optimizer = optimizer, minibatch = hp.minibatch, epochs = hp.epochs,
  gamma = hp.gamma, lambda = hp.lambda, entropy_coef = hp.entropy_coef, normalize_returns = true, value_clip = false,
}
