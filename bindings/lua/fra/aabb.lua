-- Axis-aligned boxes.
local ffi = require("ffi")
local vec3 = require("fra.vector").vec3

local Box = ffi.typeof("struct { float minX, minY, minZ, maxX, maxY, maxZ; }")

---@class fra.AABB
---@field minX number
---@field minY number
---@field minZ number
---@field maxX number
---@field maxY number
---@field maxZ number
---@field min fra.vec3 # A copy.
---@field max fra.vec3 # A copy.
---@overload fun(min: fra.vec3|number[], max: fra.vec3|number[]): fra.AABB
local AABB = { ctype = Box }

--- `AABB.array(count)` is a C array of boxes, indexed from 0, which batch calls take without a copy.
---@type fun(count: integer): fra.AABB[]
AABB.array = ffi.typeof("$[?]", Box)

---@param min fra.vec3|number[]
---@param max fra.vec3|number[]
---@return fra.AABB
function AABB.new(min, max)
    min, max = vec3(min), vec3(max)
    return (Box(min.x, min.y, min.z, max.x, max.y, max.z))
end

ffi.metatype(Box, {
    __index = function(box, key)
        if key == "min" then
            return vec3(box.minX, box.minY, box.minZ)
        elseif key == "max" then
            return vec3(box.maxX, box.maxY, box.maxZ)
        end
    end,
    __tostring = function(box) return ("AABB(%s, %s)"):format(tostring(box.min), tostring(box.max)) end,
})

return setmetatable(AABB, { __call = function(_, min, max) return AABB.new(min, max) end })
