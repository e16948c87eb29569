-- Attention among the entities of one observation, and over time.
local check = require("tensor.check")
local containers = require("nn.containers")
local weights = require("nn.weights")
local windows = require("nn.history")

local EXCLUDED = -1e30 -- finite, so that a set with nothing present gives no NaN

---A layer with the variables of PyTorch's MultiheadAttention.
---@param name string
---@param width integer
---@param options {heads: integer, bias: boolean}
---@return table layer
---@return integer heads
local function projections(name, width, options)
  local heads, bound = check.size(options.heads, name .. "'s heads"), math.sqrt(6 / (4 * width))
  if width % heads ~= 0 then check.fail("a width of %d does not split among %d heads", width, heads) end
  return {
    in_proj_weight = Param({ 3 * width, width }, uniform(-bound, bound)),
    in_proj_bias = options.bias and Param(3 * width) or nil,
    out_proj = Linear(width, { bias = options.bias, init = uniform(-1 / math.sqrt(width), 1 / math.sqrt(width)) }),
  }, heads
end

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
  local layer, heads = projections("an Attention", width, o)

  return setmetatable(layer, {
    __call = function(self, x, present)
      if containers.is_step(present) then present = nil end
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

---Causal attention over the episode's last `window` steps, from [width] to the same. Each head adds a learned number to
---a score for its step's age: `position_bias` is [window, heads], the oldest first.
---@param width integer
---@param options {window: integer, heads?: integer, bias?: boolean}
---@return Layer
function TimeAttention(width, options)
  local o = check.options("TimeAttention", options, {
    window = { "a number", required = true }, heads = { "a number", default = 1 },
    bias = { "true or false", default = true },
  })
  width = check.size(width, "a TimeAttention's width")
  local window = check.size(o.window, "a TimeAttention's window", 2)
  local layer, heads = projections("a TimeAttention", width, o)
  layer.position_bias, layer.memory = Param({ window, heads }), windows.new(window, 2, width)

  return setmetatable(layer, {
    __call = function(self, x)
      local shape = core.tensor(x).shape
      if #shape ~= 1 or shape[1] ~= width then
        check.fail("TimeAttention(%d) takes %d inputs, but this value has shape %s; put a Linear(%d) before it", width,
          width, check.shape_text(shape), width)
      end
      local projected = weights.affine(core.tensor(x), self.in_proj_weight, self.in_proj_bias)
      local query, pair = projected:split{ width, 2 * width }
      local seen = self.memory(pair)
      local keys, values = seen[1]:reshape(window, heads, -1), seen[2]:reshape(window, heads, -1)
      local scores = sum(keys * query:reshape(heads, -1), -1) * math.sqrt(heads / width) + self.position_bias
      local shares = softmax(where(seen.present:reshape(window, 1), scores, EXCLUDED), 1)
      return self.out_proj(flatten(sum(shares:reshape(window, heads, 1) * values, 1)))
    end,
  })
end

---GTrXL's gate, which is a GRU's with `x` as the state. It starts nearly shut, and so passes `x` on.
---@param width integer
---@param shut Operand
---@return Layer
local function Gate(width, shut)
  local gate = {
    from_y = Linear(3 * width, { bias = false }), from_x = Linear(2 * width, { bias = false }),
    from_reset = Linear(width, { bias = false }), bias = Param(width, shut),
  }
  return setmetatable(gate, {
    __call = function(self, x, y)
      local reset_y, update_y, new_y = self.from_y(y):chunk(3)
      local reset_x, update_x = self.from_x(x):chunk(2)
      local new = tanh(new_y + self.from_reset(sigmoid(reset_y + reset_x) * x))
      return lerp(x, new, sigmoid(update_y + update_x - self.bias))
    end,
  })
end

---A block of GTrXL (Parisotto et al., 2020): attention over time and then a feed-forward network, each with a LayerNorm
---before it, and a gate in place of the residual sum.
---@param width integer
---@param options {window: integer, heads?: integer, hidden?: integer, gate_bias?: number}
---@return Layer
function GatedTransformer(width, options)
  local o = check.options("GatedTransformer", options, {
    window = { "a number", required = true }, heads = { "a number", default = 1 }, hidden = { "a number" },
    gate_bias = { "a number", default = 2 },
  })
  width = check.size(width, "a GatedTransformer's width")
  local block = {
    norm1 = LayerNorm(), attention = TimeAttention(width, { window = o.window, heads = o.heads }),
    gate1 = Gate(width, o.gate_bias),
    norm2 = LayerNorm(), linear1 = Linear(o.hidden or (4 * width)), linear2 = Linear(width),
    gate2 = Gate(width, o.gate_bias),
  }
  return setmetatable(block, {
    __call = function(self, x)
      x = self.gate1(x, relu(self.attention(self.norm1(x))))
      return self.gate2(x, relu(self.linear2(relu(self.linear1(self.norm2(x))))))
    end,
  })
end
