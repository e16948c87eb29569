-- ./build.lua card: first contact with a GPU. docs/card.md lists the steps.
local Logbook = require("logbook")
local shell = require("shell")
local test = require("test")
local join = shell.join

local USAGE = "usage: ./build.lua card [-o DIR] [--seconds N] [key=value...]"
local USUAL_SECONDS, CARTPOLE_GOAL = 460, 475
local AT_ONCE = math.max(2, math.min(8, shell.cores // 2))
local REFERENCE = shell.split("envs=4096 horizon=64 hidden=64 layers=2 minibatch=65536 minibatches=5")
local POPULATION, MEMBERS = "tests/bench/small_ppo.lua", 2048
local BENCHMARKS = { "reference", "breakout", "wide", "lstm", "conv" }

-- Small runs that have every kind of kernel between them: a name, what is built, and how it is run.
local SMALL = "envs=256 horizon=64 minibatch=4096 minibatches=1"
local KINDS = {
  { "narrow", "breakout hidden=64 " .. SMALL, "" },
  { "wide", "breakout hidden=512 " .. SMALL, "" },
  { "fp32", "breakout hidden=64 " .. SMALL, "--precision fp32" },
  { "lstm", "tests/bench/lstm.lua envs=64 horizon=32 minibatch=2048", "" },
  { "images", "minatar_breakout envs=64 minibatch=2048", "" },
  { "masks", "connect_four envs=64 minibatch=2048", "" },
  { "hosted", "puffer total_agents=64 minibatch=4096", "" },
}

---@class Visit
---@field book Logbook
---@field scratch string
---@field shape string[] Breakout's settings, for timing
---@field tests TestProgram[]
---@field grace integer the seconds that a step may overrun, to use what it has just made
---@field arch? string
---@field is_simulated? boolean

---@param visit Visit
---@param ... string|string[]
---@return string[]
local function with_cache(visit, ...)
  return join("env", "TABULA_CACHE=" .. visit.scratch .. "/cache", ...)
end

---@param visit Visit
---@param ... string|string[]
---@return string[]
local function tabula(visit, ...)
  return with_cache(visit, "build/bin/tabula", join(...), "--device", "cuda", "--json")
end

---@param json string?
---@param key string
---@return number?
local function number_in(json, key)
  return tonumber((json or ""):match('"' .. key .. '": ([-+.%deE]+)') or "")
end

---@param visit Visit
---@param deadline integer
local function doctor(visit, deadline)
  local function judge(log)
    visit.arch, visit.is_simulated = log:match("%((sm_%d+)"), log:find("simulated") ~= nil
    if log:find('"cuda": true', 1, true) then return log:match("\n +gpus +ok +([^,\n]*)"), false end
    local part, cause = log:match("\n +(%S+) +missing +([^\n]*)")
    return ("%s: %s"):format(part, cause), true
  end
  local words = with_cache(visit, "build/bin/tabula", "doctor", "--json")
  local jobs = { { name = "doctor", words = words, judge = judge } }
  local smi = shell.output("command -v nvidia-smi")
  if smi ~= "" then table.insert(jobs, { name = "nvidia-smi", words = { smi, "-q" } }) end
  visit.book:run(jobs, AT_ONCE, deadline)
end

---@param visit Visit
---@param deadline integer
local function cartpole(visit, deadline)
  local run = visit.book.folder .. "/cartpole"
  local function job(name, ...)
    return { name = "cartpole " .. name, words = join("env", "CUDA_CACHE_DISABLE=1", tabula(visit, name, ...)) }
  end
  local score = job("eval", run, "--episodes", "1000")
  function score.judge(log)
    local mean = number_in(log, "mean_return") or 0
    return ("mean return %.1f, for a goal of %d"):format(mean, CARTPOLE_GOAL), mean < CARTPOLE_GOAL
  end
  visit.book:run({ job("train", "cartpole", "--out", run), job("check", "cartpole") }, AT_ONCE, deadline)
  visit.book:run({ score }, 1, deadline + visit.grace)
end

---@param visit Visit
---@param deadline integer
local function tests(visit, deadline)
  local jobs = {}
  for i, program in ipairs(visit.tests) do
    local name = "test " .. program.source:match("^tests/(.*)_test%.c$")
    jobs[i] = { name = name, words = join(test.launcher(true, false), program.path), optional = true }
  end
  visit.book:run(jobs, AT_ONCE, deadline)
end

---@return string?
local function find_sanitizer()
  local home = os.getenv("CUDA_HOME") or "/usr/local/cuda"
  for _, place in ipairs({ "compute-sanitizer", home .. "/bin/compute-sanitizer" }) do
    local path = shell.output(shell.command("command", "-v", place))
    if path ~= "" then return path end
  end
end

---@param visit Visit
---@param deadline integer
local function sanitize(visit, deadline)
  local sanitizer = find_sanitizer()
  if not sanitizer then return visit.book:record("compute-sanitizer", "absent", 0, "it comes with the CUDA toolkit") end
  local builds, checks = {}, {}
  for i, kind in ipairs(KINDS) do
    local binary = visit.scratch .. "/" .. kind[1]
    local words = with_cache(visit, "build/bin/tabula", "build", shell.split(kind[2]), "-o", binary)
    builds[i] = { name = "build " .. kind[1], words = words, optional = true }
  end
  visit.book:run(builds, AT_ONCE, deadline)
  for _, tool in ipairs({ "memcheck", "racecheck", "synccheck" }) do
    for i, kind in ipairs(KINDS) do
      local binary = visit.scratch .. "/" .. kind[1]
      local words = with_cache(visit, sanitizer, "--tool", tool, "--error-exitcode", "9", "--report-api-errors", "no",
        binary, shell.split("train --device cuda --no-graphs --warmup 0 --stop-after 1 " .. kind[3]),
        "--out", binary .. "-" .. tool)
      if builds[i].log then table.insert(checks, { name = tool .. " " .. kind[1], words = words, optional = true }) end
    end
  end
  visit.book:run(checks, AT_ONCE, deadline)
end

---@param value number?
---@param scale number
---@return string
local function shown(value, scale)
  return value and ("%.4g"):format(value * scale) or "-"
end

---@param title string
---@param explained string? what `explain`, `train --profile` and `train` printed
---@param profiled string
---@param trained string?
---@return string
local function kernel_table(title, explained, profiled, trained)
  local device = profiled:match('"device_name": "([^"]*)"')
  local timed = device:find("simulated") and "Simulating" or "Measured"
  local lines = {
    ("## %s, on %s\n"):format(title, device),
    ("| Kernel | Launches | %s (us) | Estimated (us) | Ratio |\n|---|---|---|---|---|"):format(timed),
  }
  for kernel, name in profiled:gmatch('({"name": "([%w_]+)", "launches".-})') do
    local seconds = number_in(kernel, "seconds")
    local estimate = number_in((explained or ""):match('{"name": "' .. name .. '", "launches".-}'), "estimated_seconds")
    table.insert(lines, ("| %s | %d | %s | %s | %s |"):format(name, number_in(kernel, "launches"), shown(seconds, 1e6),
      shown(estimate, 1e6), shown(seconds and estimate and seconds / estimate, 1)))
  end
  table.insert(lines, ("\n%s, with graphs: %s million steps a second. Estimated: %s million.\n"):format(timed,
    shown(number_in(trained, "sps"), 1e-6), shown(number_in(explained, "estimated_sps"), 1e-6)))
  return table.concat(lines, "\n")
end

---@param visit Visit
---@param deadline integer
---@param name string
---@param plan string[] the options that choose it
local function time_plan(visit, deadline, name, plan)
  local spec = join("breakout", visit.shape, plan)
  local function train(kind, options)
    local out = ("%s/%s-%s"):format(visit.scratch, name, kind)
    return { name = name .. " " .. kind, words = tabula(visit, "train", spec, shell.split(options), "--out", out) }
  end
  local profile = train("profile", "--steps 1e12 --stop-after 10 --profile")
  local rate = train("rate", "--steps 1e12 --stop-after 100")
  local explain = { name = name .. " explain", words = tabula(visit, "explain", spec, "--arch", visit.arch or "sm_90") }
  visit.book:run({ profile, explain, rate }, 1, deadline)
  if not profile.log then return end
  local title = ("Breakout with %s, as %s"):format(table.concat(visit.shape, " "), name)
  visit.book:add_section(kernel_table(title, explain.log, profile.log, rate.log))
end

---@param visit Visit
---@param deadline integer
local function tune(visit, deadline)
  local plan = visit.book.folder .. "/tuned.plan"
  local job = { name = "tune", words = tabula(visit, "tune", "breakout", visit.shape, "-o", plan) }
  visit.book:run({ job }, 1, deadline)
  if job.log then time_plan(visit, deadline + visit.grace, "tuned", { "--plan", plan }) end
end

---@param visit Visit
---@param deadline integer
local function population(visit, deadline)
  local out = visit.scratch .. "/population"
  local train = tabula(visit, "train", POPULATION, "--seeds", "1-" .. MEMBERS, "--out", out)
  local trained = { name = "population train", words = train, optional = true }
  function trained.judge(log)
    local failed = number_in(log, "failed")
    return ("%g seeds failed; mean return %s"):format(failed, shown(number_in(log, "mean"), 1)), failed > 0
  end
  visit.book:run({ trained }, 1, deadline)
  if not trained.log then return end
  local explain = tabula(visit, "explain", POPULATION, "--plan", out .. "/seed-1/plan.json", "--arch",
    visit.arch or "sm_90")
  local explained = { name = "population explain", words = explain }
  visit.book:run({ explained }, 1, deadline + visit.grace)
  local section = "## %d seeds of %s\n\n%s, with the host's work: %s million steps a second. "
    .. "Estimated, without: %s million.\n"
  visit.book:add_section(section:format(MEMBERS, POPULATION, visit.is_simulated and "Simulating" or "Measured",
    shown(number_in(trained.log, "sps"), 1e-6), shown(number_in(explained.log, "estimated_sps"), 1e-6)))
end

---@param visit Visit
---@param deadline integer
local function benchmark(visit, deadline)
  local python = shell.output("command -v python3")
  if python == "" then return visit.book:record("bench", "absent", 0, "it needs python3") end
  local words = join(python, "-B", "tests/bench/bench.py", shell.split("--gpu --peers none --runs 1"), BENCHMARKS)
  visit.book:run({ { name = "bench", words = words, optional = true } }, 1, deadline)
end

-- Each step, and the share of the time by which it must have ended. What one leaves passes to the next.
local STEPS = {
  { doctor, 0.05 },
  { cartpole, 0.17 },
  { tests, 0.38 },
  { sanitize, 0.52 },
  { function(visit, deadline) time_plan(visit, deadline, "planned", {}) end, 0.58 },
  { tune, 0.79 },
  { population, 0.9 },
  { benchmark, 1 },
}

---@param shape string[]
---@param setting string
local function override(shape, setting)
  for i, old in ipairs(shape) do
    if old:match("^[^=]+") == setting:match("^[^=]+") then table.remove(shape, i) end
  end
  table.insert(shape, setting)
end

---@param arguments string[]
---@return string folder
---@return integer seconds
---@return string[] shape
local function parse(arguments)
  local folder, seconds, shape = "runs/card-" .. os.date("%Y%m%d-%H%M%S"), USUAL_SECONDS, join(REFERENCE)
  while #arguments > 0 do
    local word = table.remove(arguments, 1)
    if word:find("^[%a_][%w_]*=.") then
      override(shape, word)
    elseif (word == "-o" or word == "--out") and arguments[1] then
      folder = table.remove(arguments, 1)
    elseif word == "--seconds" and (arguments[1] or ""):find("^[1-9]%d?%d?%d?%d?$") then
      seconds = math.floor(table.remove(arguments, 1) + 0)
    else
      shell.fail(2, USAGE)
    end
  end
  return shell.absolute(folder), seconds, shape
end

---Those that run anything on CUDA. The compiler's come first, since their kernels vary the most.
---@param targets Targets
---@return TestProgram[]
local function gpu_tests(targets)
  local chosen = {}
  for _, folders in ipairs({ " compiler vectors ", " specs envs runtime ", " hosted command sweep ranks interop " }) do
    for _, program in ipairs(targets.tests) do
      local is_due = folders:find(" " .. program.source:match("^tests/([^/]+)") .. " ", 1, true)
      local text = is_due and shell.read(program.source) or ""
      if text:find("TB_ON_CUDA") or text:find("TB_TEST_ON_BOTH") then table.insert(chosen, program) end
    end
  end
  return chosen
end

---@param targets Targets
---@param arguments string[]
---@return boolean
return function(targets, arguments)
  local folder, seconds, shape = parse(arguments)
  local in_use = shell.output(shell.command("ls", "-A", folder)) ~= ""
  if in_use then shell.fail(2, folder .. " is in use; -o names another folder") end
  local programs, goals = gpu_tests(targets), join(targets.product)
  for _, program in ipairs(programs) do table.insert(goals, program.path) end
  targets.build(goals) -- what is missing fails as a step
  local scratch = shell.output("mktemp -d")
  if scratch == "" then shell.fail(3, "cannot make a temporary folder") end
  local _ <close> = setmetatable({}, { __close = function() os.execute(shell.command("rm", "-rf", scratch)) end })
  if not os.execute(shell.command("mkdir", "-p", folder)) then shell.fail(3, "cannot make " .. folder) end
  local book = Logbook.new(folder)
  local visit = { book = book, scratch = scratch, shape = shape, tests = programs, grace = seconds // 30 }
  local start = os.time()
  for _, step in ipairs(STEPS) do step[1](visit, start + math.ceil(step[2] * seconds)) end
  print(("\n%d failed, in %d s; see %s/summary.md"):format(book.failures, os.time() - start, folder))
  return book.failures == 0
end
