-- Variables to look at before training. `extra` adds others that are made first and sort first.
hp = Hyper{ extra = false }
steps = 1

if hp.extra then added, also = Linear(40), Param(100, normal(0, 1)) end
layer, twin, scaled = Linear(40), Linear(40), Linear(40, { gain = 0.1, bias = false })
flat, bell = Param(4000, uniform(2, 5)), Var(4000, normal(3, 0.5))
filled, listed = Var(3, 1.5), Var({ 2, 2 }, { { 1, 2 }, { 3, 4 } })

function train()
  local x = arange(100)
  if hp.extra then metric("added", added(x)) end
  metric("y", layer(x) + twin(x) + scaled(x))
end
