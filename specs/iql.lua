-- Implicit Q-learning, for continuous actions. It values only actions that the dataset has, and clones the better of
-- them, so it can play better than the policy that it learns from. To make a dataset of poor play:
--
--     tabula train pendulum --stop-after 10 --out runs/poor
--     tabula eval runs/poor --episodes 500 --record pendulum.safetensors
hp = Hyper{
  env = "pendulum", data = "pendulum.safetensors", hidden = 64, batch = 256, updates = 100,
  lr = 3e-3, gamma = 0.95, tau = 0.05, expectile = 0.8, beta = 10.0, reward_scale = 0.1,
}
steps = 100 -- iterations, since no environment steps
env = Env(hp.env)
dataset = Dataset(hp.data, { gamma = hp.gamma })

-- Networks
local function Mlp(head) return Sequential{ Linear(hp.hidden), relu, Linear(hp.hidden), relu, head } end
actor, value, critics = Mlp(Actor(env, { gain = 0.1 })), Mlp(Linear(1)), { Mlp(Linear(1)), Mlp(Linear(1)) }
targets = copy(critics)

function policy(obs) return actor(obs) end

local function q_values(nets, b)
  local x = concat{ b.obs, b.action }
  return nets[1](x):sum(-1), nets[2](x):sum(-1)
end

-- Training. The rollout only plays evaluations.
optimizer = Adam{ lr = cosine_decay(hp.lr) }
rollout = Rollout{ env = env, policy = policy, envs = 64, horizon = 32 }

-- No loss reaches another's network, so one step takes all three.
local function update(b)
  local advantage = min(q_values(targets, b)) - value(b.obs):sum(-1)
  local value_loss = mean(where(advantage:gt(0), hp.expectile, 1 - hp.expectile) * advantage ^ 2)

  local target = detach(hp.reward_scale * b.reward + b.discount * value(b.next_obs):sum(-1))
  local q1, q2 = q_values(critics, b)
  local q_loss = mean((q1 - target) ^ 2 + (q2 - target) ^ 2)

  local weight = detach(min(exp(hp.beta * advantage), 100))
  local policy_loss = -mean(weight * policy(b.obs):log_prob(b.action))

  optimizer:step(value_loss + q_loss + policy_loss)
  follow(targets, critics, hp.tau)
  metric("value_loss", value_loss)
  metric("q_loss", q_loss)
  metric("policy_loss", policy_loss)
end

function train()
  for b in dataset:samples{ size = hp.batch, count = hp.updates } do update(b) end
end
