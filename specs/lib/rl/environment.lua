-- Environments: C headers that are compiled into the rollout, and those that run on the host.
local axes = require("tensor.axes")
local check = require("tensor.check")
local objects = require("tensor.objects")

local environment = {}

---The spec's one Env, once it has been made.
---@type Environment?
environment.declared = nil

---@class Environment
---@field obs_shape Shape
---@field byte_observations boolean
---@field heads integer[] Sizes of the discrete action heads.
---@field choices integer In all the heads together.
---@field continuous integer Continuous actions, which follow the heads in an action.
---@field agents integer
---@field masks boolean Whether it defines HAS_MASK.
---@field turns boolean HAS_TURNS.
---@field respawns boolean HAS_RESPAWN.
---@field scores boolean Whether it is scored on *games*, whose rewards and ends are not those that the learner gets.
---@field normalizers {observation?: Normalizer, reward?: Normalizer} Gymnasium's wrappers, whose work the rollout does.
---@field observation_norm? table|Moments Their statistics, once a Rollout has made them.
---@field reward_norm? Moments
---@field discounted_return? Tensor
---@field own_spaces OwnSpaces|false
---@field waits_for_resets boolean Whether its one agent waits through a step that is no part of any episode.
---@field metrics string[]
---@field state_bytes integer
---@field on_host boolean
---@field has_picture boolean Whether it is a header with PICTURE.
---@field input_names string[] Those in its INPUTS.
---@field input_defaults number[] For all of them, or for none.
---@field is_fed boolean Whether it reads them at run time.
---@field inputs Input[] In the order of their names, like the next.
---@field eval_inputs Input[]
---@field _line integer
---@field state? Tensor Each environment's C struct, once a Rollout has made them.

