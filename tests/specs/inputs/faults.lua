-- Asks faults.h for a fault. Its value depends on the mask, as a Q-learner's does.
hp = Hyper{ fault = 0.0 }
steps = 1e6
env = Env("faults.h")

function policy(obs)
  local first, second = masked(obs:slice(2, 5)):split{ 2, 3 }
  return Joint{ Categorical(first), Categorical(second), Gaussian(hp.fault / 8, -20) }, second:amax(-1)
end

rollout = Rollout{ env = env, policy = policy, envs = 23, horizon = 4 }

function train() metric("next_value", rollout().next_value) end
