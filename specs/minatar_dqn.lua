-- Double, dueling DQN with a convolutional network on MinAtar's Breakout. The replay keeps its images as bytes.
hp = Hyper{
  envs = 128, channels = 16, hidden = 64, batch_size = 256, gradient_steps = 1, capacity = 250000, n_step = 3,
  learning_starts = 20000, target_update_interval = 4000, prioritised = false,
  lr = 3e-3, gamma = 0.99, final_epsilon = 0.01, exploration = 0.1,
}
steps = 2e6
env = Env("minatar_breakout")

-- Network
network = Sequential{
  Conv2d(hp.channels, 4, { stride = 2, gain = 2 }), relu, flatten,
  Linear(hp.hidden, { gain = 2 }), relu,
  QHead(env, { dueling = true }),
}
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
  rollout = rollout, replay = replay, optimizer = optimizer, double = true,
  batch_size = hp.batch_size, gradient_steps = hp.gradient_steps, learning_starts = hp.learning_starts,
  target_update_interval = hp.target_update_interval,
}
