-- What the library knows about the trace in progress.
local context = {}

---What a set of rows carries, so that `policy(b.obs)` and `mean(x)` can find it from a value alone.
---@class Rows
---@field count integer
---@field steps integer
---@field starts Tensor 1 on the first step of an episode.
---@field valid? Tensor 0 on steps that are not the learner's, which reductions skip. Without it, all are.
---@field illegal? Tensor 1 for each discrete choice that the environment forbids.
---@field heeds_mask? boolean Whether anything has applied `illegal`.
---@field recall? fun(layer: table, call?: integer, x?: Tensor): Tensor[], fun(states: Tensor[]) States, and a keeper.
---@field sights? Sights
---@field step? table<string, Tensor> Each step's context: see rl/step.lua. A minibatch of a batch takes its parent's.
---@field followers? fun(action: Tensor, outcome: Outcome, acts?: Tensor)[] A rollout shows them what each step did.
---@field reached? Tensor[] The recurrent states after each step, from which a layer goes on with `next_obs`.
---@field is_drawn? boolean Whether they are drawn from a Replay or a Dataset, and so are no rollout's.
---@field agents? integer Of each environment, if the rows hold whole ones.
---@field parted? string Or else why they do not.
---@field spans_tiles? boolean Whether all_agents has found them too many for one tile.
---@field receive? fun(x: Tensor): Tensor What stands for all_agents, in an export.
---@field is_data? boolean Whether they are drawn from a Dataset.
---@field masks? Tensor What the policy's Dropouts kept at each step, as the bits of whole numbers.
---@field burning? Tensor 1 on steps whose recurrent states pass no gradient back.
---@field replays? table<table, table<string, integer>> How often training replayed each of the policy's calls.
---@field slots? integer Of an Archive's rows: so many neighbours are one environment's.
---@field filled? Tensor How many of those hold a segment.
---@field resumed? Tensor 1 at a first step that stands for a move of an earlier segment.
---@field origins table<table, Origin[][]> For each layer and each call of it, its states before the first step.

---What tells a value about a step from one about the state that it led to.
---@class Sights
---@field obs? Tensor
---@field next_obs? Tensor
---@field next_step? Tensor[] The last action and reward that go with that.
---@field next_illegal? Tensor
---@field far? true Whether it is several steps ahead.

---Where one state of a recurrent layer begins in each segment.
---@class Origin
---@field variable Tensor That keeps it between rollouts.
---@field state Tensor
---@field second? Tensor What it is after a first step that is `resumed`.
---@field each? Tensor In a rollout, what it is before each step.

---@type table<Domain, Rows>
context.rows = {}

---The fields of `Rows` that have a value for each step, and go wherever the rows go.
context.PER_STEP = { "starts", "valid", "illegal", "resumed", "masks" }

---Whether `x` is computed from `next_obs` or `next_step`, and so is about the state that its step led to.
---@param x Operand
---@param user string
---@return boolean
function context.is_of_next_obs(x, user)
  local rows = context.rows[core.domain_of(x)]
  local sights = rows and rows.sights
  if not sights then return false end
  local is_next = core.depends(x, sights.next_obs)
  for _, field in ipairs(sights.next_step or {}) do is_next = is_next or core.depends(x, field) end
  if not is_next then return false end
  if core.depends(x, sights.obs, rows.reached) then
    core.fail(user .. " was given a value from both obs and next_obs, so it cannot tell which state is meant")
  end
  return true
end

---For each recurrent state that only follows from step to step, what it is before the first.
---@type table<Tensor, Tensor>
context.edges = {}

---The layers that calls of `history` have made. The rollout gives their variables names.
---@type Recurrent[]
context.histories = {}

---For each result of `all_agents`, its argument. Reductions over the agents then need no list of them.
---@type table<Tensor, {own: Tensor, gather: (fun(x: Tensor): Tensor), reduce: fun(map: string): Tensor}>
context.gathered = {}

---Whether the policy has read `step.seat`.
context.reads_seat = false

---The traced loops, phases and conditions that are open, and how many of them are conditions.
context.depth, context.conditions = 0, 0

---The rows of the minibatch loops that are open.
---@type Rows[]
context.minibatches = {}

---Whether a rollout is running the policy.
context.acting = false

---The rows for which a rollout is drawing actions, while it does.
---@type Domain?
context.drawing = nil

---Whether this code is being traced an extra time, in which it must log nothing.
context.muted = false

---What says which variable to read in place of each, while a twin or a frozen opponent runs.
---@type StandIn?
context.stand_in = nil

---Which twin is running, or "" if none is. One that runs inside another has the words of both, the outer first.
context.twin = ""

---Calls `run`, with `stand_in` choosing its variables. Any that is already at work then chooses among those.
---@param stand_in StandIn
---@param run function
---@param ... any
---@return any ...
function context.with_stand_in(stand_in, run, ...)
  local outer = context.stand_in
  function context.stand_in(variable, is_setting)
    variable = stand_in(variable, is_setting)
    return outer and outer(variable, is_setting) or variable
  end
  core.stand_in(context.stand_in)
  local results = table.pack(run(...))
  context.stand_in = outer
  core.stand_in(outer)
  return table.unpack(results, 1, results.n)
end

---The fields that `keep` has been given, while a rollout runs the policy for the learner's own action.
---@type table<string, Tensor>?
context.kept = nil

---Each is shown every batch that a rollout gives.
---@type fun(r: Batch)[]
context.at_rollout = {}

---What is traced after `train`, at the end of each iteration.
---@type fun()[]
context.at_end = {}

function core.entries.train()
  for _, finish in ipairs(context.at_end) do finish() end
end

---What runs once every entry is traced, and so every layer has made its variables. They have their names by then.
---@type fun()[]
context.after_naming = {}

function core.after_naming()
  for _, finish in ipairs(context.after_naming) do finish() end
end

return context
