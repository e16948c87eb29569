-- Draws from the six rows that dataset_test.c writes. Each field is a formula of `id`, so `wrong` must stay 0.
hp = Hyper{ gamma = 0.5, lr = 0.1 }
sweep = { lr = Uniform(0.05, 0.1) }
steps = 4
local dataset = Dataset("data.safetensors", { gamma = hp.gamma })
env = Env("env.h")
norm, actor = RunningNorm(), Actor(env)
optimizer = SGD{ lr = hp.lr }
-- It counts the steps since its state was last zeroed.
age = recurrent({ 1 }, function(_, count) return count, count + 1 end)

function policy(obs) return actor(norm(obs)) end
rollout = Rollout{ env = env, policy = policy, envs = 2, horizon = 4 }

local function wrong(x, wanted) metric("wrong", sum(abs(x - wanted), -1)) end

function train()
  for b in dataset:samples{ size = 32, count = 2 } do
    local id = b.id:reshape(1)
    wrong(b.obs, concat{ id, 0 * id, 0 * id + 255 })
    wrong(concat{ b.reward, b.half, b.brain, b.weight }, concat{ id / 4, -id, 2 * id, 0 * id + 1 })
    wrong(b.discount, where(id:eq(2), 0, hp.gamma))
    wrong(masked(0 * b.obs):lt(0), eq(arange(3), 0))
    wrong(masked(0 * b.next_obs):lt(0), eq(arange(3), 2) * (1 - b.terminated))
    b.priority = b.reward
    metric("first", b.id:eq(0))
    metric("last", b.id:eq(5))
    optimizer:step(-mean(policy(b.obs):log_prob(b.action)))
  end
  for b in dataset:samples{ size = dataset.size * 2, length = dataset.size } do
    wrong(age(b.obs), where(b.id:eq(5), 0, b.id % 3))
  end
end
