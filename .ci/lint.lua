-- ./build.lua lint: compiler warnings, linters, formatters and type checkers over the hand-written code.
local shell = require("shell")
local join, filter = shell.join, shell.filter

local SCRIPTS, GATHERED_SCRIPTS = { "build.lua", ".build", ".ci", "tests/runner" }, "build/scripts"
local REPORT, WHOLE_SCRIPT = "codegen/report/page/", "build/report.js"

---@param targets Targets
---@param arguments string[] files and folders, from where build.lua was called
---@return string[] files from the root
local function choose(targets, arguments)
  local all = shell.files(join(targets.source_folders, "build.lua", "docs"))
  if #arguments == 0 then return all end
  local chosen, seen = {}, {}
  for _, argument in ipairs(arguments) do
    local absolute = argument:find("^/") and argument or os.getenv("TABULA_CALLED_FROM") .. "/" .. argument
    local path, found = shell.output(shell.command("realpath", "-e", "--relative-to=.", absolute)), false
    for _, file in ipairs(all) do
      if path == "." or (file .. "/"):sub(1, #path + 1) == path .. "/" then
        if not seen[file] then chosen[#chosen + 1] = file end
        found, seen[file] = true, true
      end
    end
    if not found then shell.fail(2, argument .. " holds none of the project's hand-written files") end
  end
  return chosen
end

---The report's scripts share one scope, so their names can be checked only when they are joined as in the page.
local function join_scripts()
  local scripts = {}
  for name in assert(shell.read(REPORT .. "page.html")):gmatch("{{(%w+%.js)}}") do
    scripts[#scripts + 1] = shell.read(REPORT .. name)
  end
  shell.write(WHOLE_SCRIPT, table.concat(scripts))
end

---build.lua and its scripts share types, so they are checked as one folder.
---@param files string[]
---@return string[] folders those of typed Lua that have any of the files
local function typed_folders(files)
  local folders = #filter(files, "^specs/lib/.*%.lua$") > 0 and { "specs/lib" } or {}
  local scripts, is_script = filter(shell.files(SCRIPTS), "%.lua$"), {}
  for _, script in ipairs(scripts) do is_script[script] = true end
  for _, file in ipairs(files) do
    if is_script[file] then
      local gathered = os.execute(table.concat({
        shell.command("rm", "-rf", GATHERED_SCRIPTS),
        shell.command("mkdir", GATHERED_SCRIPTS),
        shell.command("cp", scripts, GATHERED_SCRIPTS),
      }, " && "))
      if not gathered then shell.fail(3, "cannot make " .. GATHERED_SCRIPTS) end
      return join(folders, GATHERED_SCRIPTS)
    end
  end
  return folders
end

---@param targets Targets
---@param files string[]
---@return string[][] checks the words of each command
local function checks_for(targets, files)
  local checks = {}
  local function check(command, paths)
    if #paths > 0 then checks[#checks + 1] = join(command, paths) end
  end
  local python = filter(files, "%.py$")
  check({ "clang-format", "--dry-run", "--Werror" }, join(filter(files, "%.[ch]$"), filter(files, "%.cuh?$")))
  check({ "luacheck", "--quiet", "--no-color" }, filter(files, "%.lua$"))
  check({ "shellcheck" }, join(filter(files, "%.sh$"), filter(files, "^%.ci/run$")))
  check({ "ruff", "check", "--no-cache", "--line-length=120" }, python)
  check({ "ruff", "format", "--check", "--no-cache", "--line-length=120" }, python)
  check({ "mypy", "--strict", "--ignore-missing-imports", "--cache-dir=build/mypy" },
    join(filter(python, "^runtime/"), filter(python, "^%.build/")))
  local biome = { "biome", "lint", "--colors=off", "--error-on-warnings" }
  check(join(biome, "--skip=noUnusedVariables"), join(filter(files, "%.js$"), filter(files, "%.css$")))
  if #filter(files, "^" .. REPORT) > 0 then
    join_scripts()
    check(join(biome, "--only=noUnusedVariables", "--only=noUndeclaredVariables", "--only=noRedeclare"),
      { WHOLE_SCRIPT })
  end
  for _, folder in ipairs(typed_folders(files)) do
    local root = shell.output("pwd")
    check({
      "lua-language-server", "--checklevel=Warning", "--configpath=" .. root .. "/.luarc.json",
      "--logpath=" .. root .. "/build/luals/" .. folder, "--metapath=" .. root .. "/build/luals/meta/" .. folder,
    }, { "--check=" .. root .. "/" .. folder })
  end
  -- Other headers are checked through the sources that include them.
  for _, file in ipairs(files) do
    if targets.object_of[file] then check({ "clang-tidy", "--quiet", file, "--" }, targets.flags(file)) end
    if file:find("^specs/.*%.h$") and not file:find("^specs/puffer/") then
      check({ "clang-tidy", "--quiet", file, "--", "-xc" }, join(targets.flags(file), "-Wno-unused-function"))
    end
  end
  return checks
end

---@param targets Targets
---@param arguments string[]
---@return boolean
return function(targets, arguments)
  local files, objects = choose(targets, arguments), {}
  for _, file in ipairs(files) do objects[#objects + 1] = targets.object_of[file] end
  targets.mention_missing_toolkit()
  local failures = targets.build(objects) and 0 or 1

  local names, commands, installed = {}, {}, {}
  for _, words in ipairs(checks_for(targets, files)) do
    local tool = words[1]
    if installed[tool] == nil then
      installed[tool] = shell.output(shell.command("command", "-v", tool)) ~= ""
      if not installed[tool] then
        failures = failures + 1
        shell.say(tool .. " is not installed; .ci/run shows where each tool comes from")
      end
    end
    if installed[tool] then names[#names + 1], commands[#commands + 1] = tool, shell.command(words) end
  end
  shell.parallel(commands, shell.cores, function(index, status, output)
    if status == 0 then return end
    failures = failures + 1
    local plain = output:gsub("%d+ warnings? generated%.\n", ""):gsub("[^\n]*\r", ""):gsub("\27%[%d+m", "")
    io.write("==== ", names[index], "\n", plain)
    io.flush()
  end)
  print(failures == 0 and ("lint: %d files are clean"):format(#files) or ("lint: %d checks failed"):format(failures))
  return failures == 0
end
