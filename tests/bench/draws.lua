-- Fills a prioritised replay with random play. From then on, each iteration draws minibatches and gives them new
-- priorities, and does nothing else with them.
hp = Hyper{ capacity = 100000, envs = 1000, size = 256, count = 1000 }
steps = 1e9
env = Env("cartpole")

function policy(obs) return Categorical(0 * obs:slice(1, 2)) end

rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = 1 }
replay = Replay{ capacity = hp.capacity, gamma = 0.99, priority_alpha = 0.6, priority_beta = 0.4 }

function train()
  replay:add(rollout())
  when(replay.size:ge(hp.capacity), function()
    for b in replay:samples{ size = hp.size, count = hp.count } do
      local change = sum(b.next_obs - b.obs, -1)
      metric("change", b.weight * change)
      b.priority = change * rand(change)
    end
  end)
end
