-- The camera, as a table with methods.
local ffi = require("ffi")
local library = require("fra.library")
local shapes = require("fra.shapes")
local structs = require("fra.structs")

local C, check = library.C, library.check
local first_in, second_in, third_in = shapes.vec3:argument(), shapes.vec3:argument(), shapes.vec3:argument()

---@class fra.Camera
---@field new fun(fields?: table): fra.Camera
local Camera = structs.Camera.class

--- Moves it to `eye`, and turns it to `target`.
---@param eye fra.vec3|number[]
---@param target fra.vec3|number[]
---@param up? fra.vec3|number[] # +Y by default.
---@return fra.Camera self
function Camera:LookAt(eye, target, up)
    local c = structs.Camera:to_c(self)
    check(C.fra_camera_look_at(c, first_in(eye, "eye"), second_in(target, "target"), third_in(up or { 0, 1, 0 }, "up")))
    return structs.Camera:from_c(c, self)
end

--- Places it, with its near and far planes, so that it sees all of a box on a target of that aspect.
---@param min fra.vec3|number[]
---@param max fra.vec3|number[]
---@param aspect number
---@return fra.Camera self
function Camera:Frame(min, max, aspect)
    local c = structs.Camera:to_c(self)
    check(C.fra_camera_frame(c, first_in(min, "min"), second_in(max, "max"), aspect))
    return structs.Camera:from_c(c, self)
end

---@return fra.vec3
function Camera:GetPosition()
    local position = ffi.new("float[3]")
    check(C.fra_camera_get_position(structs.Camera:to_c(self), position))
    return shapes.vec3:load(position)
end

--- Makes it the renderer's camera.
---@param renderer fra.Renderer
---@param culler? fra.Culler # Its frame begins too, with what the camera sees.
function Camera:Apply(renderer, culler)
    renderer:UpdateCamera(self)
    if culler then
        renderer:BeginCullingFrame(culler)
    end
end
