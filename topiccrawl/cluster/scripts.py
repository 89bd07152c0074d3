"""The steps that Redis takes as one. Each may be sent twice, as a reply can be lost. ARGV[1] is the worker."""

from topiccrawl.cluster.keys import PREFIX

_PRELUDE = f"""
local P, me = '{PREFIX}', ARGV[1]
local function each(name)
    local flat, fields = redis.call('HGETALL', P .. name), {{}}
    for i = 1, #flat, 2 do fields[flat[i]] = flat[i + 1] end
    return fields
end
local function dismiss(worker)
    for _, name in ipairs({{'workers', 'held', 'idle', 'status', 'sequence'}}) do
        redis.call('HDEL', P .. name, worker)
    end
end
local function held_by_others()
    local total = 0
    for worker, count in pairs(each('held')) do if worker ~= me then total = total + count end end
    return total
end
local function count(name) return tonumber(redis.call('HGET', P .. 'counts', name) or 0) end
"""
# A worker that was taken for dead can change nothing.
_FENCED = _PRELUDE + "if redis.call('HEXISTS', P .. 'workers', me) == 0 then return redis.error_reply('DISMISSED') end"

# ARGV[2] is the worker's max_pages. The largest that any worker has given holds, and 0 is the largest.
JOIN = f"""{_PRELUDE}
local limit = tonumber(ARGV[2])
local is_first = redis.call('HEXISTS', P .. 'counts', 'limit') == 0
if is_first or limit == 0 or (count('limit') > 0 and limit > count('limit')) then
    redis.call('HSET', P .. 'counts', 'limit', limit)
end
redis.call('HSET', P .. 'workers', me, 1e12)
redis.call('DEL', P .. 'ended')
"""

LEAVE = f"{_PRELUDE} dismiss(me)"

# ARGV[2] is the seconds of silence after which a worker is dead. If all were silent, it was Redis that was away.
BEAT = f"""{_FENCED}
local time, silence = redis.call('TIME'), tonumber(ARGV[2])
local now = time[1] + time[2] / 1e6
local was_away = now - tonumber(redis.call('GETSET', P .. 'beat', now) or 0) > silence / 2
for worker, deadline in pairs(each('workers')) do
    if was_away or worker == me or tonumber(deadline) > now + silence then
        redis.call('HSET', P .. 'workers', worker, now + silence)
    elseif tonumber(deadline) < now then
        dismiss(worker)
    end
end
"""

# ARGV[2] counts the worker's calls. Commands follow, each after the number of its words.
APPLY = f"""{_FENCED}
local step = ARGV[2] - (redis.call('HGET', P .. 'sequence', me) or 0)
if step == 0 then return end
if step ~= 1 then return redis.error_reply('DISMISSED') end
redis.call('HSET', P .. 'sequence', me, ARGV[2])
local at = 3
while at <= #ARGV do
    redis.call(unpack(ARGV, at + 1, at + ARGV[at]))
    at = at + ARGV[at] + 1
end
"""

# ARGV[2] is how many unrecorded requests the worker wants to have.
RESERVE = f"""{_FENCED}
if count('limit') > 0 and count('answered') + held_by_others() + ARGV[2] > count('limit') then return 0 end
redis.call('HSET', P .. 'held', me, ARGV[2])
return 1
"""

# Takes a turn of the host ARGV[2], no sooner than in ARGV[3] ms and for ARGV[4] ms, and returns the ms until then.
# With ARGV[5], a turn that must be waited for is not taken. Any worker may have errands on any host.
BOOK = f"""{_FENCED}
local key = P .. 'turn:' .. ARGV[2]
local wait = math.max(redis.call('PTTL', key), tonumber(ARGV[3]))
if wait == 0 or ARGV[5] == '0' then redis.call('SET', key, '', 'PX', wait + ARGV[4]) end
return wait
"""

# Tells how the worker is, gives it its share of the free partitions, and finds whether all the work is done.
REPORT = f"""{_FENCED}
local held, idle, status, partitions, is_ready = ARGV[2], ARGV[3], ARGV[4], tonumber(ARGV[5]), ARGV[6] == '1'
local workers, owners, mine, free = each('workers'), each('owners'), {{}}, {{}}
for part = 0, partitions - 1 do
    local owner = owners[tostring(part)]
    if owner == me then table.insert(mine, part) elseif not (owner and workers[owner]) then table.insert(free, part) end
end
local share = math.ceil(partitions / redis.call('HLEN', P .. 'workers'))
local is_spent = count('limit') > 0 and count('answered') >= count('limit')
local ended = is_spent and 'max_pages' or redis.call('GET', P .. 'ended')
while is_ready and not ended and #mine < share and #free > 0 do
    table.insert(mine, table.remove(free))
    redis.call('HSET', P .. 'owners', mine[#mine], me)
end
if #mine ~= tonumber(ARGV[7]) then idle = '' end
for name, value in pairs({{held = held, idle = idle, status = status}}) do redis.call('HSET', P .. name, me, value) end

if not ended and idle ~= '' and #free == 0 then
    local reasons = each('idle')
    ended = idle
    for worker in pairs(workers) do
        local reason = reasons[worker] or ''
        if reason == '' then ended = false break elseif reason ~= 'finished' then ended = reason end
    end
    for part = 0, partitions - 1 do ended = ended and redis.call('XLEN', P .. 'inbox:' .. part) == 0 and ended end
    if ended then redis.call('SET', P .. 'ended', ended) end
end
local others = each('status')
others[me] = nil
return cjson.encode({{
    partitions = mine, share = share, ended = ended or '', others = others, verdicts = each('verdicts'),
    limit = count('limit'), answered = count('answered'), held = held_by_others(),
}})
"""
