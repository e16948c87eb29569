-- Gives dial.h a variable, a schedule, a setting and a number. `level` starts at 3, and doubles in each iteration.
hp = Hyper{
  host = false, pay = 0.5, shade = 255, length = 2, sights = 4, agents = 1, hidden = 16, squash = false, epochs = 1,
  limit = 1e9,
}
steps = 4 * 64
level = Var({}, 3)
env = Env("dial.h", { length = hp.length, sights = hp.sights, agents = hp.agents }, {
  host = hp.host,
  inputs = { start = level + 0 * sqrt(hp.limit - level), sight = 4 * progress, pay = hp.pay, shade = hp.shade },
})
body, actor, critic = Linear(hp.hidden), Actor(env), Linear(1)

function policy(obs)
  local h = hp.squash and tanh(body(obs)) or body(obs)
  return actor(h), critic(h)
end

rollout = Rollout{ env = env, policy = policy, envs = 32 // hp.agents, horizon = 2 }
optimizer = SGD{ lr = 1e-5 }
local ppo = PPO{ rollout = rollout, optimizer = optimizer, minibatch = 64, epochs = hp.epochs }

function train()
  local r = ppo()
  metric("sight", r.obs:slice(1, 1))
  metric("start", r.obs:slice(2, 1))
  metric("reward", r.reward)
  level:set(2 * level)
end
