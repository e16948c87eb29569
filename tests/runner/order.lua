-- The slowest test programs start first, so that a run does not end with one of them alone and the other cores idle.
local shell = require("shell")

local order = {}

local RECORD = "build/test-seconds"

---@return table<string, number> seconds the most that each program has taken, which is with nothing cached
local function recorded()
  local seconds = {}
  for source, number in (shell.read(RECORD) or ""):gmatch("(%S+) (%S+)\n") do seconds[source] = tonumber(number) end
  return seconds
end

-- Roughly the seconds that each of these words in a program's source stands for.
local SECONDS_OF = {
  tb_test_train = 1, tb_test_tabula = 1, need_gymnasium = 2, TB_ON_CUDA = 3, TB_TEST_ON_BOTH = 3, TB_OPTIMISED = 10,
  tb_oracle_open = 15, tb_plan_as = 20,
}

---For a program that has never run.
---@param source string
---@return number seconds
local function guess(source)
  local text, seconds = shell.read(source) or "", 0
  for word, each in pairs(SECONDS_OF) do seconds = seconds + each * select(2, text:gsub(word, "")) end
  return seconds
end

---@param programs TestProgram[] sorted in place
function order.sort(programs)
  local seconds = recorded()
  for _, program in ipairs(programs) do seconds[program.source] = seconds[program.source] or guess(program.source) end
  table.sort(programs, function(first, second)
    local mine, other = seconds[first.source], seconds[second.source]
    return mine > other or (mine == other and first.source < second.source)
  end)
end

---@param taken table<string, number> the seconds of each program that has just run, by its source
function order.record(taken)
  local seconds, lines = recorded(), {}
  for source, number in pairs(taken) do seconds[source] = math.max(number, seconds[source] or 0) end
  for source, number in pairs(seconds) do lines[#lines + 1] = ("%s %.1f\n"):format(source, number) end
  table.sort(lines)
  shell.write(RECORD, table.concat(lines))
end

return order
