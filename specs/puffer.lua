-- PufferLib's default network, on any environment that is written for PufferLib 4.0 or 5.0:
--
--     tabula train specs/puffer.lua env=/path/to/PufferLib/ocean/breakout parameters=frameskip=3,paddle_width=50
hp = Hyper{
  env = "puffer/ocean/corridor", parameters = "",
  total_agents = 1024, horizon = 64, hidden = 128, layers = 4, reset_memory = true,
  minibatch = 8192, replay_ratio = 1.0, lr = 0.015, momentum = 0.95, max_grad_norm = 1.5,
  gamma = 0.995, lambda = 0.9, clip = 0.2, value_clip = 0.2, value_coef = 2.0, entropy_coef = 0.001,
}
steps = 10e6

local parameters = {}
for item in hp.parameters:gmatch("[^,]+") do
  local key, value = item:match("^%s*(.-)%s*=%s*(.-)%s*$")
  if not key then error("write parameters as key=value,key=value, not '" .. item .. "'") end
  parameters[key] = tonumber(value) or value
end
env = Env("puffer:" .. hp.env, parameters)

-- Network
encoder = Linear(hp.hidden, { bias = false, gain = math.sqrt(2) })
memory = Stack(hp.layers, MinGRU, hp.hidden)
actor = Actor(env, { bias = false })
critic = Linear(1, { bias = false })

function policy(obs)
  local h = memory(encoder(obs))
  return actor(h), critic(h)
end

-- The order of PufferLib's .bin files, for --init
raw_weights{ align = 8, encoder, { actor, critic }, actor.log_sigma or {}, table.unpack(memory) }

-- Training
optimizer = Muon{ lr = cosine_decay(hp.lr), momentum = hp.momentum, max_grad_norm = hp.max_grad_norm }
rollout = Rollout{
  env = env, policy = policy, envs = math.ceil(hp.total_agents / env.agents), horizon = hp.horizon,
  reset_memory = hp.reset_memory,
}

train = PPO{
  rollout = rollout, optimizer = optimizer, minibatch = hp.minibatch, replay_ratio = hp.replay_ratio,
  gamma = hp.gamma, lambda = hp.lambda, clip = hp.clip, value_clip = hp.value_clip,
  value_coef = hp.value_coef, entropy_coef = hp.entropy_coef,
  fresh_advantages = true, normalize_advantages = false, reward_clip = 1,
}
