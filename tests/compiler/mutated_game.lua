-- A sound spec of self-play and the library's algorithms, a statement to a line, for mutation_test.c to spoil.
hp = Hyper{ envs = 4, horizon = 4, lr = 1e-3 }
steps = 64
env = Env("kuhn")
body = Sequential{ flatten, Linear(4, { init = orthogonal(1) }), Stack(1, MinGRU, 4) }
head = Linear(env.choices, { bias = false })
critic = freeze(Linear(1))
local h, logits
function policy(obs)
  h = body(obs)
  logits = masked(head(h))
  return MultiCategorical(logits, env.heads), critic(h), sum(h, -1)
end
rate = AdaptiveRate{ lr = hp.lr }
optimizer = ParamGroups{ { params = body, optimizer = SGD{ lr = rate.value } }, { optimizer = SGD() } }
pool = Pool{ size = 2, banks = 1, share = 0.5 }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = hp.horizon, opponents = pool }
raw_weights{ body, head, align = 4 }
train = PPO{ rollout = rollout, optimizer = optimizer, minibatch = 8, epochs = 1, watch = rate, priority_alpha = 0.5 }
