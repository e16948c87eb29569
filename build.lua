#!/bin/sh
_=[==[
# Builds, tests and lints Tabula. The shell reads this first half, which finds or installs Lua; Lua reads the rest.
root=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd) || exit 3
. "$root/.build/packages.sh"
find_packages "$@" || exit 3

run_lua() {
    mkdir -p "$root/build" || exit 3
    export TABULA_CALLED_FROM="$PWD"
    cd "$root" && exec "$TABULA_LUA" build.lua "$@" 9>>build/.lock
}

case ${1-} in
'' | test | card | lint | generate | install | package | help | -h | --help) run_lua "$@" ;;
bench)
    (run_lua "$@") >&2 </dev/null || exit
    shift
    exec python3 -B "$root/tests/bench/bench.py" "$@"
    ;;
esac
# The shell starts tabula itself, so that signals and the exit status pass through untouched.
(run_lua tabula) >&2 </dev/null || exit
case $0 in */*) TABULA_CALLED_AS=$0 ;; *) TABULA_CALLED_AS=./$0 ;; esac
export TABULA_CALLED_AS
exec "$root/build/bin/tabula" "$@"
]==]

if not os.getenv("TABULA_CALLED_FROM") then
  io.stderr:write("build.lua: start me as ./build.lua or as sh build.lua\n")
  os.exit(2)
end

package.path = ".build/?.lua;.ci/?.lua;tests/runner/?.lua"
local graph = require("graph")
local install = require("install")
local shell = require("shell")
local join, filter = shell.join, shell.filter

local USAGE = [[
./build.lua                                   build build/bin/tabula and build/gpusim/
./build.lua COMMAND ...                       build if needed, then run `tabula COMMAND ...`
./build.lua test [OPTION...] [NAME...]        run all tests, or those of each NAME: a source folder or file, such as
                                              codegen/ir, or a part of a test program's path
    --list                                    only name the programs, in the order that they would start
    --full                                    with the slow matrices and soaks
    --gpu                                     on a real card instead of the simulated one
    --sanitize address|thread                 under ASan and UBSan, or TSan, in a build of their own
    --build-only                              only build them; with --gpu, also build/tabula-card/, to copy to a card
./build.lua card [-o DIR] [--seconds N]       first contact with a card: checks and times it, in 8 minutes
./build.lua lint [PATH...]                    check all hand-written code, or these files and folders
./build.lua bench [OPTION...] [NAME...]       measure Tabula and its peers; --help lists cases and options
./build.lua generate                          rewrite generated/
./build.lua install [--prefix DIR]            install DIR/bin/tabula, in /usr/local by default; DESTDIR is honoured
./build.lua package [-o FILE.tar.gz]          make a tarball that works wherever it is unpacked, in build/ by default

CC chooses the C compiler, CFLAGS adds to its flags (-g for a debugger), and CUDA_HOME chooses the CUDA toolkit.
]]

-- What is built from what, and with which flags. Sources are found by folder, so a new file needs no entry here.

---@class Targets
local targets = {}

local toolkit, why_no_toolkit = require("toolkit")()
targets.toolkit, targets.why_no_toolkit = toolkit, why_no_toolkit
targets.source_folders = { ".build", ".ci", "codegen", "runtime", "specs", "tests" }
targets.checkout = join(targets.source_folders, "build.lua", "docs", "generated", "README.md", "LICENSE",
  "pyproject.toml")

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
-- Sections let each of the many test programs leave out what it does not call.
local codegen_flags = {
  "-O2", "-ffunction-sections", "-Icodegen", "-Iruntime/include", "-isystem", "/usr/include/lua5.4",
}
local runtime_flags = { "-O2", "-ffunction-sections", "-fPIC", "-Iruntime", "-Iruntime/include" }
local test_flags = join(codegen_flags, "-Itests", "-Iruntime", "-Icodegen/prelude", "-ffp-contract=off")
local simulator_flags = {
  "-O3", "-fPIC", "-march=native", "-ffp-contract=off", "-fvisibility=hidden", "-Itests/gpusim",
}
local system_libraries = { "-lm", "-ldl", "-lpthread" }

---@param source string
---@return string[]
function targets.flags(source)
  if source:find("^runtime/") then return join(common, runtime_flags) end
  if source:find("^tests/gpusim/") and not source:find("/selftest/") then return join(common, simulator_flags) end
  if source:find("^tests/bench/") then return join(common, codegen_flags, "-march=native", "-ffp-contract=fast") end
  -- Only the environments' tests do enough work of their own to repay the optimiser.
  if source:find("_test%.c$") and not source:find("^tests/envs/") then return join(common, test_flags, "-O0") end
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
        local flags = join(targets.flags(source), "-g1", extra_flags)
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
-- A cache of what does not depend on a spec, which tabula looks in after the user's own. The rule's
-- own file has the TABULA_CFLAGS that it was filled for.
targets.prepared = {
  graph.rule("build/prepared/done", {
    inputs = join(targets.product, shell.files({ "codegen/prelude", "runtime/include", "specs/envs" })),
    command = function(output)
      local script = 'TABULA_CACHE=build/prepared build/bin/tabula prepare && printf %s "$1" >"$0"'
      return { "sh", "-c", script, output, os.getenv("TABULA_CFLAGS") or "" }
    end,
  }),
}
targets.runner = {
  link("build/bin/lua", join(objects({ "tests/runner/lua.c" }), lua), {}),
  link("build/bin/supervise", objects({ "tests/runner/supervise.c" }), {}),
}
targets.ceiling = { link("build/bench/ceiling", join(objects({ "tests/bench/ceiling.c" }), runtime_libraries), {}) }
targets.simulator = {}
if toolkit then
  local parts = objects(filter(sources, "^tests/gpusim/", "/selftest/"))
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
    link(path, join(objects({ source }), support, libraries, cmocka), { search .. "lib", "-Wl,--gc-sections" })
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
    if not io.open("build/bin/tabula") and (goals == targets.product or goals == targets.prepared) then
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

-- The commands. Each is given the targets and its own arguments.

local GENERATED_SPECS = { "cartpole", "breakout" }

local commands = {
  test = require("test").run,
  card = require("card"),
  lint = require("lint"),
  install = install.install,
  package = install.package,
}

function commands.all()
  targets.mention_missing_toolkit()
  return targets.build(join(targets.product, targets.prepared, targets.simulator, targets.runner))
end

function commands.tabula()
  return targets.build(os.getenv("TABULA_PREBUILT") == "1" and targets.product or targets.prepared)
end

---Only builds what the benchmark runs; the shell then starts it.
function commands.bench(_, arguments)
  if shell.output("command -v python3") == "" then shell.fail(3, "bench needs python3, with python3-venv for peers") end
  local on_card = #filter(arguments, "^%-%-gpu$") > 0
  local on_cpu = join(targets.prepared, targets.ceiling, targets.simulator)
  return targets.build(join(targets.product, on_card and {} or on_cpu))
end

function commands.generate()
  if not commands.tabula() then return false end
  for _, name in ipairs(GENERATED_SPECS) do
    local command = shell.command("build/bin/tabula", "gen", "specs/" .. name .. ".lua", "-o", "generated/" .. name)
    if not os.execute("mkdir -p generated && " .. command) then return false end
  end
  return true
end

local name = arg[1] or "all"
if not commands[name] then
  io.write(USAGE)
  os.exit(0)
end
if name == "generate" and arg[2] then shell.fail(2, "generate takes no arguments") end
os.exit(commands[name](targets, { table.unpack(arg, 2) }))
