-- QMIX (Rashid et al., 2018) on a cooperative task. Each agent acts on its own values, and learns through the team's
-- value, which a mixer makes of them all. With mixer=vdn that is their sum (Sunehag et al., 2018).
hp = Hyper{
  mixer = "qmix", agents = 2, size = 5, envs = 32, hidden = 64, mixing = 8, batch_size = 256, capacity = 100000,
  learning_starts = 5000, lr = 3e-3, gamma = 0.9, n_step = 1, target_update_interval = 2000, exploration = 0.4,
}
steps = 500e3
env = Env("plates", { agents = hp.agents, size = hp.size })

-- Networks
network = Sequential{ Linear(hp.hidden), relu, Linear(hp.hidden), relu, QHead(env, { dueling = true }) }

function policy(obs)
  return EpsilonGreedy(network(obs), lerp(1, 0.05, min(progress / hp.exploration, 1)))
end

-- The team's observations give the mixer's weights. None is negative, so each agent's best action is the team's.
local function QMixer(n)
  local first, second = Linear((env.agents + 1) * n), Linear(n)
  local offset = Sequential{ Linear(n), relu, Linear(1) }
  return function(value, obs)
    local state = flatten(all_agents(obs))
    local weights, bias = first(state):reshape(-1, n):split({ env.agents, 1 }, 1)
    local hidden = sum(all_agents(value):reshape(-1, 1) * abs(weights), 1) + flatten(bias)
    local elu = where(hidden:gt(0), hidden, exp(min(hidden, 0)) - 1)
    return sum(elu * abs(second(state)), 1) + offset(state)
  end
end

local function VDN()
  return function(value) return sum(all_agents(value), 1) end
end

local Mixer = ({ qmix = QMixer, vdn = VDN })[hp.mixer] or error("mixer must be qmix or vdn, not " .. hp.mixer)
mixer = Mixer(hp.mixing)

-- Training
optimizer = Adam{ lr = linear_decay(hp.lr), max_grad_norm = 10 }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = 1 }
replay = Replay{ capacity = hp.capacity, gamma = hp.gamma, n_step = hp.n_step }

train = DQN{
  rollout = rollout, replay = replay, optimizer = optimizer, mixer = mixer, double = true, batch_size = hp.batch_size,
  learning_starts = hp.learning_starts, target_update_interval = hp.target_update_interval,
}
