-- A recurrent network that makes itself up from the number `program`, to stress kernels whose values are in registers.
-- It keeps every gradient, scaled so that an error in one shows. `layer` chooses its first layer, from 1.
hp = Hyper{ program = 1, width = 0, segments = 0, horizon = 0, layer = 0, depth = 0, accumulate = 1 }
steps = 1e6

local state = hp.program
local function roll(sides)
  state = state + 0x9e3779b97f4a7c15
  local bits = (state ~ state >> 30) * 0xbf58476d1ce4e5b9
  bits = (bits ~ bits >> 27) * 0x94d049bb133111eb
  return (bits >> 33) % sides + 1
end
local function pick(list) return list[roll(#list)] end
local function given(setting, otherwise) return setting > 0 and setting or otherwise end

local width = given(hp.width, pick{ 9, 16, 20, 33, 40, 64, 100, 150 })
local horizon = given(hp.horizon, pick{ 3, 8, 16, 21, 32, 60, 64, 70 })
local segments = given(hp.segments, pick{ 100, 200 } // horizon + 1)

local function Dense(outputs) return Linear(outputs or width, { bias = roll(2) == 1, gain = 1.5 }) end
local function itself(layer) return layer, layer end

-- A MinGRU's candidate has a kink at 0, where its slope goes from 1/4 to 1. After another layer, a bf16 operand that
-- rounds the other way can carry a sample across it, which no reference could follow. This one keeps the slope of 1/4.
local function SmoothMinGRU()
  local layers = { Linear(3 * width, { bias = false }) }
  layers[2] = recurrent({ width }, function(x, h)
    local hidden, gate, highway = layers[1](x):chunk(3)
    h = lerp(h, where(hidden:ge(0), hidden / 4 + 0.5, sigmoid(hidden)), sigmoid(gate))
    return lerp(x, h, sigmoid(highway)), h
  end)
  return layers, layers[2]
end

-- Each is given its depth, and gives a table of variables, and a function from `width` features to as many.
local LAYERS = {
  function(depth)
    if depth > 1 then return SmoothMinGRU() end
    return itself(MinGRU(width))
  end,
  function() return itself(GRU(width)) end,
  function() return itself(LSTM(width)) end,
  function() -- a linear recurrence that is nobody's library layer
    local layers = { Dense(2 * width) }
    layers[2] = recurrent({ width }, function(x, h)
      local rate, target = layers[1](x):chunk(2)
      h = lerp(h, tanh(target), 0.2 * sigmoid(rate))
      return gelu(x) + h, h
    end)
    return layers, layers[2]
  end,
  function() -- an elementwise recurrence that is not linear
    local layers = { Dense(), weight = Param({ width }, uniform(0.5, 1)) }
    layers[2] = recurrent({ width }, function(x, h)
      h = tanh(0.3 * layers[1](x) + layers.weight * h)
      return h, h
    end)
    return layers, layers[2]
  end,
  function() -- reductions over the features
    local layers = { Dense(), LayerNorm() }
    return layers, function(x) return layers[2](layers[1](x)) + x / (1 + amax(abs(x), -1, true)) end
  end,
  function() -- slices, joins and reductions that no gate slices suit
    local layers = { Dense(width + 5), Dense() }
    return layers, function(x)
      local y = layers[1](x)
      local pairs_summed = concat{ y:slice(3, width), x }:reshape(-1, 2):sum(-1)
      return layers[2](tanh(concat{ pairs_summed:reshape(-1), y:slice(1, 2) }))
    end
  end,
  function() -- through a narrow value, and one matrix used twice
    local layers = { Dense(pick{ 3, 8, 18 }), Dense(), Dense() }
    return layers, function(x) return layers[3](tanh(layers[3](x + layers[2](softmax(layers[1](x)))))) end
  end,
}

encoder, layers, actor, critic = Dense(), {}, Linear(pick{ 3, 18 }), Linear(1)
local calls = {}
for i = 1, given(hp.depth, 2) do
  local chosen = pick{ 1, 1, 2, 3, 4, 4, 5, 5, 6, 6, 7, 8 }
  layers[i], calls[i] = LAYERS[i == 1 and given(hp.layer, chosen) or chosen](i)
end

local function features(obs)
  local x = encoder(obs)
  for _, call in ipairs(calls) do x = call(x) end
  return x
end

-- CartPole's episodes are long enough for a state to cross many threads, and the others are often cut off. The actions
-- ignore the network, so rounding cannot change the data.
local choices = pick{ 2, 2, 3 }
env = Env(choices == 2 and "cartpole" or "../oracle/drift.h")
rollout = Rollout{
  env = env, envs = 2 * segments, horizon = horizon,
  policy = function(obs) return Categorical(0 * obs:slice(1, choices)), critic(features(obs)) end,
}
results = {}

local function learn(b)
  local x = features(b.obs)
  local value = critic(x):reshape{}
  metric("drift_from_the_rollout", 10 * abs(value - b.value))
  local loss = mean((value - b.advantage) ^ 2) + mean(log_softmax(actor(x)):slice(2, 2) * (1 + b.next_value))
  metric("loss", loss)
  for _, gradient in pairs(gradients(loss)) do
    results[#results + 1] = Var(gradient.shape)
    results[#results]:set(100 * gradient)
  end
end

function train()
  local r = rollout()
  r.advantage = 0.1 * gae(r, 0.99, 0.95)
  for b in r:minibatches{ size = segments * horizon, count = 2, accumulate = hp.accumulate } do learn(b) end
end
