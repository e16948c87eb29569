-- Keeps each elementwise function, and its gradients, at every pair of some values: fixed edges, and a few that `draw`
-- seeds. What is not finite is kept as a code, and the loss takes only results that are.
hp = Hyper{ draw = 1 }
steps = 1

local NAN, HUGE = 12345, 2 ^ 100
local values = { 0, 1, -1, 0.5, 2, -3, 0.1, 2 ^ -40, -2 ^ 26, 80, -100, 1e9, math.huge, -math.huge, 0 / 0 }
for i = 1, 5 do values[#values + 1] = math.sin(i * hp.draw * 12.9898) * 10 ^ (i - 3) end
for i, value in ipairs(values) do values[i] = string.unpack("f", string.pack("f", value)) end

local function coded(x) return where(eq(x, x), clamp(x, -HUGE, HUGE), NAN) end

local FUNCTIONS = {
  exp = exp, log = log, sqrt = sqrt, abs = abs, floor = floor, sin = sin, cos = cos, tanh = tanh, sigmoid = sigmoid,
  erf = erf, relu = relu, gelu = gelu, silu = silu, softplus = softplus, neg = function(a) return -a end,
}
local OPERATORS = {
  add = function(a, b) return a + b end,
  sub = function(a, b) return a - b end,
  mul = function(a, b) return a * b end,
  div = function(a, b) return a / b end,
  pow = function(a, b) return a ^ clamp(b, -2 ^ 23, 2 ^ 23) end, -- beyond that, its slope has b - 1 = b
  mod = function(a, b) return a % b end,
  idiv = function(a, b) return a // b end,
  lerp_to = function(a, b) return lerp(a, b, 0 * abs(clamp(b, 0, 1)) + 1) end,
  lerp_from = function(a, b) return lerp(a, b, 0 * abs(clamp(b, 0, 1))) end,
  clamp = function(a, b) return clamp(a, b) end,
  where = function(a, b) return where(a, b, sqrt(-b)) end,
  amax = function(a, b) return amax(concat{ a:reshape(-1, 1), b:reshape(-1, 1) }, -1):reshape(a.shape) end,
  min = min, max = max, lt = lt, le = le, eq = eq,
}

nudges, results = { Param{ #values, #values }, Param{ #values, #values } }, {}

local function keep(name, x)
  results[name] = Var(x.shape)
  results[name]:set(coded(x))
end

function train()
  local a, b = concat(values):reshape(-1, 1) + nudges[1], concat(values) + nudges[2]
  keep("a", a)
  keep("b", b)
  for arguments, group in ipairs{ FUNCTIONS, OPERATORS } do
    for name, compute in pairs(group) do
      local y = compute(table.unpack({ a, b }, 1, arguments))
      local found = gradients(sum(where(lt(abs(y), HUGE), y, 0)) + 0 * sum(nudges[1] + nudges[2]))
      keep(name, y)
      for i = 1, arguments do keep(("%s_by_%d"):format(name, i), found[nudges[i]]) end
    end
  end
end
