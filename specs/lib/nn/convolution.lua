-- Convolution: a matmul of an image's windows.
local check = require("tensor.check")
local weights = require("nn.weights")
local windows = require("nn.windows")

---@class ConvOptions: LinearOptions
---@field stride? integer|integer[] 1 by default.
---@field padding? integer|integer[] Zeros on each side. 0 by default.
---@field dilation? integer|integer[] How far apart the pixels of a window are. 1 by default.

---From [..., inputs, height, width] to [..., channels, down, across]. `weight` is [channels, inputs, height, width].
---@param channels integer
---@param kernel integer|integer[]
---@param options? ConvOptions
---@return Layer
function Conv2d(channels, kernel, options)
  local o = weights.options("Conv2d", options, {
    stride = { "a size or two", default = 1 },
    padding = { "a size or two", default = 0 },
    dilation = { "a size or two", default = 1 },
  })
  channels = check.size(channels, "a Conv2d's channels")
  local slides, convolution = windows.slides("a Conv2d", kernel, o), {}
  local height, width = slides[1].taps, slides[2].taps
  local plans = weights.affine_plans(o, function(inputs) return { channels, inputs, height, width } end)
  local input = weights.defer(convolution, "Conv2d", plans, -3)

  return setmetatable(convolution, {
    __index = weights.index,
    __call = function(layer, x)
      windows.image_shape("a Conv2d", x)
      local over = windows.over(input(layer, x), slides)
      local matrix = permute(layer.weight, 3, 4, 2, 1):reshape(-1, channels)
      return weights.biased(layer.bias, -3, function(bias)
        return windows.as_images(over, windows.matmul(over, matrix) + (bias or 0))
      end)
    end,
  })
end
