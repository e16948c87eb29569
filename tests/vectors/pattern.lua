-- Numbers between -0.8 and 0.8 that depend on a name, and are exact in any precision.
function pattern(name)
  local salt = 0
  for i = 1, #name do salt = (salt * 3 + name:byte(i)) % 101 end
  return function(shape)
    local count = 1
    for _, size in ipairs(shape) do count = count * size end
    local i = arange(count)
    return reshape((((i % 97) ^ 2 + i * (salt + 1) + salt) % 101 - 50.5) / 64, shape)
  end
end
