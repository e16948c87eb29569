-- What is built from what, and with which flags. Sources are found by folder, so a new file needs no entry here.
local graph = require("graph")
local shell = require("shell")
local join, filter = shell.join, shell.filter

local targets = {}

local toolkit, why_no_toolkit = require("toolkit")()
targets.toolkit, targets.why_no_toolkit = toolkit, why_no_toolkit
targets.source_folders = { ".build", ".ci", "codegen", "runtime", "specs", "tests" }
targets.checkout = join(targets.source_folders, "build.lua", "docs", "generated", "README.md", "LICENSE")

local compiler_name = os.getenv("CC") or ""
if compiler_name == "" then compiler_name = "cc" end
local compiler = shell.split(compiler_name)
local extra_flags = shell.split(os.getenv("CFLAGS") or "")
local sources = filter(shell.files(targets.source_folders), "%.c$")

---@param name string
---@return string path where the compiler finds that file
local function installed(name)
  return shell.output(shell.command(compiler, "-print-file-name=" .. name))
end

---@param name string
---@param value string
---@return string
local function define_string(name, value)
  return ('-D%s="%s"'):format(name, (value:gsub('[\\"]', "\\%0")))
end

local common = { "-std=c11", "-D_GNU_SOURCE", "-Wall", "-Wextra", "-Werror", define_string("TB_CC", compiler_name) }
if toolkit then
  common = join(common, "-DTB_HAVE_CUDA=1", define_string("TB_CUDA_HOME", toolkit.home))
  if toolkit.home ~= "/usr" then common = join(common, "-isystem", toolkit.home .. "/include") end
end
local codegen_flags = { "-O2", "-Icodegen", "-Iruntime/include", "-isystem", "/usr/include/lua5.4" }
local test_flags = join(codegen_flags, "-Itests", "-Iruntime", "-Icodegen/prelude", "-ffp-contract=off")
local simulator_flags = { "-O3", "-fPIC", "-march=native", "-ffp-contract=off", "-fvisibility=hidden" }
local system_libraries = { "-lm", "-ldl", "-lpthread" }

---@param source string
---@return string[]
function targets.flags(source)
  if source:find("^runtime/") then return join(common, "-O2", "-fPIC", "-Iruntime", "-Iruntime/include") end
  if source:find("^tests/gpusim/[^/]*$") then return join(common, simulator_flags) end
  if source:find("^tests/bench/") then return join(common, codegen_flags, "-march=native", "-ffp-contract=fast") end
  if source:find("^tests/") or source:find("^specs/") then return join(common, test_flags) end
  return join(common, codegen_flags)
end

---@type table<string, string> the object file of each source that some program is built from
targets.object_of = {}

---@param paths string[]
---@return string[]
local function objects(paths)
  local outputs = {}
  for i, source in ipairs(paths) do
    local stem = "build/objects/" .. source:gsub("%.c$", "")
    outputs[i] = graph.rule(stem .. ".o", {
      inputs = { source },
      depfile = stem .. ".d",
      command = function(output)
        local flags = join(targets.flags(source), "-g", extra_flags)
        return join(compiler, flags, "-MMD", "-MF", stem .. ".d", "-c", source, "-o", output)
      end,
    })
    targets.object_of[source] = outputs[i]
  end
  return outputs
end

---@param path string
---@param paths string[] sources
---@return string
local function archive(path, paths)
  return graph.rule(path, {
    inputs = objects(paths),
    partial = true,
    -- `q` keeps members of the same name from different folders.
    command = function(output, inputs) return join("ar", "qcsD", output, inputs) end,
  })
end

---@param path string
---@param inputs string[]
---@param flags string[]
---@return string
local function link(path, inputs, flags)
  return graph.rule(path, {
    inputs = inputs,
    command = function(output) return join(compiler, extra_flags, "-o", output, inputs, flags, system_libraries) end,
  })
end

---Keeps a library of the system in build/lib, so that a copy of the checkout works without its package.
---@param name string
---@return string
local function bundled(name)
  return graph.rule("build/lib/" .. name, {
    inputs = { installed(name) },
    command = function(output, inputs) return join("cp", inputs, output) end,
  })
