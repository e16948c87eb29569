-- PPO on CartPole at the small shape of most papers, with a network each for the actor and the critic.
-- peers/jax_population.py does the same work.
hp = Hyper{ envs = 4, horizon = 128, hidden = 64, minibatch = 128, epochs = 4, lr = 2.5e-4 }
steps = 5e5
env = Env("cartpole")

local function Body()
  local options = { init = orthogonal(2 ^ 0.5) }
  return Sequential{ Linear(hp.hidden, options), tanh, Linear(hp.hidden, options), tanh }
end
actor = Sequential{ Body(), Actor(env, { init = orthogonal(0.01) }) }
critic = Sequential{ Body(), Linear(1, { init = orthogonal(1) }) }

function policy(obs)
  return actor(obs), critic(obs)
end

optimizer = Adam{ lr = linear_decay(hp.lr), eps = 1e-5, max_grad_norm = 0.5 }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = hp.horizon }
train = PPO{
  rollout = rollout, optimizer = optimizer, minibatch = hp.minibatch, epochs = hp.epochs,
  gamma = 0.99, lambda = 0.95, clip = 0.2, value_clip = 0.2, value_coef = 0.5, entropy_coef = 0.01,
}
