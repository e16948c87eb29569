-- Turn-based games. A seat's move lasts until its next, so the steps that it waits through are folded into the move.
--
-- A move that is still open when its segment ends is kept in variables. Its seat waits at the next segment's first
-- step, so the move takes that step's place there.
local batch = require("rl.batch")
local context = require("tensor.context")

local turns = {}

---One rollout's view of the variables that keep each seat's latest move.
---@class Moves
---@field kept table
---@field domain Domain
---@field acts Tensor 1 where the seat moves.
---@field resumed Tensor 1 at the first step, if a move is open from earlier segments.

---@param store table
---@param key any
---@param shape Shape
---@param domain Domain
---@param optional? boolean
---@return Tensor
local function variable(store, key, shape, domain, optional)
  store[key] = store[key] or core.variable("episode", shape, nil, context.rows[domain].count, nil, optional)
  return store[key]
end

---Keeps `x` of each seat's latest move, and gives what was kept before this rollout.
---@param moves Moves
---@param store table
---@param key any
---@param x Tensor
---@return Tensor
local function remember(moves, store, key, x)
  local kept = variable(store, key, x.shape, moves.domain, store == moves.kept.step)
  local before = core.load(kept, moves.domain)
  local earlier, keep = batch.carried(kept, moves.domain)
  keep(where(moves.acts, x, earlier))
  return before
end

---@param x Tensor
---@param domain Domain
---@return Tensor
local function at_first_step(x, domain)
  local earlier = core.shift(core.view(0, x.shape, 0, {}), domain, 1)
  local first = where(core.time(domain):eq(0), x, earlier)
  core.close(earlier, first)
  return core.last(first)
end

---Training replays a resumed move from the memory that it was made with, and then takes up the seat's true memory.
---@param moves Moves
---@param open Tensor
---@param cells Cell[]
local function resume_memory(moves, open, cells)
  for _, cell in ipairs(cells) do
    for i, origin in ipairs(cell.origins) do
      local before = remember(moves, moves.kept.memory, origin.variable, cell.states[i])
      origin.state = where(open, before, origin.state)
      origin.second = at_first_step(cell.new[i], moves.domain)
    end
  end
end

---What each seat has been paid since its latest move began. Its first move of an episode also takes what came before.
---@param moves Moves
---@param reward Tensor
---@return Tensor paid
---@return Tensor moved Whether it has moved in this episode.
local function pay(moves, reward)
  local domain, starts = moves.domain, context.rows[moves.domain].starts
  local had_moved, keep_moved = batch.carried(variable(moves.kept, "moved", {}, domain), domain)
  local was_paid, keep_paid = batch.carried(variable(moves.kept, "reward", {}, domain), domain)
  local paid = where(starts + moves.acts * had_moved, 0, was_paid) + reward
  local moved = where(moves.acts, 1, where(starts, 0, had_moved))
  keep_moved(moved)
  keep_paid(paid)
  return paid, moved
end

---Gives each move the ending and next value of its last step, and the sum of its steps' rewards. It is valid in the
---segment that has its last step. Other steps keep their own endings, which stop the recurrences that pass over them.
---@param kept table The rollout's, for its variables.
---@param fields table<string, Tensor> It changes them, and their rows.
---@param cells Cell[]
---@param cut_off Tensor 1 where the next step does not continue this one, unless the episode terminated.
---@param acts_after Tensor There, whether the seat would move next.
---@param also table<string, Tensor> The fields that the policy kept.
function turns.fold(kept, fields, cells, cut_off, acts_after, also)
  local domain = core.domain_of(cut_off) --[[@as Domain]]
  local rows = context.rows[domain]
  local open = core.load(variable(kept, "open", {}, domain), domain)
  local moves = { kept = kept, domain = domain, acts = rows.valid, resumed = open * core.time(domain):eq(0) }
  local paid, moved = pay(moves, fields.reward)
  local function resume(name, x) return where(moves.resumed, remember(moves, kept, name, x), x) end
  for _, name in ipairs{ "obs", "action", "log_prob", "value" } do
    fields[name] = fields[name] and resume(name, fields[name])
  end
  for name in pairs(also) do fields[name] = resume("kept_" .. name, fields[name]) end
  for _, name in ipairs{ "prev_action", "prev_reward", "first" } do
    rows.step[name] = where(moves.resumed, remember(moves, kept.step, name, rows.step[name]), rows.step[name])
  end
  rows.illegal = rows.illegal and core.name(resume("illegal", rows.illegal), "illegal")
  rows.masks = rows.masks and resume("masks", rows.masks)
  rows.resumed = core.name(moves.resumed, "resumed")
  resume_memory(moves, open, cells)

  local waits_on = cut_off * (1 - fields.terminated) * (1 - acts_after)
  local unfinished = waits_on * (1 - fields.truncated)
  core.store(kept.open, core.last(moved * unfinished), true)
  local closes = fields.terminated + cut_off + moves.acts:next(0)
  local function at_close(x) return backwards(0, function(later) return where(closes, x, later) end) end
  local valid = where(moves.acts + moves.resumed, 1 - at_close(unfinished), 0)
  fields.reward = where(valid, at_close(paid), 0)
  -- No waiting seat's value is ever trained, so after a time limit the move's own stands in.
  if fields.value then
    local after = where(at_close(waits_on), fields.value, at_close(fields.next_value))
    fields.next_value = where(valid, after, fields.next_value)
  end
  for _, name in ipairs{ "terminated", "truncated", "next_obs", "next_illegal" } do
    fields[name] = fields[name] and where(valid, at_close(fields[name]), fields[name])
  end
  for _, name in ipairs{ "next_prev_action", "next_prev_reward" } do
    rows.step[name] = where(valid, at_close(rows.step[name]), rows.step[name])
  end
  rows.valid = core.name(valid, "valid")
end

return turns
