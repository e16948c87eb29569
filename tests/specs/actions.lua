-- Plays actions.h with logits 1, 2, 3 in the first head, and with N(1, 0.01) and N(0, 1). Vars show what it saw.
steps = 1e6
env = Env("actions.h")
actor = Actor(env, { gain = 0 })
seen = { probabilities = Var(3), entropy = Var({}), extremes = Var(2), top = Var{ 2, 1, 3 }, right = Var{ 2, 2, 1 } }
kept = Archive(1)

function policy(obs) return actor(obs:reshape(-1)), 0 end

rollout = Rollout{ env = env, policy = policy, envs = 50, horizon = 16 }

---The mean over the batch of each element of `x`.
local function means(x)
  local flat, parts = x:reshape(-1), {}
  for i = 1, flat.shape[1] do parts[i] = mean(flat:slice(i, 1)) end
  return concat(parts):reshape(x.shape)
end

function train()
  metric("rowless_entropy", actor(0 * arange(12)).parts[1]:entropy())
  actor.bias:set(concat{ 1, 2, 3, 0 * arange(300), 1, 0 })
  actor.log_sigma:set(concat{ math.log(0.01), 0 })
  local r = rollout()
  r.pi = policy(r.obs)
  for b in r:minibatches{ size = 50 * 16 } do
    local pi = policy(b.obs)
    local first, least, most = pi.parts[1], 2 ^ -25, 1 - 2 ^ -24
    seen.probabilities:set(means(exp(first.logits)))
    seen.entropy:set(mean(first:entropy()))
    local lowest, highest = first:sample(concat{ most, most, least }), first:sample(concat{ least, most, least })
    seen.extremes:set(means(concat{ lowest, highest }))
    seen.top:set(means((b.obs:split({ 1, 1 }, 2))))
    seen.right:set(means(select(2, b.obs:split{ 2, 1 })))
    metric("ratio_error", amax(abs(exp(pi:log_prob(b.action) - b.log_prob) - 1)))
    metric("kl", amax(abs(b.pi:kl(pi))))
    metric("slope", sum(abs(gradients(mean(pi:entropy() + pi:log_prob(b.action) + b.pi:kl(pi)))[actor.bias])))
  end
  metric("log_prob_of_1.5", Gaussian(0):log_prob(1.5))
  kept:add(r, { action = r.action, log_prob = r.log_prob, reward = r.reward })
end
