-- A recurrent learner in which no width and no count fills a tile, with a few variables of the user's own.
steps = 1e5
env = Env("cartpole", { limit = 9 })

body = Sequential{ Linear(33), tanh, Linear(17), MinGRU(17), Linear(3) }
actor, critic = Actor(env), Linear(1)

function policy(obs)
  local h = body(obs)
  return actor(h), critic(h)
end

optimizer = Adam{ lr = cosine_decay(0.02), eps = 1e-3, max_grad_norm = 0.5 }
rollout = Rollout{ env = env, policy = policy, envs = 42, horizon = 7 }

visits = Var({}, 7)
unchanged = Var{} -- 1 until the iteration's first update
first_miss, worst_miss = Var{}, Var{} -- how far any ratio has been from 1: before a first update, and at all

function train()
  visits:set(visits + 1)
  unchanged:set(1)
  local r = rollout()
  r.advantage = gae(r, 0.9, 0.9)
  for b in r:minibatches{ size = 21 * 7 } do
    local pi, value = policy(b.obs)
    local ratio = exp(pi:log_prob(b.action) - b.log_prob)
    local miss = amax(abs(ratio - 1))
    first_miss:set(max(first_miss, unchanged * miss))
    worst_miss:set(max(worst_miss, miss))
    unchanged:set(0)
    local loss = mean(0.1 * (value - b.value - b.advantage) ^ 2 - ratio * normalize(b.advantage))
    metric("loss", loss)
    optimizer:step(loss)
  end
end
