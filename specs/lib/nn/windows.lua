-- Windows that slide over images, for convolution and pooling.
--
-- The compiler reads windows in place, and gives a result with its channels last. A layer gives a view of that with the
-- channels first, which costs nothing for as long as only elementwise math and more such layers follow.
local axes = require("tensor.axes")
local check = require("tensor.check")

local windows = {}

---How windows go along one axis.
---@class Slide
---@field taps integer
---@field stride integer
---@field dilation integer
---@field padding integer
---@field windows? integer

---@class Windows
---@field images Tensor [images, height, width, channels]
---@field shape Shape Of the layer's input.
---@field [integer] Slide Down, and then across.

---@param value any One size, or a height and a width.
---@param what string
---@param least? integer
---@return integer[]
local function pair(value, what, least)
  if type(value) ~= "table" then value = { value, value } end
  if #check.list(value, what) ~= 2 then check.fail("%s must be one size, or { height, width }", what) end
  return { check.size(value[1], what, least), check.size(value[2], what, least) }
end

---@param owner string Such as "a Conv2d".
---@param kernel any
---@param o {stride?: any, dilation?: any, padding: any} Without a stride, the windows lie side by side.
---@return Slide[]
function windows.slides(owner, kernel, o)
  local taps = pair(kernel, owner .. "'s kernel")
  local stride, dilation = pair(o.stride or taps, owner .. "'s stride"), pair(o.dilation or 1, owner .. "'s dilation")
  local padding, slides = pair(o.padding, owner .. "'s padding", 0), {}
  for i = 1, 2 do slides[i] = { taps = taps[i], stride = stride[i], dilation = dilation[i], padding = padding[i] } end
  return slides
end

---@param slide Slide
---@return integer
local function reach(slide) return (slide.taps - 1) * slide.dilation + 1 end

---@param owner string
---@param x Operand
---@return Shape
function windows.image_shape(owner, x)
  local shape = core.tensor(x).shape
  if #shape < 3 then
    check.fail("%s takes [channels, height, width], but this value has shape %s", owner, check.shape_text(shape))
  end
  return shape
end

---@param x Tensor [..., channels, height, width]
---@param slides Slide[]
---@param overhangs? boolean Whether the last window may go beyond the padding, so long as it begins before that.
---@return Windows
function windows.over(x, slides, overhangs)
  local shape = x.shape
  local channels, height, width = table.unpack(shape, #shape - 2)
  local area, over = height * width, { shape = shape }
  for i, pixels in ipairs{ height, width } do
    local slide = slides[i]
    local room = pixels + 2 * slide.padding - reach(slide)
    local count = (room + (overhangs and slide.stride - 1 or 0)) // slide.stride + 1
    if overhangs and (count - 1) * slide.stride >= pixels + slide.padding then count = count - 1 end
    if count < 1 then
      check.fail("a kernel of %d x %d does not fit an image of %d x %d, padding included", reach(slides[1]),
        reach(slides[2]), height + 2 * slides[1].padding, width + 2 * slides[2].padding)
    end
    over[i] = { taps = slide.taps, stride = slide.stride, dilation = slide.dilation, padding = slide.padding }
    over[i].windows = count
  end
  local images = axes.size(shape, 1, #shape - 3)
  over.images = core.view(x, { images, height, width, channels }, 0, { channels * area, width, 1, area })
  return over
end

---A copy of every window. Only what has rows can be read in place.
---@param over Windows
---@param outside number What the padding holds.
---@return Tensor [windows, taps, channels]
local function unfolded(over, outside)
  local down, across, padded = over[1], over[2], over.images.shape
  for i, slide in ipairs(over) do
    padded[i + 1] = math.max(padded[i + 1] + slide.padding, (slide.windows - 1) * slide.stride + reach(slide))
  end
  local image, row, pixel = table.unpack(axes.strides(padded))
  local function pad(x)
    return core.join(padded, { x }, { down.padding * row + across.padding * pixel }, axes.strides(padded))
  end
  local x = pad(over.images)
  if outside ~= 0 then x = where(pad(core.view(1, over.images.shape, 0, {})), x, outside) end
  return core.view(x, { padded[1], down.windows, across.windows, down.taps, across.taps, pixel }, 0,
    { image, down.stride * row, across.stride * pixel, down.dilation * row, across.dilation * pixel, 1 })
    :reshape(-1, down.taps * across.taps, pixel)
end

---@param over Windows
---@param matrix Tensor [taps * channels, outputs]
---@return Tensor [windows, outputs]
function windows.matmul(over, matrix)
  if core.domain_of(over.images) and not core.domain_of(matrix) then
    return core.over_windows(over.images, over[1], over[2], matrix)
  end
  return unfolded(over, 0):reshape(-1, matrix.shape[1]):matmul(matrix)
end

---@param over Windows
---@return Tensor [windows, channels]
function windows.sum(over)
  if core.domain_of(over.images) then return core.over_windows(over.images, over[1], over[2], "add") end
  return unfolded(over, 0):sum(2)
end

---Of equal pixels, the first takes the whole gradient.
---@param over Windows
---@return Tensor [windows, channels]
function windows.max(over)
  if core.domain_of(over.images) then return core.over_windows(over.images, over[1], over[2], "max") end
  local pixels = unfolded(over, -math.huge)
  local count, taps = table.unpack(pixels.shape)
  local function largest(x) return core.reduce("max", x, count, taps, { count, 1, pixels.shape[3] }) end
  local rank = eq(pixels, largest(pixels)) * (taps - core.iota{ taps, 1 })
  return where(eq(rank, largest(rank)), pixels, 0):sum(2)
end

---@param over Windows
---@param y Tensor [windows, channels]
---@return Tensor [..., channels, down, across]
function windows.as_images(over, y)
  local shape, channels = table.move(over.shape, 1, #over.shape - 3, 1, {}), y.shape[2]
  local first = #shape + 1
  table.move({ channels, over[1].windows, over[2].windows }, 1, 3, first, shape)
  local strides = table.move({ 1, over[2].windows * channels, channels }, 1, 3, first, axes.strides(shape))
  return core.view(y, shape, 0, strides)
end

return windows
