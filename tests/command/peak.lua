-- A fixed policy for patience.h, which is likeliest to wait, and so plays best, after iteration `peak`.
hp = Hyper{ peak = 6.0, breaks = -1.0, evaluates = true, greedy = false, host = false, envs = 4 }
sweep = { peak = Choice{ 3.0, 6.0, 14.0 } }
steps = 14 * hp.envs * 8
env = Env("patience.h", {}, { host = hp.host })
count, weight, optimizer = Var({}), Param({}, 1), SGD{ lr = 0.1 }

function policy(obs) return Categorical((2 - abs(count - hp.peak)) * obs * arange(2)) end

rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = 8 }
replay = Replay{ capacity = 1 << 22, gamma = 0.9 }
evaluation = hp.evaluates and Evaluate{ every = 3, episodes = 12, greedy = hp.greedy }

function train()
  replay:add(rollout())
  count:set(count + 1)
  for b in replay:samples{ size = 8, count = 1 } do
    optimizer:step(mean((weight - b.reward) ^ 2) / (1 - count:eq(hp.breaks)))
  end
end
