-- Leases the first free node number after `job.from`.

forget_the_dead()
for step = 0, job.max - 1 do
  local number = (job.from + step) % job.max + 1
  if renew(number) then
    return number
  end
end
return false
