-- RL² (Duan et al., 2016): a recurrent policy that sees its last action and reward learns to explore a new bandit in
-- each episode. Of 20 pulls, a policy that sees nothing wins 10, the best that sees only its last pull wins 12.375,
-- and the best of all wins 14.03.
hp = Hyper{
  arms = 2, pulls = 20, envs = 128, horizon = 20, hidden = 16, minibatch = 640, epochs = 2,
  lr = 1e-2, gamma = 0.9, lambda = 0.5, entropy_coef = 0.01,
}
steps = 500e3
env = Env("bandit", { arms = hp.arms, pulls = hp.pulls })

-- Network
body = Sequential{ Linear(hp.hidden), relu, GRU(hp.hidden) }
actor = Actor(env, { gain = 0.1 })
critic = Linear(1, { gain = 0.1 })

function policy(_, step)
  local pulled = step.prev_action:eq(arange(hp.arms)) * (1 - step.first)
  local h = body(concat{ pulled, step.prev_reward })
  return actor(h), critic(h)
end

-- Training
optimizer = Adam{ lr = linear_decay(hp.lr), max_grad_norm = 0.5 }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = hp.horizon }

train = PPO{
  rollout = rollout, optimizer = optimizer, minibatch = hp.minibatch, epochs = hp.epochs,
  gamma = hp.gamma, lambda = hp.lambda, entropy_coef = hp.entropy_coef,
}
