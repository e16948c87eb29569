-- The copy that goes to a machine with a card: the sources that tests read, and stripped programs to use as they are.
local shell = require("shell")
local join = shell.join

local FOLDER = "build/tabula-card"

---@param targets Targets
---@param programs TestProgram[] which are built
---@return boolean
return function(targets, programs)
  if os.getenv("TABULA_PREBUILT") == "1" then return true end
  if os.execute(shell.command("test", "-e", FOLDER .. "/runs")) then
    shell.fail(2, FOLDER .. "/runs holds results, which a new copy would replace; move it first")
  end
  local fresh = shell.output("mktemp -d build/copy.XXXXXX")
  if fresh == "" then shell.fail(3, "cannot make a folder in build/") end
  local sources = shell.filter(shell.filter(shell.files(targets.checkout), "", "/runs/"), "", "/__pycache__/")
  local tests = {}
  for i, program in ipairs(programs) do tests[i] = program.path end
  local executables = join(targets.product, targets.runner, tests)
  local made = os.execute(table.concat({
    shell.command("cp", "--parents", sources, executables, targets.runtime_libraries, targets.cmocka, fresh),
    shell.command("env", "-C", fresh, "strip", executables),
    -- Nothing unwinds a test's stack, and the tables for that are a tenth of the copy.
    shell.command("env", "-C", fresh, "strip", "-R", ".eh_frame", "-R", ".eh_frame_hdr", tests),
    shell.command("env", "-C", fresh, "strip", "--strip-debug", targets.runtime_libraries),
    shell.command("touch", fresh .. "/build/prebuilt"),
    shell.command("chmod", "755", fresh),
    shell.command("rm", "-rf", FOLDER),
    shell.command("mv", "-T", fresh, FOLDER),
  }, " && "))
  os.execute(shell.command("rm", "-rf", fresh))
  if not made then shell.fail(3, "cannot make " .. FOLDER) end
  local megabytes = shell.output(shell.command("du", "-s", "--block-size=1MB", FOLDER)):match("%d+")
  print(("wrote %s (%s MB): copy it to the machine with the card, and run ./build.lua card in it"):format(
    FOLDER, megabytes))
  return true
end
