-- PPO on images of noise, with the network of the Nature DQN paper or with IMPALA's. peers/torch_vision.py is the same.
hp = Hyper{ network = "nature", envs = 32, horizon = 32, minibatch = 256, epochs = 4 }
steps = 1e5

local function Block(channels)
  return Residual(Sequential{ relu, Conv2d(channels, 3, { padding = 1 }), relu, Conv2d(channels, 3, { padding = 1 }) })
end

local function Stage(channels)
  local pool = MaxPool2d(3, { stride = 2, padding = 1 })
  return Sequential{ Conv2d(channels, 3, { padding = 1 }), pool, Block(channels), Block(channels) }
end

if hp.network == "nature" then
  env = Env("frames.h", { channels = 4, side = 84 })
  body = Sequential{
    Conv2d(32, 8, { stride = 4 }), relu, Conv2d(64, 4, { stride = 2 }), relu, Conv2d(64, 3), relu,
    flatten, Linear(512), relu,
  }
else
  assert(hp.network == "impala", "the network is nature or impala")
  env = Env("frames.h", { channels = 3, side = 64 })
  body = Sequential{ Stage(16), Stage(32), Stage(32), relu, flatten, Linear(256), relu }
end
actor, critic = Actor(env, { gain = 0.1 }), Linear(1, { gain = 0.1 })

function policy(obs)
  local h = body(obs / 255)
  return actor(h), critic(h)
end

optimizer = Adam{ lr = 2.5e-4, max_grad_norm = 0.5 }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = hp.horizon }
train = PPO{
  rollout = rollout, optimizer = optimizer, minibatch = hp.minibatch, epochs = hp.epochs, reward_scale = 0.05,
}
