-- How a Replay lays out its steps. They lie in a ring in the order that they were played, seat after seat, so a seat's
-- next step is `seats` entries on. A step's *age* is how many have been added after it.
--
-- A step's next observation is usually its successor's own. After a time limit it is not, and the newest step has no
-- successor. Those *last observations* go to a smaller ring for each seat, and every step notes its place there.
local batch = require("rl.batch")
local context = require("tensor.context")

local ring = {}

---The last observations have room for one step in so many, or else so many bytes.
local STEPS_A_LAST, LAST_BYTES = 20, 2e6

---@class Ring
---@field added Tensor Steps so far.
---@field starts Tensor A table: 1 where a step does not follow from its seat's step before.
---@field sights table<string, Tensor> Tables of the observations and masks.
---@field last table<string, Tensor> Those of the last observations, `_room` for each seat.
---@field places Tensor A table of each step's place among those.
---@field place Tensor For each seat, its latest step's.
---@field open Tensor For each seat, 1 if that place is needed should the next step start an episode.
---@field since? Tensor Where the room may run out, a table: how many steps the seat had when it took each place.
---@field _capacity integer
---@field _seats integer
---@field _room integer

---@param capacity integer
---@param rows Rows Of the batches that it will be given.
---@param obs_bytes integer
---@return Ring
function ring.new(capacity, rows, obs_bytes)
  local seats, slots = rows.count, (capacity + rows.count - 1) // rows.count
  local afforded = math.max(slots // STEPS_A_LAST, math.floor(LAST_BYTES / obs_bytes / seats))
  local room = math.max(rows.steps + 1, math.min(slots + 1, afforded, 1 << 24))
  return {
    _capacity = capacity, _seats = seats, _room = room, sights = {}, last = {}, added = Counter(),
    starts = core.table("u8", capacity, {}), places = core.table("f32", capacity, {}, true),
    place = core.variable("float", {}, nil, seats), open = core.variable("float", {}, nil, seats),
    since = room <= slots and core.table("i32", seats * room, {}, true) or nil,
  }
end

---The entry of the step that has this age, or -1 for a negative age. Given an entry, it gives its age.
---@param self Ring
---@param age Tensor
---@return Tensor
function ring.entry(self, age)
  local entry = (self.added - 1) % self._capacity - age
  return where(lt(age, 0), -1, where(lt(entry, 0), entry + self._capacity, entry))
end

---Makes room for a batch, and gives each step's entry: -1 for those that later ones of the batch would replace.
---@param self Ring
---@param domain Domain
---@return Tensor
function ring.advance(self, domain)
  local count = self._seats * context.rows[domain].steps
  self.added:set(self.added + count)
  local age = count - 1 - core.integer(core.time(domain)) * self._seats - core.integer(core.row(domain))
  return ring.entry(self, count > self._capacity and where(lt(age, self._capacity), age, -1) or age)
end

---Notes where each step's episode starts, and its place. Gives its entry among the last observations, or -1.
---@param self Ring
---@param entry Tensor
---@param starts Tensor
---@param closes Tensor 1 where the next step may not show what this one led to.
---@param terminated Tensor
---@return Tensor
function ring.link(self, entry, starts, closes, terminated)
  local domain = core.domain_of(entry) --[[@as Domain]]
  local was_open, keep_open = batch.carried(self.open, domain)
  local earlier, keep_place = batch.carried(self.place, domain)
  local moves = starts * was_open
  local place = where(eq(earlier + moves, self._room), 0, earlier + moves)
  keep_open(1 - terminated)
  keep_place(place)
  core.put(self.starts, entry, starts)
  core.put(self.places, entry, place)
  local last = core.integer(core.row(domain)) * self._room + core.integer(place)
  if self.since then
    local steps_before = self.added // self._seats - context.rows[domain].steps + core.integer(core.time(domain))
    core.put(self.since, where(moves, last, -1), steps_before)
  end
  return where(closes * (1 - terminated), last, -1)
end

---Keeps each step's observation or mask, and the `last` ones at the entries that `link` gave.
---@param self Ring
---@param name string
---@param type "f32"|"u8"
---@param entry Tensor
---@param now Tensor
---@param last_entry Tensor
---@param last Tensor
function ring.keep_sight(self, name, type, entry, now, last_entry, last)
  self.sights[name] = self.sights[name] or core.table(type, self._capacity, now.shape)
  self.last[name] = self.last[name] or core.table(type, self._seats * self._room, now.shape, true)
  core.put(self.sights[name], entry, now)
  core.put(self.last[name], last_entry, last)
end

---@param self Ring
---@param age Tensor
---@return Tensor first The entry of its seat's first place among the last observations.
local function first_place(self, age) return (self._seats - 1 - age % self._seats) * self._room end

---Steps of this one's seat are whole if their age is below the result: their last observations have not been replaced.
---@param self Ring
---@param age Tensor
---@param agents integer So many neighbouring rows are one environment's, and get the least of their results.
---@return Tensor
function ring.whole_ages(self, age, agents)
  local oldest = (core.integer(core.take(self.places, ring.entry(self, age % self._seats))) + 1) % self._room
  local steps = self.added // self._seats - core.take(self.since, first_place(self, age) + oldest)
  local is_short = lt(0, steps) * lt(steps, (self._capacity + self._seats - 1) // self._seats)
  if agents > 1 then
    local fewest = -core.agent_reduce("max", where(is_short, -steps, -math.huge), agents, 1)
    is_short = lt(fewest, math.huge)
    steps = core.integer(where(is_short, fewest, 0))
  end
  return where(is_short, steps * self._seats, self._capacity)
end

---Whether the ring has no step that follows from this one.
---@param self Ring
---@param age Tensor
---@return Tensor
function ring.is_last(self, age)
  return max(lt(age, self._seats), core.take(self.starts, ring.entry(self, age - self._seats)))
end

---The observation or mask that a step led to. After a termination, which has none, it is the step's own.
---@param self Ring
---@param name string
---@param age Tensor
---@param terminated Tensor
---@return Tensor
function ring.next_sight(self, name, age, terminated)
  local own, is_apart = ring.entry(self, age), ring.is_last(self, age) * (1 - terminated)
  local near = where(terminated, own, where(is_apart, -1, ring.entry(self, age - self._seats)))
  local apart = first_place(self, age) + core.integer(core.take(self.places, own))
  return where(is_apart, core.take(self.last[name], where(is_apart * ge(age, 0), apart, -1)),
    core.take(self.sights[name], near))
end

return ring
