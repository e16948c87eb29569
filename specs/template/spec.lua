-- PPO with a layer of its own, on the game in env.h. Override any of `hp` on the command line, as in `lr=1e-3`.
hp = Hyper{ envs = 128, horizon = 32, hidden = 32, minibatch = 1024, epochs = 2, lr = 0.01, gamma = 0.97 }
sweep = { lr = LogUniform(1e-3, 0.03), gamma = LogitUniform(0.9, 0.999) }
steps = 500e3
env = Env("env.h", { width = 15 })

-- Edit this layer. Whatever it computes gets its gradients, and is fused with the rest.
local function Gated(n)
  local gates = Linear(2 * n)
  return function(x)
    local gate, value = gates(x):chunk(2)
    return x + sigmoid(gate) * tanh(value)
  end
end

-- Network
body = Sequential{ Linear(hp.hidden), tanh, Gated(hp.hidden) }
actor = Actor(env, { gain = 0.1 })
critic = Linear(1, { gain = 0.1 })

function policy(obs)
  local h = body(obs)
  return actor(h), critic(h)
end

-- Training
optimizer = Adam{ lr = cosine_decay(hp.lr), max_grad_norm = 0.5 }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = hp.horizon }

train = PPO{ rollout = rollout, optimizer = optimizer, minibatch = hp.minibatch, epochs = hp.epochs, gamma = hp.gamma }
