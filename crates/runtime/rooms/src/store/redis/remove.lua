local room, log, timers, directory = unpack(KEYS)
local id, expected = unpack(ARGV)

local found, listing = unpack(redis.call('HMGET', room, 'version', 'listing'))
if (found or '') ~= expected then
  return 0
end

redis.call('DEL', room, log)
redis.call('ZREM', timers, id)
if listing then
  redis.call('ZREM', directory, listing)
end
redis.pcall('SPUBLISH', room, '')
return 1
