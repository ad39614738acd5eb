-- One job of the store. An account is one hash, and a hold is the text `token:kind:name`.

local function account_of(hold)
  return 'madang:account:' .. string.match(hold, '^%d+:(.*)$')
end

local function holds(hold)
  return redis.call('HGET', account_of(hold), 'hold') == hold
end

local function log_in(query)
  local account = account_of(query.hold)
  local is_new = redis.call('EXISTS', account) == 0
  if is_new and not query.may_create then
    return { 'none' }
  elseif is_new then
    redis.call('HSET', account, 'id', redis.call('INCR', 'madang:ids'))
  end
  local node, hold = unpack(redis.call('HMGET', account, 'node', 'hold'))
  if node and node ~= me then
    redis.call('SADD', 'madang:wanted:' .. node, hold)
    redis.call('EXPIRE', 'madang:wanted:' .. node, 60)
    if is_alive(node) and not query.by_force then
      return { 'held' }
    end
  end
  redis.call('HSET', account, 'node', me, 'hold', query.hold)
  return { is_new and 'new' or 'known', unpack(redis.call('HGETALL', account)) }
end

local function create_character(query)
  local account = account_of(query.hold)
  if not holds(query.hold) or redis.call('HSETNX', 'madang:names', query.name, account) == 0 then
    return { 'taken' }
  end
  local id = redis.call('INCR', 'madang:ids')
  redis.call('HSET', account, 'name:' .. id, query.name)
  return { 'created', tostring(id) }
end

-- A job that its node gave up on can still arrive, after those that replaced it.
if job.serial < tonumber(redis.call('GET', 'madang:job:' .. me) or 0) then
  return redis.error_reply('ERR a later job has been done')
end
redis.call('SET', 'madang:job:' .. me, job.serial, 'EX', 3600)

local lost, unknown = {}, 0
for _, save in ipairs(job.saves) do
  local account = account_of(save.hold)
  if holds(save.hold) then
    redis.call('HSET', account, save.field, save.state)
  elseif redis.call('EXISTS', account) == 1 then
    table.insert(lost, save.hold)
  else
    unknown = unknown + 1
  end
end

for _, hold in ipairs(job.releases) do
  if holds(hold) then
    redis.call('HDEL', account_of(hold), 'node', 'hold')
  end
end

local answers = {}
for index, query in ipairs(job.queries) do
  answers[index] = query.name and create_character(query) or log_in(query)
end
return { answers, lost, unknown }
