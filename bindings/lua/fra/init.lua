-- Fra for LuaJIT. docs/lua.md is the guide. Failures raise Lua errors.
local ffi = require("ffi")
local classes = require("fra.classes")
local enums = require("fra.enums")
local library = require("fra.library")
local structs = require("fra.structs")
local vector = require("fra.vector")

-- Each of these adds its methods to `classes`.
require("fra.application")
require("fra.camera")
require("fra.culling")
require("fra.draw")
require("fra.engine")
require("fra.lighting")
require("fra.model")
require("fra.options")
require("fra.post_process")
require("fra.ray_caster")
require("fra.renderer")
require("fra.scene")
require("fra.window")

local C = library.C

---@class fra
---@field AbstractApplication fra.AbstractApplication
---@field Camera fra.Camera
---@field CullingSystem fra.CullingSystem
---@field EventManager fra.EventManager
---@field FreyaOptionsBuilder fra.FreyaOptionsBuilder
local functions = classes.functions
local fra = functions

--- The functions and constants of fra.h, as they are.
fra.C = C
fra.vec2, fra.vec3, fra.vec4 = vector.vec2, vector.vec3, vector.vec4
fra.mat4, fra.AABB = require("fra.matrix"), require("fra.aabb")

for name, class in pairs(classes) do
    fra[name] = name ~= "functions" and class or nil
end
for name, struct in pairs(structs) do
    fra[name] = struct.class
end
for name, enum in pairs(enums) do
    -- Nil would stand for the default in a table, so a misspelt name would go unnoticed.
    local function refuse(_, key)
        library.fail(("%s has no value %s"):format(name, tostring(key)))
    end
    fra[name] = setmetatable(enum, { __index = refuse })
end
fra.ShadowQuality, fra.SsaoQuality = enums.Quality, enums.Quality
fra.TaaQuality, fra.BloomQuality = enums.Quality, enums.Quality

--- The library's version as `major * 1000000 + minor * 1000 + patch`.
---@return integer
function functions.GetVersion()
    return C.fra_version()
end

---@return string
function functions.GetVersionString()
    return ffi.string(C.fra_version_string())
end

--- The kind of the last error that Fra or this binding raised.
---@return fra.Status
function functions.GetLastStatus()
    return library.last_status
end

--- Takes the oldest message of the log, which keeps the last 1,024.
---@return { level: fra.LogLevel, text: string }?
function functions.PollLog()
    local level, text = ffi.new("FraLogLevel[1]"), ffi.new("const char *[1]")
    library.check(C.fra_log_poll(level, text))
    return text[0] ~= nil and { level = level[0], text = ffi.string(text[0]) } or nil
end

return fra
