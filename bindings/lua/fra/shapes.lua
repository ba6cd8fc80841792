-- Vectors, matrices and boxes as arguments. Each may be its own type, a list of numbers, or C floats.
local ffi = require("ffi")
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
---@field pointer ffi.ctype*
---@field array ffi.ctype*
local Shape = {}
Shape.__index = Shape

---@param out ffi.cdata* # Room for its floats.
---@param value any
---@param name string # For messages.
function Shape:store(out, value, name)
    if istype(self.ctype, value) then
        cast(self.pointer, out)[0] = value
    elseif type(value) == "table" and #value == self.count then
        for index = 1, self.count do
            out[index - 1] = value[index]
        end
    elseif type(value) == "cdata" then
        floats[0] = value
        ffi.copy(out, floats[0], self.count * 4)
    else
        local given = type(value) == "table" and ("a list of %d"):format(#value) or type(value)
        library.fail(("%s is %s, and must be a %s or a list of %d numbers"):format(name, given, self.name, self.count))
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
    local room = ffi.new("float[?]", self.count)
    return function(value, name)
        self:store(room, value, name)
        return (cast(Floats, room))
    end
end

---@type table<string, fra.Shape>
local shapes = {}
for name, class in pairs({
    vec2 = vector.vec2,
    vec3 = vector.vec3,
    vec4 = vector.vec4,
    mat4 = require("fra.matrix"),
    AABB = require("fra.aabb"),
}) do
    local ctype = class.ctype
    local shape = { name = name, count = ffi.sizeof(ctype) / 4, ctype = ctype, array = class.array }
    shape.pointer = ffi.typeof("$ *", ctype)
    shapes[name] = setmetatable(shape, Shape)
end
return shapes
