-- Always takes the action that makes crash.h do `how`.
hp = Hyper{ how = 0.0, host = false, deep = false }
steps = 32 * 4 * 3
env = Env("crash.h", { host = hp.host, deep = hp.deep })
function policy(obs) return Gaussian(0 * obs + hp.how / 10, 0 * obs - 20), 0 end

rollout = Rollout{ env = env, policy = policy, envs = 32, horizon = 4 }
function train() rollout() end
