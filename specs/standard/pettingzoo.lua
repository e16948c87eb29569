-- PPO on a PettingZoo environment, which `id` names. Its agents share one policy, which is told
-- each one's seat. It needs a Python with pettingzoo: see docs/pettingzoo.md.
hp = Hyper{
  id = "classic/connect_four-v3", envs = 32, horizon = 32, hidden = 128, minibatches = 16,
  lr = 2e-3, gamma = 0.85, lambda = 0.9, entropy_coef = 0.1,
}
sweep = { lr = LogUniform(1e-4, 0.01), gamma = LogitUniform(0.8, 0.999), entropy_coef = LogUniform(1e-4, 0.1) }
steps = 1e6
env = Env("pettingzoo:" .. hp.id)

-- Network
local function Body()
  return Sequential{ Linear(hp.hidden), relu, Linear(hp.hidden), relu }
end
actor = Sequential{ Body(), Actor(env, { gain = 0.1 }) }
critic = Sequential{ Body(), Linear(1) }

function policy(obs, step)
  local x = concat{ flatten(obs), eq(step.seat, arange(env.agents)) }
  return actor(x), critic(x)
end

-- Training
optimizer = Adam{ lr = linear_decay(hp.lr), max_grad_norm = 0.5 }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = hp.horizon }

train = PPO{
  rollout = rollout, optimizer = optimizer, minibatches = hp.minibatches, gamma = hp.gamma, lambda = hp.lambda,
  entropy_coef = hp.entropy_coef, normalize_returns = true, value_clip = false,
}
