-- Plays levers.h with EpsilonGreedy heads and a TanhGaussian.
hp = Hyper{ epsilon = 0.5, uniform = 0.0 }
steps = 1e6
env = Env("levers.h")
weights = { q = Param(3, { 1, 9, 2 }), mean = Param(2, { 0.5, -30 }), log_sigma = Param(2, -1) }
kept = Archive(1)

function policy(obs)
  local nothing = 0 * obs
  local first, second = masked(concat{ weights.q, arange(4) } + nothing):split(env.heads)
  local pushes = TanhGaussian(weights.mean + nothing, weights.log_sigma)
  return Joint{ EpsilonGreedy(first, hp.epsilon), EpsilonGreedy(second, hp.epsilon), pushes }, 0
end

rollout = Rollout{ env = env, policy = policy, envs = 50, horizon = 16 }

function train()
  local r = rollout{ uniform = hp.uniform }
  kept:add(r, { action = r.action, log_prob = r.log_prob })
  local heads = policy(r.obs).parts
  metric("entropy", heads[1]:entropy())
  metric("mode", heads[1]:mode())
  metric("own_mask", EpsilonGreedy(concat{ weights.q, 0 * arange(4) } + 0 * r.reward, 1):mode())

  metric("at_0", (select(2, TanhGaussian(0, 0):rsample(0))))
  metric("at_20", (select(2, TanhGaussian(0, 0):rsample(20))))
  metric("at_edge", TanhGaussian(0, 0):log_prob(1))
  for name, Kind in pairs{ plain = Gaussian, squashed = TanhGaussian } do
    local pi = Kind(weights.mean:slice(1, 1) + 0 * r.reward, weights.log_sigma:slice(1, 1))
    local action, log_prob = pi:rsample()
    metric(name .. "_miss", amax(abs(log_prob - pi:log_prob(action))))
    metric(name .. "_entropy", pi:entropy())
    metric(name .. "_surprise", -log_prob)
    metric(name .. "_slope", gradients(mean(action))[weights.mean]:slice(1, 1))
    metric(name .. "_square", action ^ 2)
  end
end
