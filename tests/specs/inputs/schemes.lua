-- PPO and PPG with each way of training switched on by a setting. SGD keeps rounding from being magnified.
hp = Hyper{
  accumulate = 1, fresh = false, prioritised = false, vtrace = false, returns = false, adapts = false, phasic = false,
  hidden = 8, envs = 40, horizon = 4, segments = 20,
}
steps = 1e6
env = Env("../../oracle/drift.h")

body = Sequential{ Linear(hp.hidden), tanh, MinGRU(hp.hidden), MinGRU(hp.hidden) }
actor, critic, aux = Actor(env), Linear(1), hp.phasic and Linear(1)

function policy(obs)
  local h = body(obs + 0.1 * rand(obs))
  return actor(h), critic(h), aux and aux(h)
end

rate = hp.adapts and AdaptiveRate{ lr = 0.3, target = 1e-3, high = 1 }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = hp.horizon }
optimizer = SGD{ lr = rate and rate.value or 0.3, momentum = 0.5, max_grad_norm = 0.4 }

local options = {
  rollout = rollout, optimizer = optimizer, minibatch = hp.segments * hp.horizon, minibatches = 3,
  accumulate = hp.accumulate, fresh_advantages = hp.fresh, normalize_returns = hp.returns, watch = rate or nil,
  rho_clip = hp.vtrace and 1.02 or nil, c_clip = hp.vtrace and 0.99 or nil,
  priority_alpha = hp.prioritised and 0.8 or nil, priority_beta = 0.6,
}
if hp.phasic then
  aux_optimizer = SGD{ lr = 0.2, momentum = 0.5 }
  options.aux_optimizer, options.cycle, options.aux_epochs = aux_optimizer, 2, 1
end
train = (hp.phasic and PPG or PPO)(options)
