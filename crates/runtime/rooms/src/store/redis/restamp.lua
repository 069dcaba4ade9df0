-- Moves a room from one master's history into another's, after its slot has moved.
local room = KEYS[1]
local from, to = unpack(ARGV)

if redis.call('HGET', room, 'history') == from then
  redis.call('HSET', room, 'history', to)
end
