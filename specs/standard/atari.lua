-- PPO on an Atari game, with CleanRL's settings and the Nature network. It needs a Python with ale-py, whose vector
-- environment skips 4 frames, stacks 4 grey ones of 84 x 84, and begins each game with up to 30 no-ops.
hp = Hyper{
  game = "pong", sticky = 0.0, envs = 8, horizon = 128, hidden = 512, minibatch = 256, epochs = 4,
  lr = 2.5e-4, gamma = 0.99, lambda = 0.95, clip = 0.1, entropy_coef = 0.01,
}
steps = 10e6

-- The learner sees clipped rewards, and an episode for each life. The logged return is the whole game's own score.
env = Env("gymvec:ale_py:AtariVectorEnv",
  { game = hp.game, repeat_action_probability = hp.sticky, num_threads = 1 }, { lives = true })

-- Network
local init = orthogonal(2 ^ 0.5)
body = Sequential{
  Conv2d(32, 8, { stride = 4, init = init }), relu, Conv2d(64, 4, { stride = 2, init = init }), relu,
  Conv2d(64, 3, { init = init }), relu, flatten, Linear(hp.hidden, { init = init }), relu,
}
actor, critic = Actor(env, { init = orthogonal(0.01) }), Linear(1, { init = orthogonal(1) })

function policy(obs)
  local h = body(obs / 255)
  return actor(h), critic(h)
end

-- Training
optimizer = Adam{ lr = linear_decay(hp.lr), eps = 1e-5, max_grad_norm = 0.5 }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = hp.horizon }

train = PPO{
  rollout = rollout, optimizer = optimizer, minibatch = hp.minibatch, epochs = hp.epochs, clip = hp.clip,
  gamma = hp.gamma, lambda = hp.lambda, entropy_coef = hp.entropy_coef, reward_clip = 1,
}
