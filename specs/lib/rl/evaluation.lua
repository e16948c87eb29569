-- Evaluation during training. The runtime plays the episodes, so the spec only says when and how.
local check = require("tensor.check")
local objects = require("tensor.objects")

---@class Evaluation
---@field every integer
---@field episodes integer
---@field greedy boolean
---@field _line integer

local _made = {} ---@type Evaluation[]

---@class EvaluateOptions
---@field every integer
---@field episodes? integer
---@field greedy? boolean

---Assign the result to the global `evaluation`. Then, every so many iterations and after the last, the run plays fresh
---episodes as `tabula eval` would. It logs their mean return as `eval/mean_return`, and keeps the policy that did best.
---@param options EvaluateOptions
---@return Evaluation
function Evaluate(options)
  local evaluation = check.options("Evaluate", options, {
    every = { "a number", required = true }, episodes = { "a number", default = 100 },
    greedy = { "true or false", default = false },
  })
  evaluation.every = check.size(evaluation.every, "Evaluate's option 'every'")
  evaluation.episodes = check.size(evaluation.episodes, "Evaluate's option 'episodes'")
  evaluation._line = core.line()
  _made[#_made + 1] = evaluation
  return objects.fix(evaluation, "an Evaluate")
end

---@param global any The spec's `evaluation`, which it may use for something else.
---@param record fun(every: integer, episodes: integer, greedy: boolean)
function core.evaluation(global, record)
  for _, evaluation in ipairs(_made) do
    core.at(evaluation._line)
    if rawequal(evaluation, global) then
      record(evaluation.every, evaluation.episodes, evaluation.greedy)
      return
    end
  end
  if _made[1] then check.fail("an Evaluate does nothing unless it is the global `evaluation`") end
end
