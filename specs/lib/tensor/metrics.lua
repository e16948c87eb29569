-- What a run logs, with the tags under which TensorBoard shows it, and what it dumps.
local check = require("tensor.check")
local context = require("tensor.context")

local metrics = {}

local LOGGED_ALREADY = {
  iteration = true, steps = true, seconds = true, sps = true, mean_return = true, mean_length = true, episodes = true,
}

---CleanRL's, where the rule below would not give them.
local USUAL_TAGS = {
  mean_return = "charts/episodic_return",
  mean_length = "charts/episodic_length",
  entropy = "losses/entropy",
  approx_kl = "losses/approx_kl",
  clip_fraction = "losses/clipfrac",
  explained_variance = "losses/explained_variance",
}

---The name that has each tag.
local owners = { ["charts/SPS"] = "sps" }
for name, tag in pairs(USUAL_TAGS) do owners[tag] = name end

---@param name string
---@return string
local function tag_of(name)
  local group = name:find("/") and "" or name:find("loss") and "losses/" or "charts/"
  local tag = USUAL_TAGS[name] or group .. name
  while (owners[tag] or name) ~= name do tag = tag .. "_" end
  owners[tag] = name
  return tag
end

---@param name any
function metrics.check_name(name)
  if type(name) ~= "string" or not name:match("^[%g ]+$") or LOGGED_ALREADY[name] then
    check.fail("a metric needs a name of its own in plain ASCII, not %s", check.describe(name))
  end
end

---Logs a scalar under any name.
---@param name string
---@param scalar Tensor
---@param counts? Tensor How many values `scalar` is the sum of, if not one. With 0, this call is left out of the mean.
function metrics.log(name, scalar, counts) core.metric(name, scalar, tag_of(name), counts) end

---Logs the mean of `x`. Several calls in an iteration, as in a minibatch loop, are averaged, but for those
---on rows of which none is valid.
---@param name string
---@param x Operand
function metric(name, x)
  metrics.check_name(name)
  if not core.entry() then check.fail("a metric can be logged only inside `train`") end
  if context.muted or core.entry() ~= "train" then return end
  local acting = context.acting
  context.acting = false -- nothing in the policy reads this mean
  local rows = context.rows[core.domain_of(x)] or context.minibatches[#context.minibatches]
  metrics.log(name, mean(x), rows and rows.valid and core.batch_reduce("add", rows.valid):gt(0))
  context.acting = acting
end

---With `--debug-values DIR`, writes all of `x` to a file there in each iteration. Otherwise it does nothing.
---@param name string
---@param x Operand
function dump(name, x)
  if type(name) ~= "string" or not name:match("^[%g ]+$") or name == "__metadata__" then
    check.fail("a dump needs a name in plain ASCII, as in dump(\"x\", x), not %s", check.describe(name))
  end
  if type(x) ~= "number" and not check.is_tensor(x) then
    check.fail("dump takes a traced value, such as a distribution's logits, not %s", check.describe(x))
  end
  if not core.entry() then check.fail("a value can be dumped only inside `train`") end
  if context.muted or core.entry() ~= "train" then return end
  core.dump(name, context.stand_in and core.variable_id(x) and context.stand_in(x --[[@as Tensor]], false) or x)
end

return metrics
