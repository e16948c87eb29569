-- Settings that the command line can override, and schedules over the run.
local check = require("tensor.check")

---Declares what `key=value` may override. Floats are read at run time; all else is fixed at build.
---@param defaults table<string, any>
---@return table<string, any>
function Hyper(defaults)
  if type(defaults) ~= "table" then check.fail("Hyper takes a table, as in Hyper{ lr = 3e-4 }") end
  local settings = {}
  for name, default in pairs(defaults) do
    if type(name) ~= "string" or not name:match("^[%a_][%w_]*$") then
      check.fail("a setting needs a name of letters, digits and underscores, not %s", check.describe(name))
    end
    settings[name] = core.hyper(name, default)
  end
  return setmetatable(settings, { __index = check.strict_index("Hyper", {}) })
end

---Completed over total iterations: 0 in the first iteration, and just under 1 in the last.
---@type Tensor
progress = core.map("div", core.iteration, core.iterations)

---Falls from `x` to `floor * x` along half a cosine.
---@param x Operand
---@param floor? Operand 0 by default
---@return Tensor
function cosine_decay(x, floor)
  check.within(floor or 0, "the floor of cosine_decay", "at least 0 and finite")
  return lerp(floor or 0, 1, 0.5 + 0.5 * cos(math.pi * progress)) * x
end

---Falls from `x` to `floor * x` along a line.
---@param x Operand
---@param floor? Operand 0 by default
---@return Tensor
function linear_decay(x, floor)
  check.within(floor or 0, "the floor of linear_decay", "at least 0 and finite")
  return lerp(1, floor or 0, progress) * x
end
