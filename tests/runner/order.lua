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

---For a program that has never run. Most of the time goes on compiling specs, and more for CUDA than for the CPU.
---@param source string
---@return number seconds
local function guess(source)
  local text, seconds = shell.read(source) or "", 0
  for word, each in pairs({ tb_test_train = 1, tb_test_tabula = 1, TB_ON_CUDA = 3, TB_TEST_ON_BOTH = 3,
    TB_OPTIMISED = 5, glob = 5 }) do
    seconds = seconds + each * select(2, text:gsub(word, ""))
  end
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
