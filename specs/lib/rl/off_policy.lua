-- What DQN, SAC and TD3 share: their common options, and an iteration that plays, remembers and then learns.
local check = require("tensor.check")
local steps = require("rl.step")

local off_policy = {}

---@class OffPolicyOptions
---@field rollout Rollout
---@field replay Replay
---@field optimizer Optimizer
---@field batch_size? integer In steps.
---@field gradient_steps? integer Updates in an iteration.
---@field learning_starts? integer Until so many steps are played, actions are uniform and nothing is updated.
---@field length? integer Minibatches hold runs of so many consecutive steps, for recurrent networks.
---@field burn_in? integer The first steps of each run only warm the memory up.
---@field tau? Operand The share of the way that target networks move.
---@field reward_scale? Operand

local OPTIONS = {
  rollout = { "a table", required = true },
  replay = { "a table", required = true },
  optimizer = { "a table", required = true },
  batch_size = { "a number", default = 256 },
  gradient_steps = { "a number", default = 1 },
  learning_starts = { "a number", default = 100 },
  length = { "a number" },
  burn_in = { "a number", needs = "length" },
  tau = { "a number", default = 0.005, range = "from 0 to 1" },
  reward_scale = { "a number", default = 1, range = "finite" },
}

---By the last word of an option's name: a field that its value must have, and what it then is.
local KINDS = {
  rollout = { "horizon", "a Rollout" }, replay = { "size", "a Replay" },
  optimizer = { "apply", "an optimizer, such as Adam{}" },
}

---Options that other libraries' algorithms have, and the part that has each here.
local ELSEWHERE = {
  gamma = "Replay", n_step = "Replay", capacity = "Replay", priority_alpha = "Replay", priority_beta = "Replay",
  dueling = "QHead", atoms = "QHead", epsilon = "EpsilonGreedy", lr = "optimizer", max_grad_norm = "optimizer",
}

---@param owner string
---@param options table
---@param own table<string, Option> Those that it has beside the common ones, or in their place.
---@return table<string, any>
function off_policy.settings(owner, options, own)
  if core.entry() then check.fail("%s makes a `train`, so call it outside `train`", owner) end
  for name in pairs(type(options) == "table" and options or {}) do
    if ELSEWHERE[name] then check.fail("'%s' is an option of the %s, not of %s", name, ELSEWHERE[name], owner) end
  end
  for name, option in pairs(OPTIONS) do own[name] = own[name] or option end
  local o = check.options(owner, options, own)
  for name, value in pairs(o) do
    local kind = KINDS[name:match("%a+$")]
    if kind and not rawget(value, kind[1]) then check.fail("%s's option '%s' must be %s", owner, name, kind[2]) end
  end
  for _, name in ipairs{ "batch_size", "gradient_steps", "learning_starts" } do
    o[name] = check.size(o[name], ("%s's option '%s'"):format(owner, name), name == "learning_starts" and 0 or 1)
  end
  return o
end

---@param o OffPolicyOptions
---@return integer
function off_policy.steps_per_iteration(o) return o.rollout.rows * o.rollout.horizon end

---The distribution that `policy` gives at `b.obs`.
---@param policy function
---@param b Batch
---@return any
function off_policy.at(policy, b) return (steps.call(policy, b.obs, b.step)) end

---The same at `b.next_obs`. Its recurrent layers go on from a call on `b.obs`, which
---otherwise costs nothing.
---@param policy function
---@param b Batch
---@return any
function off_policy.at_next(policy, b)
  with_running_stats(off_policy.at, policy, b)
  return (with_running_stats(steps.call, policy, b.next_obs, b.next_step))
end

---Makes a `train`, which calls `update` on each minibatch, and then `finish`.
---@param o OffPolicyOptions
---@param state table The algorithm's own variables. It is the result, so their keys become their names in a checkpoint.
---@param update fun(b: Batch)
---@param finish? fun()
---@return table|fun()
function off_policy.train(o, state, update, finish)
  local line, idle = core.line(), math.ceil(o.learning_starts / off_policy.steps_per_iteration(o))
  local to_fill = math.ceil(check.size(o.length or 1, "the length of a run") / o.rollout.horizon)
  local function learn()
    local draws = { size = o.batch_size, count = o.gradient_steps, length = o.length, burn_in = o.burn_in }
    for b in o.replay:samples(draws) do update(b) end
    if finish then finish() end
  end

  local function iterate()
    core.at(line)
    o.replay:add(o.rollout{ uniform = idle > 0 and core.iteration:lt(idle) or nil })
    when(core.iteration:ge(math.max(idle, to_fill) - 1), learn)
    if o.optimizer._lr then metric("learning_rate", o.optimizer._lr) end
  end
  state.options = o -- parts that the spec keeps in no global are named through it
  return setmetatable(state, { __call = iterate })
end

return off_policy
