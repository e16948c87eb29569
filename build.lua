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
local install = require("install")
local shell = require("shell")
local targets = require("targets")

local USAGE = [[
./build.lua                                   build build/bin/tabula and build/gpusim/
./build.lua COMMAND ...                       build if needed, then run `tabula COMMAND ...`
./build.lua test [OPTION...] [NAME...]        run the test programs whose paths contain a NAME, or all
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

CC chooses the C compiler, CFLAGS adds to its flags, and CUDA_HOME chooses the CUDA toolkit.
]]

local GENERATED_SPECS = { "cartpole", "breakout" }

---@type table<string, fun(arguments: string[]): boolean>
local commands = {
  test = require("test").run,
  card = require("card"),
  lint = require("lint"),
  install = install.install,
  package = install.package,
}

function commands.all()
  targets.mention_missing_toolkit()
  return targets.build(shell.join(targets.product, targets.simulator, targets.portable))
end

function commands.tabula()
  return targets.build(targets.product)
end

---Only builds what the benchmark runs; the shell then starts it.
function commands.bench(arguments)
  if shell.output("command -v python3") == "" then shell.fail(3, "bench needs python3, with python3-venv for peers") end
  local on_card = #shell.filter(arguments, "^%-%-gpu$") > 0
  return targets.build(shell.join(targets.product, on_card and {} or shell.join(targets.ceiling, targets.simulator)))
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
os.exit(commands[name]({ table.unpack(arg, 2) }))
