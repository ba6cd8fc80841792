-- The retained list of instances.
local classes = require("fra.classes")
local structs = require("fra.structs")

---@class fra.Scene
local Scene = classes.Scene

Scene.Instance = structs.SceneInstance.class

--- Has the renderer show the scene as it is now. Only what changed since its last upload is sent.
---@param renderer fra.Renderer
function Scene:Upload(renderer)
    classes.Renderer.UploadScene(renderer, self)
end
