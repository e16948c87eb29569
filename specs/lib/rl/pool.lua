-- Self-play against frozen copies of the policy. Snapshots join a pool, and each bank plays one of them in a range of
-- the environments. A bank that is due for another retires: its environments' new games are the learner's against
-- itself, and it is refilled once its last game has ended.
local batch = require("rl.batch")
local check = require("tensor.check")
local objects = require("tensor.objects")
local opponents = require("rl.opponents")

local pool = {}

local ELO_STEP, ELO_GAMES = 16, 32 -- points for an upset, and the most games' worth that one rollout counts for

---@class PoolOptions
---@field size? integer Snapshots that it keeps. A new one replaces the oldest.
---@field banks? integer
---@field share? number Of the environments, in which the banks play.
---@field snapshot_every? Operand In rollouts, like the next.
---@field swap_every? Operand
---@field swap_at? Operand A bank also retires once the learner has won this share of its games, if they are enough.
---@field recency? Operand A refill's chance of a snapshot falls by this factor for each newer one.

---@class Pool
---@field snapshots table<Tensor, Tensor>[] For each slot, its copy of each of the policy's variables.
---@field banks table<Tensor, Tensor>[]
---@field taken Tensor Snapshots so far. The first is of the policy as it began.
---@field since Tensor Rollouts since the latest.
---@field rating Tensor The learner's Elo rating, from 0.
---@field ratings Tensor The learner's when each slot was filled.
---@field bank table<string, Tensor> For each bank: its `rating`, `age`, `games`, `wins`, and whether it is `retiring`.
---@field contested Tensor For each seat, whether a bank has a side in its game.
---@field lead Tensor For each seat, by how much it leads in its game.
---@field _o PoolOptions
---@field _envs integer For each bank.

---@param options? PoolOptions
---@return Pool
function Pool(options)
  local o = check.options("Pool", options, {
    size = { "a number", default = 8 }, banks = { "a number", default = 2 }, share = { "a number", default = 0.5 },
    snapshot_every = { "a number", default = 20, range = "at least 1" },
    swap_every = { "a number", default = 20, range = "at least 1" },
    swap_at = { "a number", default = math.huge, range = "at least 0" },
    recency = { "a number", default = 0.8, range = "from 0 to 1" },
  })
  o.size, o.banks, o.share = check.size(o.size, "a Pool's size"), check.size(o.banks, "banks"), core.fix(o.share)
  if not (o.share and o.share > 0 and o.share <= 1) then check.fail("a Pool's share must be above 0 and at most 1") end
  local made = { _o = o, snapshots = {}, banks = {}, bank = {}, ratings = Var(o.size) }
  made.taken, made.since, made.rating = Var({}, 1), Var({}), Var({})
  for i = 1, o.size do made.snapshots[i] = {} end
  for i = 1, o.banks do made.banks[i] = {} end
  for _, name in ipairs{ "rating", "age", "games", "wins", "retiring" } do made.bank[name] = Var(o.banks) end
  return objects.fix(made, "a Pool")
end

---@param self Pool
---@param rollout Rollout
function pool.join(self, rollout)
  if not rawget(self, "snapshots") then check.fail("Rollout's option 'opponents' must be a Pool") end
  if rollout.env.agents < 2 then check.fail("opponents need an environment with several agents, and this has one") end
  self._envs = math.floor(rollout.envs * self._o.share / self._o.banks + 1e-9)
  if self._envs < 1 then
    check.fail("a share of %g of %d environments leaves none for each of %d banks", self._o.share, rollout.envs,
      self._o.banks)
  end
  self.contested = core.variable("episode", {}, nil, rollout.rows)
  self.lead = core.variable("episode", {}, nil, rollout.rows)
end

---Banks and snapshots begin as copies of the policy.
---@param self Pool
---@param bank integer
---@param variable Tensor
---@return Tensor
local function copy_in(self, bank, variable)
  if not self.banks[bank][variable] then
    for _, slot in ipairs(self.snapshots) do slot[variable] = slot[variable] or Var(variable.shape, variable) end
    self.banks[bank][variable] = Var(variable.shape, variable)
  end
  return self.banks[bank][variable]
end

