-- PPO with a plain transformer over time, as peers/jax_transformer.py and peers/torch_transformer.py have it.
hp = Hyper{ envs = 128, horizon = 64, hidden = 128, blocks = 2, heads = 4, window = 32, minibatch = 2048, epochs = 2 }
steps = 1e5
env = Env("cartpole")

local function Block(n)
  return Sequential{
    Residual(Sequential{ LayerNorm(), TimeAttention(n, { heads = hp.heads, window = hp.window }) }),
    Residual(Sequential{ LayerNorm(), Linear(4 * n), relu, Linear(n) }),
  }
end

body = Sequential{ Linear(hp.hidden), Stack(hp.blocks, Block, hp.hidden), LayerNorm() }
actor, critic = Actor(env, { gain = 0.1 }), Linear(1, { gain = 0.1 })

function policy(obs)
  local h = body(obs)
  return actor(h), critic(h)
end

optimizer = Adam{ lr = 3e-4, max_grad_norm = 0.5 }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = hp.horizon }
train = PPO{
  rollout = rollout, optimizer = optimizer, minibatch = hp.minibatch, epochs = hp.epochs,
  gamma = 0.99, lambda = 0.95, clip = 0.2, value_coef = 0.5, entropy_coef = 0.01,
  normalize_advantages = true, reward_scale = 0.05,
}
