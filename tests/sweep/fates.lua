-- Trials of one binary. Near the end, a fate of 1 crashes, 2 hangs and 3 diverges.
hp = Hyper{ fate = 0.0, bad = "diverge", envs = 8 }
local bad = { diverge = { 3.0 }, crash = { 1.0, 3.0 }, hang = { 2.0 } }
sweep = { fate = Choice{ 0.1, 0.2, 0.3, 0.4, table.unpack(bad[hp.bad]) } }
steps = 32 * 6
env = Env("fates.h")

local function meets(fate) return gt(progress, 0.6) * eq(hp.fate, fate) end

critic = Linear(1)
function policy(obs)
  local one = obs:slice(1, 1)
  return Categorical(1e4 * concat{ 0.5 * one, meets(1) * one, meets(2) * one }), critic(obs)
end

optimizer = SGD{ lr = 0.01 + 0.1 * hp.fate }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = 4 }

function train()
  local r = rollout()
  local miss = critic(r.obs) - r.reward
  optimizer:step(mean(miss * miss) * sqrt(1 - 2 * meets(3)))
end
