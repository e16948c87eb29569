-- Layers. Build one, then call it. Input widths are inferred at the first call.
local axes = require("axes")
local check = require("check")
local weights = require("weights")

---A function, or a table that holds its variables and can be called like one.
---@alias Layer table|fun(x: Tensor, ...): Tensor

---y = weight x + bias, over the last axis, with `weight` as [outputs, inputs].
---@param outputs integer
---@param options? LinearOptions
---@return Layer
function Linear(outputs, options)
  outputs = check.size(outputs, "a Linear's width")
  local o = weights.options("Linear", options)
  local input = weights.sized_by_input("Linear", function(layer, inputs)
    weights.create(layer, { outputs, inputs }, o)
  end)
  return setmetatable({}, {
    __call = function(layer, ...)
      local x = input(layer, ...)
      return weights.affine(x, layer.weight, layer.bias)
    end,
  })
end

---A row of `weight` for each index, counting from 0, on a new last axis. Any other number gives zeros.
---@param count integer
---@param width integer
---@param options? {init?: Initialiser}
---@return Layer
function Embedding(count, width, options)
  local shape = { check.size(count, "an Embedding's count"), check.size(width, "an Embedding's width") }
  local init = check.options("Embedding", options, { init = { "an initialiser", default = randn } }).init
  return setmetatable({ weight = Param(shape, init) }, {
    __call = function(layer, index)
      if not check.is_tensor(layer.weight) or check.shape_text(layer.weight.shape) ~= check.shape_text(shape)
        or core.domain_of(layer.weight) then
        check.fail("this Embedding's 'weight' must be a Param of shape %s", check.shape_text(shape))
      end
      local given = core.tensor(index).shape
      return core.lookup(index, layer.weight):reshape(axes.with(given, #given + 1, shape[2]))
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

---x + layer(x). Further arguments, such as a mask, go to the layer.
---@param layer Layer
---@return Layer
function Residual(layer)
  check.callable(layer, "the argument of Residual")
  return setmetatable({ layer = layer }, {
    __call = function(self, x, ...)
      local y = core.tensor(self.layer(x, ...))
      local before, after = check.shape_text(core.tensor(x).shape), check.shape_text(y.shape)
      if before ~= after then check.fail("a Residual's layer must keep the shape %s, but gives %s", before, after) end
      return x + y
    end,
  })
end
