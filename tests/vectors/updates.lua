-- Runs the library's off-policy algorithms for four updates, as updates_cases.py runs them in PyTorch.
--
-- A real rollout and Replay serve `updates.recurrent`. The replay holds one run of each environment, and all are alike,
-- so no draw is left to chance. Each other case has stand-ins for both, whose minibatch has a row of the tables below
-- for each of the rollout's steps, and which keep the priorities that they are given.
local ENVS, HORIZON, ROWS = 2, 4, 5
steps = 4 * ENVS * HORIZON
env = Env("env.h")
local updates = rawget(_ENV, "updates")

local function row(values, step) return one_hot(step, ROWS):matmul(values:reshape(ROWS, -1)) end

local function minibatch(step, is_discrete)
  return {
    obs = row(pattern("obs"){ ROWS, 3 }, step),
    next_obs = 2 * row(pattern("next_obs"){ ROWS, 3 }, step),
    action = is_discrete and step % 3 or 1.5 * row(pattern("action"){ ROWS, 2 }, step),
    reward = 2 * row(pattern("reward"){ ROWS }, step):sum(-1),
    discount = row(concat{ 0.9, 0, 0.125, 0.81, 0.9 }, step):sum(-1),
    weight = row(concat{ 1, 0.5, 0.25, 1, 0.75 }, step):sum(-1),
  }
end

local function Mlp(name, head) return Sequential{ Linear(4, { init = pattern(name) }), tanh, head } end

local function Head(name, case)
  return QHead(case.env, { init = pattern(name .. ".head"), dueling = case.dueling, atoms = case.atoms })
end

local function Memory()
  local mix = Linear(4, { init = pattern("mix") })
  return recurrent({ 4 }, function(x, h)
    h = tanh(mix(concat{ x, h }))
    return h, h
  end)
end

-- Each gives a case its network, and returns its policy.
local policies = {}

function policies.DQN(case)
  case.env = case.options.length and env or { heads = { 3 }, choices = 3, continuous = 0 }
  local network = Mlp("network", Head("network", case))
  if case.options.length then network = Sequential{ Memory(), Head("network", case) } end
  case.network = network
  local masks = case.masks
  return function(obs)
    return EpsilonGreedy(masks and where(obs:lt(-0.81), -math.huge, network(obs)) or network(obs), 0)
  end
end

local function actor_and_critics(case, outputs)
  case.env = { heads = {}, choices = 0, continuous = 2 }
  case.network = Mlp("network", Linear(outputs, { init = pattern("network.head") }))
  case.options.critics = { Mlp("first", Head("first", case)), Mlp("second", Head("second", case)) }
  return case.network
end

-- Its noise is a function of the observation.
function policies.SAC(case)
  local network = actor_and_critics(case, 4)
  case.options.alpha_optimizer = SGD{ lr = 0.125 }
  return function(obs)
    return { rsample = function() return TanhGaussian(network(obs):chunk(2)):rsample(obs:slice(1, 2)) end }
  end
end

function policies.TD3(case)
  local network = actor_and_critics(case, 2)
  return function(obs) return Gaussian(tanh(network(obs)), -2) end
end

local played

local function stand_ins(case, policy)
  local priority, is_discrete = Var(ROWS), case.env.choices > 0
  local function samples()
    local b = minibatch(played.obs:sum(-1), is_discrete)
    return function(_, done)
      if not done then return b end
      local parts = {}
      for i = 1, ROWS do parts[i] = sum(b.priority * played.obs:eq(i - 1)) / ENVS end
      priority:set(concat(parts))
    end
  end
  case.priority = priority
  return setmetatable({ env = case.env, policy = policy, rows = 1, horizon = 1 }, { __call = function() end }),
    { size = 1, add = function() end, samples = samples }
end

local function real_parts(_, policy)
  rollout = Rollout{ env = env, policy = policy, envs = ENVS, horizon = HORIZON }
  replay = Replay{ capacity = ENVS * HORIZON, gamma = 0.9 }
  local function add(_, r)
    played = r
    replay:add(r)
  end
  return rollout, { size = 1, add = add, samples = function(_, options) return replay:samples(options) end }
end

for _, case in pairs(updates) do
  local options, policy = case.options, policies[case.algorithm](case)
  options.optimizer, options.learning_starts = SGD{ lr = 0.25 }, 0
  options.rollout, options.replay = (options.length and real_parts or stand_ins)(case, policy)
  case.train = _ENV[case.algorithm](options)
end

function train()
  updates.recurrent.train()
  for name, case in pairs(updates) do
    if name ~= "recurrent" then case.train() end
  end
end
