-- Layers that hold other layers. What they are given after their input, such as a mask, goes to each that takes it.
local check = require("tensor.check")
local weights = require("nn.weights")

local containers = {}

---Whether a function of the spec is running that takes no mask, though its container was given one.
containers.withheld = false

---How many values a layer takes after its input. A function of the library takes none: its further arguments are such
---things as an axis.
---@param layer Layer
---@return number
local function room_of(layer)
  local metatable = type(layer) == "table" and getmetatable(layer) or {}
  if metatable.room then return metatable.room(layer) end
  local run = metatable.__call or layer --[[@as function]]
  local count, in_spec = core.arity(run)
  if not (in_spec or metatable.__call) then return 0 end
  return math.max(0, count - (metatable.__call and 2 or 1))
end

containers.room_of = room_of

---@param value any
---@return boolean
function containers.is_step(value) return type(value) == "table" and (getmetatable(value) or {}).is_step or false end

---A policy's step is no mask. It goes only to a container, or to a function whose second parameter is called `step`.
---@param layer Layer
---@return boolean
local function takes_step(layer)
  local metatable = type(layer) == "table" and getmetatable(layer) or {}
  if metatable.takes_step then return metatable.takes_step(layer) end
  local _, in_spec, second, third = core.arity(metatable.__call or layer --[[@as function]])
  return in_spec and (metatable.__call and third or not metatable.__call and second) == "step"
end

containers.takes_step = takes_step

local function always() return true end

---@param name string
---@param room number
---@param ... any
local function require_room(name, room, ...)
  local given = check.count(...)
  if given <= room or containers.is_step((...)) then return end
  check.slip("no layer of this %s takes %s after its input, so that would be dropped; an Attention takes a mask, as "
    .. "does a function with a second parameter", name, given == 1 and "a value" or given .. " values")
end

---@param layer Layer
---@param x any
---@param ... any
---@return any
local function apply(layer, x, ...)
  if containers.is_step((...)) and not takes_step(layer) then return (layer(x)) end
  local room, given, outer = room_of(layer), check.count(...), containers.withheld
  containers.withheld = outer or given > 0 and room == 0 and not containers.is_step((...))
  x = layer(x, table.unpack({ ... }, 1, math.min(given, room)))
  containers.withheld = outer
  return x
end

local SEQUENTIAL = { __index = weights.index, takes_step = always }

function SEQUENTIAL.room(layers)
  local room = layers[1] and 0 or math.huge
  for _, layer in ipairs(layers) do room = math.max(room, room_of(layer)) end
  return room
end

function SEQUENTIAL.__call(layers, x, ...)
  if check.count(...) > 0 and check.first_edition("a Sequential drops all but its first argument") then
    return layers(x)
  end
  for position, layer in next, layers do
    if math.type(position) then check.callable(layer, "item " .. position .. " of Sequential") end
    if math.type(position) and position ~= 1 and not layers[position - 1] then
      check.slip("this Sequential has no layer at position %d, so the next would be dropped", position - 1)
    end
  end
  require_room("Sequential", SEQUENTIAL.room(layers), ...)
  for _, layer in ipairs(layers) do x = apply(layer, x, ...) end
  return x
end

---Applies layers, or functions such as `tanh`, in turn.
---@param layers Layer[]
---@param ... nil
---@return Layer
function Sequential(layers, ...)
  if type(layers) ~= "table" or getmetatable(layers) or check.count(...) > 0 then
    check.fail("Sequential takes a list, as in Sequential{ Linear(64), tanh }")
  end
  local sequence = {}
  for position, layer in pairs(layers) do
    if position ~= #sequence + 1 then check.fail("Sequential has no layer at position %d", #sequence + 1) end
    check.callable(layer, "item " .. position .. " of Sequential")
    sequence[position] = layer
  end
  return setmetatable(sequence, SEQUENTIAL)
end

---`count` layers in turn, each made by `make(...)` and so with weights of its own.
---@param count integer
---@param make fun(...): Layer
---@param ... any
---@return Layer
function Stack(count, make, ...)
  if type(make) ~= "function" then check.fail("Stack takes a layer's constructor, as in Stack(2, MinGRU, 64)") end
  if check.count(...) > core.arity(make) then
    check.slip("this Stack's constructor takes %d argument(s), not %d, and would drop the rest", (core.arity(make)),
      check.count(...))
  end
  local layers = {}
  for i = 1, check.size(count, "a Stack's count", 0) do
    layers[i] = make(...)
    check.callable(layers[i], "what a Stack's constructor returns")
  end
  return Sequential(layers)
end

local RESIDUAL = { __index = weights.index, takes_step = always }

function RESIDUAL.room(block) return room_of(block.layer) end

function RESIDUAL.__call(block, x, ...)
  check.callable(block.layer, "a Residual's layer")
  require_room("Residual", room_of(block.layer), ...)
  local y = core.tensor(apply(block.layer, x, ...))
  local before, after = check.shape_text(core.tensor(x).shape), check.shape_text(y.shape)
  if before ~= after then check.fail("a Residual's layer must keep the shape %s, but gives %s", before, after) end
  return x + y
end

---x + layer(x).
---@param layer Layer
---@return Layer
function Residual(layer)
  check.callable(layer, "the argument of Residual")
  return setmetatable({ layer = layer }, RESIDUAL)
end

return containers
