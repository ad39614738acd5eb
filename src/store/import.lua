-- Adds accounts to those that Redis has, and changes nothing that is there.

local copied, refused = 0, {}
for _, entry in ipairs(job) do
  local account = 'madang:account:' .. entry.key
  if redis.call('EXISTS', account) == 0 then
    redis.call('HSET', account, 'id', redis.call('INCR', 'madang:ids'))
    copied = copied + 1
  end
  if entry.state ~= '' then
    redis.call('HSETNX', account, 'state', entry.state)
  end
  for _, character in ipairs(entry.characters) do
    if redis.call('HSETNX', 'madang:names', character.name, account) == 1 then
      local id = redis.call('INCR', 'madang:ids')
      redis.call('HSET', account, 'name:' .. id, character.name)
      if character.state ~= '' then
        redis.call('HSET', account, 'state:' .. id, character.state)
      end
    elseif redis.call('HGET', 'madang:names', character.name) ~= account then
      table.insert(refused, character.name)
    end
  end
end
return { copied, refused }
