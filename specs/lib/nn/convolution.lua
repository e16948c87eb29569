-- Convolution: a matmul of an image's windows, which the compiler reads in place.
local axes = require("tensor.axes")
local check = require("tensor.check")
local weights = require("nn.weights")

---@param value any One size, or a height and a width.
---@param what string
---@param least? integer
---@return integer[]
local function pair(value, what, least)
  if type(value) ~= "table" then value = { value, value } end
  if #check.list(value, "a Conv2d's " .. what) ~= 2 then
    check.fail("a Conv2d's %s must be one size, or { height, width }", what)
  end
  return { check.size(value[1], "a Conv2d's " .. what, least), check.size(value[2], "a Conv2d's " .. what, least) }
end

---@param x Tensor [images, channels, height, width]
---@param padding integer[]
---@return Tensor
local function pad(x, padding)
  local shape = x.shape
  shape[3], shape[4] = shape[3] + 2 * padding[1], shape[4] + 2 * padding[2]
  return core.join(shape, { x }, { padding[1] * shape[4] + padding[2] }, axes.strides(shape))
end

---@param x Tensor [images, channels, height, width]
---@param kernel integer[]
---@param stride integer[]
---@return Tensor [images, down, across, channels * kernel]
local function windows(x, kernel, stride)
  local images, channels, height, width = table.unpack(x.shape)
  if kernel[1] > height or kernel[2] > width then
    check.fail("a kernel of %d x %d does not fit an image of %d x %d, padding included", kernel[1], kernel[2], height,
      width)
  end
  local down, across = (height - kernel[1]) // stride[1] + 1, (width - kernel[2]) // stride[2] + 1
  local strides = { channels * height * width, stride[1] * width, stride[2], height * width, width, 1 }
  return core.view(x, { images, down, across, channels, kernel[1], kernel[2] }, 0, strides)
    :reshape(images, down, across, -1)
end

---@class ConvOptions: LinearOptions
---@field stride? integer|integer[] 1 by default.
---@field padding? integer|integer[] Zeros on each side. 0 by default.

---From [..., inputs, height, width] to [..., channels, down, across]. `weight` is [channels, inputs, height, width].
---@param channels integer
---@param kernel integer|integer[]
---@param options? ConvOptions
---@return Layer
function Conv2d(channels, kernel, options)
  local o = weights.options("Conv2d", options, {
    stride = { "a size or two", default = 1 }, padding = { "a size or two", default = 0 },
  })
  channels = check.size(channels, "a Conv2d's channels")
  local size, stride, padding = pair(kernel, "kernel"), pair(o.stride, "stride"), pair(o.padding, "padding", 0)
  local convolution = {}
  local plans = weights.affine_plans(o, function(inputs) return { channels, inputs, size[1], size[2] } end)
  local input = weights.defer(convolution, "Conv2d", plans, -3)

  return setmetatable(convolution, {
    __index = weights.index,
    __call = function(layer, x)
      local shape = core.tensor(x).shape
      if #shape < 3 then
        check.fail("a Conv2d takes [channels, height, width], but this value has shape %s", check.shape_text(shape))
      end
      local images = input(layer, x):reshape(-1, table.unpack(shape, #shape - 2))
      local y = weights.affine(windows(pad(images, padding), size, stride), layer.weight:reshape(channels, -1))
      shape[#shape - 2], shape[#shape - 1], shape[#shape] = channels, y.shape[2], y.shape[3]
      y = y:reshape(y.shape[1], -1, channels):transpose()
      return reshape(y + (layer.bias and layer.bias:reshape(channels, 1) or 0), shape)
    end,
  })
end
