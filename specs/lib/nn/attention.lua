-- Attention among the entities of one observation.
local check = require("tensor.check")
local containers = require("nn.containers")
local weights = require("nn.weights")

local EXCLUDED = -1e30 -- finite, so that a set with nothing present gives no NaN

---PyTorch's MultiheadAttention of a set with itself, from [entities, width] to the same. A second argument, of shape
---[entities], is 0 for each entity that none may attend to. If all are 0, only the output's bias is left.
---@param width integer
---@param options? {heads?: integer, bias?: boolean}
---@return Layer
function Attention(width, options)
  local o = check.options("Attention", options, {
    heads = { "a number", default = 1 }, bias = { "true or false", default = true },
  })
  width = check.size(width, "an Attention's width")
  local heads, bound = check.size(o.heads, "an Attention's heads"), math.sqrt(6 / (4 * width))
  if width % heads ~= 0 then check.fail("a width of %d does not split among %d heads", width, heads) end
  local layer = {
    in_proj_weight = Param({ 3 * width, width }, uniform(-bound, bound)),
    in_proj_bias = o.bias and Param(3 * width) or nil,
    out_proj = Linear(width, { bias = o.bias, init = uniform(-1 / math.sqrt(width), 1 / math.sqrt(width)) }),
  }

  return setmetatable(layer, {
    __call = function(self, x, present)
      local shape = core.tensor(x).shape
      if #shape ~= 2 or shape[2] ~= width then
        check.fail("Attention(%d) takes [entities, %d], but this value has shape %s", width, width,
          check.shape_text(shape))
      end
      if present ~= nil and check.shape_text(core.tensor(present).shape) ~= check.shape_text({ shape[1] }) then
        check.fail("a mask for %d entities must have shape [%d], not %s", shape[1], shape[1],
          check.shape_text(core.tensor(present).shape))
      end
      if present == nil and containers.withheld then
        check.slip("a container was given a mask, but this Attention is inside a function that takes none; give that "
          .. "function a second parameter, and pass it on")
      end
      local projected = weights.affine(core.tensor(x), self.in_proj_weight, self.in_proj_bias)
      local query, key, value = projected:reshape(shape[1], 3 * heads, -1):transpose(1, 2):chunk(3, 1)
      local scores = query:matmul(key:transpose()) * math.sqrt(heads / width) -- [heads, entities, entities]
      local shares = present and where(present, softmax(where(present, scores, EXCLUDED)), 0) or softmax(scores)
      return self.out_proj(shares:matmul(value):transpose(1, 2):reshape(shape))
    end,
  })
end
