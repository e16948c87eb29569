-- Plays throng.h at random. `seen` sums whole numbers, which is exact, from the states that the steps led to.
hp = Hyper{ agents = 70, envs = 4, seen = 3, host = false }
steps = 1e5
env = Env("throng.h", { agents = hp.agents, seen = hp.seen }, { host = hp.host })
function policy(obs) return MultiCategorical(masked(0 * obs:slice(1, 1) * arange(5)), env.heads) end
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = 4 }
seen = Var({})

function train()
  local r = rollout()
  seen:set(seen + sum(16 * r.next_obs * (1 - r.terminated)))
end
