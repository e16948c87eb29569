-- Self-play on Kuhn poker. It logs the policy's exact exploitability: 0.4583 for uniform play, and 0 at equilibrium.
-- Plain policy gradients circle an equilibrium, and the entropy bonus is what draws them in.
hp = Hyper{ envs = 512, horizon = 16, hidden = 32, minibatch = 4096, epochs = 1, lr = 1e-3, entropy_coef = 0.3 }
steps = 8e6
env = Env("kuhn")

-- Network
body = Sequential{ Linear(hp.hidden, { gain = 2 }), relu }
actor = Actor(env, { gain = 0.1 })
critic = Linear(1)

function policy(obs)
  local h = body(obs)
  return actor(h), critic(h)
end

-- The chance of a bet with each of the three cards, after one of the four histories.
local function bets(history)
  local cards, told = one_hot(arange(3), 3), one_hot(history + 0 * arange(3), 4)
  return exp(policy(concat{ cards, told }).logits:slice(2, 1)):reshape(3)
end

-- What a best reply wins from the policy in a game, averaged over the two seats.
local function exploitability()
  local opens, after_pass, after_bet, after_pass_bet = bets(0), bets(1), bets(2), bets(3)
  local own = arange(3):reshape(3, 1) -- the reply's card, against each of the policy's
  local wins = own:gt(arange(3)) - own:lt(arange(3))
  local function expected(x) return sum(abs(wins) * x, -1) / 6 end
  local function fold_or_call(reach) return max(expected(-reach), expected(2 * wins * reach)) end
  local function check_or_bet(reach, checked, calls) return max(checked, expected(reach * lerp(1, 2 * wins, calls))) end
  local first = check_or_bet(1, expected((1 - after_pass) * wins) + fold_or_call(after_pass), after_bet)
  local second = check_or_bet(1 - opens, expected((1 - opens) * wins), after_pass_bet) + fold_or_call(opens)
  return sum(first + second) / 2
end

-- Training
optimizer = Adam{ lr = linear_decay(hp.lr), max_grad_norm = 0.5 }
pool = Pool{ size = 8, banks = 2, share = 0.25, snapshot_every = 5, swap_every = 5 }
rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = hp.horizon, opponents = pool }

local ppo = PPO{
  rollout = rollout, optimizer = optimizer, minibatch = hp.minibatch, epochs = hp.epochs,
  gamma = 1, entropy_coef = linear_decay(hp.entropy_coef, 0.25),
}

function train()
  ppo()
  metric("exploitability", exploitability())
end
