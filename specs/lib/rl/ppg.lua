-- Phasic policy gradient: PPO, and now and then a phase that teaches the policy's own features to predict returns.
local check = require("tensor.check")
local ppo = require("rl.ppo")
local steps = require("rl.step")

---@class PPGOptions: PPOOptions
---@field aux_optimizer Optimizer
---@field cycle? integer Iterations from one auxiliary phase to the next.
---@field aux_epochs? integer
---@field aux_minibatch? integer In steps. One rollout's worth by default.
---@field beta? Operand The weight of the KL term that holds the policy still.

local OPTIONS = {
  aux_optimizer = { "a table", required = true },
  cycle = { "a number", default = 32 },
  aux_epochs = { "a number", default = 6 },
  aux_minibatch = { "a number" },
  beta = { "a number", default = 1, range = "at least 0 and finite" },
}
for name, option in pairs(ppo.OPTIONS) do OPTIONS[name] = option end

---@param b Batch
---@param o PPGOptions
---@return Tensor
local function auxiliary_loss(b, o)
  local pi, value, aux = steps.call(o.rollout.policy, b.obs, b.step)
  if not check.is_tensor(aux) then
    check.fail("for PPG the policy must return a third value: a second estimate, from the policy's own features")
  end
  if not pi.kl then check.fail("PPG needs a `kl` method, which the policy's distribution does not have") end
  local kl = mean(b.pi:kl(pi))
  local aux_loss = 0.5 * mean((reshape(aux, {}) - b.target) ^ 2)
  local value_loss = 0.5 * mean((reshape(value, {}) - b.target) ^ 2)
  metric("aux/kl", kl)
  metric("aux/loss", aux_loss)
  metric("aux/value_loss", value_loss)
  return aux_loss + o.beta * kl + value_loss
end

---Takes PPO's options too, with one epoch by default. The policy returns an auxiliary value third.
---@param options PPGOptions
---@return fun() train
function PPG(options)
  local o = ppo.settings("PPG", options, OPTIONS) --[[@as PPGOptions]]
  if not o.aux_optimizer.step then check.fail("PPG's option 'aux_optimizer' must be an optimizer, such as Adam{}") end
  if not (o.epochs or o.minibatches or o.replay_ratio) then o.epochs = 1 end
  local line, iterate, kept = core.line(), ppo.iteration(o), Archive(o.cycle)
  local size = o.aux_minibatch or o.rollout.rows * o.rollout.horizon

  return function()
    core.at(line)
    local r = iterate()
    kept:add(r, { obs = r.obs, target = r.target })
    every(o.cycle, function()
      local all = kept:batch()
      all.pi = steps.call(o.rollout.policy, all.obs, all.step)
      for b in all:minibatches{ size = size, epochs = o.aux_epochs, accumulate = o.accumulate } do
        o.aux_optimizer:step(auxiliary_loss(b, o))
      end
    end)
  end
end
