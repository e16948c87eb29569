-- PPO with up to 1,024 agents in each environment, in two teams. The return is the cells that an agent won in 32 steps.
hp = Hyper{
  agents = 1024, teams = true, seats = 2048, horizon = 8, hidden = 32, epochs = 1,
  lr = 2e-2, gamma = 0.8, lambda = 0.8, entropy_coef = 0.003,
}
steps = 3e6
env = Env("turf", { agents = hp.agents, size = math.ceil(3 * math.sqrt(hp.agents)) })

-- Network. With `teams`, each has a body of its own, and a seat runs only its team's.
local function body() return Sequential{ flatten, Linear(hp.hidden), relu, Linear(hp.hidden), relu } end
yellow = body()
blue = hp.teams and body() or nil
actor = Actor(env, { gain = 0.1 })
critic = Linear(1, { gain = 0.1 })

function policy(obs, step)
  local h = yellow(obs)
  if hp.teams then h = where(step.seat:lt(env.agents // 2), h, blue(obs)) end
  return actor(h), critic(h)
end

-- Training. There are about so many `seats`, in two minibatches of whole environments.
local half = math.max(1, hp.seats // (2 * hp.agents))
optimizer = Adam{ lr = linear_decay(hp.lr), max_grad_norm = 0.5 }
rollout = Rollout{ env = env, policy = policy, envs = 2 * half, horizon = hp.horizon }

train = PPO{
  rollout = rollout, optimizer = optimizer, minibatch = half * hp.agents * hp.horizon, epochs = hp.epochs,
  gamma = hp.gamma, lambda = hp.lambda, entropy_coef = hp.entropy_coef,
}
