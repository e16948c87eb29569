-- Pooling: the largest or the mean of each of an image's windows, channel by channel.
local check = require("tensor.check")
local windows = require("nn.windows")

---@class PoolingOptions
---@field stride? integer|integer[] The kernel by default.
---@field padding? integer|integer[] On each side, and at most half of the kernel. 0 by default.
---@field ceil_mode? boolean Whether a last window that overhangs the padding counts. False by default.

---@class MaxPoolOptions: PoolingOptions
---@field dilation? integer|integer[] How far apart the pixels of a window are. 1 by default.

---@class AvgPoolOptions: PoolingOptions
---@field count_include_pad? boolean Whether the padding counts as zeros. True by default.
---@field divisor_override? Operand What each window's sum is divided by, in place of its size.

---@param name string
---@param owner string The same, with its article.
---@param kernel any
---@param options any
---@param known table The options that only this layer has.
---@param pool fun(over: Windows, o: table): Tensor
---@return Layer
local function pooling(name, owner, kernel, options, known, pool)
  known.stride, known.padding = { "a size or two" }, { "a size or two", default = 0 }
  known.ceil_mode = { "true or false", default = false }
  local o = check.options(name, options, known)
  local slides = windows.slides(owner, kernel, o)
  for _, slide in ipairs(slides) do
    if 2 * slide.padding > slide.taps then
      check.fail("%s's padding can be at most half of its kernel, but is %d for a kernel of %d", owner, slide.padding,
        slide.taps)
    end
  end
  return function(x)
    windows.image_shape(owner, x)
    return pool(windows.over(core.tensor(x), slides, o.ceil_mode), o)
  end
end

---From [..., channels, height, width] to [..., channels, down, across]. Of equal pixels, the first takes the gradient.
---@param kernel integer|integer[]
---@param options? MaxPoolOptions
---@return Layer
function MaxPool2d(kernel, options)
  return pooling("MaxPool2d", "a MaxPool2d", kernel, options, { dilation = { "a size or two" } },
    function(over) return windows.as_images(over, windows.max(over)) end)
end

---How many pixels each window along an axis has.
---@param slide Slide
---@param pixels integer
---@param with_padding boolean
---@param shape Shape Of the result, unless that is one number for all.
---@return Operand
local function sizes(slide, pixels, with_padding, shape)
  local margin = with_padding and slide.padding or 0
  local last = (slide.windows - 1) * slide.stride - slide.padding
  if margin == slide.padding and last + slide.taps <= pixels + margin then return slide.taps end
  local start = core.iota(shape) * slide.stride - slide.padding
  return min(start + slide.taps, pixels + margin) - max(start, -margin)
end

---From [..., channels, height, width] to [..., channels, down, across].
---@param kernel integer|integer[]
---@param options? AvgPoolOptions
---@return Layer
function AvgPool2d(kernel, options)
  local known = {
    count_include_pad = { "true or false", default = true }, divisor_override = { "a number", range = "above 0" },
  }
  return pooling("AvgPool2d", "an AvgPool2d", kernel, options, known, function(over, o)
    local _, height, width = table.unpack(over.images.shape)
    local divisor = o.divisor_override or sizes(over[1], height, o.count_include_pad, { over[1].windows, 1 })
      * sizes(over[2], width, o.count_include_pad, { over[2].windows })
    return windows.as_images(over, windows.sum(over)) / divisor
  end)
end
