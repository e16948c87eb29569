-- A spec that makes itself up from the number `program`, to stress the planner. Values stay near 1 and depend smoothly
-- on their inputs almost everywhere, so that float32 and float64 agree. To shrink a failure, lower `length`, give
-- `envs` and `horizon`, or record `only` one result. `shards` multiplies the rows, so that ranks can divide them.
hp = Hyper{
  program = 1, length = 0, envs = 0, horizon = 0, only = 0, scans = false, schemes = false, layers = false,
  picks = false, histories = false, scale = 0.75, shards = 1, agents = 1, teams = false, critic = false, strips = false,
}
steps = 1e6

---------------------------------------------------------------------------------------------------------------- Chance

-- Dice with the same seed make the same choices and find the same layers, so a policy can run again.
local Dice = {}
Dice.__index = Dice
made = {}

local function dice(seed) return setmetatable({ state = seed, seed = seed, count = 0 }, Dice) end

function Dice:roll(sides)
  self.state = self.state + 0x9e3779b97f4a7c15
  local bits = (self.state ~ self.state >> 30) * 0xbf58476d1ce4e5b9
  bits = (bits ~ bits >> 27) * 0x94d049bb133111eb
  return (bits >> 33) % sides + 1
end

function Dice:one_in(sides) return self:roll(sides) == 1 end
function Dice:pick(list) return list[self:roll(#list)] end
function Dice:fork() return self:roll(1 << 30) end

-- Mostly the newest, so that chains grow long; sometimes an old one, so that values are shared.
function Dice:recent(list) return self:one_in(3) and self:pick(list) or list[#list] end

function Dice:keep(make, ...)
  self.count = self.count + 1
  local key = ("s%d_%d"):format(self.seed, self.count)
  made[key] = made[key] or make(...)
  return made[key]
end

function Dice:param(shape, bound) return self:keep(Param, shape, uniform(-(bound or 1), bound or 1)) end

local top = dice(hp.program)

-- One program in eight is tall, with more tiles than tasks; one is wide, with tiles too large for shared memory and
-- tensors that are split into pieces; and one has no rollout.
local KINDS = {
  [3] = { envs = { 1043, 8227 }, horizons = { 1, 2, 3 }, widths = { 1, 2, 3 }, most = 6, length = 3 },
  [5] = { envs = { 3, 9 }, horizons = { 1, 2, 4 }, widths = { 3, 33, 130, 515 }, most = 2100, length = 4 },
  [7] = { widths = { 1, 3, 17, 33, 130 }, most = 40000, length = 8 },
}
local kind = KINDS[hp.program % 8] or {
  envs = { 1, 2, 3, 6, 17, 24, 33 }, horizons = { 1, 2, 3, 5, 8, 20 }, widths = { 1, 2, 3, 4, 6, 17, 33 }, most = 70,
  length = 6,
}
-- With `scans`, recurrences are elementwise and segments are long and few, so that tiles run along time.
if hp.scans then
  kind = {
    envs = { 2, 3, 6, 8 }, horizons = { 16, 32, 48, 64, 128 }, widths = { 1, 2, 5, 17, 33 }, most = 70, length = 5,
  }
end
-- With `strips`, values are vectors whose widths are mostly multiples of 16, so that a CPU lays them out by rows.
if hp.strips then kind.widths, kind.most = { 2, 16, 16, 16, 16, 16, 32, 32, 32, 48, 80 }, 100 end
local length = hp.length > 0 and hp.length or kind.length

---------------------------------------------------------------------------------------------------------------- Shapes

local function size(shape)
  local count = 1
  for _, extent in ipairs(shape) do count = count * extent end
  return count
end

local function copy(list) return table.move(list, 1, #list, 1, {}) end
local function flat(x) return reshape(x, -1) end
local function with_axis(x) return #x.shape == 0 and flat(x) or x end

local function divisor(d, count)
  local divisors = {}
  for candidate = 1, count do
    if count % candidate == 0 then divisors[#divisors + 1] = candidate end
  end
  return d:pick(divisors)
end

local function shape_of_size(d, count, rank)
  local shape = {}
  for axis = 1, rank - 1 do
    shape[axis] = divisor(d, count)
    count = count // shape[axis]
  end
  shape[rank] = count
  return shape
end

local function any_shape(d)
  local shape = {}
  for axis = 1, d:pick(hp.strips and { 1, 1, 1, 1, 1, 1, 1, 2 } or { 1, 1, 2, 2, 3 }) do
    shape[axis] = d:pick(kind.widths)
    if size(shape) > kind.most then shape[axis] = 1 end
  end
  return shape
end

-- `x` cut, repeated or projected to `shape`.
local function fit(d, x, shape)
  x = flat(x)
  local have, want = size(x.shape), size(shape)
  if hp.strips and (have < want or have > want and want % 16 > 0) and have * want < 50000 and not d:one_in(12) then
    x = d:keep(Linear, want)(x) -- a repeat or a ragged cut would keep it lane-major
  elseif have > want then
    x = x:slice(d:roll(have - want + 1), want)
  elseif have < want and have * want < 50000 and d:one_in(2) then
    x = d:keep(Linear, want)(x)
  elseif have < want then
    local repeats = (want + have - 1) // have
    x = flat(x * cos(arange(repeats)):reshape(repeats, 1)):slice(1, want)
  end
  return reshape(x, shape)
end

-- Over a row's features. With `strips` it is a product, since a reduction keeps all that it reads lane-major.
local function average(x)
  if not hp.strips then return mean(flat(x), -1) end
  local count = size(x.shape)
  return reshape(x, 1, count):matmul(reshape((2 + cos(arange(count))) / (2 * count), count, 1)):reshape({})
end

-- To be broadcast, whose gradient would be a reduction too.
local function summary(x) return hp.strips and detach(average(x)) or average(x) end

------------------------------------------------------------------------------------------------------------ Operations

-- A scope has dice `d`, the `pool` of values that it grows, `shared` values without rows, and the `operations` allowed.
local function grow(scope, count)
  for _ = 1, count do
    local x = scope.d:pick(scope.operations)(scope.d, scope.d:recent(scope.pool), scope)
    if size(x.shape) > kind.most then x = fit(scope.d, x, any_shape(scope.d)) end
    table.insert(scope.pool, x)
  end
  return scope.pool[#scope.pool]
end

local function other(d, scope)
  if d:one_in(12) then return d:pick{ cos(arange(d:roll(40))), arange(2), exp(-1), hp.scale, progress } end
  if d:one_in(4) then return #scope.shared > 0 and d:recent(scope.shared) or d:param(any_shape(d)) end
  return d:pick(scope.pool)
end

-- Another value, which broadcasts against `x`.
local function partner(d, x, scope)
  local shape = x.shape
  if d:one_in(hp.strips and 12 or 3) then
    for axis = 1, #shape do shape[axis] = d:one_in(2) and 1 or shape[axis] end
    if d:one_in(2) then table.remove(shape, #shape > 0 and 1 or nil) end
  end
  return fit(d, other(d, scope), shape)
end

local UNARY = {
  tanh, sigmoid, sin, cos, erf, gelu, silu, relu, abs, softplus, detach,
  function(x) return -x * hp.scale end,
  function(x) return exp(-x ^ 2) end,
  function(x) return log(1 + x ^ 2) end,
  function(x) return sqrt(0.5 + x ^ 2) end,
  function(x) return x:clamp(-0.31, 0.43) end,
  function(x) return x * (1 - progress) + 0.1 end,
}

local BINARY = {
  min, max,
  function(x, y) return 0.7 * (x + y) end,
  function(x, y) return x - 0.6 * y end,
  function(x, y) return tanh(x * y) end,
  function(x, y) return x / (1 + y ^ 2) end,
  function(x, y) return (1.5 + sin(x)) ^ tanh(y) - 1 end,
  function(x, y) return where(x:gt(0.137), x - 0.137, (x - 0.137) * sin(y)) end,
  function(x, y) return lerp(x, y, sigmoid(x)) end,
}

local function unary(d, x) return d:pick(UNARY)(x) end
local function binary(d, x, scope) return d:pick(BINARY)(x, partner(d, x, scope)) end

local function linear(d, x)
  x = with_axis(x)
  local inputs, outputs = x.shape[#x.shape], d:pick(kind.widths)
  if size(x.shape) * outputs > 300000 or size(x.shape) // inputs * outputs > 4 * kind.most then outputs = 2 end
  return d:keep(Linear, outputs, { bias = d:one_in(2), gain = 1.5 })(x)
end

-- Either side may be transposed, and either may have rows.
local function product(d, x, scope)
  x = fit(d, x, shape_of_size(d, math.min(size(x.shape), 4290), 2))
  if d:one_in(2) then x = x:transpose() end
  local inner, outer = x.shape[2], math.min(d:pick(kind.widths), size(x.shape) > 500 and 3 or 33)
  local y = d:one_in(2) and fit(d, other(d, scope), { inner, outer })
    or fit(d, other(d, scope), { outer, inner }):transpose()
  return tanh((d:one_in(3) and y:transpose():matmul(x:transpose()) or x:matmul(y)) / inner)
end

local function regroup(d, x) return reshape(x, shape_of_size(d, size(x.shape), d:roll(3))) end

local function swap_axes(d, x)
  if #x.shape < 2 then x = reshape(x, shape_of_size(d, size(x.shape), d:roll(2) + 1)) end
  return x:transpose(d:roll(#x.shape - 1), #x.shape)
end

local function cut(d, x)
  x = with_axis(x)
  local axis = d:roll(#x.shape)
  local count = d:roll(x.shape[axis])
  return x:slice(d:roll(x.shape[axis] - count + 1), count, axis)
end

local function views(d, x)
  for _ = 1, 3 do x = d:pick{ regroup, swap_axes, cut }(d, x) end
  return x
end

local function gate(d, x)
  x = with_axis(x)
  local axis = d:roll(#x.shape)
  if x.shape[axis] % 2 == 1 then x = concat({ x, cos(x) }, axis) end
  local left, right = x:chunk(2, axis)
  return left * sigmoid(right)
end

local function join(d, x, scope)
  x = with_axis(x)
  local parts, axis = { x }, d:roll(#x.shape)
  for _ = 1, d:roll(2) do
    local shape = x.shape
    shape[axis] = d:roll(3)
    table.insert(parts, d:roll(#parts + 1), d:one_in(4) and x or fit(d, other(d, scope), shape))
  end
  return concat(parts, axis)
end

local function outer_product(d, x, scope)
  return tanh(flat(x):reshape(-1, 1) * fit(d, other(d, scope), { d:roll(3) }))
end

local function reduction(d, x)
  x = with_axis(x)
  local axis = d:roll(#x.shape)
  if d:one_in(3) then return x - d:pick{ mean, amax }(x, axis, true) / 2 end
  if d:one_in(4) then return softmax(x, axis) end
  return d:pick{ mean, amax, amin }(x, axis, d:one_in(2))
end

local function noise(d, x)
  if d:one_in(2) then return x + 0.3 * d:pick{ rand, randn }(x) end
  x = flat(x)
  return gather(x, floor(rand(x:slice(1, 1)) * math.min(x.shape[1], 4)))
end

-- The indices are drawn, since one that was computed could round either way. One out of range would stop the run.
local function embedding(d, x)
  local count = d:pick{ 1, 3, 50 }
  local drawn = floor(rand(fit(d, x, { d:roll(3) })) * 4) * d:pick{ 1, 1, 0.5, 16 } + d:roll(2) - 1
  local index = min(floor(drawn), count - 1)
  return x + fit(d, d:keep(Embedding, count, d:pick(kind.widths), { init = uniform(-1, 1) })(index), x.shape)
end

-- The axis is long enough for an indexed read. Either `x` or the indices may lack rows.
local function long_gather(d, x, scope)
  local before, picks, after = d:roll(2), d:pick{ 8, 15 }, d:pick{ 1, 1, 3 }
  local drawn = rand(fit(d, d:one_in(2) and x or other(d, scope), { before, picks, after }))
  local from = d:one_in(3) and d:param({ before, 33, after }) or fit(d, x, { before, 33, after })
  return x + fit(d, gather(from, floor(drawn * 4) * 10, 2), x.shape)
end

-- Sixteen channels take a GPU's other path, and an activation between two layers keeps them last.
local function convolution(d, x)
  local image = { d:pick{ 1, 2, 3, 16 }, d:roll(4) + 1, d:roll(5) + 1 }
  if d:one_in(5) then table.insert(image, 1, 2) end
  x = fit(d, x, image)
  for _ = 1, d:roll(2) do
    local height, width = table.unpack(x.shape, #image - 1)
    local options = { stride = { d:pick{ 1, 1, 2 }, d:pick{ 1, 1, 3 } }, padding = d:pick{ 0, 1, 1, 2 }, gain = 1.5 }
    local kernel = { math.min(d:roll(2), height), math.min(d:roll(3) + 1, width) }
    options.dilation = { options.padding > 0 and d:roll(2) or 1, 1 }
    x = tanh(d:keep(Conv2d, d:pick{ 1, 2, 7, 16, 17 }, kernel, options)(x))
    if d:one_in(3) then
      local pooling = { stride = { d:roll(2), 2 }, padding = 1, ceil_mode = d:one_in(2) }
      x = d:pick{ MaxPool2d, AvgPool2d }({ 3, d:roll(2) + 1 }, pooling)(x)
    end
  end
  return flat(x)
end

local PLAIN = {
  unary, unary, binary, binary, binary, linear, linear, product, regroup, swap_axes, cut, views, gate, join,
  outer_product, reduction, reduction,
}

-- Few features between two layers make a shallow product, both forwards and backwards.
local function bottleneck(d, x)
  local few = tanh(d:keep(Linear, d:pick{ 1, 2, 3, 8 })(flat(x)))
  return d:keep(Linear, d:pick{ 16, 32, 48 }, { bias = d:one_in(2) })(few)
end

local function cut_strips(d, x) return fit(d, x, { 16 * d:roll((size(x.shape) + 15) // 16) }) end

local function join_strips(d, x, scope)
  local parts = { flat(x) }
  table.insert(parts, d:roll(2), fit(d, other(d, scope), { 16 * d:roll(2) }))
  return concat(parts)
end

local function gate_strips(d, x)
  local left, right = d:keep(Linear, 32 * d:roll(2))(flat(x)):chunk(2)
  return left * sigmoid(right)
end

-- Strips change places, or each is a token that one layer takes.
local function tokens(d, x)
  x = fit(d, x, { 2, d:roll(3), 16 })
  return flat(d:one_in(2) and x:transpose(1, 2) or tanh(d:keep(Linear, d:pick{ 3, 16, 16 })(x)))
end

if hp.strips then
  local others = PLAIN
  PLAIN = {
    unary, unary, binary, binary, binary, linear, linear, bottleneck, bottleneck, cut_strips, cut_strips, join_strips,
    gate_strips, tokens, function(d, x, scope) return d:pick(others)(d, x, scope) end,
  }
end
for _ = 1, hp.layers and 5 or 0 do table.insert(PLAIN, convolution) end

local function plain_and(...)
  local operations = copy(PLAIN)
  for _, operation in ipairs{ ... } do table.insert(operations, operation) end
  for _ = 1, hp.layers and 4 or 0 do table.insert(operations, embedding) end
  for _ = 1, hp.picks and 8 or 0 do table.insert(operations, long_gather) end
  return operations
end

local memories = {} -- each recurrent layer, with the shape of its input

-- Up to three states that feed each other, the last of them only copied.
local function scanned_cell(seed)
  return function(x, a, b, c)
    local d = dice(seed)
    local target, rate = fit(d, x, a.shape), sigmoid(fit(d, linear(d, x), a.shape))
    local first = lerp(a, tanh(target + 0.5 * (c or b or d:param(a.shape))), rate)
    local second = b and tanh(d:one_in(2) and b * hp.scale + first or b * rate + summary(x))
    return d:pick{ first, second or a, a * first }, table.unpack{ first, second, c and d:pick{ a, first, target } }
  end
end

local function Memory(seed, input)
  local shapes, shaper = {}, dice(seed + 1)
  for i = 1, shaper:pick{ 1, 1, 2, 3 } do shapes[i] = hp.scans and shapes[1] or any_shape(shaper) end
  local layer = recurrent(shapes, hp.scans and scanned_cell(seed) or function(x, ...)
    local d, old, new = dice(seed), { ... }, {}
    local scope = { d = d, pool = { x, ... }, shared = {}, operations = PLAIN }
    local with_rows = 0
    grow(scope, d:roll(3) - 1)
    for i, state in ipairs(old) do
      local carried = d:one_in(2) and linear(d, d:pick(old)) or d:recent(scope.pool)
      if d:one_in(4) then -- a state that is only copied
        new[i] = fit(d, d:pick{ x, x, old[i % #old + 1], new[i - 1] or x, d:param(state.shape), exp(-1) }, state.shape)
        with_rows = summary(x)
      else
        new[i] = tanh(fit(d, carried, state.shape) + fit(d, x, state.shape) + 0.5 * state)
      end
    end
    return d:pick{ new[1], new[#new], old[1], binary(d, new[1], scope) } + with_rows, table.unpack(new)
  end)
  table.insert(memories, { layer = layer, input = input })
  return layer
end

local function remember(d, x)
  local layer = d:keep(Memory, d:fork(), x.shape)
  local y = layer(x)
  return d:one_in(3) and layer(fit(d, y, x.shape)) or y
end

-- A window may be longer than a segment. It is attended to, multiplied, cut or used as it is.
local function look_back(d, x)
  local count = d:pick{ 2, 3, 7, 18 }
  if d:one_in(4) then
    local heads = d:roll(3)
    local width = heads * d:pick{ 1, 4 }
    return d:keep(TimeAttention, width, { heads = heads, window = count })(fit(d, tanh(linear(d, x)), { width }))
  end
  local window, present = history(d:one_in(4) and x or tanh(linear(d, x)), count)
  if d:one_in(3) then return mean(window * d:param(window.shape), 1) + mean(present, -1) end
  return d:pick{ views, linear, unary, reduction }(d, window)
end

local function remember_again(d, x)
  if #memories == 0 then return x end
  local memory = d:pick(memories)
  local layer, input = memory.layer, fit(d, x, memory.input)
  for _ = 2, #layer.state // #layer.shapes do layer(input) end -- it replays each of the policy's calls
  return layer(input)
end

local function edge(d, shape, scope)
  return d:pick{ d:param(shape), d:param({}), 0, 0.4, fit(d, d:recent(scope.shared), shape) }
end

local function following(d, x, scope)
  for _ = 1, d:pick{ 1, 1, 2 } do x = x:next(edge(d, x.shape, scope)) end
  return x
end

local function from_the_end(d, x, scope)
  local seed, beside = d:fork(), d:pick(scope.pool)
  return backwards(fit(d, edge(d, x.shape, scope), x.shape), function(later)
    local inner = { d = dice(seed), pool = { beside, x, later }, shared = scope.shared, operations = PLAIN }
    if hp.scans then return tanh(x + 0.5 * later * cos(fit(inner.d, beside, x.shape))) end
    return tanh(x + 0.5 * later + 0.5 * fit(inner.d, grow(inner, inner.d:roll(3) - 1), x.shape))
  end)
end

local function over_the_batch(d, x, scope)
  local total = d:pick{ mean, mean, amax, amin }(x)
  table.insert(scope.shared, total)
  return d:one_in(2) and x - 0.5 * total or x / sqrt(0.5 + mean((x - total) ^ 2))
end

local function from_the_team(d, x)
  local how = d:roll(5)
  if how > 2 then return x - 0.5 * d:pick{ mean, amax, amin }(all_agents(x), 1) end
  local all = all_agents(fit(d, x, { d:roll(3) }))
  return x + fit(d, how == 1 and sin(all) or d:keep(Linear, 2)(flatten(all)), x.shape)
end

local step_now ---@type Step

local function by_team(d, x)
  local seat, is_recurrent = step_now.seat, d:one_in(2)
  local function network()
    local y = tanh(linear(d, linear(d, x)))
    return fit(d, is_recurrent and remember(d, y) or y, x.shape)
  end
  return where(d:pick{ seat:lt(hp.agents // 2), seat:ge(hp.agents // 2), (seat % 2):eq(0) }, network(), network())
end

-- Some values of a batch have no rows.
local function with_rows(operation)
  return function(d, x, scope) return operation(d, x + 0.1 * fit(d, scope.rows, { 1 }):reshape({}), scope) end
end

local ACTING = plain_and(remember, remember, remember, remember, noise)
for _ = 1, hp.histories and 14 or 0 do table.insert(ACTING, look_back) end
local LEARNING = plain_and(following, following, from_the_end, from_the_end, over_the_batch, over_the_batch,
  remember_again, remember_again, noise)
for _ = 1, hp.agents > 1 and 10 or 0 do
  if hp.teams or hp.agents <= 64 then table.insert(ACTING, with_rows(hp.teams and by_team or from_the_team)) end
  if not hp.teams then table.insert(LEARNING, with_rows(from_the_team)) end
end
local TENSORS = plain_and(over_the_batch, noise)

--------------------------------------------------------------------------------------------------------------- Effects

local pair_shape = any_shape(top)
left, right = Var(pair_shape, uniform(-1, 1)), Var(pair_shape, normal(0, 0.5))
clock, turns = Counter(), Counter(16777216)
results = {}
optimizers = {
  SGD{ lr = 0.05 },
  SGD{ lr = cosine_decay(0.05), momentum = 0.5, max_grad_norm = 0.3 },
  Adam{ lr = 0.01, eps = 0.05, weight_decay = 0.1 }, -- a small eps would magnify rounding where a gradient is 0
}

local recorded = 0

local function record(x)
  recorded = recorded + 1
  if hp.only > 0 and hp.only ~= recorded then return end
  results[recorded] = Var(x.shape)
  results[recorded]:set(x)
end

local function overall(x) return mean(hp.strips and average(x) or x) end

-- One number that changes if any element of `x` is wrong or out of place.
local function digest(x, scope) return overall(flat(x) * sin(1.7 * arange(size(x.shape)) + 1 + 5 * scope.tag)) end

local function loss_of(d, scope)
  local last = scope.pool[#scope.pool]
  return digest(last * d:param(last.shape), scope) + digest(d:pick(scope.pool), scope)
    + overall(d:pick(scope.pool) ^ 2)
end

local function keep_gradients(d, scope)
  local found = {}
  for _, gradient in pairs(gradients(loss_of(d, scope))) do
    record(gradient)
    table.insert(found, gradient)
  end
  local gradient = tanh(d:pick(found))
  table.insert(scope.shared, d:one_in(3) and gradient or detach(gradient))
end

local function descend(d, scope) d:pick(optimizers):step(loss_of(d, scope)) end

local function tensor_math(d, scope)
  local pool = { d:param(any_shape(d)), d:recent(scope.shared) }
  local x = grow({ d = d, pool = pool, shared = copy(scope.shared), operations = TENSORS }, d:roll(4))
  table.insert(scope.shared, x)
  record(x)
end

local function swap_variables(d, scope)
  local old = left:reshape(pair_shape)
  left:set(right)
  right:set(d:one_in(2) and old or fit(d, swap_axes(d, old), pair_shape))
  table.insert(scope.shared, old)
end

local function update_variable(d, scope)
  local variable = d:keep(Var, any_shape(d), uniform(-1, 1))
  table.insert(scope.shared, sin(variable))
  local rearranged = fit(d, swap_axes(d, variable), variable.shape)
  variable:set(d:one_in(3) and rearranged or 0.5 * rearranged + tanh(fit(d, d:recent(scope.shared), variable.shape)))
  table.insert(scope.shared, variable * hp.scale)
end

-- Stores that compute nothing.
local function copy_variables(d, scope)
  local value = d:pick{ left, right, d:pick(scope.shared), exp(-1), arange(3), mean(d:recent(scope.pool)) }
  record(value)
  record(value)
  d:pick{ left, right }:set(d:one_in(2) and mean(value) or fit(d, value, pair_shape))
end

-- Large enough to be split among tasks.
local function gram(d, scope)
  local tall = fit(d, d:recent(scope.shared), { 170, 161 }) + d:param({ 170, 161 })
  local square = d:one_in(2) and tall:matmul(tall:transpose()) or tall:transpose():matmul(tall)
  table.insert(scope.pool, tanh(square / 60))
end

local function count(d, scope)
  local before = clock + 1
  clock:set(d:one_in(2) and clock + 2 or turns - 16777216)
  turns:set(turns + before - clock + 1)
  table.insert(scope.shared, sin(clock * 0.5))
end

local function log_one(d, scope) metric("logged" .. d:roll(2), d:recent(scope.pool)) end

local EFFECTS = {
  descend, descend, keep_gradients, tensor_math, swap_variables, update_variable, copy_variables, count, log_one,
  not kind.envs and gram or nil,
}

local function work(scope, rounds)
  for _ = 1, rounds do
    record(digest(grow(scope, scope.d:roll(length)), scope))
    for _ = 1, scope.d:roll(2) do scope.d:pick(EFFECTS)(scope.d, scope) end
  end
end

----------------------------------------------------------------------------------------------------------- The program

local policy_seed, train_seed = top:fork(), top:fork()
local first_features -- from the policy's first call since this was cleared

-- Where two actions all but tie, rounding picks one, and from then on everything differs. The test looks at this count
-- and takes another seed.
local function sample(pi, obs)
  local scores = pi.logits - log(-log(rand(obs:slice(1, 3), "action")))
  metric("close_calls", scores:gt(amax(scores, -1) - 1e-5):sum(-1) - 1)
  return argmax(scores, -1)
end

local function policy(obs, step)
  local d = dice(policy_seed)
  local scope = { d = d, pool = { obs }, shared = { left }, operations = ACTING, rows = obs }
  step_now = step
  if hp.scans then table.insert(scope.pool, remember(d, linear(d, obs))) end
  if hp.teams then table.insert(scope.pool, by_team(d, d:keep(Linear, 17)(obs))) end
  local features = grow(scope, d:roll(length))
  local function head(layer) return layer(fit(d, d:recent(scope.pool), { d:roll(5) })) end
  local pi = d:one_in(8) and Categorical(d:param({ 3 })) or head(d:keep(Actor, env))
  pi.sample = function() return sample(pi, obs) end
  first_features = first_features or features
  local value = d:one_in(8) and 0.5 or head(d:keep(Linear, 1))
  if hp.critic then -- a network of its own, which no action waits for
    local wide = tanh(d:keep(Linear, 17)(flat(d:one_in(2) and obs or features)))
    local own = { d = d, pool = { obs, wide }, shared = { left }, operations = plain_and(noise), rows = obs }
    value = value + mean(wide, -1) + d:keep(Linear, 1)(fit(d, grow(own, d:roll(3)), { d:roll(5) }))
  end
  if hp.agents > 1 and not hp.teams then
    value = value + mean(all_agents(mean(flat(features) + obs:slice(1, 1), 1)), 1)
  end
  return pi, value, features
end

local function batch_scope(d, b, shared)
  local pool = { b.obs, concat{ b.reward, b.value, b.next_value, b.log_prob, b.action, b.terminated - b.truncated } }
  if d:one_in(2) or hp.scans or hp.teams then
    local pi, value, features = policy(b.obs, b.step)
    table.insert(pool, concat{ pi:log_prob(b.action), pi:entropy(), value })
    table.insert(pool, features)
  end
  return { d = d, pool = pool, shared = copy(shared), operations = LEARNING, tag = b.obs:slice(1, 1), rows = b.obs }
end

local learn_from_rollout

local function minibatches(d, r, whole, shared, depth)
  local rows = rollout.envs // hp.shards
  local segments = hp.shards * (d:one_in(2) and divisor(d, rows) or d:roll(rows))
  for b in r:minibatches{ size = segments * hp.agents * rollout.horizon, count = d:roll(depth > 1 and 2 or 3) } do
    local scope = batch_scope(d, b, shared)
    table.insert(scope.pool, d:roll(#scope.pool + 1), b.added)
    table.insert(scope.pool, 1, b.advantage)
    if d:one_in(4) then table.insert(scope.shared, digest(whole.pool[#whole.pool] * mean(b.reward), whole)) end
    work(scope, 1)
    if depth == 1 and d:one_in(3) then minibatches(d, r, whole, scope.shared, 2) end
    if depth == 1 and d:one_in(10) then learn_from_rollout(d, scope.shared, 2) end
    if d:one_in(2) then descend(d, scope) end
  end
end

-- With `schemes`, minibatches are split into parts and write back, and a phase learns from an archive.
local function schemes(d, r, shared)
  local function learn(from, rows, written)
    local segments = d:roll(rows // hp.shards)
    local length_in_steps, parts = hp.shards * segments * hp.agents * rollout.horizon, divisor(d, segments)
    for b in from:minibatches{ size = length_in_steps, count = 2, accumulate = parts, write_back = written } do
      local scope = batch_scope(d, b, shared)
      table.insert(scope.pool, d:roll(#scope.pool + 1), b.added)
      work(scope, 1)
      if written then b.added = tanh(fit(d, d:recent(scope.pool), b.added.shape)) end
      descend(d, scope)
    end
  end
  learn(r, rollout.envs, d:one_in(2) and { "added" } or nil)
  local kept, fields = d:keep(Archive, 2), {}
  for name in ("obs reward value next_value log_prob action terminated truncated added"):gmatch("%S+") do
    fields[name] = r[name]
  end
  kept:add(r, fields)
  every(2, function() learn(kept:batch(), 2 * rollout.envs) end)
end

function learn_from_rollout(d, shared, depth)
  first_features = nil
  local r = rollout()
  local whole = batch_scope(d, r, shared)
  if d:one_in(3) then table.insert(whole.pool, first_features) end -- its gradient passes into the rollout's own loop
  if not d:one_in(4) then work(whole, 1) end
  r.added, r.advantage = d:recent(whole.pool), gae(r, 0.9, hp.scale)
  if hp.schemes then
    schemes(d, r, whole.shared)
  elseif not d:one_in(4) then
    minibatches(d, r, whole, whole.shared, depth)
  end
  if d:one_in(3) or recorded == 0 then work(whole, 1) end
  return whole.shared
end

if kind.envs then
  local envs, horizon = top:pick(kind.envs), top:pick(kind.horizons)
  env = Env("../oracle/drift.h", { agents = hp.agents > 1 and hp.agents or nil })
  rollout = Rollout{
    env = env, policy = policy,
    envs = hp.shards * (hp.envs > 0 and hp.envs or envs), horizon = hp.horizon > 0 and hp.horizon or horizon,
  }
end

function train()
  local d, shared = dice(train_seed), { right, left * 0.5 }
  local tensors = { d = d, pool = { d:param(any_shape(d)), left }, shared = shared, operations = TENSORS, tag = 0 }
  if kind.envs then
    if d:one_in(4) then work(tensors, 1) end
    for _ = 1, d:pick{ 1, 1, 1, 2 } do shared = learn_from_rollout(d, shared, 1) end
  else
    work(tensors, 5)
  end
end
