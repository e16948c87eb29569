-- Which test programs a name on the command line stands for.
local shell = require("shell")

-- The tests nearest to each source folder, as parts of their paths: those to run after a change there. Keep each entry
-- to about a minute of the CPU seconds that the runner prints. A folder with no entry has its parent's.
local NEAREST = {
  ["codegen"] = "compiler/generated compiler/chains compiler/names command/build layout/",
  ["codegen/base"] = "compiler/names command/usage command/rebuild command/doctor command/awkward command/build",
  ["codegen/command"] = "command/usage command/starting command/doctor command/machines command/build command/slips "
    .. "command/agreement command/format1",
  ["codegen/emit"] = "compiler/generated compiler/chains compiler/gradient_tiles specs/episodes specs/ppo specs/faults "
    .. "command/awkward scale/scale",
  ["codegen/env"] = "envs/header envs/wrapped hosted/host_only hosted/env_check",
  ["codegen/env/gym"] = "interop/gym_backend interop/spaces",
  ["codegen/env/mujoco"] = "tests/python/",
  ["codegen/env/puffer"] = "hosted/puffer",
  ["codegen/export"] = "interop/export interop/spaces",
  ["codegen/front"] = "compiler/mistakes compiler/names compiler/slips compiler/meaning compiler/mutation sweep/search "
    .. "files/modules files/load",
  ["codegen/ir"] = "compiler/generated compiler/gradient_test compiler/gradient_probe compiler/chains compiler/maps "
    .. "compiler/meaning compiler/program_library specs/indices specs/non_finite specs/edges",
  ["codegen/link"] = "command/build command/modules command/rebuild command/machines command/doctor command/awkward",
  ["codegen/lower"] = "compiler/generated compiler/registers compiler/gradient_tiles compiler/chains compiler/shuffle "
    .. "compiler/cpu_plan specs/episodes scale/structures",
  ["codegen/partition"] = "compiler/generated compiler/cpu_plan compiler/chains compiler/gradient_tiles "
    .. "specs/accumulation",
  ["codegen/plan"] = "compiler/generated compiler/cpu_plan compiler/schedule command/machines scale/structures",
  ["codegen/prelude"] = "envs/exact envs/random envs/canvas envs/wrapped specs/draws specs/ppo specs/faults",
  ["codegen/prelude/gym"] = "interop/gym_backend",
  ["codegen/prelude/mujoco"] = "tests/python/",
  ["codegen/prelude/puffer"] = "hosted/puffer",
  ["codegen/prelude/tabula/cpu"] = "specs/vectors specs/ppo compiler/maps",
  ["codegen/prelude/tabula/cuda"] = "compiler/registers compiler/gradient_tiles specs/ppo compiler/maps",
  ["codegen/prelude/tabula/env"] = "envs/header envs/wrapped envs/large hosted/lifetime hosted/env_check",
  ["codegen/report"] = "tests/report/",
  ["codegen/schedule"] = "compiler/generated compiler/cpu_plan compiler/schedule command/tune sweep/shared_gpu",
  ["codegen/sweep"] = "tests/sweep/",
  ["codegen/target"] = "compiler/generated compiler/cpu_plan compiler/gradient_tiles command/machines",
  ["runtime"] = "tests/runtime/ layout/",
  ["runtime/base"] = "tests/runtime/ hosted/crash",
  ["runtime/commands"] = "runtime/binary runtime/progress runtime/profile command/usage compiler/gradient_probe "
    .. "sweep/population ranks/launch runtime/brief command/conditions",
  ["runtime/device"] = "runtime/driver runtime/session runtime/cache runtime/profile runtime/failed_rank "
    .. "command/doctor hosted/lifetime runtime/brief runtime/grid",
  ["runtime/envs"] = "hosted/lifetime hosted/env_check hosted/crash command/gif specs/faults",
  ["runtime/envs/gym"] = "interop/gym_backend interop/spaces interop/wrappers",
  ["runtime/formats"] = "runtime/checkpoint runtime/reader_fuzz runtime/logs runtime/recording interop/tensorboard "
    .. "command/format1 command/gif",
  ["runtime/kernels"] = "command/build command/modules runtime/cache",
  ["runtime/program"] = "runtime/session runtime/binary command/slips compiler/maps",
  ["runtime/python"] = "tests/python/",
  ["runtime/python/tabula_rl/gym"] = "interop/gym_backend tests/python/",
  ["runtime/ranks"] = "tests/ranks/ runtime/failed_rank",
  ["runtime/run"] = "runtime/run_folder runtime/logs command/choice command/resume command/format1 command/usage "
    .. "runtime/brief command/evaluation",
  ["runtime/session"] = "runtime/session runtime/checkpoint command/init specs/non_finite specs/versus hosted/lifetime",
  ["specs"] = "specs/shipped_check compiler/generated command/starting",
  ["specs/envs"] = "tests/envs/",
  ["specs/lib"] = "compiler/program_library compiler/meaning compiler/mistakes compiler/names specs/ppo",
  ["specs/lib/nn"] = "vectors/agreement tests/layers/ specs/layers specs/optimizers specs/actions",
  ["specs/lib/rl"] = "specs/ppo specs/episodes specs/replay specs/sampling specs/phases off_policy/",
  ["specs/lib/tensor"] = "compiler/program_library compiler/meaning compiler/mistakes specs/edges specs/indices "
    .. "specs/running",
  ["specs/puffer"] = "hosted/puffer",
  ["specs/standard"] = "tests/python/",
  ["specs/template"] = "command/starting command/install",
  ["tests/oracle"] = "compiler/gradient_test compiler/program_library compiler/chains compiler/gradient_tiles",
}

---@param programs TestProgram[]
---@param part string
---@return TestProgram[]
local function containing(programs, part)
  local found = {}
  for _, program in ipairs(programs) do
    if program.source:find(part, 1, true) then found[#found + 1] = program end
  end
  return found
end

---@param programs TestProgram[]
---@param name string a file or folder of the checkout, or else a part of a program's path
---@return string[] parts
local function parts_for(programs, name)
  local path = name:gsub("^%./", ""):gsub("/+$", "")
  if not os.execute(shell.command("test", "-e", path)) then return { name } end
  while path do
    if NEAREST[path] then return shell.split(NEAREST[path]) end
    if path:find("^tests/") and containing(programs, path)[1] then return { path } end
    path = path:match("(.*)/")
  end
  return { name }
end

---@param programs TestProgram[]
---@param names string[]
---@return TestProgram[] chosen all of them, if there are no names
return function(programs, names)
  local named, chosen = {}, {}
  for _, name in ipairs(names) do
    for _, part in ipairs(parts_for(programs, name)) do
      local found = containing(programs, part)
      if #found == 0 then shell.fail(2, ("no test program has '%s' in its path"):format(part)) end
      for _, program in ipairs(found) do named[program] = true end
    end
  end
  for _, program in ipairs(programs) do
    if named[program] or #names == 0 then chosen[#chosen + 1] = program end
  end
  return chosen
end
