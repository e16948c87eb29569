-- PPO with a horizon of 1. The policy starts by pulling the arms with probabilities 0.1, 0.2, 0 and 0.7.
hp = Hyper{ lr = 0.1 }
steps = 1000 * 40
env = Env("bandit.h")
head = Linear(4, { gain = 0 })

function policy(obs)
  local prior = concat{ math.log(0.1), math.log(0.2), -math.huge, math.log(0.7) }
  return Categorical(head(obs:slice(1, 1)) + prior), 0
end

optimizer = Adam{ lr = hp.lr }
rollout = Rollout{ env = env, policy = policy, envs = 1000, horizon = 1 }
train = PPO{ rollout = rollout, optimizer = optimizer, minibatch = 1000, epochs = 2 }
