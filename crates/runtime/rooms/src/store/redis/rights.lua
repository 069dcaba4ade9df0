-- Gives those of the commands in ARGV that this user may not run. It runs none of them.
local refused = {}
for _, command in ipairs(ARGV) do
  local words = {}
  for word in string.gmatch(command, '%S+') do
    table.insert(words, word)
  end
  local answered, allowed = pcall(redis.acl_check_cmd, unpack(words))
  if answered and not allowed then
    table.insert(refused, command)
  end
end
return refused
