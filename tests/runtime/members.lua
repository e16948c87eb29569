-- Has all that a member must keep to itself: a phase, a condition, a loop too long to unroll, and an input of its
-- environment. The loss is not finite once `level` passes `limit`.
hp = Hyper{ lr = 1e-3, pay = 0.5, limit = 1e9 }
steps = 1e4
level, tally = Var({}, 3), Var({}, 0)
env = Env("../command/dial.h", { length = 3 }, { inputs = { start = 0.1, sight = progress, pay = hp.pay, shade = 0 } })
actor, critic = Actor(env), Linear(1)
function policy(obs) return actor(obs), critic(obs) end
rollout = Rollout{ env = env, policy = policy, envs = 4, horizon = 2 }
optimizer = SGD{ lr = hp.lr }

function train()
  local r = rollout()
  local miss = critic(r.obs) - r.reward
  optimizer:step(mean(miss * miss - actor(r.obs):log_prob(r.action)) * sqrt(hp.limit - level) / sqrt(hp.limit))
  every(3, function() level:set(2 * level) end)
  when(level:gt(5), function() tally:set(tally + 1) end)
  every(2, function()
    for b in r:minibatches{ size = 2, count = 130 } do tally:set(0.99 * tally + mean(b.obs)) end
  end)
end
