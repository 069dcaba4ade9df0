local timers = KEYS[1]
local due, claimed_until, limit = unpack(ARGV)

local ids = redis.call('ZRANGE', timers, '-inf', due, 'BYSCORE', 'LIMIT', 0, limit)
for _, id in ipairs(ids) do
  redis.call('ZADD', timers, claimed_until, id)
end
return ids
