-- Brings files up to date. A file is rebuilt when its command, or the time or size of anything it read, has changed.
local shell = require("shell")

---@class Rule
---@field inputs string[] files, some of them made by other rules
---@field command fun(output: string, inputs: string[]): string[] the words of a command that writes `output`
---@field depfile? string where the command lists what else it read

local graph = {}

---@type table<string, Rule>
local rules = {}

---@param output string
---@param rule Rule
---@return string output
function graph.rule(output, rule)
  rules[output] = rule
  return output
end

---@param paths string[]
---@param stamps table<string, string> gains the time and size of each file in and under `paths`
local function read_stamps(paths, stamps)
  if #paths == 0 then return end
  local listing = shell.output(shell.command("find", "-L", paths, "-type", "f", "-printf", "%T@:%s %p\\n"))
  for stamp, path in listing:gmatch("(%S+) ([^\n]+)") do stamps[path] = stamp end
end

---@param path string
---@return string
local function normalise(path)
  local count
  repeat path, count = path:gsub("[^/.][^/]*/%.%./", "", 1) until count == 0
  return (path:gsub("/%./", "/"))
end

---@param rule Rule
---@param command string
---@param stamps table<string, string>
---@return string
local function signature(rule, command, stamps)
  local listed = rule.depfile and shell.read(rule.depfile) or ""
  local lines = { command }
  for _, path in ipairs(shell.join(rule.inputs, shell.split(listed:gsub("^.-:", ""), "[^%s\\]+"))) do
    lines[#lines + 1] = path .. " " .. (stamps[normalise(path)] or "absent")
  end
  return table.concat(lines, "\n")
end

---Sorts what `goals` need into stages, each of which reads only what earlier ones made.
---@param goals string[]
---@return string[][] stages
---@return string[] files every input and output
local function plan(goals)
  local stages, files, depths = {}, {}, {}
  local function visit(path)
    if depths[path] then return depths[path] end
    local depth = 0
    if rules[path] then
      for _, input in ipairs(rules[path].inputs) do depth = math.max(depth, visit(input)) end
      depth = depth + 1
      stages[depth] = stages[depth] or {}
      table.insert(stages[depth], path)
    end
    files[#files + 1], depths[path] = path, depth
    return depth
  end
  for _, goal in ipairs(goals) do visit(goal) end
  return stages, files
end

---@param output string
---@return string
local function record_of(output)
  return "build/records/" .. output:gsub("/", "-")
end

---Outputs are renamed into place, so a program that is running keeps its file and none is ever seen half written.
---@param output string
---@param inputs string[]
---@return string
local function script(output, inputs)
  local fresh = output .. ".new"
  return table.concat({
    shell.command("mkdir", "-p", output:match("(.*)/")),
    shell.command("rm", "-f", fresh, record_of(output)),
    shell.command(rules[output].command(fresh, inputs)),
    shell.command("mv", "-f", fresh, output),
  }, " && ")
end

---@param stage string[]
---@param stamps table<string, string>
---@param failed table<string, boolean>
local function run_stage(stage, stamps, failed)
  local outputs, scripts = {}, {}
  for _, output in ipairs(stage) do
    local rule = rules[output]
    for _, input in ipairs(rule.inputs) do failed[output] = failed[output] or failed[input] end
    if not failed[output] then
      local command = script(output, rule.inputs)
      if not stamps[output] or shell.read(record_of(output)) ~= signature(rule, command, stamps) then
        outputs[#outputs + 1], scripts[#scripts + 1] = output, command
      end
    end
  end
  shell.parallel(scripts, shell.cores, function(index, status, printed)
    local output = outputs[index]
    io.stderr:write(printed)
    if status == 0 then
      shell.write(record_of(output), signature(rules[output], scripts[index], stamps))
    else
      failed[output] = true
      shell.say("could not build " .. output)
    end
  end)
  read_stamps(outputs, stamps)
end

---@param goals string[]
---@param source_folders string[] where the headers that depfiles name are
---@return table<string, boolean> failed the outputs that could not be made
function graph.build(goals, source_folders)
  -- The shell half of build.lua opened descriptor 9 on build/.lock.
  if not os.execute("mkdir -p build/records && flock 9") then shell.fail(3, "could not lock build/.lock") end
  local stages, files = plan(goals)
  -- Sources are stamped before any is compiled, so an edit made during this build is seen by the next.
  local stamps, failed = {}, {}
  read_stamps(shell.join(source_folders, files), stamps)
  for _, stage in ipairs(stages) do run_stage(stage, stamps, failed) end
  os.execute("flock -u 9")
  return failed
end

return graph
