-- A network of many equal layers, which must share their code and still each use their own weights and draws.
hp = Hyper{ layers = 1, width = 4, windows = false }
steps = 1e6

local function Layer()
  local layer = { Linear(hp.width), hp.windows and TimeAttention(hp.width, { window = 3 }) or nil, norm = LayerNorm() }
  return setmetatable(layer, {
    __call = function(self, x)
      local y = tanh(self[1](self.norm(x))) * (1 + rand(x))
      return x + 0.1 * (hp.windows and self[2](y) or y)
    end,
  })
end
body, critic = Sequential{ Linear(hp.width), Stack(hp.layers, Layer) }, Linear(1)

-- The actions ignore the network, so rounding cannot change the data.
env = Env("../oracle/drift.h")
local function policy(obs) return Categorical(0 * obs:slice(1, 3)), critic(body(obs)) end
rollout = Rollout{ env = env, envs = 4, horizon = 16, policy = policy }
optimizer = SGD{ lr = 1, momentum = 0.5, max_grad_norm = 0.5 }

function train()
  for b in rollout():minibatches{ size = 64 } do
    local _, value = policy(b.obs)
    optimizer:step(mean((value - b.reward - b.value) ^ 2))
  end
end
