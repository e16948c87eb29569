-- Plays actions.h with logits 1, 2, 3 in the first head, and with N(1, 0.01) and N(0, 1). Vars show what it saw.
steps = 1e6
env = Env("actions.h")
actor = Actor(env, { gain = 0 })
seen = { probabilities = Var(3), entropy = Var({}), extremes = Var(2), top = Var{ 2, 1, 3 }, right = Var{ 2, 2, 1 } }
seen.drawn, offsets = Var(6), Param(19)
kept = Archive(1)

function policy(obs) return actor(obs:reshape(-1)), 0 end

rollout = Rollout{ env = env, policy = policy, envs = 50, horizon = 16 }

---The mean over the batch of each element of `x`.
local function means(x)
  local flat, parts = x:reshape(-1), {}
  for i = 1, flat.shape[1] do parts[i] = mean(flat:slice(i, 1)) end
  return concat(parts):reshape(x.shape)
end

---Logs how far heads that are computed together stray from the same heads one by one, and what they draw.
local function compare_heads(noise)
  local sizes = { 3, 3, 3, 2, 4, 4 }
  local function both(logits)
    logits = where(arange(19):eq(4), -math.huge, logits)
    local parts = {}
    for i, own in ipairs{ logits:split(sizes) } do parts[i] = Categorical(own) end
    return MultiCategorical(logits, sizes), Joint(parts)
  end
  local together, apart = both(sin(noise * arange(19)) + offsets)
  local other, other_apart = both(cos(noise * arange(19)))
  local action = other:mode()
  local function facts(pi, against)
    return concat{ pi:log_prob(action), pi:entropy(), pi:kl(against), pi:mode(), pi.parts[2]:entropy(),
                   pi.parts[6]:mode() }
  end
  local ours, expected = facts(together, other), facts(apart, other_apart)
  metric("heads_error", amax(abs(ours - expected)))
  metric("heads_mixed_error", amax(abs(Joint{ together }:kl(other_apart) - apart:kl(other))))
  metric("heads_kl", together:kl(other))
  metric("heads_slope_error", amax(abs(gradients(mean(ours))[offsets] - gradients(mean(expected))[offsets])))
  local drawn = both(0 * noise * arange(19)):sample()
  seen.drawn:set(means(drawn))
  metric("heads_alike", drawn:slice(1, 1):eq(drawn:slice(3, 1)))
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
    compare_heads(b.action:slice(4, 1))
  end
  metric("log_prob_of_1.5", Gaussian(0):log_prob(1.5))
  kept:add(r, { action = r.action, log_prob = r.log_prob, reward = r.reward })
end
