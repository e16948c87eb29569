-- Learns from observations of `size` bytes, which meet nothing that needs a tile to be lane-major.
hp = Hyper{ size = 16 }
steps = 1e6
env = Env("../../oracle/drift.h", { bytes = hp.size })
body, actor, critic = Linear(16), Actor(env), Linear(1)

function policy(obs)
  local features = tanh(body(obs / 2))
  return actor(features), critic(features)
end

rollout = Rollout{ env = env, policy = policy, envs = 6, horizon = 5 }
train = PPO{ rollout = rollout, optimizer = SGD{ lr = 0.1 }, minibatch = 15, epochs = 2 }
