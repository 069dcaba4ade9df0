-- Stamps a room with its master's incarnation, once it is known to have lost nothing.
local room = KEYS[1]
local from, history, term = unpack(ARGV)

if redis.call('HGET', room, 'history') == from then
  redis.call('HSET', room, 'history', history, 'term', term)
end
