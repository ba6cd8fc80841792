-- Arrays as arguments and results.
local ffi = require("ffi")
local library = require("fra.library")

--- A Lua list, which is copied, or a C array, which is not. A list of vectors, matrices or boxes may also be flat
--- numbers. A C pointer needs a count beside it.
---@alias fra.Array table|ffi.cdata*

local arrays = {}

local Floats = ffi.typeof("const float *")

--- The bytes in each C array, or false for a pointer. The compiler cannot compile the question, only this look-up.
---@type table<ffi.cdata*, integer|false>
local sizes = setmetatable({}, { __mode = "k" })

---@param value ffi.cdata*
---@return integer|false
local function size_of(value)
    if sizes[value] == nil then
        sizes[value] = tostring(ffi.typeof(value)):find("%]>$") ~= nil and ffi.sizeof(value)
    end
    return sizes[value]
end

--- How many entries of an array to use.
---@param available number|false
---@param count? integer
---@param name string
---@return integer
local function usable(available, count, name)
    if not available then
        return count or library.fail(name .. " is a C pointer, so it needs a count")
    elseif available % 1 ~= 0 then
        library.fail(name .. " ends in the middle of an entry")
    elseif count and count > available then
        library.fail(("%s has %d entries, and %d are needed"):format(name, available, count))
    end
    return count or available
end

--- Refuses a C array of fewer than `count` floats.
---@param value ffi.cdata*
---@param name string
---@param count integer
function arrays.check_floats(value, name, count)
    local bytes = size_of(value)
    usable(bytes and bytes / 4, count, name)
end

--- A function that turns an fra.Array into C data and its count. The data is valid until it is called again.
---@param element string # The C type.
---@param shape? fra.Shape # For entries of several floats.
---@return fun(value: fra.Array, name: string, count?: integer): ffi.cdata*, integer
function arrays.argument(element, shape)
    local Room, width = ffi.typeof(element .. "[?]"), shape and shape.count or 1
    local entry_bytes, room, capacity = ffi.sizeof(element) * width, Room(0), 0
    return function(value, name, count)
        if type(value) == "cdata" then
            local bytes = size_of(value)
            count = usable(bytes and bytes / entry_bytes, count, name)
            local is_shapes = shape and (ffi.istype(shape.array, value) or ffi.istype(shape.pointer, value))
            return is_shapes and ffi.cast(Floats, value) or value, count
        elseif type(value) ~= "table" then
            library.fail(("%s is %s, and must be a list or a C array"):format(name, type(value)))
        end
        local is_flat = not shape or type(value[1]) == "number"
        count = usable(is_flat and #value / width or #value, count, name)
        if count > capacity then
            room, capacity = Room(count * width), count
        end
        if is_flat then
            for index = 1, count * width do
                room[index - 1] = value[index]
            end
        else
            for index = 1, count do
                shape:store(room + (index - 1) * width, value[index], name)
            end
        end
        return room, count
    end
end

--- A string's bytes, or those of C data.
---@param value string|ffi.cdata*
---@param name string
---@param count? integer
---@return string|ffi.cdata*, integer
function arrays.bytes(value, name, count)
    if type(value) == "string" then
        return value, usable(#value, count, name)
    elseif type(value) ~= "cdata" then
        library.fail(("%s is %s, and must be a string or C data"):format(name, type(value)))
    end
    local is_struct = tostring(ffi.typeof(value)):find("^ctype<[%w _]*struct [%w_]+>$")
    return value, usable(is_struct and ffi.sizeof(value) or size_of(value), count, name)
end

--- Refuses two arrays that go together, unless they are as long.
---@param first integer
---@param second integer
function arrays.match(first, second)
    if first ~= second then
        library.fail(("the arrays have %d and %d entries"):format(first, second))
    end
end

--- C ids as a list of numbers.
---@param ids ffi.cdata*
---@param count integer|ffi.cdata*
---@return integer[]
function arrays.list(ids, count)
    local list = {}
    for index = 1, tonumber(count) do
        list[index] = tonumber(ids[index - 1])
    end
    return list
end

return arrays
