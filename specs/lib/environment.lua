-- Environments: C headers that are compiled into the rollout.
local check = require("check")

---@class Environment
---@field obs_shape Shape
---@field heads integer[] Sizes of the discrete action heads.
---@field choices integer In all the heads together.
---@field continuous integer Continuous actions, which follow the heads in an action.
---@field agents integer
---@field masks boolean Whether it defines HAS_MASK.
---@field turns boolean HAS_TURNS.
---@field respawns boolean HAS_RESPAWN.
---@field metrics string[]
---@field state_bytes integer
---@field state? Tensor Each environment's C struct, once a Rollout has made them.

---@param name string
---@param value any
---@return string
local function c_literal(name, value)
  if type(value) == "boolean" then return value and "1" or "0" end
  local number = core.fix(value)
  if not number or number ~= number or math.abs(number) == math.huge then
    check.fail("the environment's parameter '%s' must be a finite number or a boolean, not %s", name,
      check.describe(value))
  end
  if math.type(number) == "integer" then return tostring(number) end
  return ("%#.9gf"):format(number)
end

---@param name string A shipped environment, or the path of a header, relative to the spec.
---@param parameters? table<string, number|boolean> `limit = 20` defines ENV_LIMIT as 20.
---@return Environment
function Env(name, parameters)
  if type(name) ~= "string" or (parameters ~= nil and type(parameters) ~= "table") then
    check.fail('Env takes a name or a path, then a table of parameters, as in Env("walk.h", { limit = 20 })')
  end
  local defines = {}
  for key, value in pairs(parameters or {}) do
    if type(key) ~= "string" or not key:match("^[%a_][%w_]*$") then
      check.fail("%s cannot be the name of an environment's parameter", check.describe(key))
    end
    defines[#defines + 1] = { key, c_literal(key, value) }
  end
  local env = core.environment(name, defines)
  env.choices = 0
  for _, size in ipairs(env.heads) do env.choices = env.choices + size end
  return setmetatable(env, { __index = check.strict_index("an Env", {}) })
end
