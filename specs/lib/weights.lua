-- What layers share: how they make their variables, and how they refuse an input of the wrong width.
local axes = require("axes")
local check = require("check")

local weights = {}

---@class LinearOptions
---@field bias? boolean True by default.
---@field gain? Operand Scales the first weights, which with the bias are uniform in ±1 / sqrt(inputs).
---@field init? Initialiser Makes the weights instead, and the bias then starts at 0.

---The options of a layer with a weight and a bias, and those in `more`.
---@param owner string
---@param given? table
---@param more? table<string, Option>
---@return table<string, any>
function weights.options(owner, given, more)
  local known = more or {}
  known.bias, known.gain = { "true or false", default = true }, { "a number", default = 1 }
  known.init = { "an initialiser" }
  return check.options(owner, given, known)
end

---Gives `layer` a `weight` whose first axis is its outputs, and a `bias`.
---@param layer table
---@param shape Shape
---@param options LinearOptions
function weights.create(layer, shape, options)
  local bound, init = options.gain / math.sqrt(axes.size(shape, 2)), options.init
  local function scaled() return options.gain * (type(init) == "function" and init(shape) or init) end
  layer.weight = Param(shape, init and scaled or uniform(-bound, bound))
  layer.bias = options.bias and Param({ shape[1] }, init and 0 or uniform(-bound, bound)) or nil
end

---The start of a layer that learns its input's width at its first call, when it runs `create(layer, width)`. The result
---takes the layer and its arguments, and gives the input with at least one axis. A layer that was given another's
---weight beforehand makes nothing.
---@param name string
---@param create fun(layer: table, width: integer)
---@param axis? integer Where the width is: -1, or -3 for an image's channels.
---@return fun(layer: table, x: Operand, ...: nil): Tensor
function weights.sized_by_input(name, create, axis)
  local line = core.place()
  local function create_at_line(layer, width)
    core.at(line)
    create(layer, width)
  end
  return function(layer, input, ...)
    if ... ~= nil then check.fail("a %s takes one value; join several with concat({ a, b })", name) end
    local x, position = axes.resolve(input, axis)
    if not (layer.weight or layer.weight_ih) then create_at_line(layer, x.shape[position]) end
    local weight = layer.weight or layer.weight_ih
    if not check.is_tensor(weight) then
      check.fail("a %s's 'weight' must be a Param, not %s", name, check.describe(weight))
    end
    local width = weight.shape[2] or weight.shape[1]
    if x.shape[position] ~= width then
      check.fail("the %s of line %d takes %d %s, as at its first call, but this value has shape %s", name, line, width,
        axis and "channels" or "inputs", check.shape_text(x.shape))
    end
    return x
  end
end

---@param x Tensor
---@param weight Tensor [outputs, inputs]
---@param bias? Tensor
---@return Tensor
function weights.affine(x, weight, bias)
  return x:matmul(weight:transpose()) + (bias or 0)
end

return weights
