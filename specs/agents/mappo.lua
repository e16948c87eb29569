-- MAPPO (Yu et al., 2022): each agent acts on its own observation, and the critic sees those of the whole team. With
-- central=false it is independent PPO, whose critic cannot tell a teammate's good luck from its own agent's good move.
hp = Hyper{
  central = true, agents = 4, envs = 64, horizon = 16, hidden = 32, minibatch = 1024, epochs = 2,
  lr = 1e-2, gamma = 0.8, lambda = 0.8, entropy_coef = 0.01,
}
steps = 300e3
env = Env("orchard", { agents = hp.agents })

-- Networks
actor = Sequential{ Linear(hp.hidden), relu, Actor(env, { gain = 0.1 }) }
critic = Sequential{ Linear(hp.hidden), relu, Linear(1) }

function policy(obs)
  local view = hp.central and concat{ obs, flatten(all_agents(obs)) } or obs
  return actor(obs), critic(view)
end

-- Training
optimizer = Adam{ lr = linear_decay(hp.lr), max_grad_norm = 0.5 }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = hp.horizon }

train = PPO{
  rollout = rollout, optimizer = optimizer, minibatch = hp.minibatch, epochs = hp.epochs, reward_scale = 0.05,
  gamma = hp.gamma, lambda = hp.lambda, entropy_coef = hp.entropy_coef, value_clip = false,
}
