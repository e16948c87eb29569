-- ./build.lua test --sanitize: runs the tests in a copy of the checkout, whose C compiler has the sanitizer's flags.
-- Tabula and the tests compile with the same CC, so kernels, environments and training binaries are instrumented too.
local shell = require("shell")
local join = shell.join

local FLAGS = {
  address = "-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -fno-omit-frame-pointer",
  thread = "-fsanitize=thread",
}

-- A crash stays a signal and a refused allocation stays null, since tests expect both. No command exits with 99.
local OPTIONS = "exitcode=99:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:allocator_may_return_null=1"
-- GCC 12's leak check crashes on its guess at where a loaded library's thread-local variables are.
local LEAK_OPTIONS = "intercept_tls_get_addr=0:print_suppressions=0"

---The copies keep their times, so only what changed is built again.
---@param copy string
---@param checkout string[] the files and folders that it has
local function refresh(copy, checkout)
  local steps = {
    shell.command("rm", "-rf", copy .. "/build/reports"),
    shell.command("mkdir", "-p", copy .. "/build/reports"),
    shell.command("env", "-C", copy, "rm", "-rf", checkout),
    shell.command("cp", "-a", checkout, copy),
  }
  if not os.execute(table.concat(steps, " && ")) then shell.fail(3, "cannot copy the checkout to " .. copy) end
end

---@param targets Targets
---@param kind string?
---@param arguments string[] the rest of those for `test`
---@return boolean
return function(targets, kind, arguments)
  if not FLAGS[kind] then shell.fail(2, "--sanitize takes address or thread") end
  local copy = ("%s/build/%s"):format(shell.output("pwd"), kind)
  refresh(copy, targets.checkout)
  local compiler = os.getenv("CC") or ""
  -- Reports go to files, so that one counts even when its process was expected to fail. GCC's UBSan writes to
  -- stderr all the same, and shows by its exit status.
  local options = ('%s:log_path="%s/build/reports/report"'):format(OPTIONS, copy)
  local variables = {
    ("CC=%s %s"):format(compiler == "" and "cc" or compiler, FLAGS[kind]),
    "CFLAGS=-O1 " .. (os.getenv("CFLAGS") or ""),
    "TABULA_CFLAGS=" .. (os.getenv("TABULA_CFLAGS") or "-O0"), -- as in the harness; it prepares no primitives
    ('LSAN_OPTIONS=%s:%s:suppressions="%s/tests/runner/foreign_leaks.txt"'):format(options, LEAK_OPTIONS, copy),
    -- ASan reads those too. In a rank, only a slow unwinder gets from Open MPI's plugins to a name to suppress.
    "OMPI_MCA_orte_fork_agent=env ASAN_OPTIONS=fast_unwind_on_malloc=0",
    "UBSAN_OPTIONS=print_stacktrace=1:" .. options,
    ('TSAN_OPTIONS=%s:suppressions="%s/tests/runner/foreign_locks.txt"'):format(options, copy),
  }
  local passed = os.execute(shell.command("env", variables, "sh", copy .. "/build.lua", join("test", arguments)))
  local reports = shell.files({ copy .. "/build/reports" })
  for _, report in ipairs(reports) do io.write("==== ", report, "\n", shell.read(report) or "") end
  if #reports > 0 then print(("FAILED: the sanitizer wrote %d reports"):format(#reports)) end
  return passed == true and #reports == 0
end
