-- PPO with memory and a bank, on throng.h.
hp = Hyper{ agents = 37, envs = 8, seen = 3, host = false }
steps = 1e6
env = Env("throng.h", { agents = hp.agents, seen = hp.seen }, { host = hp.host })
body, actor, critic = Sequential{ Linear(4), MinGRU(4) }, Actor(env), Linear(1)

function policy(obs)
  local h = body(obs)
  return actor(h), critic(h)
end

pool = Pool{ size = 1, banks = 1 }
optimizer = SGD{ lr = 0.1 }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = 4, opponents = pool }
train = PPO{ rollout = rollout, optimizer = optimizer, minibatch = rollout.rows * 4, epochs = 1 }
