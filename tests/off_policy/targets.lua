-- What the algorithms aim at, on gate.h. All draw from one replay, and show their targets through their priorities.
hp = Hyper{ learning_starts = 256 }
steps = 1e6
env = Env("gate.h")
seen = { played = Var({}) }

-- The network's values are (1, 2) in each state, and its target's stay at (5, 3).
q = Param(2, { 5, 3 })
function policy(obs) return EpsilonGreedy(q + 0 * obs, 0) end

rollout = Rollout{ env = env, policy = policy, envs = 64, horizon = 2 }
replay = Replay{ capacity = 1024, gamma = 1 }

---A replay that only draws from the real one, and shows `watch` each minibatch, with its priority.
local function watched(watch)
  local function samples(_, options)
    local draw, shown = replay:samples(options), nil
    return function()
      if shown then watch(shown) end
      local b = draw()
      shown = b and setmetatable({}, { __index = b })
      return shown
    end
  end
  return { size = 1, add = function() end, samples = samples }
end

---A rollout that does nothing.
local function idle(parts)
  parts.env, parts.rows, parts.horizon = parts.env or env, 1, 1
  return setmetatable(parts, { __call = function() end })
end

local function mean_where(condition, x) return sum(condition * x) / sum(condition) end

local function dqn(name, double)
  seen[name] = Var(2)
  return DQN{
    rollout = idle{ policy = policy }, optimizer = SGD{ lr = 0 }, double = double, learning_starts = 0,
    replay = watched(function(b)
      local target = gather(q, reshape(b.action, {})) + b.priority
      seen[name]:set(concat{ mean_where(b.obs, target), mean_where(1 - b.obs, target) })
    end),
  }
end

-- Its critic gives the next action less 0.9 at the next step, and 0 at this one.
aim, slope = Param(1, 0.9), Param(1, 1)
seen.smoothing = Var(3)
others = {
  dqn("plain", false), dqn("double", true),
  TD3{
    rollout = idle{
      env = { heads = {}, choices = 0, continuous = 1 }, policy = function(obs) return Gaussian(aim + 0 * obs) end,
    },
    critics = { function(obs, action) return slope * (action - 0.9) * (1 - obs) end },
    optimizer = SGD{ lr = 0 }, learning_starts = 0, batch_size = 4096,
    replay = watched(function(b)
      local noise = b.priority * b.obs
      local at_bound, at_clip = abs(noise - 0.1):lt(1e-6), noise:gt(0.49999)
      seen.smoothing:set(concat{ amax(noise), mean_where(b.obs, at_bound), mean_where(b.obs, at_clip) })
    end),
  },
}

optimizer = Adam{ lr = 0 }
learn = DQN{
  rollout = rollout, optimizer = optimizer, learning_starts = hp.learning_starts, batch_size = 16,
  replay = {
    size = 1, samples = function(_, options) return replay:samples(options) end,
    add = function(_, r)
      seen.played:set(sum(r.action * (1 - r.obs)) / 64)
      replay:add(r)
    end,
  },
}

local atoms = Atoms{ count = 3, low = -1, high = 1 }
seen.projected = Var{ 4, 3 }

function train()
  q:set(concat{ 1, 2 })
  learn()
  for _, other in ipairs(others) do other() end
  local certain, even = atoms(concat{ -math.huge, 0, -math.huge }), atoms(concat{ 0, 0, 0 })
  local rows = { certain:project(1, 1), certain:project(0.25, 1), even:project(0.5, 1), even:project(-7, 0) }
  seen.projected:set(concat(rows):reshape(4, 3))
end
