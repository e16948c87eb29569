-- PPO with a gated transformer, on a memory chain: it must recall a bit that it saw `length` steps before.
hp = Hyper{
  length = 100, window = 104, envs = 32, horizon = 128, hidden = 16, heads = 2, blocks = 1, minibatch = 1024,
  epochs = 2, lr = 5e-3, gamma = 0.998, lambda = 0.95, entropy_coef = 0.01,
}
steps = 1.5e6
env = Env("memory_chain", { length = hp.length })

-- Network
body = Sequential{
  Linear(hp.hidden, { gain = 3 }),
  Stack(hp.blocks, GatedTransformer, hp.hidden, { heads = hp.heads, window = hp.window, hidden = 2 * hp.hidden }),
}
actor, critic = Actor(env, { gain = 0.1 }), Linear(1, { gain = 0.1 })

function policy(obs)
  local h = body(obs)
  return actor(h), critic(h)
end

-- Training
optimizer = Adam{ lr = cosine_decay(hp.lr), max_grad_norm = 0.5 }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = hp.horizon }

train = PPO{
  rollout = rollout, optimizer = optimizer, minibatch = hp.minibatch, epochs = hp.epochs,
  gamma = hp.gamma, lambda = hp.lambda, entropy_coef = hp.entropy_coef,
}
