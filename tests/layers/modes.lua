-- Shows what Dropout and BatchNorm do in each place where they may be called, in a game with turns and frozen
-- opponents. Each result is a Var of `seen`.
hp = Hyper{ p = 0.25 }
steps = 3 * 64 * 2 * 3
env = Env("kuhn")
drop, still, norm, head = Dropout(hp.p), Dropout(), BatchNorm({ momentum = 0.5 }), Actor(env)
teacher, critic = freeze(Sequential{ BatchNorm(), still }), BatchNorm({ momentum = 1 })
stack, twin, seen = Sequential{ Linear(4), BatchNorm() }, copy({ critic, drop }), {}

local function note(name, x)
  seen[name] = Var({})
  seen[name]:set(x)
end

local function gap(a, b) return amax(abs(a - b)) end

-- One Dropout is called twice, and another is built at each call.
local function masks(obs)
  local ones = 1 + 0 * obs:sum(-1) * arange(20)
  return concat{ drop(ones), drop(2 * ones) / 2, Dropout(hp.p)(ones) }
end

function policy(obs)
  local drawn = keep("drawn", masks(obs))
  return head(concat{ drawn, norm(obs) }), 0, drawn
end

rollout = Rollout{ env = env, policy = policy, envs = 64, horizon = 3, opponents = Pool{ banks = 1, size = 1 } }
replay, archive, worst = Replay{ capacity = 384 }, Archive(2), Var({})

local function compare_replay(b)
  local pi, _, drawn = policy(b.obs)
  worst:set(max(worst, gap(drawn, b.drawn)))
  return pi
end

local function note_masks(r)
  local first, second, third = r.drawn:eq(0):chunk(3)
  note("dropped", mean(r.drawn:eq(0)))
  note("largest", amax(r.drawn))
  note("dropped_twice", max(mean(first * second), max(mean(first * third), mean(first * first:next()))))
  note("dropped_with_neighbour", mean(first:slice(1, 19) * first:slice(2, 19)))
end

local function note_samples(b)
  local x = 5 + 3 * b.obs:slice(1, 3)
  note("drawn_dropped_twice", mean(masks(b.obs):eq(0) * b.drawn:eq(0)))
  note("twin_dropped", mean(twin[2](1 + 0 * b.drawn):eq(0)))
  note("batch_mean", mean(critic(x):slice(1, 1)))
  note("batch_square", mean(critic(x) ^ 2))
  note("bias_gradient", amax(abs(gradients(mean(exp(stack(x))))[stack[1].bias])))
  note("sample_mean", mean(x:slice(1, 1)))
  local by_running = (x - critic.running_mean) / sqrt(critic.running_var + 1e-5)
  note("held_gap", gap(with_running_stats(critic, x), by_running))
  note("unmoved_gap", max(gap(twin[1](x), x / math.sqrt(1 + 1e-5)), gap(teacher(x), x / math.sqrt(1 + 1e-5))))
end

function train()
  local r = rollout()
  note_masks(r)
  for b in r:minibatches{ size = 128, epochs = 2, accumulate = 2 } do
    local miss = compare_replay(b):log_prob(b.action) - b.log_prob
    -- Later rollouts hold moves that were made with earlier statistics.
    worst:set(max(worst, amax(abs(miss)) * progress:eq(0)))
  end
  archive:add(r, { obs = r.obs, drawn = r.drawn })
  for b in archive:batch():minibatches{ size = 192 } do compare_replay(b) end
  replay:add(r)
  for b in replay:samples{ size = 256 } do note_samples(b) end
end
