-- Vectors of floats, as in GLM. Arithmetic works on each component, and takes a number on either side.
local ffi = require("ffi")

---@class fra.vec2
---@field x number
---@field y number
---@operator add(fra.vec2|number): fra.vec2
---@operator sub(fra.vec2|number): fra.vec2
---@operator mul(fra.vec2|number): fra.vec2
---@operator div(fra.vec2|number): fra.vec2
---@operator unm: fra.vec2
---@field dot fun(self: fra.vec2, other: fra.vec2): number
---@field length fun(self: fra.vec2): number
---@field normalize fun(self: fra.vec2): fra.vec2
---@field unpack fun(self: fra.vec2): number, number

---@class fra.vec3
---@field x number
---@field y number
---@field z number
---@operator add(fra.vec3|number): fra.vec3
---@operator sub(fra.vec3|number): fra.vec3
---@operator mul(fra.vec3|number): fra.vec3
---@operator div(fra.vec3|number): fra.vec3
---@operator unm: fra.vec3
---@field dot fun(self: fra.vec3, other: fra.vec3): number
---@field cross fun(self: fra.vec3, other: fra.vec3): fra.vec3
---@field length fun(self: fra.vec3): number
---@field normalize fun(self: fra.vec3): fra.vec3
---@field unpack fun(self: fra.vec3): number, number, number

---@class fra.vec4
---@field x number
---@field y number
---@field z number
---@field w number
---@operator add(fra.vec4|number): fra.vec4
---@operator sub(fra.vec4|number): fra.vec4
---@operator mul(fra.vec4|number): fra.vec4
---@operator div(fra.vec4|number): fra.vec4
---@operator unm: fra.vec4
---@field dot fun(self: fra.vec4, other: fra.vec4): number
---@field length fun(self: fra.vec4): number
---@field normalize fun(self: fra.vec4): fra.vec4
---@field unpack fun(self: fra.vec4): number, number, number, number

--- The two functions are all that differs between the sizes.
---@param fields string
---@param make fun(ctype: ffi.ctype*, x: number, y: number, z: number, w: number): ffi.cdata*
---@param components fun(v: ffi.cdata*): number, number, number, number # Padded with zeros.
---@return table # Call it for a vector. It has the methods, `ctype`, and `array(count)`.
local function define(fields, make, components)
    local ctype = ffi.typeof("struct { float " .. fields .. "; }")
    local size, array = ffi.sizeof(ctype) / 4, ffi.typeof("$[?]", ctype)
    local class = { ctype = ctype, array = array }

    ---@param value ffi.cdata*|number
    ---@return number, number, number, number
    local function spread(value)
        if type(value) == "number" then
            return value, value, value, value
        end
        return components(value)
    end

    ---@param operate fun(a: number, b: number): number
    ---@return function
    local function each(operate)
        return function(a, b)
            local ax, ay, az, aw = spread(a)
            local bx, by, bz, bw = spread(b)
            return make(ctype, operate(ax, bx), operate(ay, by), operate(az, bz), operate(aw, bw))
        end
    end

    function class.dot(a, b)
        local ax, ay, az, aw = components(a)
        local bx, by, bz, bw = components(b)
        return ax * bx + ay * by + az * bz + aw * bw
    end

    function class.length(v)
        return math.sqrt(v:dot(v))
    end

    function class.normalize(v)
        return v / v:length()
    end

    function class.unpack(v)
        return unpack({ components(v) }, 1, size)
    end

    --- One number fills every component, and none gives zeros. A list or another vector is copied.
    function class.new(x, y, z, w)
        if type(x) == "table" then
            x, y, z, w = x[1], x[2], x[3], x[4]
        elseif y == nil then
            x, y, z, w = spread(x or 0)
        end
        return make(ctype, x, y, z, w)
    end

    ffi.metatype(ctype, {
        __index = class,
        __add = each(function(a, b) return a + b end),
        __sub = each(function(a, b) return a - b end),
        __mul = each(function(a, b) return a * b end),
        __div = each(function(a, b) return a / b end),
        __unm = function(v) return v * -1 end,
        __eq = function(a, b)
            if not (ffi.istype(ctype, a) and ffi.istype(ctype, b)) then
                return false
            end
            local ax, ay, az, aw = components(a)
            local bx, by, bz, bw = components(b)
            return ax == bx and ay == by and az == bz and aw == bw
        end,
        __tostring = function(v) return ("vec%d(%s)"):format(size, table.concat({ v:unpack() }, ", ")) end,
    })
    return setmetatable(class, { __call = function(_, x, y, z, w) return class.new(x, y, z, w) end })
end

local vector = {}

---@overload fun(x?: number, y?: number): fra.vec2
---@overload fun(from: fra.vec2|number[]): fra.vec2
vector.vec2 = define("x, y", function(ctype, x, y) return (ctype(x, y)) end, function(v) return v.x, v.y, 0, 0 end)

---@overload fun(x?: number, y?: number, z?: number): fra.vec3
---@overload fun(from: fra.vec3|number[]): fra.vec3
vector.vec3 = define("x, y, z",
    function(ctype, x, y, z) return (ctype(x, y, z)) end,
    function(v) return v.x, v.y, v.z, 0 end)

---@overload fun(x?: number, y?: number, z?: number, w?: number): fra.vec4
---@overload fun(from: fra.vec4|number[]): fra.vec4
vector.vec4 = define("x, y, z, w",
    function(ctype, x, y, z, w) return (ctype(x, y, z, w)) end,
    function(v) return v.x, v.y, v.z, v.w end)

---@param a fra.vec3
---@param b fra.vec3
---@return fra.vec3
function vector.vec3.cross(a, b)
    return vector.vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)
end

return vector
