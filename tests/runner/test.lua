-- ./build.lua test: builds the cmocka programs, runs them and adds up their results.
local copy = require("copy")
local sanitize = require("sanitize")
local shell = require("shell")
local targets = require("targets")

local test = {}

local AT_ONCE = math.min(2, shell.cores)
local LIMIT_SECONDS, FULL_LIMIT_SECONDS = 900, 7200
local TIMED_OUT = 124

-- These take long and sort last, so they start first: otherwise one would end the run with the other core idle.
local EARLY = { ["tests/vectors/agreement_test.c"] = true, ["tests/specs/state_test.c"] = true }

---@param arguments string[]
---@return table<string, boolean> options
---@return TestProgram[] chosen
local function parse(arguments)
  local options, named = { ["--full"] = false, ["--gpu"] = false, ["--build-only"] = false }, {}
  for _, argument in ipairs(arguments) do
    if options[argument] ~= nil then
      options[argument] = true
    elseif argument:find("^%-") then
      shell.fail(2, ("unknown option %s; test takes --full, --gpu, --sanitize and --build-only"):format(argument))
    else
      local found = false
      for _, program in ipairs(targets.tests) do
        if program.source:find(argument, 1, true) then named[program], found = true, true end
      end
      if not found then shell.fail(2, ("no test program has '%s' in its path"):format(argument)) end
    end
  end
  local chosen = {}
  for _, program in ipairs(targets.tests) do
    if (named[program] or not next(named)) and not (options["--gpu"] and program.of_simulator) then
      table.insert(chosen, EARLY[program.source] and 1 or #chosen + 1, program)
    end
  end
  return options, chosen
end

---@param programs TestProgram[]
---@param on_card boolean
---@return string[]
local function goals_for(programs, on_card)
  local goals, needs_product = {}, false
  for i, program in ipairs(programs) do
    goals[i] = program.path
    needs_product = needs_product or not program.of_simulator
  end
  return shell.join(goals, targets.portable, needs_product and targets.product or {},
    on_card and {} or targets.simulator)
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

---@param arguments string[]
---@return boolean
function test.run(arguments)
  for i, argument in ipairs(arguments) do
    if argument == "--sanitize" then
      table.remove(arguments, i)
      return sanitize(table.remove(arguments, i), arguments)
    end
  end
  local options, chosen = parse(arguments)
  local passed, failed, skipped, faults = 0, 0, 0, {}
  -- A copy was built with the toolkit, and needs only its NVRTC.
  if not targets.toolkit and not (options["--gpu"] and os.getenv("TABULA_PREBUILT") == "1") then
    if os.getenv("CI") == "true" or options["--gpu"] then
      shell.fail(1, targets.why_no_toolkit .. ", and with CI=true or --gpu the CUDA tests must run")
    end
    shell.say(targets.why_no_toolkit .. ", so the CUDA tests are skipped")
  end
  local programs = {}
  for _, program in ipairs(chosen) do
    if targets.toolkit or not program.of_simulator then programs[#programs + 1] = program else skipped = skipped + 1 end
  end
  local built, unbuilt = targets.build(goals_for(programs, options["--gpu"]))
  if options["--build-only"] then return built and (not options["--gpu"] or copy(programs)) end
  if not built then failed, faults = 1, { "the build" } end

  local launcher = test.launcher(options["--gpu"], options["--full"])
  local slow = options["--full"] or (os.getenv("CC") or ""):find("-fsanitize", 1, true)
  local limit = tostring(slow and FULL_LIMIT_SECONDS or LIMIT_SECONDS)
  local names, commands = {}, {}
  for _, program in ipairs(programs) do
    if not unbuilt[program.path] then
      names[#names + 1] = program.source
      commands[#commands + 1] = shell.command(launcher, "timeout", "--foreground", "-k", "10", limit, program.path)
    end
  end

  shell.parallel(commands, AT_ONCE, function(index, status, output, seconds)
    io.write(("==== %s (%d s)\n%s"):format(names[index], seconds, output))
    local passes, failures, skips = count(output, "PASSED"), count(output, "FAILED"), count(output, "SKIPPED")
    if failures == 0 and (status ~= 0 or passes + skips == 0) then
      failures = 1
      local ending = status == TIMED_OUT and "ran out of time" or "ended with status " .. status
      print(("%s %s"):format(names[index], status == 0 and "ran no test" or ending))
    end
    if failures > 0 then faults[#faults + 1] = names[index] end
    passed, failed, skipped = passed + passes, failed + failures, skipped + skips
    io.flush()
  end)
  for _, name in ipairs(faults) do print("FAILED: " .. name) end
  print(("%d passed, %d failed, %d skipped"):format(passed, failed, skipped))
  return failed == 0
end

return test
