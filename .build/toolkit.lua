-- Finds the CUDA toolkit: NVIDIA's own layout, a conda environment or a distribution's /usr.
local shell = require("shell")

---@class Toolkit
---@field home string the folder that holds include/
---@field libraries string the folder that holds NVRTC

---@param root string
---@return Toolkit?
local function look_in(root)
  local machine = shell.output("uname -m")
  for _, below in ipairs({ "", "/targets/" .. machine .. "-linux", "/targets/sbsa-linux" }) do
    local home = root .. below
    if shell.read(home .. "/include/cuda.h") and shell.read(home .. "/include/nvrtc.h") then
      for _, folder in ipairs({ "/lib64", "/lib", "/lib/" .. machine .. "-linux-gnu" }) do
        if os.execute(shell.command("test", "-e", home .. folder .. "/libnvrtc.so")) then
          return { home = home, libraries = home .. folder }
        end
      end
    end
  end
end

---@return Toolkit? toolkit
---@return string why_not
return function()
  for _, variable in ipairs({ "CUDA_HOME", "CUDA_PATH" }) do
    local root = os.getenv(variable) or ""
    if root ~= "" then return look_in(root), ("%s is %s, which holds no CUDA toolkit"):format(variable, root) end
  end
  local beside_nvcc = shell.output("command -v nvcc"):match("(.*)/bin/nvcc$")
  for _, root in ipairs(shell.join("/usr/local/cuda", { beside_nvcc }, { os.getenv("CONDA_PREFIX") })) do
    local toolkit = look_in(root)
    if toolkit then return toolkit, "" end
  end
  return nil, "no CUDA toolkit was found (set CUDA_HOME)"
end
