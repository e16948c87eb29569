-- Logs advantages, values and memory for each step of script.h. The metric "x2" is x at a segment's second step.
hp = Hyper{ horizon = 3, ending = 0.0, memory_worth = 0.0 }
steps = 1000
env = Env("script.h")

-- `nudge` is 0. Its gradient shows which steps the last step's memory depends on.
nudge, influence = Param(hp.horizon), Var(hp.horizon)

local function position(obs) return obs:slice(2, 1) % hp.horizon end

-- h = h + 0.5 (1 - h), and beside it the same scaled by the environment's mark, which a mix-up of rows would spoil.
memory = recurrent({ 2 }, function(obs, h)
  local target = concat{ 1, obs:slice(3, 1) }
  h = h + 0.5 * (target - h) + sum(nudge * one_hot(position(obs), hp.horizon), -1)
  return h / target, h
end)

function policy(obs)
  local plain, marked = memory(obs):chunk(2)
  local pi = Categorical(where(arange(3):eq(hp.ending), 0, -math.huge))
  return pi, obs:slice(1, 1) + hp.memory_worth * plain, plain, marked
end

rollout = Rollout{ env = env, policy = policy, envs = 6, horizon = hp.horizon }

local function log_steps(name, x, obs)
  for step = 1, hp.horizon do metric(name .. step, hp.horizon * x * position(obs):eq(step - 1)) end
end

function train()
  local r = rollout()
  log_steps("advantage", gae(r, 0.9, 0.5), r.obs)
  log_steps("next_value", r.next_value, r.obs)
  log_steps("acted", r.value - r.obs:slice(1, 1), r.obs)
  metric("normalized", abs(normalize(2 * r.reward)))
  for b in r:minibatches{ size = 3 * hp.horizon, epochs = 2 } do
    local _, _, plain, marked = policy(b.obs)
    log_steps("replayed", plain, b.obs)
    log_steps("marked", marked, b.obs)
    influence:set(gradients(hp.horizon * mean(plain * position(b.obs):eq(hp.horizon - 1)))[nudge])
  end
end
