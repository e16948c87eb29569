-- DQN on CartPole-v1. Its settings switch on most of Rainbow: double, dueling, n_step, prioritised and atoms=51.
hp = Hyper{
  double = true, dueling = true, n_step = 3, prioritised = false, atoms = 0,
  envs = 32, hidden = 64, batch_size = 128, gradient_steps = 1, capacity = 100000, learning_starts = 5000,
  lr = 1e-3, gamma = 0.99, target_update_interval = 2000, final_epsilon = 0.02, exploration = 0.3,
}
steps = 500e3
env = Env("cartpole")

-- Network. Rewards are scaled, so that values lie from 0 to 10.
local atoms = hp.atoms > 0 and Atoms{ count = hp.atoms, low = 0, high = 10 }
network = Sequential{
  Linear(hp.hidden), relu, Linear(hp.hidden), relu, QHead(env, { dueling = hp.dueling, atoms = atoms }),
}

-- The chance of a random action falls over the first part of the run.
local epsilon = lerp(1, hp.final_epsilon, min(progress / hp.exploration, 1))

function policy(obs)
  return EpsilonGreedy(network(obs), epsilon)
end

-- Training
optimizer = Adam{ lr = linear_decay(hp.lr), max_grad_norm = 10 }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = 1 }
replay = Replay{
  capacity = hp.capacity, gamma = hp.gamma, n_step = hp.n_step,
  priority_alpha = hp.prioritised and 0.6 or nil, priority_beta = hp.prioritised and lerp(0.4, 1, progress) or nil,
}

train = DQN{
  rollout = rollout, replay = replay, optimizer = optimizer, double = hp.double, reward_scale = 10 * (1 - hp.gamma),
  batch_size = hp.batch_size, gradient_steps = hp.gradient_steps, learning_starts = hp.learning_starts,
  target_update_interval = hp.target_update_interval,
}
