-- Each case scores, or goes wrong in its own way.
hp = Hyper{ case = "one" }
sweep = { case = Choice{ "one", "nan", "memory", "crash", "hang", "two" } }
steps = 32
env = Env("trouble.h", { reward = hp.case == "two" and 2 or 1, crash = hp.case == "crash", hang = hp.case == "hang" })

weight = Param({ 2 }, randn)
function policy(obs) return Categorical(obs * weight), 0 end

local vast = hp.case == "memory" -- a field of four terabytes
optimizer = SGD{ lr = 0.1 }
rollout = Rollout{ env = env, policy = policy, envs = vast and 1 << 20 or 8, horizon = vast and 1024 or 1 }

function train()
  local r = rollout()
  r.wide = one_hot(r.action, vast and 1024 or 2) * r.obs
  for b in r:minibatches{ size = vast and 1024 or 8, count = 1 } do
    local miss = b.wide:sum(-1) * weight
    optimizer:step(mean(hp.case == "nan" and sqrt(-1 - miss * miss) or miss * miss))
  end
end
