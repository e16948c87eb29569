-- Attention over time with no other product, so that bf16 rounds nothing.
hp = Hyper{ horizon = 40, window = 11, heads = 2, depth = 9 }
steps = 3 * hp.horizon * 2
env = Env("cartpole")
scales = Param({ 3, hp.heads * hp.depth }, uniform(-9, 9))
attention = TimeAttention(hp.heads * hp.depth, { window = hp.window })

local function attend(obs)
  local query, pair = sin(scales * (1 + obs:sum(1))):split({ 1, 2 }, 1)
  local seen, shape = attention.memory(pair), { hp.window, hp.heads, hp.depth }
  local scores = sum(seen[1]:reshape(shape) * query:reshape(hp.heads, -1), -1)
  local shares = softmax(where(seen.present:reshape(-1, 1), scores, -math.huge), 1)
  return sum(shares:reshape(hp.window, -1, 1) * seen[2]:reshape(shape), 1)
end

function policy(obs) return Categorical(0 * attend(obs):flatten():slice(1, 2)) end
rollout = Rollout{ env = env, policy = policy, envs = 3, horizon = hp.horizon }
slopes = Var(scales.shape)

function train()
  for b in rollout():minibatches{ size = 3 * hp.horizon } do slopes:set(gradients(sum(cos(attend(b.obs))))[scales]) end
end