---A copy with every setting fixed, of what JSON can hold.
---@param name string
---@param value any
---@param depth integer
---@return any
local function plain(name, value, depth)
  if type(value) == "boolean" or type(value) == "string" then return value end
  if type(value) == "table" and not getmetatable(value) and depth < 8 then
    local copy = {}
    for key, item in pairs(value) do
      local listed = math.type(key) == "integer" and key >= 1 and key <= #value
      if not listed and (type(key) ~= "string" or #value > 0) then
        check.fail("the environment's parameter '%s' must be a list, or have only names for keys", name)
      end
      copy[key] = plain(name, item, depth + 1)
    end
    return copy
  end
  local number = core.fix(value)
  if not number or number ~= number or math.abs(number) == math.huge then
    check.fail("the environment's parameter '%s' must be a finite number or a boolean, not %s", name,
      check.describe(value))
  end
  return number
end

---@param name string
---@param value any
---@return string
local function c_literal(name, value)
  if type(value) == "boolean" then return value and "1" or "0" end
  if type(value) ~= "number" then
    check.fail("the environment's parameter '%s' must be a finite number or a boolean, not %s", name,
      check.describe(value))
  end
  return math.type(value) == "integer" and tostring(value) or ("%#.9gf"):format(value)
end

---Adds the options that every environment in Python has.
---@param own table
---@return table
local function in_python(own)
  own.mask, own.metrics, own.action_limit = { "true or false" }, { "a table" }, { "a number", range = "above 0" }
  return own
end

---The options of each kind of environment, by the prefix of its name.
local OPTIONS = {
  header = {
    host = { "true or false" }, sources = { "a table" }, includes = { "a table" }, libraries = { "a table" },
    flags = { "a table" }, inputs = { "a table" }, eval_inputs = { "a table" },
  },
  gym = in_python{},
  gymvec = in_python{ lives = { "true or false" } },
  pettingzoo = in_python{ together = { "true or false" } },
  mujoco = { home = { "a string" } },
  puffer = {
    config = { "a string" }, sources = { "a table" }, includes = { "a table" }, libraries = { "a table" },
    flags = { "a table" },
  },
}

---@alias Input Operand|fun(): Operand

---@param name string
---@param value any
local function check_input(name, value)
  local what = ("the environment's input '%s'"):format(name)
  check.within(value, what, "finite")
  if type(value) == "number" then
    if math.abs(value) > 0x1.fffffep127 then check.fail("%s must fit a 32-bit float, not %s", what, value) end
  elseif core.domain_of(value) or axes.size(value.shape) ~= 1 then
    check.fail("%s must be one number, and this has %s", what,
      core.domain_of(value) and "one for each row" or "shape " .. check.shape_text(value.shape))
  end
end

---What the option of that name gives each input, or else what `others` has for it.
---@param env Environment
---@param options table
---@param option string
---@param others Input[]
---@return Input[]
local function read_inputs(env, options, option, others)
  local given, places, inputs = options[option] or {}, {}, {}
  for i, name in ipairs(env.input_names) do places[name] = i end
  for name in pairs(given) do
    if not places[name] then
      check.fail("the environment has no input '%s'%s; it has %s", tostring(name), core.suggest(name, places),
        env.input_names[1] and table.concat(env.input_names, ", ") or "none")
    end
  end
  for i, name in ipairs(env.is_fed and env.input_names or {}) do
    local value = given[name]
    if value == nil then value = others[i] end
    if value == nil then
      check.fail("the environment's input '%s' needs a value, as in Env(name, {}, { inputs = { %s = 1 } })", name, name)
    end
    if type(value) ~= "function" then check_input(name, value) end
    inputs[i] = type(value) == "number" and core.number(option .. "." .. name, value) or value
  end
  return inputs
end

---Computes the inputs that the environment's next calls read.
---@param env Environment
function environment.feed(env)
  if not env.is_fed then return end
  core.at(env._line)
  core.cut() -- no kernel that calls the environment may see them change
  local values = {}
  for i, input in ipairs(core.entry() == "evaluate_start" and env.eval_inputs or env.inputs) do
    if type(input) == "function" then
      input = input()
      check_input(env.input_names[i], input)
    end
    values[i] = reshape(input, { 1 })
  end
  core.feed(concat(values))
end

local methods = {}

---A number gives nil, so that ipairs ends.
---@param parts table
---@param key any
local function no_such_part(parts, key)
  if type(key) ~= "number" then check.fail("the observation has no part '%s'%s", key, core.suggest(key, parts)) end
end

---The parts of a Dict or Tuple observation, nested as the space is. A Tuple's count from 1.
---@param env Environment
---@param obs Tensor
---@return table
function methods.split(env, obs)
  if env ~= environment.declared or not check.is_tensor(obs) then check.fail("write it as env:split(obs)") end
  local leaves = env.own_spaces and env.own_spaces.observation.leaves or {}
  if not leaves[1] or not leaves[1].path[1] then
    check.fail("split needs a Dict or a Tuple, and this environment's observation is one array")
  end
  if axes.size(obs.shape) ~= axes.size(env.obs_shape) then
    check.fail("split: an observation has shape %s, and this has %s", check.shape_text(env.obs_shape),
      check.shape_text(obs.shape))
  end
  local function new_parts() return setmetatable({}, { __index = no_such_part }) end
  local whole, flat, first = new_parts(), flatten(obs), 1
  for _, leaf in ipairs(leaves) do
    local holder, size = whole, axes.size(leaf.seen)
    for depth, step in ipairs(leaf.path) do
      local key = leaf.in_tuple[depth] and step + 1 or step
      local part = depth < #leaf.path and new_parts() or reshape(flat:slice(first, size), leaf.seen)
      holder[key] = rawget(holder, key) or part
      holder = holder[key]
    end
    first = first + size
  end
  return whole
end

---@param name string A shipped environment, or the path of a header, relative to the spec.
---@param parameters? table<string, any> For a header, `limit = 20` defines ENV_LIMIT as 20.
---@param options? table
---@return Environment
function Env(name, parameters, options)
  if type(name) ~= "string" or (parameters ~= nil and type(parameters) ~= "table") then
    check.fail('Env takes a name or a path, then a table of parameters, as in Env("walk.h", { limit = 20 })')
  end
  local kind = OPTIONS[name:match("^(%a+):")] or OPTIONS.header
  local defines, values, chosen = {}, {}, {}
  for key, value in pairs(parameters or {}) do
    if type(key) ~= "string" or not key:match("^[%a_][%w_]*$") then
      check.fail("%s cannot be the name of an environment's parameter", check.describe(key))
    end
    values[key] = plain(key, value, 0)
    if kind == OPTIONS.header then defines[#defines + 1] = { key, c_literal(key, values[key]) } end
  end
  options = check.options("Env", options or {}, kind)
  for key, value in pairs(options) do
    if key ~= "inputs" and key ~= "eval_inputs" then
      chosen[key] = plain(key, value, 0)
    elseif next(value) ~= nil then
      chosen.inputs = true
    end
  end
  local env = core.environment(name, defines, values, chosen)
  env.scores, env.normalizers, env.own_spaces = env.scores or false, env.normalizers or {}, env.own_spaces or false
  env.inputs, env._line = read_inputs(env, options, "inputs", env.input_defaults), core.line()
  env.eval_inputs = read_inputs(env, options, "eval_inputs", env.inputs)
  env.choices = 0
  for _, size in ipairs(env.heads) do env.choices = env.choices + size end
  environment.declared = env
  return objects.fix(setmetatable(env, { __index = check.strict_index("an Env", methods) }), "an Env")
end

return environment
