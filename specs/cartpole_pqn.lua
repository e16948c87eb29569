-- PQN on CartPole-v1: Q-learning on each fresh rollout, with no replay buffer and no target network. LayerNorm is what
-- keeps it stable.
hp = Hyper{
  envs = 64, horizon = 32, hidden = 32, minibatch = 256, epochs = 2,
  lr = 3e-3, gamma = 0.99, lambda = 0.95, final_epsilon = 0.02, exploration = 0.3,
}
steps = 1e6
env = Env("cartpole")

-- Network
local ACTIONS = 2
network = Sequential{ Linear(hp.hidden), LayerNorm(), relu, Linear(hp.hidden), LayerNorm(), relu, Linear(ACTIONS) }

-- The chance of a random action falls over the first part of the run.
local epsilon = lerp(1, hp.final_epsilon, min(progress / hp.exploration, 1))

function policy(obs)
  local q = network(obs)
  local chances = lerp(one_hot(q:argmax(-1), ACTIONS), 1 / ACTIONS, epsilon)
  return Categorical(log(chances)), q:amax(-1)
end

-- Training
optimizer = Adam{ lr = linear_decay(hp.lr), max_grad_norm = 1 }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = hp.horizon }

function train()
  local r = rollout()
  r.reward = 0.1 * r.reward
  r.target = r.value + gae(r, hp.gamma, hp.lambda) -- the Q(lambda) return, since each value is the greatest Q
  for b in r:minibatches{ size = hp.minibatch, epochs = hp.epochs } do
    local loss = 0.5 * mean((gather(network(b.obs), b.action) - b.target) ^ 2)
    optimizer:step(loss)
    metric("value_loss", loss)
  end
  metric("epsilon", epsilon)
end
