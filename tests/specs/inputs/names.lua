-- Self-play on names.h. A copy of the policy says the name that the learner had when it was taken.
hp = Hyper{ envs = 44, swap_every = 2.0, swap_at = 2.0, recency = 0.8, boast = 0.0, extra = 1, parts = 1 }
steps = 1e6
env = Env("names.h")

name, unused = Var({}), {}
for i = 1, hp.parts do unused[i] = Var(hp.extra) end
memory = recurrent({ {} }, function(x, said)
  said = said + x * name
  return said, said
end)

local function saying(number, choices) return Categorical(-1e3 * abs(arange(choices) - number)) end

function policy(obs)
  local said = memory(obs:reshape{})
  return Joint{ saying(name + hp.boast + 0 * sum(concat(unused), -1), 32), saying((said + 0.5) % 29 - 0.5, 29) }, 0
end

pool = Pool{
  size = 3, banks = 3, share = 0.75, snapshot_every = 2,
  swap_every = hp.swap_every, swap_at = hp.swap_at, recency = hp.recency,
}
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = 4, opponents = pool }

function train()
  name:set(name + 1)
  local r = rollout()
  for b in r:minibatches{ size = 8 * hp.envs } do metric("oldest", name - amin(b.action:slice(1, 1))) end
end
