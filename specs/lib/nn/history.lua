-- Windows of the latest steps. They are recurrent states, which kernels read in place wherever they only slide.
local axes = require("tensor.axes")
local check = require("tensor.check")
local context = require("tensor.context")

local windows = {}

---@param past Tensor [length - 1, size]
---@param x Tensor [size]
---@return Tensor [length, size]
local function slide(past, x)
  local edge = context.edges[past]
  if not edge then return concat({ past, x:reshape(1, -1) }, 1) end
  return core.history(edge, core.spread(x, core.domain_of(past) --[[@as Domain]]))
end

---A layer that cuts its input into `parts` of `size` elements. It gives a list of their windows, each [length, size],
---and `present`. Where that is 0, a window may hold an earlier episode's steps.
---@param length integer
---@param parts integer
---@param size integer
---@return Layer
function windows.new(length, parts, size)
  local shapes = { {} }
  for i = 1, parts do shapes[1 + i] = { length - 1, size } end
  return recurrent(shapes, function(x, remembered, ...)
    local seen, pasts = { present = arange(length):ge(length - 1 - remembered) }, { ... }
    for i, part in ipairs{ flatten(x):chunk(parts) } do
      seen[i] = slide(pasts[i], part)
      core.fingerprint(seen[i], core.fingerprint(part))
      pasts[i] = seen[i]:slice(2, length - 1, 1)
    end
    core.fingerprint(seen.present, core.fingerprint(x))
    return seen, min(remembered + 1, length - 1), table.unpack(pasts)
  end)
end

---By line and shape. One that is called several times has states for each call, as any recurrent layer does.
---@type table<string, Layer>
local _layers = {}

---`x` at the last `length` steps, this one last, with zeros for those before the episode's start.
---@param x Tensor
---@param length integer
---@return Tensor window [length, ...]
---@return Tensor present [length], 1 for each step of this episode.
function history(x, length)
  length = check.size(length, "a history's length")
  if not (check.is_tensor(x) and core.domain_of(x)) then
    check.fail("history needs a value with time steps, such as an observation or what a layer makes of one")
  end
  local shape, size = { length, table.unpack(x.shape) }, axes.size(x.shape)
  if length == 1 then return reshape(x, shape), reshape(1, 1) end
  local key = ("%d %d %d"):format(core.line(), length, size)
  if not _layers[key] then
    if not context.acting then
      check.fail("history remembers what the policy gave it while acting, and the policy has not made this call")
    end
    _layers[key] = windows.new(length, 1, size)
    table.insert(context.histories, _layers[key])
  end
  local seen = _layers[key](x) --[[@as {present: Tensor, [integer]: Tensor}]]
  return reshape(where(seen.present:reshape(length, 1), seen[1], 0), shape), seen.present
end

return windows
