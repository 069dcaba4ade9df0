#!lua
-- The line above makes Redis refuse the whole script when it is out of memory, as scripts do not
-- roll back.
local room, log, timers, directory = unpack(KEYS)
local id, expected, version, sequence, field, state, record, wake_at, listing, log_length, history,
  resumes, term, told = unpack(ARGV)

local found, old_listing, old_history, old_term =
  unpack(redis.call('HMGET', room, 'version', 'listing', 'history', 'term'))
if (found or '') ~= expected then
  -- The same commit, sent again, has already succeeded.
  return found == version and 1 or 0
end

if history ~= old_history then
  -- The room was last written before a restart or a failover, and its game has not been told.
  if found and resumes == '0' then
    return 0
  end
  redis.call('HSET', room, 'history', history)
end
if term ~= old_term then
  redis.call('HSET', room, 'term', term)
end

if not found then
  redis.call('DEL', log)
end
redis.call('XADD', log, 'MAXLEN', '~', log_length, sequence .. '-0', 'record', record)
redis.call('HSET', room, 'version', version, field, state)
if field == 'state' then
  redis.call('HSET', room, 'base', sequence)
end
if listing ~= old_listing then
  redis.call('HSET', room, 'listing', listing)
  if old_listing then
    redis.call('ZREM', directory, old_listing)
  end
  redis.call('ZADD', directory, 0, listing)
end
if wake_at == '' then
  redis.call('ZREM', timers, id)
else
  redis.call('ZADD', timers, wake_at, id)
end
-- The commit has happened, so a refused message must not fail it. Viewers repair the gap.
if told == '' then
  redis.pcall('SPUBLISH', room, record)
elseif redis.pcall('PUBSUB', 'SHARDNUMSUB', room)[2] ~= tonumber(told) then
  redis.pcall('SPUBLISH', room, record .. (field == 'state' and 'W' or 'P') .. state)
end
return 1
