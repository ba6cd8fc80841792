-- Turns tables into C structs and back. A field that a table lacks has the library's default.
local ffi = require("ffi")
local library = require("fra.library")

--- The Lua type of each simple kind of field. All but a boolean may also be C data, which the FFI checks.
local LUA_TYPES = { boolean = "boolean", number = "number", text = "string", pointer = "cdata" }

--- The object that each lent pointer leads into, which lives as long as the pointer does.
---@type table<ffi.cdata*, table>
local lenders = setmetatable({}, { __mode = "k" })

---@class fra.Struct
---@field name string
---@field ctype ffi.ctype*
---@field fields table<string, { [1]: string, [2]: string, [3]: string|fra.Shape|fra.Struct, label: string }>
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
        self.fields[field[1]], field.label = field, name .. "." .. field[1]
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

---@param c ffi.cdata*
---@param member string
---@param given any
local function assign(c, member, given)
    c[member] = given
end

--- Takes the results of a `pcall`. The FFI's own errors name neither the field nor the user's line.
---@param field table
---@param finished boolean
---@param cause? string
local function blame(field, finished, cause)
    if not finished then
        local conversion = tostring(cause):match("cannot convert.*")
        library.fail(conversion and field.label .. ": " .. conversion or cause)
    end
end

---@param c ffi.cdata*
---@param field table
---@param given any
local function write_field(c, field, given)
    local member, kind, found = field[2], field[3], type(given)
    local wanted = LUA_TYPES[kind]
    if found == wanted and found ~= "cdata" then
        c[member] = given
    elseif kind == "pointer" or wanted and wanted ~= "boolean" and found == "cdata" then
        blame(field, pcall(assign, c, member, given))
    elseif wanted then
        library.fail(("%s is %s, and must be a %s"):format(field.label, found, wanted))
    elseif kind.store then
        blame(field, pcall(kind.store, kind, c[member], given, field.label))
    elseif found == "table" or found == "number" then
        -- A texture's handle alone stands for a table with only that.
        kind:write(c[member], found == "number" and { texture = given } or given)
    else
        library.fail(("%s is %s, and must be a handle or a %s"):format(field.label, found, kind.name))
    end
end

--- Lays the table's fields over `c`. Text is not copied, so `value` must outlive `c`.
---@param c ffi.cdata*
---@param value table
function Struct:write(c, value)
    if type(value) ~= "table" then
        library.fail(("a %s is a table, and not %s"):format(self.name, type(value)))
    end
    for key, given in pairs(value) do
        write_field(c, self:field(key), given)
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
        elseif kind == "boolean" or kind == "pointer" then
            value[key] = member
        elseif kind == "number" then
            value[key] = tonumber(member)
        elseif kind == "text" then
            value[key] = ffi.string(member)
        elseif kind == "bytes" then
            value[key] = ffi.string(member, ffi.sizeof(member))
        else
            value[key] = kind.load and kind:load(member) or kind:from_c(member)
        end
    end
    if self.after_read then
        self.after_read(c, value)
    end
    return value
end

--- As `from_c`, for a struct whose pointers lead into `owner`.
---@param c ffi.cdata*
---@param owner table
---@return any
function Struct:borrow(c, owner)
    local value = self:from_c(c)
    for key, field in pairs(self.fields) do
        if field[3] == "pointer" and value[key] then
            lenders[value[key]] = owner
        end
    end
    return value
end

return Struct
