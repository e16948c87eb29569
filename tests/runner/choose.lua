-- Which test programs a name on the command line stands for.
local shell = require("shell")

-- The tests to run after a change in each source folder: those nearest to it, which take under a minute together.
-- A folder with no entry has its parent's. Each word is a part of a program's path.
local NEAREST = {
  ["codegen"] = "compiler/generated compiler/chains",
  ["runtime"] = "tests/runtime/",
  ["specs"] = "specs/shipped_check",
}

---@param programs TestProgram[]
---@param part string
---@return TestProgram[]
local function containing(programs, part)
  local found = {}
  for _, program in ipairs(programs) do
    if program.source:find(part, 1, true) then found[#found + 1] = program end
  end
  if #found == 0 then shell.fail(2, ("no test program has '%s' in its path"):format(part)) end
  return found
end

---@param name string
---@return string[] parts
local function parts_for(name)
  local path = name:gsub("^%./", ""):gsub("/+$", "")
  if not os.execute(shell.command("test", "-e", path)) then return { name } end
  while path do
    if NEAREST[path] then return shell.split(NEAREST[path]) end
    path = path:match("(.*)/")
  end
  return { (name:gsub("^%./", "")) }
end

---@param programs TestProgram[]
---@param names string[]
---@return TestProgram[] chosen all of them, if there are no names
return function(programs, names)
  local named, chosen = {}, {}
  for _, name in ipairs(names) do
    for _, part in ipairs(parts_for(name)) do
      for _, program in ipairs(containing(programs, part)) do named[program] = true end
    end
  end
  for _, program in ipairs(programs) do
    if named[program] or #names == 0 then chosen[#chosen + 1] = program end
  end
  return chosen
end
