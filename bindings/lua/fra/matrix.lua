-- 4x4 matrices as in GLM: column-major, for column vectors, so `a * b` applies b first.
local ffi = require("ffi")
local library = require("fra.library")
local vector = require("fra.vector")

local vec3, vec4 = vector.vec3, vector.vec4

-- Fields and not an array, since the compiler can then keep a temporary matrix in registers.
local Matrix = ffi.typeof("struct { float m0, m1, m2, m3, m4, m5, m6, m7, m8, m9, m10, m11, m12, m13, m14, m15; }")
local Floats = ffi.typeof("float *")

--- `m[0]` to `m[15]` are its floats, with the translation at 12, 13 and 14.
---@class fra.mat4
---@field [integer] number
---@operator mul(fra.mat4): fra.mat4
---@operator mul(fra.vec4): fra.vec4
---@operator mul(fra.vec3): fra.vec3
---@overload fun(values?: number[]): fra.mat4
local mat4 = { ctype = Matrix }

--- `mat4.array(count)` is a C array of zeroed matrices, indexed from 0, which batch calls take without a copy.
---@type fun(count: integer): fra.mat4[]
mat4.array = ffi.typeof("$[?]", Matrix)

--- The identity, or a list of 16 numbers.
---@param values? number[]
---@return fra.mat4
function mat4.new(values)
    if values == nil then
        return mat4.scaling(1)
    end
    if #values ~= 16 then
        library.fail(("a matrix has 16 numbers, and not %d"):format(#values))
    end
    return (Matrix(unpack(values)))
end

--- By three numbers, or by a vector.
---@param x number|fra.vec3|number[]
---@param y? number
---@param z? number
---@return fra.mat4
function mat4.translation(x, y, z)
    if y == nil then
        local by = vec3(x)
        x, y, z = by.x, by.y, by.z
    end
    return (Matrix(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1))
end

--- By three numbers, or by a vector. One number scales every axis.
---@param x number|fra.vec3|number[]
---@param y? number
---@param z? number
---@return fra.mat4
function mat4.scaling(x, y, z)
    if type(x) ~= "number" then
        local by = vec3(x)
        x, y, z = by.x, by.y, by.z
    end
    return (Matrix(x, 0, 0, 0, 0, y or x, 0, 0, 0, 0, z or x, 0, 0, 0, 0, 1))
end

--- Counter-clockwise about an axis, which is three numbers or a vector. The angle is in radians.
---@param angle number
---@param x number|fra.vec3|number[]
---@param y? number
---@param z? number
---@return fra.mat4
function mat4.rotation(angle, x, y, z)
    if y == nil then
        local axis = vec3(x)
        x, y, z = axis.x, axis.y, axis.z
    end
    local length, c, s = math.sqrt(x * x + y * y + z * z), math.cos(angle), math.sin(angle)
    local t = 1 - c
    x, y, z = x / length, y / length, z / length
    return (Matrix(
        t * x * x + c, t * x * y + s * z, t * x * z - s * y, 0,
        t * x * y - s * z, t * y * y + c, t * y * z + s * x, 0,
        t * x * z + s * y, t * y * z - s * x, t * z * z + c, 0,
        0, 0, 0, 1))
end

--- A view matrix. `up` is +Y by default.
---@param eye fra.vec3|number[]
---@param target fra.vec3|number[]
---@param up? fra.vec3|number[]
---@return fra.mat4
function mat4.lookAt(eye, target, up)
    eye = vec3(eye)
    local back = (eye - vec3(target)):normalize()
    local right = vec3(up or { 0, 1, 0 }):cross(back):normalize()
    up = back:cross(right)
    return (Matrix(
        right.x, up.x, back.x, 0,
        right.y, up.y, back.y, 0,
        right.z, up.z, back.z, 0,
        -right:dot(eye), -up:dot(eye), -back:dot(eye), 1))
end

--- A projection with depth from 0 to 1, as the culler takes it.
---@param fovY number # In radians.
---@param aspect number
---@param near number
---@param far number
---@return fra.mat4
function mat4.perspective(fovY, aspect, near, far)
    local scale, depth = 1 / math.tan(fovY / 2), far / (near - far)
    return (Matrix(scale / aspect, 0, 0, 0, 0, scale, 0, 0, 0, 0, depth, -1, 0, 0, depth * near, 0))
end

--- Changes it in place.
---@param x number
---@param y number
---@param z number
function mat4:setTranslation(x, y, z)
    self.m12, self.m13, self.m14 = x, y, z
end

---@return fra.vec3
function mat4:getTranslation()
    return vec3(self.m12, self.m13, self.m14)
end

---@return fra.mat4
function mat4:transpose()
    local m = self
    return (Matrix(
        m.m0, m.m4, m.m8, m.m12,
        m.m1, m.m5, m.m9, m.m13,
        m.m2, m.m6, m.m10, m.m14,
        m.m3, m.m7, m.m11, m.m15))
end

--- Not finite, if there is none.
---@return fra.mat4
function mat4:inverse()
    local m = self
    local a, b, c, d = vec3(m.m0, m.m1, m.m2), vec3(m.m4, m.m5, m.m6), vec3(m.m8, m.m9, m.m10), m:getTranslation()
    local s, t, u, v = a:cross(b), c:cross(d), a * m.m7 - b * m.m3, c * m.m15 - d * m.m11
    local determinant = s:dot(v) + t:dot(u)
    s, t, u, v = s / determinant, t / determinant, u / determinant, v / determinant
    local r0, r1 = b:cross(v) + t * m.m7, v:cross(a) - t * m.m3
    local r2, r3 = d:cross(u) + s * m.m15, u:cross(c) - s * m.m11
    return (Matrix(
        r0.x, r1.x, r2.x, r3.x,
        r0.y, r1.y, r2.y, r3.y,
        r0.z, r1.z, r2.z, r3.z,
        -b:dot(t), a:dot(t), -d:dot(s), c:dot(s)))
end

---@param m fra.mat4
---@param x number
---@param y number
---@param z number
---@param w number
---@return number, number, number, number
local function apply(m, x, y, z, w)
    return m.m0 * x + m.m4 * y + m.m8 * z + m.m12 * w,
        m.m1 * x + m.m5 * y + m.m9 * z + m.m13 * w,
        m.m2 * x + m.m6 * y + m.m10 * z + m.m14 * w,
        m.m3 * x + m.m7 * y + m.m11 * z + m.m15 * w
end

---@param m fra.mat4
---@param other fra.mat4|fra.vec4|fra.vec3 # A vec3 is a point.
---@return fra.mat4|fra.vec4|fra.vec3
local function multiply(m, other)
    if ffi.istype(vec4.ctype, other) then
        return vec4(apply(m, other.x, other.y, other.z, other.w))
    elseif ffi.istype(vec3.ctype, other) then
        local x, y, z, w = apply(m, other.x, other.y, other.z, 1)
        return vec3(x / w, y / w, z / w)
    end
    local a, b, c, d = apply(m, other.m0, other.m1, other.m2, other.m3)
    local e, f, g, h = apply(m, other.m4, other.m5, other.m6, other.m7)
    local i, j, k, l = apply(m, other.m8, other.m9, other.m10, other.m11)
    return (Matrix(a, b, c, d, e, f, g, h, i, j, k, l, apply(m, other.m12, other.m13, other.m14, other.m15)))
end

---@param m fra.mat4
---@param index any
---@return ffi.cdata*
local function floats_of(m, index)
    if type(index) ~= "number" or not (index >= 0 and index < 16) then
        library.fail(("a matrix has the indices 0 to 15, and not %s"):format(tostring(index)))
    end
    return (ffi.cast(Floats, m))
end

ffi.metatype(Matrix, {
    __mul = multiply,
    __index = function(m, key)
        if type(key) == "number" then
            return floats_of(m, key)[key]
        end
        return mat4[key]
    end,
    __newindex = function(m, key, value) floats_of(m, key)[key] = value end,
    __eq = function(a, b)
        local same = ffi.istype(Matrix, a) and ffi.istype(Matrix, b)
        for index = 0, 15 do
            same = same and a[index] == b[index]
        end
        return same
    end,
    __tostring = function(m)
        local values = {}
        for index = 0, 15 do
            values[index + 1] = m[index]
        end
        return ("mat4{%s}"):format(table.concat(values, ", "))
    end,
})

return setmetatable(mat4, { __call = function(_, values) return mat4.new(values) end })
