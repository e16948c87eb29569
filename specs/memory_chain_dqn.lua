-- Recurrent Q-learning on bsuite's memory chain, as in R2D2. A minibatch holds runs of consecutive steps, each from
-- the memory that the rollout had there. The first `burn_in` steps of a run only bring that memory up to date.
hp = Hyper{
  chain = 10, envs = 64, hidden = 16, length = 16, burn_in = 2, batch_size = 512, gradient_steps = 1,
  capacity = 50000, learning_starts = 2000, target_update_interval = 2000,
  lr = 0.01, gamma = 0.99, final_epsilon = 0.01, exploration = 0.5,
}
steps = 300e3
env = Env("memory_chain", { length = hp.chain })

-- Network
network = Sequential{ Linear(hp.hidden, { gain = 3 }), tanh, GRU(hp.hidden), QHead(env, { dueling = true }) }
local epsilon = lerp(1, hp.final_epsilon, min(progress / hp.exploration, 1))

function policy(obs)
  return EpsilonGreedy(network(obs), epsilon)
end

-- Training
optimizer = Adam{ lr = linear_decay(hp.lr), max_grad_norm = 1 }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = 1 }
replay = Replay{ capacity = hp.capacity, gamma = hp.gamma }

train = DQN{
  rollout = rollout, replay = replay, optimizer = optimizer, double = true, length = hp.length, burn_in = hp.burn_in,
  batch_size = hp.batch_size, gradient_steps = hp.gradient_steps, learning_starts = hp.learning_starts,
  target_update_interval = hp.target_update_interval,
}
