-- State that is known after each one-step iteration. In the fourth, poison=1 spoils the loss and poison=2 a gradient.
hp = Hyper{ nudge = 0.0, poison = 0.0 }
steps = 12
env = Env("clockwork.h")
actor, norm = Actor(env), RunningNorm()

function policy(obs)
  local seen = norm(obs)
  return actor(seen), 0 * seen
end

rollout = Rollout{ env = env, policy = policy, envs = 1, horizon = 1 }
weight, rate, count, thirds, draw = Param({ 4 }, 1), Var({}, 1e-3), Counter(16777215), Counter(), Var({})
target = Var({ 4 }, weight)
optimizer = SGD{ lr = hp.nudge }
freeze(actor)

function train()
  rollout()
  local now = count - 16777214
  rate:set(where(eq(now, 2), 1e-4, rate))
  count:set(count + 1)
  draw:set(rand())
  local fourth = eq(now, 4)
  local loss = -sum(weight) + log(1 - fourth * eq(hp.poison, 1))
  optimizer:step(loss + 0 * sum(sqrt(weight - fourth * eq(hp.poison, 2) * detach(weight))) + 0 * sum(target))
  every(3, function() thirds:set(thirds + 1) end)
end
