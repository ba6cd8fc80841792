-- A renderer's lights and its environment.
local ffi = require("ffi")
local arrays = require("fra.arrays")
local classes = require("fra.classes")
local enums = require("fra.enums")
local library = require("fra.library")
local structs = require("fra.structs")

local C, check = library.C, library.check
local Light, LightType, functions = structs.Light, enums.LightType, classes.functions

-- An area light's outerCutoff is half of its width.
function Light.after_write(c, light)
    if c.kind == LightType.Area and light.outerCutoff then
        c.half_width, c.outer_cutoff = c.outer_cutoff, Light.defaults.outer_cutoff
    end
end

function Light.after_read(c, light)
    if c.kind == LightType.Area then
        light.outerCutoff = c.half_width
    end
end

local new_light = Light.class.new

---@param fields? table
---@return fra.Light
function Light.class.new(fields)
    local light = new_light(fields)
    if fields and fields.type == LightType.Area and not fields.outerCutoff then
        light.outerCutoff = Light.defaults.half_width
    end
    return light
end

--- With every field, and its vectors as fra.vec3.
---@param fields table
---@return fra.Light
local function complete(fields)
    return Light:from_c(Light:to_c(fields))
end

---@param position fra.vec3|number[]
---@param color fra.vec3|number[]
---@param radius number # The distance at which it has faded to nothing, or 0.
---@param intensity? number
---@return fra.Light
function functions.MakePointLight(position, color, radius, intensity)
    return complete({
        type = LightType.Point, position = position, color = color, radius = radius, intensity = intensity,
    })
end

---@param direction fra.vec3|number[] # The way that the light travels.
---@param color fra.vec3|number[]
---@param intensity? number
---@return fra.Light
function functions.MakeDirectionalLight(direction, color, intensity)
    return complete({ type = LightType.Directional, direction = direction, color = color, intensity = intensity })
end

---@param position fra.vec3|number[]
---@param direction fra.vec3|number[]
---@param color fra.vec3|number[]
---@param radius number
---@param innerAngle number # The cone's half-angles, in radians.
---@param outerAngle number
---@param intensity? number
---@return fra.Light
function functions.MakeSpotLight(position, direction, color, radius, innerAngle, outerAngle, intensity)
    return complete({
        type = LightType.Spot, position = position, direction = direction, color = color, radius = radius,
        innerCutoff = math.cos(innerAngle), outerCutoff = math.cos(outerAngle), intensity = intensity,
    })
end

---@param center fra.vec3|number[]
---@param normal fra.vec3|number[]
---@param tangent fra.vec3|number[]
---@param halfWidth number
---@param halfHeight number
---@param color fra.vec3|number[]
---@param intensity? number
---@return fra.Light
function functions.MakeAreaLight(center, normal, tangent, halfWidth, halfHeight, color, intensity)
    return complete({
        type = LightType.Area, position = center, direction = normal, tangent = tangent,
        outerCutoff = halfWidth, halfHeight = halfHeight, color = color, intensity = intensity,
    })
end

---@class fra.LightService
local LightService = classes.LightService

---@param light fra.Light
---@return fra.LightHandle? # Nil when there are `maxLights` already.
function LightService:AddLight(light)
    local id = ffi.new("FraLightId[1]")
    local status = C.fra_renderer_add_light(self._box[0], Light:to_c(light), id)
    if status == enums.Status.Limit then
        return nil
    end
    check(status)
    return tonumber(id[0])
end

---@param id? fra.LightHandle
---@return fra.Light? # A copy, or nil if there is no such light.
function LightService:GetLight(id)
    local light = Light:blank()
    local status = C.fra_renderer_get_light(self._box[0], id or 0, light)
    if status == enums.Status.InvalidId then
        return nil
    end
    check(status)
    return Light:from_c(light)
end

---@class fra.IBLService
local IBLService = classes.IBLService

--- From the bytes of an equirectangular Radiance .hdr or OpenEXR file.
---@param file string|ffi.cdata*
---@param byteCount? integer
function IBLService:SetEnvironmentFromMemory(file, byteCount)
    check(C.fra_renderer_set_environment_from_memory(self._box[0], arrays.bytes(file, "file", byteCount)))
end

---@return number
function IBLService:GetIntensity()
    return self._owner:GetSettings().iblIntensity
end

---@param intensity number
function IBLService:SetIntensity(intensity)
    self._owner:_change("iblIntensity", intensity)
end
