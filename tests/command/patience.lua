-- A fixed policy, which waits if its leaning is above 0. That starts at `lean`, and gains `drift` each iteration.
hp = Hyper{ lean = 0.0, drift = 0.0, endless = false }
sweep = { lean = Choice{ -30.0, -3.0, 0.0, 30.0 } }
steps = 4 * 4 * 8
env = Env("patience.h", { endless = hp.endless })
leaning = Var({}, hp.lean)

function policy(obs) return Categorical(leaning * obs * arange(2)), 0 end

rollout = Rollout{ env = env, policy = policy, envs = 4, horizon = 8 }

function train()
  rollout()
  leaning:set(leaning + hp.drift)
end
