-- `rate` is wide, but the same for every feature. The loop before two scans reads what it is made of from a buffer, and
-- the loop after them computes that afresh, where it does not vary along the features. All four become one loop.
steps = 1e6
env = Env("../../oracle/drift.h")
first, second, actor, critic = Linear(16), Linear(16), Actor(env), Linear(1)

local rate
local function Decay(factor)
  return recurrent({ { 16 } }, function(x, state)
    state = state * (factor or rate) + x
    return state, state
  end)
end
by_rate, by_half = Decay(), Decay(0.5)

function policy(obs)
  local spread = Gaussian(obs:slice(1, 1), arange(16)).mean + 0.1
  rate = spread * 0.7
  local features = by_half(by_rate(second(first(obs) * spread))) * (rate * rate + 1)
  return actor(features), critic(features)
end

rollout = Rollout{ env = env, policy = policy, envs = 4, horizon = 16 }
train = PPO{ rollout = rollout, optimizer = SGD{ lr = 0.05 }, minibatch = 32, epochs = 1 }
