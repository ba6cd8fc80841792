-- Runs first in every Lua state, and leaves only what a stranger's script may have.

---@class Host
---@field overdue fun(): string? The watchdog's message, once the script has run for too long.
---@field describe fun(failure: userdata): string An error from the engine, with its file and line.
---@field module fun(name: string): function A module's compiled code.
---@field print fun(line: string)

---@type Host
local host = ...

local error, load, pcall, rawget, select, setmetatable = error, load, pcall, rawget, select, setmetatable
local tostring, type, xpcall = tostring, type, xpcall
local concat, move, rep, tonumber = table.concat, table.move, string.rep, tonumber
local close, resume = coroutine.close, coroutine.resume
local globals = _G

globals.dofile, globals.loadfile, globals.string.dump = nil, nil, nil
globals.os = { clock = os.clock, date = os.date, difftime = os.difftime, time = os.time }

---@param failure any
---@return any
local function readable(failure)
    return type(failure) == "userdata" and host.describe(failure) or failure
end

---Passes on the results of a protected call. The watchdog's error cannot be caught.
---@param ok any
---@return any ...
local function checked(ok, ...)
    if ok then
        return ok, ...
    end
    local overdue = host.overdue()
    if overdue then
        error(overdue, 0)
    end
    return ok, readable((...))
end

function globals.pcall(...)
    return checked(pcall(...))
end

function globals.xpcall(body, handler, ...)
    -- The watchdog does not run inside the handler of its own error.
    return checked(xpcall(body, function(failure)
        if host.overdue() then
            return failure
        end
        return handler(readable(failure))
    end, ...))
end

-- Compiled chunks can corrupt the interpreter, so only text is loaded.
function globals.load(chunk, name, _, ...)
    return checked(load(chunk, name, "t", ...))
end

function globals.coroutine.resume(...)
    return checked(resume(...))
end

function globals.coroutine.close(...)
    return checked(close(...))
end

function globals.setmetatable(object, metatable)
    if type(metatable) == "table" and rawget(metatable, "__gc") ~= nil then
        error("__gc is not available, as a finalizer cannot be interrupted", 2)
    end
    return setmetatable(object, metatable)
end

-- These two can loop for ever in C without using memory.
function globals.string.rep(text, count, separator)
    return rep(text, text == "" and (separator or "") == "" and 0 or count, separator)
end

function globals.table.move(source, first, last, ...)
    if (tonumber(last) or 0) + 0.0 - (tonumber(first) or 0) > 2 ^ 24 then
        error("too many elements to move", 2)
    end
    return move(source, first, last, ...)
end

function globals.print(...)
    local words = { ... }
    for index = 1, select("#", ...) do
        words[index] = tostring(words[index])
    end
    host.print(concat(words, "\t"))
end

---@type table<string, any>
local loaded = { coroutine = coroutine, math = math, os = globals.os, string = string, table = table, utf8 = utf8 }
globals.package = { loaded = loaded, path = "" }

function globals.require(name)
    if loaded[name] == nil then
        local module = host.module(name)(name)
        if module ~= nil then
            loaded[name] = module
        elseif loaded[name] == nil then
            loaded[name] = true
        end
    end
    return loaded[name]
end
