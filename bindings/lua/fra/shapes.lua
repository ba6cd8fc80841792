-- Vectors, matrices and boxes as arguments. Each may be its own type, a list of numbers, or C floats.
local ffi = require("ffi")
local arrays = require("fra.arrays")
local library = require("fra.library")
local vector = require("fra.vector")

local cast, istype = ffi.cast, ffi.istype
local Floats = ffi.typeof("const float *")

--- Assigning to this has the FFI check that C data is floats.
local floats = ffi.new("const float *[1]")

---@class fra.Shape
---@field name string
---@field count integer
---@field ctype ffi.ctype*
---@field floats ffi.ctype*
---@field pointer ffi.ctype*
---@field array ffi.ctype*
---@field copy_list fun(out: ffi.cdata*, list: number[])
local Shape = {}
Shape.__index = Shape

---@param out ffi.cdata* # Room for its floats.
---@param value any
---@param name string # For messages.
function Shape:store(out, value, name)
    if istype(self.ctype, value) then
        cast(self.pointer, out)[0] = value
    elseif type(value) == "table" and #value == self.count then
        self.copy_list(out, value)
    elseif type(value) == "cdata" then
        floats[0] = value
        if floats[0] == nil then
            library.fail(name .. " is a null pointer")
        elseif not (istype(Floats, value) or istype(self.floats, value)) then
            arrays.check_floats(value, name, self.count)
        end
        ffi.copy(out, floats[0], self.count * 4)
    else
        local given = type(value) == "table" and ("a list of %d"):format(#value) or type(value)
        library.fail(("%s is %s, and must be a fra.%s or a list of %d numbers")
            :format(name, given, self.name, self.count))
    end
end

--- A new value from C floats.
---@param source ffi.cdata*
---@return any
function Shape:load(source)
    local value = self.ctype()
    ffi.copy(value, source, self.count * 4)
    return value
end

--- A function that turns a value into C floats, which are valid until it is called again.
---@return fun(value: any, name: string): ffi.cdata*
function Shape:argument()
    local room = self.floats()
    return function(value, name)
        self:store(room, value, name)
        return room
    end
end

--- Spelt out, since a loop would split the caller's compiled code, which would then allocate its temporaries.
---@param count integer
---@return fun(out: ffi.cdata*, list: number[])
local function list_copier(count)
    local steps = {}
    for index = 1, count do
        steps[index] = ("out[%d] = list[%d]"):format(index - 1, index)
    end
    return assert(load("return function(out, list) " .. table.concat(steps, "; ") .. " end", "=a list of numbers"))()
end

--- The eight floats that an instance has for its material's shader.
---@alias fra.record number[]
local record = { ctype = ffi.typeof("struct { float values[8]; }") }
record.array = ffi.typeof("$[?]", record.ctype)

---@type table<string, fra.Shape>
local shapes = {}
for name, class in pairs({
    vec2 = vector.vec2,
    vec3 = vector.vec3,
    vec4 = vector.vec4,
    mat4 = require("fra.matrix"),
    AABB = require("fra.aabb"),
    record = record,
}) do
    local ctype = class.ctype
    local shape = { name = name, count = ffi.sizeof(ctype) / 4, ctype = ctype, array = class.array }
    shape.pointer, shape.floats = ffi.typeof("$ *", ctype), ffi.typeof("float[$]", shape.count)
    shape.copy_list = list_copier(shape.count)
    shapes[name] = setmetatable(shape, Shape)
end

---@param source ffi.cdata*
---@return fra.record
function shapes.record.load(_, source)
    return { source[0], source[1], source[2], source[3], source[4], source[5], source[6], source[7] }
end

return shapes
