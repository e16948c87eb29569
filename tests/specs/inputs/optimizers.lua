-- Each optimizer descends a bowl of its own, whose gradient is weight - target. There is no rollout.
hp = Hyper{ lr = 0.1, momentum = 0.8, beta2 = 0.99, eps = 1e-3, decay = 0.2, norm = 1e9, floor = 0.25 }
steps = 4

local function Bowl(...)
  local bowl = {}
  for i, shape in ipairs{ ... } do
    bowl[i] = { weight = Param(shape, uniform(-1, 1)), target = Var(shape, uniform(-1, 1)) }
  end
  return bowl
end

local function depth(bowl)
  local total = 0
  for _, part in ipairs(bowl) do total = total + 0.5 * sum((part.weight - part.target) ^ 2) end
  return total
end

sgd, adam, muon = Bowl(5, { 3, 7 }), Bowl(5, { 3, 7 }), Bowl({ 17, 3 }, { 5, 33 }, 7, { 2, 3, 4 })
optimizers = {
  sgd = SGD{ lr = hp.lr, momentum = hp.momentum, max_grad_norm = hp.norm },
  adam = Adam{
    lr = hp.lr, beta1 = hp.momentum, beta2 = hp.beta2, eps = hp.eps, weight_decay = hp.decay, max_grad_norm = hp.norm,
  },
  muon = Muon{ lr = hp.lr, momentum = hp.momentum, weight_decay = hp.decay, max_grad_norm = hp.norm },
  halving = SGD{ lr = 0.1 * 0.5 ^ (steps * progress) },
  steady = Adam{ lr = 0.1 },
}
halving, steady = Param{}, Param{}
lone, equal = Var(1, 3), Var(4, 2)

function train()
  optimizers.sgd:step(depth(sgd))
  optimizers.adam:step(depth(adam))
  optimizers.muon:step(depth(muon))
  optimizers.halving:step(halving)
  optimizers.steady:step(steady)
  metric("lone", abs(normalize(lone)))
  metric("equal", abs(normalize(equal)))
  metric("progress", progress)
  metric("cosine", cosine_decay(2))
  metric("linear", linear_decay(2))
  metric("floored_cosine", cosine_decay(2, hp.floor))
  metric("floored_linear", linear_decay(2, hp.floor))
end
