-- PPO on bsuite's memory chain. Any recurrent `core` scores 1, and "mlp", which cannot remember, scores 0.
hp = Hyper{
  core = "mingru", length = 10, envs = 64, horizon = 32, hidden = 16, minibatch = 512, epochs = 2,
  lr = 0.02, gamma = 0.99, lambda = 0.95, entropy_coef = 0.05,
}
steps = 300e3
env = Env("memory_chain", { length = hp.length })

-- Network
local function MLP(n)
  return Sequential{ Linear(n), tanh }
end
local cores = { mingru = MinGRU, gru = GRU, lstm = LSTM, mlp = MLP }
local Core = cores[hp.core] or error("core must be mingru, gru, lstm or mlp, not " .. hp.core)

body = Sequential{ Linear(hp.hidden, { gain = 3 }), tanh, Core(hp.hidden) }
actor = Actor(env, { gain = 0.1 })
critic = Linear(1, { gain = 0.1 })

function policy(obs)
  local h = body(obs)
  return actor(h), critic(h)
end

-- Training. With Adam, an LSTM never finds the faint trace of the bit on some seeds.
optimizer = Muon{ lr = linear_decay(hp.lr), max_grad_norm = 0.5 }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = hp.horizon }

train = PPO{
  rollout = rollout, optimizer = optimizer, minibatch = hp.minibatch, epochs = hp.epochs,
  gamma = hp.gamma, lambda = hp.lambda, entropy_coef = hp.entropy_coef,
}
