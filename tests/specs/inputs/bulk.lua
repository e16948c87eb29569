-- A replay of 4 MiB of observations, which 64 iterations fill. That makes it bulk state.
hp = Hyper{ host = false, spoil = -1.0 }
steps = 1e9
env = Env("bulk.h", {}, { host = hp.host })
q = Linear(2)
ballast = Var({ 20000 }) -- so that a checkpoint is larger than a piece
count = Var({})

local function values(obs) return q(obs:slice(1, 4) / 255) end
function policy(obs) return Categorical(values(obs)) end

optimizer = SGD{ lr = 0.01 }
rollout = Rollout{ env = env, policy = policy, envs = 16, horizon = 2 }
replay = Replay{ capacity = 2048, priority_alpha = 0.5 }

function train()
  local r = rollout()
  count:set(count + 1)
  ballast:set(ballast + 1)
  r.note = r.reward + 1 / (count - hp.spoil) -- infinite in iteration `spoil`, and in no loss
  replay:add(r)
  for b in replay:samples{ size = 4 } do
    local miss = b.reward + b.discount * detach(values(b.next_obs):amax(-1)) - gather(values(b.obs), b.action)
    optimizer:step(mean(b.weight * miss * miss))
    b.priority = miss
    metric("note", mean(b.note))
  end
end

sweep = { spoil = Uniform(-2, -1) }
