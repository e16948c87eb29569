-- Recurrent layers.
local check = require("tensor.check")
local weights = require("nn.weights")

---A minimal GRU with a highway output. Its gates depend on the input alone, so its matmul is outside the recurrence.
---@param width integer Of its input too.
---@return Layer
function MinGRU(width)
  width = check.size(width, "a MinGRU's width")
  local gates = Linear(3 * width, { bias = false })
  local layer = recurrent({ width }, function(x, h)
    if x.shape[#x.shape] ~= width then
      check.fail("MinGRU(%d) takes %d inputs, but this value has shape %s; put a Linear(%d) before it", width, width,
        check.shape_text(x.shape), width)
    end
    local hidden, gate, highway = gates(x):chunk(3)
    local candidate = where(hidden:ge(0), hidden + 0.5, sigmoid(hidden))
    local state = lerp(h, candidate, sigmoid(gate))
    return lerp(x, state, sigmoid(highway)), state
  end)
  rawset(layer, "gates", gates)
  return layer
end

---A layer with the variables of PyTorch's cells. `cell` gets the gates' shares from the input and from the first state,
---and then the states.
---@param name string
---@param width integer
---@param options? {bias?: boolean}
---@param counts {gates: integer, states: integer}
---@param cell fun(from_input: Tensor, from_state: Tensor, ...: Tensor): Tensor, ...
---@return Recurrent
local function gated(name, width, options, counts, cell)
  width = check.size(width, "the width of " .. name)
  local biased = check.options(name, options, { bias = { "true or false", default = true } }).bias
  local rows = counts.gates * width
  local function init() return uniform(-1 / math.sqrt(width), 1 / math.sqrt(width)) end
  local function vector() return { rows } end
  local plans = {
    { name = "weight_ih", init = init, shape = function(inputs) return { rows, inputs } end },
    { name = "weight_hh", init = init, shape = function() return { rows, width } end },
    { name = "bias_ih", init = init, shape = vector, bias = biased },
    { name = "bias_hh", init = init, shape = vector, bias = biased },
  }
  local layer, input ---@type any, function
  layer = recurrent(table.move({ width, width }, 1, counts.states, 1, {}), function(x, h, ...)
    x = input(layer, x)
    if #x.shape > 1 then
      check.fail("%s takes a vector, but this value has shape %s; flatten it", name, check.shape_text(x.shape))
    end
    return cell(weights.affine(x, layer.weight_ih, layer.bias_ih), weights.affine(h, layer.weight_hh, layer.bias_hh),
      h, ...)
  end)
  input = weights.defer(layer, name, plans)
  return layer
end

---@param width integer
---@param options? {bias?: boolean}
---@return Layer
function GRU(width, options)
  return gated("GRU", width, options, { gates = 3, states = 1 }, function(from_input, from_state, h)
    local x_reset, x_update, x_new = from_input:chunk(3)
    local h_reset, h_update, h_new = from_state:chunk(3)
    local candidate = tanh(x_new + sigmoid(x_reset + h_reset) * h_new)
    local state = lerp(candidate, h, sigmoid(x_update + h_update))
    return state, state
  end)
end

---@param width integer
---@param options? {bias?: boolean}
---@return Layer
function LSTM(width, options)
  return gated("LSTM", width, options, { gates = 4, states = 2 }, function(from_input, from_state, _, c)
    local input, forget, candidate, output = chunk(from_input + from_state, 4)
    local cell = sigmoid(forget) * c + sigmoid(input) * tanh(candidate)
    local hidden = sigmoid(output) * tanh(cell)
    return hidden, hidden, cell
  end)
end
