-- One step of a policy on one seat, with named inputs and outputs, for `tabula export`.
local axes = require("axes")
local check = require("check")
local context = require("context")

---Gathers a distribution's traced values by their keys, through any parts that it has.
---@param holder table
---@param fields table<string, Tensor[]>
---@param seen table<table, boolean>
local function gather_fields(holder, fields, seen)
  seen[holder] = true
  local keys = {}
  for key in next, holder do
    if type(key) == "string" and key:match("^%a[%w_]*$") or math.type(key) == "integer" then keys[#keys + 1] = key end
  end
  table.sort(keys, function(a, b) return type(a) == type(b) and a < b or type(a) < type(b) end)
  for _, key in ipairs(keys) do
    local value = rawget(holder, key)
    if type(key) == "string" and check.is_tensor(value) then
      fields[key] = fields[key] or {}
      table.insert(fields[key], reshape(value, -1))
    elseif type(value) == "table" and not seen[value] and not (getmetatable(value) or {}).__call then
      gather_fields(value, fields, seen)
    end
  end
end

---The action as the environment would get it.
---@param pi Distribution
---@param env Environment
---@param domain Domain
---@return Tensor
local function likeliest(pi, env, domain)
  context.drawing = domain
  local action = reshape(core.tensor(pi.mode and pi:mode() or pi:sample()), -1)
  context.drawing = nil
  return where(arange(axes.size(action.shape)):lt(#env.heads), action, clamp(action, -1, 1))
end

---@param rollout Rollout
---@param run_policy fun(rollout: Rollout, obs: Tensor, recall: function): Distribution, Tensor
return function(rollout, run_policy)
  local env, domain = rollout.env, core.domain(1, 1)
  local obs = core.input("obs", env.obs_shape, domain)
  local illegal = env.masks and core.input("legal", { env.choices }, domain):eq(0) or nil
  context.rows[domain] = { count = 1, steps = 1, starts = core.spread(0, domain), origins = {}, illegal = illegal }
  context.muted = true
  local pi, value = run_policy(rollout, obs, function(layer, call)
    local variables, states = rollout._memory[layer][call], {}
    for i, variable in ipairs(variables) do states[i] = core.input(variable, variable.shape, domain) end
    return states, function(new)
      for i, variable in ipairs(variables) do core.output(variable, new[i]) end
    end
  end)
  core.output("action", likeliest(pi, env, domain))
  core.output("value", value)
  local fields, names = {}, {}
  gather_fields(pi, fields, {})
  for name in pairs(fields) do names[#names + 1] = name end
  table.sort(names)
  local taken = { obs = true, legal = true, noise = true, action = true, value = true }
  for _, name in ipairs(names) do core.output(taken[name] and "pi_" .. name or name, concat(fields[name])) end
  context.muted = false
end
