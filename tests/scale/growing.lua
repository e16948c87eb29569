-- A program that grows to `n` times a unit, in the direction that `what` names.
hp = Hyper{ what = "layers", n = 1, width = 32 }
steps = 1e6
env = Env("cartpole")

local function count(what) return hp.what == what and hp.n or 0 end
local function Dense(width) return Sequential{ Linear(width), tanh } end

local function Block(width, Mixer)
  return Sequential{
    Residual(Sequential{ LayerNorm(), Mixer(width) }),
    Residual(Sequential{ LayerNorm(), Linear(2 * width), gelu, Linear(width) }),
  }
end

local function OverTokens(width)
  return Sequential{
    function(x) return x:reshape(4, -1) end, Attention(width // 4, { heads = 2 }), function(x) return flatten(x) end,
  }
end

local function OverTime(width) return TimeAttention(width, { heads = 2, window = 8 }) end

body = Sequential{ Dense(hp.width) }
local function append(what, make)
  for i = 1, count(what) do body[#body + 1] = make(i) end
end
append("layers", function() return Dense(hp.width) end)
append("widths", function(i) return Dense(8 + i * 7 % 101) end)
append("blocks", function() return Block(hp.width, OverTokens) end)
append("windows", function() return Block(hp.width, OverTime) end)
append("cells", function() return GRU(hp.width) end)
append("chain", function(i) return function(x) return tanh(x + i) end end)

branches, numbers, heads, optimizers = {}, {}, {}, {}
for i = 1, count("branches") do branches[i] = Linear(4) end
for i = 1, count("numbers") do numbers[i] = Param(1) end
for i = 1, count("losses") + count("optimizers") + count("phases") do
  heads[i] = Linear(1)
  if hp.what ~= "losses" then optimizers[i] = Adam{ max_grad_norm = 0.5 } end
end
actor, critic = Actor(env, { gain = 0.1 }), Linear(1)

function policy(obs)
  local parts = { body(obs) }
  for i, branch in ipairs(branches) do parts[i + 1] = branch(obs) end
  local h = concat(parts)
  local value = critic(h)
  for i, number in ipairs(numbers) do value = value + number * i end
  return actor(h), value
end

optimizer = Adam{ lr = 1e-3, max_grad_norm = 0.5 }
rollout = Rollout{ env = env, policy = policy, envs = 16, horizon = 16 }
local ppo = PPO{ rollout = rollout, optimizer = optimizer, minibatch = 128, epochs = 1 }

function train()
  local r = ppo()
  for i = 1, count("metrics") do metric("above/" .. i, r.value:gt(i / hp.n)) end
  local total = 0
  for i, head in ipairs(heads) do
    local function loss() return mean((head(r.obs) - r.reward) ^ 2) end
    if hp.what == "losses" then total = total + loss() end
    if hp.what == "optimizers" then optimizers[i]:step(loss()) end
    if hp.what == "phases" then every(1 + i, function() optimizers[i]:step(loss()) end) end
  end
  if hp.what == "losses" then optimizer:step(total) end
end