---Moves the learner's rating by how its games went. The banks' ratings stand still.
---@param self Pool
---@param games Tensor For each bank, like the next two.
---@param wins Tensor
---@param draws Tensor
local function rate(self, games, wins, draws)
  local expected = sigmoid((self.rating - self.bank.rating) * (math.log(10) / 400))
  local surprise = sum(wins + 0.5 * draws - games * expected)
  self.rating:set(self.rating + ELO_STEP * surprise / max(1, sum(games) / ELO_GAMES))
  metric("pool/elo", self.rating)
  metric("pool/win_rate", sum(wins) / sum(games))
  for i = 1, self._o.banks do metric("pool/win_rate_" .. i, wins:slice(i, 1) / games:slice(i, 1)) end
end

---Gives the slot of the newest snapshot.
---@param self Pool
---@return Tensor
local function take_snapshot(self)
  local due = ge(self.since + 1, self._o.snapshot_every)
  self.since:set(where(due, 0, self.since + 1))
  self.taken:set(self.taken + due)
  local newest = floor((self.taken - 0.5) % self._o.size)
  self.ratings:set(where(due * eq(newest, arange(self._o.size)), self.rating, self.ratings))
  for slot, snapshot in ipairs(self.snapshots) do
    for variable, copy in pairs(snapshot) do copy:set(where(due * eq(newest, slot - 1), variable, copy)) end
  end
  return newest
end

---@param self Pool
---@param due Tensor For each bank.
---@param newest Tensor
local function refill(self, due, newest)
  local size = #self.snapshots
  local age = floor((newest - arange(size) + size + 0.5) % size)
  local scores = age * log(max(self._o.recency, 1e-30)) - log(-log(rand({ self._o.banks, size }, "refill")))
  local slots = argmax(where(lt(age, self.taken), scores, -math.huge), -1)
  self.bank.rating:set(where(due, gather(self.ratings, slots), self.bank.rating))
  for i, bank in ipairs(self.banks) do
    local chosen = reshape(where(due, slots, -1):slice(i, 1), {})
    for variable, copy in pairs(bank) do
      local value = copy
      for slot, snapshot in ipairs(self.snapshots) do value = where(eq(chosen, slot - 1), snapshot[variable], value) end
      copy:set(value)
    end
  end
end

---@param self Pool
---@param games Tensor For each bank, like the next two.
---@param wins Tensor
---@param unfinished Tensor
local function turn_over(self, games, wins, unfinished)
  local bank, o = self.bank, self._o
  local now = { age = bank.age + 1, games = bank.games + games, wins = bank.wins + wins }
  local beaten = ge(now.games, self._envs) * ge(now.wins / max(now.games, 1), o.swap_at)
  now.retiring = max(bank.retiring, max(ge(now.age, o.swap_every), beaten))
  local due = now.retiring * eq(unfinished, 0)
  for name, value in pairs(now) do bank[name]:set(where(due, 0, value)) end
  refill(self, due, take_snapshot(self))
end

---Seats the banks for one rollout.
---@param self Pool
---@param env Environment
---@param domain Domain
---@param starts Tensor
---@return Side[] sides
---@return Tensor frozen 1 in their seats.
---@return fun(outcome: Outcome) finish To call once the rollout is traced.
function pool.seat(self, env, domain, starts)
  local index, home = opponents.places(env, domain)
  local number = floor((index + 0.5) / self._envs)
  local which = eq(number, arange(self._o.banks))
  local earlier, keep = batch.carried(self.contested, domain)
  local contested = core.name(where(starts, sum(which * (1 - self.bank.retiring), -1), earlier), "contested")
  keep(contested)
  local frozen, sides = contested * (1 - home), {}
  for i = 1, self._o.banks do
    local function stand_in(variable, is_setting) return is_setting and variable or copy_in(self, i, variable) end
    sides[i] = { plays = frozen * eq(number, i - 1), stand_in = stand_in }
  end

  return sides, frozen, function(outcome)
    local before, keep_lead = batch.carried(self.lead, domain)
    local lead = before + outcome.lead
    keep_lead(where(outcome.ended, 0, lead))
    local function count(x) return core.batch_reduce("add", which * x) end
    local finished = outcome.ended * contested * home
    local games, wins = count(finished), count(finished * gt(lead, 0))
    rate(self, games, wins, count(finished * eq(lead, 0)))
    turn_over(self, games, wins, count(core.last(frozen * (1 - outcome.ended))))
  end
end

return pool
