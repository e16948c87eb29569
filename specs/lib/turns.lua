-- Turn-based games. A seat's move lasts until its next, so the steps that it waits through are folded into the move.
local turns = {}

---Gives each move the reward, ending and next value of its last step, or for the reward the sum over all of them.
---
---A move is of no use if the segment or a truncation cuts it off while the seat waits: the rest of its reward is
---unknown, and a waiting seat's value is never trained. Steps of no use keep their own endings, which stop the
---recurrences that pass over them.
---@param fields table<string, Tensor> It changes them.
---@param acts Tensor 1 where the seat moves.
---@param cut_off Tensor 1 where the next step does not continue this one, unless the episode terminated.
---@param acts_after Tensor There, whether the seat would have moved next.
---@return Tensor valid
function turns.fold(fields, acts, cut_off, acts_after)
  local closes = max(max(fields.terminated, cut_off), acts:next(0))
  local function at_close(x) return backwards(0, function(later) return where(closes, x, later) end) end
  local valid = acts * at_close(max(fields.terminated, where(cut_off, acts_after, 1)))
  local reward = fields.reward
  fields.reward = where(acts, backwards(0, function(later) return reward + where(closes, 0, later) end), 0)
  for _, name in ipairs{ "terminated", "truncated", "next_value" } do
    fields[name] = where(valid, at_close(fields[name]), fields[name])
  end
  return valid
end

return turns