end

local lua, cmocka = installed("liblua5.4.a"), bundled("libcmocka.so.0")
local runtime_libraries = {
  archive("build/lib/libtabula.a", filter(sources, "^runtime/")),
  bundled("libjansson.a"),
  bundled("libxxhash.a"),
  bundled("libgif.a"),
}
targets.runtime_libraries, targets.cmocka = runtime_libraries, cmocka
targets.foreign_libraries = join(lua, filter(runtime_libraries, "", "/libtabula%.a$"))
local codegen_sources = filter(filter(sources, "^codegen/", "^codegen/prelude/"), "", "^codegen/command/main%.c$")
local libraries = join(archive("build/lib/libcodegen.a", codegen_sources), runtime_libraries, lua)

targets.product = { link("build/bin/tabula", join(objects({ "codegen/command/main.c" }), libraries), {}) }
targets.portable = { link("build/bin/lua", join(objects({ "tests/runner/runner.c" }), lua), {}) }
targets.ceiling = { link("build/bench/ceiling", join(objects({ "tests/bench/ceiling.c" }), runtime_libraries), {}) }
targets.simulator = {}
if toolkit then
  local parts = objects(filter(sources, "^tests/gpusim/[^/]*$"))
  local driver = link("build/gpusim/libcuda.so.1", parts, { "-shared", "-Wl,-soname,libcuda.so.1" })
  -- NCCL's functions are in the driver, where dlsym finds them through this library's dependency on it.
  local nccl = link("build/gpusim/libnccl.so.2", { driver }, {
    "-shared", "-Wl,-soname,libnccl.so.2", "-Wl,-rpath,$ORIGIN", "-Wl,--no-as-needed", driver,
  })
  targets.simulator = { driver, nccl }
end

local support_sources = join(filter(sources, "^tests/support/"), filter(sources, "^tests/oracle/"))
local support = archive("build/lib/libtests.a", filter(support_sources, "", "_test%.c$"))

---@class TestProgram
---@field source string
---@field path string
---@field of_simulator boolean one of the simulator's own tests, which have no rule without a toolkit

---@type TestProgram[]
targets.tests = {}
for _, source in ipairs(filter(sources, "^tests/.*_test%.c$")) do
  local path = "build/" .. source:gsub("%.c$", "")
  local search = "-Wl,-rpath,$ORIGIN/" .. ("../"):rep(#shell.split(source, "/"))
  local of_simulator = source:find("^tests/gpusim/selftest/") ~= nil
  if not of_simulator then
    link(path, join(objects({ source }), support, libraries, cmocka), { search .. "lib" })
  elseif toolkit then
    local parts = objects(join(source, filter(sources, "^tests/gpusim/selftest/", "_test%.c$")))
    -- An RPATH, unlike a RUNPATH, wins over a real driver named in LD_LIBRARY_PATH.
    link(path, join(parts, targets.simulator, cmocka), {
      search .. "lib", search .. "gpusim", "-Wl,--disable-new-dtags",
      "-L" .. toolkit.libraries, "-Wl,-rpath," .. toolkit.libraries, "-lnvrtc",
    })
  end
  table.insert(targets.tests, { source = source, path = path, of_simulator = of_simulator })
end

function targets.mention_missing_toolkit()
  if not toolkit then shell.say(why_no_toolkit .. ", so there is no simulated GPU, and no test of CUDA") end
end

---@param goals string[]
---@return boolean built
---@return table<string, boolean> failed the files that could not be made
function targets.build(goals)
  local failed = {}
  if os.getenv("TABULA_PREBUILT") ~= "1" then
    if not io.open("build/bin/tabula") and goals == targets.product then
      shell.say("building build/bin/tabula")
      targets.mention_missing_toolkit()
    end
    failed = graph.build(goals, targets.source_folders)
  else
    for _, goal in ipairs(goals) do
      if not os.execute(shell.command("test", "-e", goal)) then
        failed[goal] = true
        shell.say(goal .. " is not in this copy; run `./build.lua test --gpu --build-only` to make one that has it")
      end
    end
  end
  return next(failed) == nil, failed
end

return targets
