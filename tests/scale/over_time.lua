-- A transformer over time, with its depth as a setting.
hp = Hyper{ blocks = 1, width = 128, heads = 4, window = 32, envs = 64, horizon = 32 }
steps = 1e6
env = Env("cartpole")
local function Block(n)
  return Sequential{
    Residual(Sequential{ LayerNorm(), TimeAttention(n, { heads = hp.heads, window = hp.window }) }),
    Residual(Sequential{ LayerNorm(), Linear(4 * n), gelu, Linear(n) }),
  }
end
body = Sequential{ Linear(hp.width), Stack(hp.blocks, Block, hp.width) }
actor, critic = Actor(env, { gain = 0.1 }), Linear(1)
function policy(obs)
  local h = body(obs)
  return actor(h), critic(h)
end
optimizer = Adam{ lr = 1e-3, max_grad_norm = 0.5 }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = hp.horizon }
train = PPO{ rollout = rollout, optimizer = optimizer }
