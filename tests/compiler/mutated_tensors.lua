-- A sound spec of math and layers with no rollout, a statement to a line, for mutation_test.c to spoil.
steps = 2
weight = Param({ 2, 4 }, uniform(-1, 1))
start = Var({ 2 }, { 1, 2 })
clock = Counter(1)
words = Embedding(3, 4)
blocks = Sequential{ Residual(Attention(4, { heads = 2 })), LayerNorm{ eps = 1e-3 } }
eye = Conv2d(2, { 1, 2 }, { stride = 1, padding = 1 })
first, second = Linear(4), Linear(4)
second.weight = first.weight
optimizer = Optimizer{ update = function(w, gradient) w:set(w - gradient) end }
local x, y, pi
function train()
  x = concat({ weight, words(arange(1)) }, 1) + randn({ 3, 4 }, "noise")
  x = blocks(x, arange(3):lt(2))
  y = eye(x:reshape(1, 3, -1)):flatten(2):transpose(1, 2):slice(1, 4, 1)
  x = second(first(matmul(x, y):matmul(weight)))
  y = gather(x, argmax(x, -1), -1) + one_hot(clock % 3, 3) + softmax(x:chunk(2, -1), 1):amax(2, false)
  pi = Joint{ Categorical(y), Gaussian(x:sum(1):split{ 2, 2 }) }
  x = where(y:gt(0), clamp(y, -1, 1), lerp(y, 2, 0.5)) // 2 + pi:log_prob(pi:sample()) + pi:kl(pi)
  start:set(start * mean(x))
  clock:set(clock * 2 - 1)
  optimizer:apply(gradients(mean(x) + pi:entropy()))
end
