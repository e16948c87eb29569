-- Behaviour cloning: a policy learns to give the actions of a dataset, and never acts while it learns. To make one:
--
--     tabula train cartpole --out runs/teacher
--     tabula eval runs/teacher --record cartpole.safetensors
hp = Hyper{ env = "cartpole", data = "cartpole.safetensors", hidden = 64, batch = 256, updates = 50, lr = 3e-3 }
steps = 100 -- iterations, since no environment steps
env = Env(hp.env)
dataset = Dataset(hp.data)

-- Network
body = Sequential{ flatten, Linear(hp.hidden), relu, Linear(hp.hidden), relu }
actor = Actor(env, { gain = 0.1 })

function policy(obs) return actor(body(obs)) end

-- Training. The rollout only plays evaluations.
optimizer = Adam{ lr = cosine_decay(hp.lr) }
rollout = Rollout{ env = env, policy = policy, envs = 64, horizon = 32 }

function train()
  for b in dataset:samples{ size = hp.batch, count = hp.updates } do
    local loss = -mean(policy(b.obs):log_prob(b.action))
    optimizer:step(loss)
    metric("policy_loss", loss)
  end
end
