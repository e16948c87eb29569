-- Keeps 16 steps of seats.h, whose values spell out their steps' contexts. Each metric is the total error in finding
-- those values again in training.
hp = Hyper{ turns = false, respawn = false, banks = false, horizon = 4 }
steps = 1e6
env = Env("seats.h", { agents = 3, turns = hp.turns, respawn = hp.respawn })
actor, kept, replay = Actor(env), Archive(16 // hp.horizon), Replay{ capacity = 400 }

local function spell(step) return step.prev_action + 4 * step.first + 8 * step.seat + 32 * step.prev_reward end

-- The step goes to the function that asks for it, and is no mask for the others.
body = Sequential{
  function(obs, step) return concat{ sin(obs), step.prev_reward / 16, step.prev_action, step.seat }:reshape(7, 1) end,
  Residual(Attention(1)),
  function(x, mask) return mask == nil and flatten(x) end,
}

function policy(obs, step) return actor(body(obs, step)), spell(step) end

pool = hp.banks and Pool{ size = 1, banks = 1 }
rollout = Rollout{ env = env, policy = policy, envs = 6, horizon = hp.horizon, opponents = pool or nil }

local function compare(name, b)
  local pi, value = policy(b.obs, b.step)
  local miss = abs(value - b.value) + abs(pi:log_prob(b.action) - b.log_prob):gt(0.05)
  local goes_on = (1 - b.terminated) * (hp.turns and 1 - b.truncated or 1)
  metric(name, sum(miss + goes_on * abs(spell(b.next_step) - b.next_value)))
end

function train()
  local r, fields = rollout(), {}
  for name in ("obs action log_prob reward terminated truncated value next_value"):gmatch("%S+") do
    fields[name] = r[name]
  end
  for b in r:minibatches{ size = 9 } do compare("minibatch", b) end
  kept:add(r, fields)
  compare("archive", kept:batch())
  replay:add(r)
  for b in replay:samples{ size = 64 } do compare("replay", b) end
end
