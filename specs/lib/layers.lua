-- Layers. Build one, then call it. Input widths are inferred at the first call.
local check = require("check")

---A function, or a table that holds its variables and can be called like one.
---@alias Layer table|fun(x: Tensor): Tensor

---@class LinearOptions
---@field bias? boolean True by default.
---@field gain? Operand Weights and bias start uniform in ±gain / sqrt(inputs). 1 by default.

local LINEAR_OPTIONS = { bias = { "true or false", default = true }, gain = { "a number", default = 1 } }

---y = weight x + bias, over the last axis, with `weight` as [outputs, inputs].
---@param outputs integer
---@param options? LinearOptions
---@return Layer
function Linear(outputs, options)
  outputs = check.size(outputs, "a Linear's width")
  options = check.options("Linear", options, LINEAR_OPTIONS)
  local line = core.place()

  local function create(layer, inputs)
    core.at(line)
    local bound = options.gain / math.sqrt(inputs)
    layer.weight = Param({ outputs, inputs }, uniform(-bound, bound))
    layer.bias = options.bias and Param({ outputs }, uniform(-bound, bound)) or nil
  end

  return setmetatable({}, {
    __call = function(layer, x, ...)
      if ... ~= nil then check.fail("a Linear takes one value; join several with concat({ a, b })") end
      x = core.tensor(x)
      if #x.shape == 0 then x = x:reshape(1) end
      local inputs = x.shape[#x.shape]
      if not layer.weight then create(layer, inputs) end
      if inputs ~= layer.weight.shape[2] then
        check.fail("the Linear of line %d takes %d inputs, as at its first call, but this value has shape %s", line,
          layer.weight.shape[2], check.shape_text(x.shape))
      end
      return x:matmul(layer.weight:transpose()) + (layer.bias or 0)
    end,
  })
end

---Applies layers, or functions such as `tanh`, in turn.
---@param layers Layer[]
---@return Layer
function Sequential(layers)
  if type(layers) ~= "table" or getmetatable(layers) then
    check.fail("Sequential takes a list, as in Sequential{ Linear(64), tanh }")
  end
  local sequence = {}
  for position, layer in pairs(layers) do
    if position ~= #sequence + 1 then check.fail("Sequential has no layer at position %d", #sequence + 1) end
    check.callable(layer, "item " .. position .. " of Sequential")
    sequence[position] = layer
  end
  return setmetatable(sequence, {
    __call = function(self, x)
      for _, layer in ipairs(self) do x = layer(x) end
      return x
    end,
  })
end

---`count` layers in turn, each made by `make(...)` and so with weights of its own.
---@param count integer
---@param make fun(...): Layer
---@param ... any
---@return Layer
function Stack(count, make, ...)
  if type(make) ~= "function" then check.fail("Stack takes a layer's constructor, as in Stack(2, MinGRU, 64)") end
  local layers = {}
  for i = 1, check.size(count, "a Stack's count", 0) do layers[i] = make(...) end
  return Sequential(layers)
end

---A minimal GRU with a highway output. Its gates depend on the input alone, so its matmul is outside the recurrence.
---@param width integer Of its input too.
---@return Layer
function MinGRU(width)
  width = check.size(width, "a MinGRU's width")
  local gates = Linear(3 * width, { bias = false })
  return recurrent({ width }, function(x, h)
    if x.shape[#x.shape] ~= width then
      check.fail("MinGRU(%d) takes %d inputs, but this value has shape %s; put a Linear(%d) before it", width, width,
        check.shape_text(x.shape), width)
    end
    local hidden, gate, highway = gates(x):chunk(3)
    local candidate = where(hidden:ge(0), hidden + 0.5, sigmoid(hidden))
    local state = lerp(h, candidate, sigmoid(gate))
    return lerp(x, state, sigmoid(highway)), state
  end)
end
