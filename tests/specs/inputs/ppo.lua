-- PPO on recorder.h, with plain SGD and three passes over the whole rollout, which ppo_test.c repeats.
hp = Hyper{
  fresh = false, normalize = true, clips_value = true,
  clip = 0.1, value_clip = 0.05, reward_scale = 1.0, reward_clip = 1e9,
}
steps = 4 * 100
env = Env("recorder.h")

encoder, memory = Linear(4, { bias = false }), MinGRU(4)
actor, critic = Actor(env, { bias = false }), Linear(1, { bias = false })

function policy(obs)
  local h = memory(encoder(obs))
  return actor(h), critic(h)
end

optimizer = SGD{ lr = 1 }
rollout = Rollout{ env = env, policy = policy, envs = 20, horizon = 5 }
train = PPO{
  rollout = rollout, optimizer = optimizer, minibatch = 100,
  epochs = not hp.fresh and 3 or nil, replay_ratio = hp.fresh and 3.9 or nil,
  gamma = 0.9, lambda = 0.8, clip = linear_decay(hp.clip), value_clip = hp.clips_value and hp.value_clip,
  value_coef = 0.7, entropy_coef = linear_decay(0.2), reward_scale = hp.reward_scale, reward_clip = hp.reward_clip,
  fresh_advantages = hp.fresh, normalize_advantages = hp.normalize,
}
