-- Rays against a scene, on the CPU.
local ffi = require("ffi")
local classes = require("fra.classes")
local library = require("fra.library")
local structs = require("fra.structs")

local C, check = library.C, library.check

---@class fra.RayCaster
local RayCaster = classes.RayCaster

--- The nearest triangle that a ray meets, from either side, in the scene as it is now.
---@param ray fra.Ray
---@return fra.RayHit?
function RayCaster:Cast(ray)
    local hit = structs.RayHit:blank()
    check(C.fra_ray_caster_cast(self._box[0], structs.Ray:to_c(ray), hit))
    return hit.instance ~= 0 and structs.RayHit:from_c(hit) or nil
end

--- The same for each ray, with false where it meets nothing.
---@param rays fra.Ray[]
---@return (fra.RayHit|false)[]
function RayCaster:CastMany(rays)
    local c_rays, count = structs.Ray:to_c_array(rays)
    local found, hits = ffi.new("FraRayHit[?]", math.max(count, 1), structs.RayHit:blank()), {}
    check(C.fra_ray_caster_cast_many(self._box[0], c_rays, count, found))
    for index = 0, count - 1 do
        hits[index + 1] = found[index].instance ~= 0 and structs.RayHit:from_c(found[index])
    end
    return hits
end
