-- Counts the steps that each minibatch takes from each environment of bandit.h: 2 epochs of 3 minibatches.
steps = 1000
env = Env("bandit.h")
probe, taken, turn = Param(512), Var{ 6, 512 }, Var{}

function policy() return Categorical(arange(4)), 0 end

rollout = Rollout{ env = env, policy = policy, envs = 36, horizon = 2 }

function train()
  turn:set(0)
  for b in rollout():minibatches{ size = 24, epochs = 2 } do
    local counts = gradients(sum(probe * one_hot(b.obs:slice(2, 1) - 1, 512)))[probe]
    taken:set(where(one_hot(turn, 6):reshape(6, 1), counts, taken))
    turn:set(turn + 1)
  end
end
