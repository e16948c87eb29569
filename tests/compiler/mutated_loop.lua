-- A sound spec with a loop of its own, a statement to a line, for mutation_test.c to spoil.
hp = Hyper{ envs = 4, horizon = 4, hidden = 4, lr = 1e-3, gamma = 0.9 }
steps = 64
env = Env("cartpole")
body = Sequential{ RunningNorm(), Linear(hp.hidden), tanh }
memory = GRU(hp.hidden)
actor = Actor(env, { gain = 0.1 })
critic = Linear(1)
total = Var({}, 0)
clock = Counter(0)
kept = Archive(2)
scale = ReturnNorm(hp.gamma)
local h, r, all, pi, value, loss
function policy(obs)
  h = body(obs)
  h = memory(h)
  return actor(h), critic(h)
end
optimizer = Adam{ lr = linear_decay(hp.lr), max_grad_norm = 0.5 }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = hp.horizon }
function train()
  r = rollout()
  r.reward = scale(r)
  r.advantage = gae(r, hp.gamma, 0.95)
  metric("later", backwards(0, function(later) return r.reward + 0.5 * later end) + r.value:next(0))
  kept:add(r, { obs = r.obs, target = r.value })
  for b in r:minibatches{ size = 8, epochs = 2, accumulate = 1, write_back = { "value" } } do
    pi, value = policy(b.obs)
    loss = mean((value - b.value) ^ 2 - pi:log_prob(b.action) * normalize(b.advantage))
    b.value = value
    optimizer:step(loss)
    total:set(total + loss)
  end
  every(2, function()
    all = kept:batch()
    metric("kept", segment_sum(all.target))
    clock:set(clock + 1)
  end)
end
