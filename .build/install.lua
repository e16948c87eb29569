-- ./build.lua install and ./build.lua package. Both make the same tree, which holds no path of its own:
--
--   bin/tabula                a relative link to lib/tabula/build/bin/tabula
--   lib/tabula/               what that program reads, laid out as in the checkout, with the manual and licences
local shell = require("shell")
local join = shell.join

local install = {}

local SHIPPED = {
  "specs", "codegen/prelude", "codegen/report/page", "runtime/include", "runtime/python/tabula_rl",
  "docs", "README.md", "LICENSE",
}

---@param failure string
---@param ... string|string[]
local function run(failure, ...)
  if not os.execute("umask 022 && " .. shell.command(...)) then shell.fail(3, failure) end
end

---@param test string an operator of `test`
---@param path string
---@return boolean
local function is(test, path)
  return os.execute(shell.command("test", test, path)) == true
end

---The value of a command's only option, if it was given.
---@param arguments string[]
---@param names table<string, boolean>
---@param usage string
---@return string?
local function only_option(arguments, names, usage)
  if #arguments == 0 then return nil end
  local name, value = arguments[1]:match("^([^=]+)=(.*)$")
  local count = name and 1 or 2
  name, value = name or arguments[1], value or arguments[2] or ""
  if not names[name] or value == "" or #arguments ~= count then shell.fail(2, "usage: ./build.lua " .. usage) end
  return shell.absolute(value)
end

---The notice that the system's package of a static library came with.
---@param library string such as "libjansson"
---@return string?
local function licence_of(library)
  local bare = library:gsub("^lib", ""):gsub("[%d.]+$", "")
  local places = { ("/usr/share/doc/%s-dev/copyright"):format(library) }
  for _, name in ipairs({ bare, bare .. "-libs", bare .. "lib", library }) do
    places[#places + 1] = "/usr/share/licenses/" .. name
  end
  for _, place in ipairs(places) do
    local texts = {}
    for _, file in ipairs(shell.split(shell.output(shell.command("find", "-L", place, "-type", "f")), "[^\n]+")) do
      texts[#texts + 1] = shell.read(file)
    end
    if #texts > 0 then return table.concat(texts, "\n") end
  end
end

---@param targets Targets
---@param folder string
---@return boolean complete
local function copy_licences(targets, folder)
  local complete = true
  for _, path in ipairs(targets.foreign_libraries) do
    local library = path:match("([^/]+)%.a$")
    local text = licence_of(library)
    if text then
      shell.write(("%s/%s.txt"):format(folder, library), text)
    else
      shell.say(("the licence of %s is in neither /usr/share/doc nor /usr/share/licenses"):format(library))
      complete = false
    end
  end
  return complete
end

---@param folder string
local function remove(folder)
  if not is("-e", folder) then return end
  run("cannot remove " .. folder, "chmod", "-R", "u+w", folder)
  run("cannot remove " .. folder, "rm", "-rf", folder)
end

---The new tree is whole before the old one goes, so a failure leaves what was installed.
---@param targets Targets
---@param prefix string
---@param prepared string[] files of the cache that the build filled, which suit only this machine
---@return boolean has_licences
local function fill(targets, prefix, prepared)
  local home, link = prefix .. "/lib/tabula", prefix .. "/bin/tabula"
  local fresh, old = prefix .. "/lib/.tabula.new", prefix .. "/lib/.tabula.old"
  if is("-e", home) and not (is("-f", home .. "/build/bin/tabula") and is("-d", home .. "/licences")) then
    shell.fail(2, home .. " is not an installed Tabula, so it is left as it is")
  end
  if is("-d", link) then shell.fail(2, link .. " is a folder, so it is left as it is") end
  local failure = ("cannot install in %s; --prefix chooses another folder"):format(prefix)
  remove(fresh)
  remove(old)
  run(failure, "mkdir", "-p", prefix .. "/bin", fresh .. "/licences")
  local files = shell.filter(shell.filter(shell.files(SHIPPED), "", "/runs/"), "", "/__pycache__/")
  local built = join(targets.product, targets.runtime_libraries)
  run(failure, "cp", "--parents", files, built, prepared, fresh)
  run(failure, "env", "-C", fresh, "strip", "--strip-debug", "--enable-deterministic-archives", built)
  local has_licences = copy_licences(targets, fresh .. "/licences")
  run(failure, "chmod", "-R", "u=rwX,go=rX", fresh)
  run(failure, "ln", "-sfT", "../lib/tabula/build/bin/tabula", link)
  if is("-e", home) then run(failure, "mv", "-T", home, old) end
  run(failure, "mv", "-T", fresh, home)
  remove(old)
  return has_licences
end

---@param targets Targets
---@param arguments string[]
---@return boolean
function install.install(targets, arguments)
  local prefix = only_option(arguments, { ["--prefix"] = true }, "install [--prefix DIR]") or "/usr/local"
  local staging = os.getenv("DESTDIR") or ""
  prefix = ((staging == "" and "" or shell.absolute(staging)) .. prefix):gsub("/+$", "")
  if not targets.build(targets.prepared) then return false end
  fill(targets, prefix, shell.filter(shell.files({ "build/prepared" }), "", "/lock/"))
  print(("installed %s/bin/tabula"):format(prefix))
  if staging == "" and not (":" .. (os.getenv("PATH") or "") .. ":"):find(":" .. prefix .. "/bin:", 1, true) then
    print(("%s/bin is not on your PATH"):format(prefix))
  end
  return true
end

---@param targets Targets
---@param arguments string[]
---@return boolean
function install.package(targets, arguments)
  local out = only_option(arguments, { ["-o"] = true, ["--out"] = true }, "package [-o FILE.tar.gz]")
  if not targets.build(targets.product) then return false end
  local version = shell.output("build/bin/tabula --version"):match("%S+$")
  local name = ("tabula-%s-linux-%s"):format(version, shell.output("uname -m"))
  out = out or ("%s/build/%s.tar.gz"):format(shell.output("pwd"), name)
  local stage = shell.output("mktemp -d build/package.XXXXXX")
  if stage == "" then shell.fail(3, "cannot make a folder in build/") end
  local packed = fill(targets, stage .. "/" .. name, {}) and os.execute(table.concat({
    shell.command("tar", "-C", stage, "--sort=name", "--owner=0", "--group=0", "-czf", stage .. "/packed", name),
    shell.command("mkdir", "-p", out:match("(.*/)")),
    shell.command("mv", "-fT", stage .. "/packed", out),
  }, " && "))
  remove(stage)
  if not packed then shell.fail(3, "cannot make " .. out) end
  print("wrote " .. out)
  return true
end

return install
