-- Policies to export. Each iteration keeps its rollout, and then learns from it.
hp = Hyper{ kind = "mingru", gain = 1.5 }
steps = 3 * 4 * 100
env = Env("noise.h")

local function Leaky(n)
  local gates, scale = Linear(2 * n), Param({ n }, uniform(0.5, 1))
  return recurrent({ n, { 2, n } }, function(x, h, past)
    local rate, target = gates(x):chunk(2)
    h = lerp(h, tanh(target) * softplus(scale), sigmoid(rate))
    local newest = sin(hp.gain * h) / (1 + abs(amax(past, 1))) + progress
    return gelu(x) + newest, h, concat({ past:slice(2, 1, 1), newest:reshape{ 1, n } }, 1)
  end)
end

-- A distribution of the spec's own, with a field whose name is a keyword in C.
local function Own(inner, short)
  local own = { inner = inner, short = short }
  function own.sample() return inner:sample() end
  function own.mode() return inner:mode() end
  function own.log_prob(_, action) return inner:log_prob(action) end
  return own
end

local kinds = {}
function kinds.mingru() return { flatten, Linear(8), Stack(2, MinGRU, 8) } end
function kinds.chained() return { flatten, function(x) return x:slice(4, 2) end, Linear(16), MinGRU(16) } end
function kinds.lstm() return { RunningNorm(), flatten, Linear(8), LSTM(8), LayerNorm(), GRU(6) } end

function kinds.noisy()
  local weight = Param({ 8, 8 }, uniform(-0.3, 0.3))
  return { flatten, Linear(8), function(x) return (x * rand(x) + randn(x)):matmul(weight * rand(weight)) end }
end

function kinds.own()
  local function with_step(x, step) return concat{ x, step.seat + step.first, step.prev_reward, step.prev_action } end
  return { flatten, with_step, Linear(8), Leaky(8) }
end

function kinds.convolutional()
  return {
    Conv2d(4, 3, { padding = 1 }), BatchNorm(), relu, MaxPool2d(2, { stride = 1, padding = 1 }),
    Conv2d(4, 2, { stride = 2 }), GroupNorm(2), silu, AvgPool2d(2, { stride = 1 }), flatten,
    Dropout(0.5 * progress:lt(0.5)), -- so it drops nothing from the rollout that is compared
    Linear(8),
  }
end

function kinds.temporal()
  local function recent(x) return cumsum(history(x, 3), 1) end
  return {
    flatten, Linear(4), recent, flatten, Linear(4), RMSNorm(), Residual(TimeAttention(4, { window = 5, heads = 2 })),
    GatedTransformer(4, { window = 3, hidden = 4 }),
  }
end

function kinds.tokens()
  local function tokens(x) return clamp(floor(3 * x:slice(1, 4)), 0, 4) end
  local order, scales = (7 * arange(16)) % 16, Param({ 2, 70 }, uniform(0.5, 1))
  local function picks(x) -- of a value, by numbers that vary and by constants; and of a Param, by both
    local places, long = floor(8 * x:gt(0) + order / 2), concat{ x, -x, sin(x) }
    return gather(long, 3 * places) * gather(long, 2 * order) + flatten(gather(scales, 4 * places:reshape(2, 8)))
      * gather(flatten(scales), order)
  end
  return { flatten, tokens, Embedding(5, 4), Attention(4, { heads = 2 }), flatten, picks }
end

-- Only the exports compute these, so they are compared with each other.
local layouts = {
  function(x) return x:permute(3, 1, 2) + x:slice(2, 1, 2):permute(3, 1, 2) end,
  function(x) return concat({ x:slice(2, 3, 3), 2 * x:transpose() }, 3) end,
  function(x) return (x:slice(1, 1, 3) + 0 * arange(3)):amax(2) end,
  MaxPool2d(3, { stride = 2, padding = 1 }),
  MaxPool2d(2, { stride = 3, dilation = { 4, 1 }, ceil_mode = true }),
  AvgPool2d({ 3, 2 }, { stride = 2, padding = { 1, 0 }, ceil_mode = true, count_include_pad = false }),
  Conv2d(3, 1),
  Conv2d(2, 2, { stride = 3, dilation = { 1, 2 }, bias = false }),
  Conv2d(2, { 1, 3 }, { stride = { 2, 1 }, padding = { 0, 3 } }),
  Conv2d(2, { 5, 2 }),
  Sequential{ function(x) return x:reshape(5, 5, 2):permute(3, 1, 2) end, Conv2d(2, 3, { stride = 2 }) },
  Sequential{ function(x) return x:reshape(2, 1, 5, 5) end, Conv2d(2, 2, { stride = 2, padding = 1 }) },
}

local function laid_out(obs)
  local parts = {}
  for i, layout in ipairs(layouts) do parts[i] = flatten(layout(obs)) end
  return concat(parts)
end

body = Sequential(kinds[hp.kind]())
actor, critic, kept = Actor(env, { gain = 3 }), Linear(1), Archive(1)

function policy(obs, step)
  local h = body(obs, step)
  local field = hp.kind == "own" and h or hp.kind == "convolutional" and laid_out(obs)
  return field and Own(actor(h), field) or actor(h), critic(h)
end

optimizer = Adam{ lr = 1e-2 }
rollout = Rollout{ env = env, policy = policy, envs = 4, horizon = 100 }

function train()
  local r = rollout()
  kept:add(r, {
    obs = r.obs, legal = masked(0 * flatten(r.obs):slice(1, 5)):eq(0), action = r.action, log_prob = r.log_prob,
    value = r.value, ended = max(r.terminated, r.truncated),
    prev_reward = r.step.prev_reward, first = r.step.first, seat = r.step.seat,
  })
  for b in r:minibatches{ size = 400 } do
    local pi, value = policy(b.obs, b.step)
    optimizer:step(mean((value - b.reward) ^ 2 - pi:log_prob(b.action) * b.reward))
  end
end
