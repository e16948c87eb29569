-- Recurrent PPO on one of this folder's headers. Tests copy it, and put their own call of Env in place of this one.
hp = Hyper{ envs = 64, lr = 1e-2 }
env = Env("ledger.h")
steps = 100 * hp.envs * env.agents * 4

body = GRU(4)
actor, critic = Actor(env), Linear(1)

function policy(obs)
  local h = body(obs)
  return actor(h), critic(h)
end

rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = 4 }
train = PPO{ rollout = rollout, optimizer = SGD{ lr = hp.lr }, minibatch = 4 * rollout.rows, epochs = 1 }
