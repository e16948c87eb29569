-- ./build.lua test: builds the cmocka programs, runs them and adds up their results.
local choose = require("choose")
local copy = require("copy")
local order = require("order")
local sanitize = require("sanitize")
local shell = require("shell")

local test = {}

-- One more than the cores, since tests also wait: for mpirun, for a signal, or for a kernel that another is compiling.
local AT_ONCE = math.min(8, shell.cores + 1)
-- For each test, and not for each program.
local LIMIT_SECONDS, FULL_LIMIT_SECONDS = 600, 7200
local OUT_OF_TIME = 124

---@param arguments string[]
---@return table<string, boolean> options
---@return string[] names
local function parse(arguments)
  local options, names = { ["--full"] = false, ["--gpu"] = false, ["--build-only"] = false, ["--list"] = false }, {}
  for _, argument in ipairs(arguments) do
    if options[argument] ~= nil then
      options[argument] = true
    elseif argument:find("^%-") then
      shell.fail(2, ("unknown option %s; `./build.lua help` lists those of test"):format(argument))
    else
      names[#names + 1] = argument
    end
  end
  return options, names
end

---Stops if the product does not build, since every test would then fail, or run an older one.
---@param targets Targets
---@param programs TestProgram[]
---@param on_card boolean
---@return table<string, boolean> unbuilt
local function build(targets, programs, on_card)
  local paths, needs_product = {}, false
  for i, program in ipairs(programs) do
    paths[i] = program.path
    needs_product = needs_product or not program.of_simulator
  end
  local needed = shell.join(needs_product and targets.product or {}, on_card and {} or targets.simulator,
    needs_product and not on_card and targets.prepared or {}, targets.runner)
  if not targets.build(needed) then shell.fail(1, "the build failed, so no test was run") end
  return select(2, targets.build(paths))
end

---Adds up the closing lines of each cmocka group.
---@param output string
---@param label string
---@return integer
local function count(output, label)
  local total = 0
  for number in output:gmatch("%[ +" .. label .. " +%] (%d+) test%(s%)") do total = total + tonumber(number) end
  return total
end

---The words that go before a test program.
---@param on_card boolean
---@param full boolean
---@return string[]
function test.launcher(on_card, full)
  local launcher = {
    "env", "-u", "TABULA_CALLED_FROM", "-u", "TABULA_TEST_FULL", "-u", "TABULA_TEST_GPU", "-u", "CMOCKA_MESSAGE_OUTPUT",
    "XDG_CACHE_HOME=" .. shell.output("pwd") .. "/build/test-cache",
  }
  table.insert(launcher, "TABULA_CPU_PRECISION=fp32") -- so that a test means the same on every CPU
  if full then table.insert(launcher, "TABULA_TEST_FULL=1") end
  if on_card then table.insert(launcher, "TABULA_TEST_GPU=1") end
  if not on_card then launcher = shell.join(launcher, "env", "-u", "CUDA_VISIBLE_DEVICES") end
  return launcher
end

---@class Totals
---@field passed integer
---@field failed integer
---@field skipped integer
---@field faults string[] a line for each failure

---@param totals Totals
---@param source string
---@param status integer
---@param output string
local function add_results(totals, source, status, output)
  local passes, failures, skips = count(output, "PASSED"), count(output, "FAILED"), count(output, "SKIPPED")
  local late = status == OUT_OF_TIME and output:match(".*%[  FAILED  %] ([^\n]* ran out of time)")
  if late or (failures == 0 and (status ~= 0 or passes + skips == 0)) then
    failures = failures + 1
    local cause = late or (status == 0 and "it ran no test" or "it ended with status " .. status)
    table.insert(totals.faults, source .. ": " .. cause)
  end
  for name in output:gmatch("%[  FAILED  %] ([^\n]*) %([%d.]+ CPU s%)\n") do
    table.insert(totals.faults, source .. ": " .. name)
  end
  totals.passed, totals.failed = totals.passed + passes, totals.failed + failures
  totals.skipped = totals.skipped + skips
end

---@param programs TestProgram[]
---@param options table<string, boolean>
---@param totals Totals
---@return number cpu_seconds
local function run_programs(programs, options, totals)
  local launcher = test.launcher(options["--gpu"], options["--full"])
  local slow = options["--full"] or (os.getenv("CC") or ""):find("-fsanitize", 1, true)
  local limit = tostring(slow and FULL_LIMIT_SECONDS or LIMIT_SECONDS)
  local commands, taken, cpu_seconds = {}, {}, 0
  for i, program in ipairs(programs) do
    commands[i] = shell.command(launcher, "build/bin/supervise", limit, program.path)
  end
  shell.parallel(commands, AT_ONCE, function(index, status, output, seconds)
    local source, own = programs[index].source, tonumber(output:match("([%d.]+) CPU s in all\n$")) or 0
    io.write(("==== %s (%d s, %.1f CPU s)\n"):format(source, seconds, own), (output:gsub("[%d.]+ CPU s in all\n$", "")))
    io.flush()
    add_results(totals, source, status, output)
    taken[source], cpu_seconds = seconds, cpu_seconds + own
  end)
  if not slow then order.record(taken) end
  return cpu_seconds
end

---@param targets Targets
---@param on_card boolean
local function check_for_toolkit(targets, on_card)
  -- A copy was built with the toolkit, and needs only its NVRTC.
  if targets.toolkit or (on_card and os.getenv("TABULA_PREBUILT") == "1") then return end
  if os.getenv("CI") == "true" or on_card then
    shell.fail(1, targets.why_no_toolkit .. ", and with CI=true or --gpu the CUDA tests must run")
  end
  shell.say(targets.why_no_toolkit .. ", so the CUDA tests are skipped")
end

---@param targets Targets
---@param arguments string[]
---@return boolean
function test.run(targets, arguments)
  for i, argument in ipairs(arguments) do
    if argument == "--sanitize" then
      table.remove(arguments, i)
      return sanitize(targets, table.remove(arguments, i), arguments)
    end
  end
  local options, names = parse(arguments)
  local on_card, start = options["--gpu"], os.time()
  local programs, totals = {}, { passed = 0, failed = 0, skipped = 0, faults = {} }
  for _, program in ipairs(choose(targets.tests, names)) do
    if not program.of_simulator or (targets.toolkit and not on_card) then
      programs[#programs + 1] = program
    elseif not on_card then
      totals.skipped = totals.skipped + 1
    end
  end
  order.sort(programs)
  if options["--list"] then
    for _, program in ipairs(programs) do print(program.source) end
    return true
  end

  check_for_toolkit(targets, on_card)
  local unbuilt, built = build(targets, programs, on_card), {}
  if options["--build-only"] then return not next(unbuilt) and (not on_card or copy(targets, programs)) end
  if next(unbuilt) then totals.failed, totals.faults = 1, { "the build of the tests" } end
  for _, program in ipairs(programs) do
    if not unbuilt[program.path] then built[#built + 1] = program end
  end
  local cpu_seconds = run_programs(built, options, totals)
  for _, fault in ipairs(totals.faults) do print("FAILED: " .. fault) end
  print(("%d passed, %d failed, %d skipped, in %d s; the tests took %.0f CPU s"):format(totals.passed, totals.failed,
    totals.skipped, os.time() - start, cpu_seconds))
  return totals.failed == 0
end

return test
