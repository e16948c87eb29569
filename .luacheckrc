std = "lua54"
max_line_length = 120
exclude_files = { "build", "runs" }

-- The spec language is whatever globals specs/lib defines or declares.
local library = {}
local sources = io.popen("cat specs/lib/*.lua specs/lib/*/*.lua 2>/dev/null")
for line in sources:lines() do
  local names = line:match("^function ([%w_]+)%(") or line:match("^([%w_, ]+) =") or ""
  if names:find("^[%a_]") and not names:find("^local ") and not names:find("^for ") then
    for name in names:gmatch("[%w_]+") do
      if name ~= "core" then library[#library + 1] = name end
    end
  end
end
sources:close()

-- A spec names its parts with globals, which the compiler reads (131 is a global that is set and never read).
local spec = { globals = library, allow_defined = true, ignore = { "131" } }
files["specs/*.lua"] = spec
files["specs/agents/*.lua"] = spec
files["specs/standard/*.lua"] = spec
files["specs/template/*.lua"] = spec
files["tests/**/*.lua"] = spec
files["tests/runner/*.lua"] = { allow_defined = false }
files["docs/**/*.lua"] = spec
files["specs/lib"] = { globals = { "core", (table.unpack or unpack)(library) } }
files["specs/lib/*.d.lua"] = { unused_args = false }

-- The shell half is a string assigned to this name.
files["build.lua"] = { globals = { "_" } }
