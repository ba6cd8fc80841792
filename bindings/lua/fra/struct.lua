-- Turns tables into C structs and back. A field that a table lacks has the library's default.
local ffi = require("ffi")
local library = require("fra.library")

---@class fra.Struct
---@field name string
---@field ctype ffi.ctype*
---@field fields table<string, { [1]: string, [2]: string, [3]: string|fra.Shape|fra.Struct }>
---@field after_write? fun(c: ffi.cdata*, value: table)
---@field after_read? fun(c: ffi.cdata*, value: table)
local Struct = {}
Struct.__index = Struct

---@param name string
---@param c_name string
---@param init? string # The name of its init function.
---@param fields table[] # Each has its name here, its name in C, and its kind.
---@return fra.Struct
function Struct.new(name, c_name, init, fields)
    local self = setmetatable({ name = name, ctype = ffi.typeof(c_name), fields = {}, class = {} }, Struct)
    self.size, self.defaults, self.room = ffi.sizeof(c_name), self.ctype(), self.ctype()
    self.array = ffi.typeof("$[?]", self.ctype)
    if init then
        library.check(library.C[init](self.defaults, self.size))
    end
    for _, field in ipairs(fields) do
        self.fields[field[1]] = field
    end

    -- What users see: `fra.Light.new{ intensity = 2 }` is a table with every field.
    self.class.__index = self.class
    function self.class.new(values)
        local value = self:from_c(self.defaults)
        for key, given in pairs(values or {}) do
            value[self:field(key)[1]] = given
        end
        return value
    end
    return self
end

---@param key any
---@return table
function Struct:field(key)
    return self.fields[key] or library.fail(("%s has no field %s"):format(self.name, tostring(key)))
end

--- The entries of a table that are fields of this struct.
---@param values table
---@return table
function Struct:select(values)
    local selected = {}
    for key in pairs(self.fields) do
        selected[key] = values[key]
    end
    return selected
end

--- Text is not copied, so `value` must outlive `c`.
---@param c ffi.cdata*
---@param value table
function Struct:write(c, value)
    if type(value) ~= "table" then
        library.fail(("a %s is a table, and not %s"):format(self.name, type(value)))
    end
    for key, given in pairs(value) do
        local field = self:field(key)
        local member, kind = field[2], field[3]
        if type(kind) == "string" then
            c[member] = given
        elseif kind.store then
            kind:store(c[member], given, key)
        else
            -- A texture's handle alone stands for its use with the defaults.
            kind:write(c[member], type(given) == "number" and { texture = given } or given)
        end
    end
    if self.after_write then
        self.after_write(c, value)
    end
end

--- The defaults in C, which are valid until this struct's next conversion.
---@return ffi.cdata*
function Struct:blank()
    ffi.copy(self.room, self.defaults, self.size)
    return self.room
end

--- Valid until this struct's next conversion.
---@param value table
---@return ffi.cdata*
function Struct:to_c(value)
    self:write(self:blank(), value)
    return self.room
end

---@param values table[]
---@return ffi.cdata*, integer
function Struct:to_c_array(values)
    local array = self.array(#values)
    for index, value in ipairs(values) do
        array[index - 1] = self.defaults
        self:write(array[index - 1], value)
    end
    return array, #values
end

---@param c ffi.cdata*
---@param value? table # To be filled, in place of a new table.
---@return any
function Struct:from_c(c, value)
    value = value or setmetatable({}, self.class)
    for key, field in pairs(self.fields) do
        local member, kind = c[field[2]], field[3]
        if member == nil then
            value[key] = nil -- a null pointer
        elseif kind == "plain" then
            value[key] = member
        elseif kind == "number" then
            value[key] = tonumber(member)
        elseif kind == "text" then
            value[key] = ffi.string(member)
        else
            value[key] = kind.load and kind:load(member) or kind:from_c(member)
        end
    end
    if self.after_read then
        self.after_read(c, value)
    end
    return value
end

return Struct
