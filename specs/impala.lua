-- PPO with IMPALA's residual network on MinAtar's Breakout. Each stage halves the image, and this one is only 10 x 10.
-- For 64 x 64 images, as Procgen's are, the usual network has stages=3 channels=16 blocks=2 hidden=256.
hp = Hyper{
  envs = 128, horizon = 32, stages = 1, channels = 16, blocks = 1, hidden = 64, minibatch = 1024, epochs = 1,
  lr = 0.02, gamma = 0.997, lambda = 0.9, entropy_coef = 0.02,
}
steps = 1e6
env = Env("minatar_breakout")

-- Network
local function Block(channels)
  return Residual(Sequential{ relu, Conv2d(channels, 3, { padding = 1 }), relu, Conv2d(channels, 3, { padding = 1 }) })
end

local function Stage(channels)
  return Sequential{
    Conv2d(channels, 3, { padding = 1, gain = 2 }), MaxPool2d(3, { stride = 2, padding = 1 }),
    Stack(hp.blocks, Block, channels),
  }
end

body = Sequential{
  Stage(hp.channels), Stack(hp.stages - 1, Stage, 2 * hp.channels), relu, flatten,
  Linear(hp.hidden, { gain = 2 }), relu,
}
actor = Actor(env, { gain = 0.1 })
critic = Linear(1)

function policy(obs)
  local h = body(obs)
  return actor(h), critic(h)
end

-- Training
optimizer = Muon{ lr = linear_decay(hp.lr), momentum = 0.9, max_grad_norm = 0.5 }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = hp.horizon }

train = PPO{
  rollout = rollout, optimizer = optimizer, minibatch = hp.minibatch, epochs = hp.epochs,
  gamma = hp.gamma, lambda = hp.lambda, entropy_coef = linear_decay(hp.entropy_coef),
  reward_scale = 0.2, normalize_advantages = false, value_clip = false,
}
