-- Layers. Build one, then call it. Input widths are inferred at the first call.
local axes = require("tensor.axes")
local check = require("tensor.check")
local indices = require("tensor.indices")
local weights = require("nn.weights")

---A function, or a table that holds its variables and can be called like one.
---@alias Layer table|fun(x: Tensor, ...): Tensor

---y = weight x + bias, over the last axis, with `weight` as [outputs, inputs].
---@param outputs integer
---@param options? LinearOptions
---@return Layer
function Linear(outputs, options)
  outputs = check.size(outputs, "a Linear's width")
  local o = weights.options("Linear", options)
  local layer = {}
  local input = weights.defer(layer, "Linear", weights.affine_plans(o, function(inputs) return { outputs, inputs } end))
  return setmetatable(layer, {
    __index = weights.index,
    __call = function(self, x)
      x = input(self, x)
      return weights.biased(self.bias, -1, function(bias) return weights.affine(x, self.weight, bias) end)
    end,
  })
end

---A row of `weight` for each index, counting from 0, on a new last axis.
---@param count integer
---@param width integer
---@param options? {init?: Initialiser}
---@return Layer
function Embedding(count, width, options)
  local shape = { check.size(count, "an Embedding's count"), check.size(width, "an Embedding's width") }
  local init = check.options("Embedding", options, { init = { "an initialiser", default = randn } }).init
  return setmetatable({ weight = Param(shape, init) }, {
    __index = weights.index,
    __call = function(layer, index)
      weights.make(layer.weight, shape[2])
      if not check.is_tensor(layer.weight) or check.shape_text(layer.weight.shape) ~= check.shape_text(shape)
        or core.domain_of(layer.weight) then
        check.fail("this Embedding's 'weight' must be a Param of shape %s", check.shape_text(shape))
      end
      local given = core.tensor(index).shape
      local found = indices.checked("an Embedding", index, shape[1], core.lookup(index, layer.weight))
      return found:reshape(axes.with(given, #given + 1, shape[2]))
    end,
  })
end
