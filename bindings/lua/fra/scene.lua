-- The retained list of instances.
local ffi = require("ffi")
local arrays = require("fra.arrays")
local classes = require("fra.classes")
local library = require("fra.library")
local object = require("fra.object")
local shapes = require("fra.shapes")
local structs = require("fra.structs")

local C, check = library.C, library.check
local ids_in, matrices_in = arrays.argument("uint64_t"), arrays.argument("float", shapes.mat4)
local floats_in, bools_in = arrays.argument("float"), arrays.argument("bool")

---@class fra.Scene
local Scene = classes.Scene

Scene.Instance = structs.SceneInstance.class

--- An empty scene. It needs no engine.
---@return fra.Scene
function Scene.new()
    local self = object.new(Scene, "FraScene", C.fra_scene_destroy)
    check(C.fra_scene_create(self._box))
    return self
end

--- Renderers go on showing what they have uploaded.
function Scene:Destroy()
    object.destroy(self)
end

--- Adds all of them, or none.
---@param instances fra.SceneInstance[]
---@return fra.InstanceHandle[]
function Scene:AddMany(instances)
    local array, count = structs.SceneInstance:to_c_array(instances)
    local ids = ffi.new("FraInstanceId[?]", count)
    check(C.fra_scene_add_many(self._box[0], array, count, ids))
    return arrays.list(ids, count)
end

--- Removes all of them, or none.
---@param ids fra.Array
---@param count? integer # All by default.
function Scene:RemoveMany(ids, count)
    check(C.fra_scene_remove_many(self._box[0], ids_in(ids, "ids", count)))
end

---@return fra.InstanceHandle[]
function Scene:GetIds()
    return arrays.ids(C.fra_scene_get_ids, self._box[0], self:GetCount())
end

--- Moves all of them, or none.
---@param ids fra.Array
---@param transforms fra.Array # Fastest from `fra.mat4.array`.
---@param count? integer # All by default.
function Scene:SetTransforms(ids, transforms, count)
    local c_ids, id_count = ids_in(ids, "ids", count)
    local matrices, matrix_count = matrices_in(transforms, "transforms", count)
    arrays.match(id_count, matrix_count)
    check(C.fra_scene_set_transforms(self._box[0], c_ids, matrices, id_count))
end

--- Shows or hides all of them, or none.
---@param ids fra.Array
---@param visibilities fra.Array # Of booleans, as `Culler:TestBoxes` gives them.
---@param count? integer # All by default.
function Scene:SetVisibilities(ids, visibilities, count)
    local c_ids, id_count = ids_in(ids, "ids", count)
    local bools, bool_count = bools_in(visibilities, "visibilities", count)
    arrays.match(id_count, bool_count)
    check(C.fra_scene_set_visibilities(self._box[0], c_ids, bools, id_count))
end

--- Each matrix takes the mesh at rest to the instance's object space.
---@param id fra.InstanceHandle
---@param matrices fra.Array
---@param count? integer
function Scene:SetJointMatrices(id, matrices, count)
    check(C.fra_scene_set_joint_matrices(self._box[0], id, matrices_in(matrices, "matrices", count)))
end

---@param id fra.InstanceHandle
---@param weights fra.Array
---@param count? integer
function Scene:SetMorphWeights(id, weights, count)
    check(C.fra_scene_set_morph_weights(self._box[0], id, floats_in(weights, "weights", count)))
end

--- Has the renderer show the scene as it is now. Only what changed since its last upload is sent.
---@param renderer fra.Renderer
function Scene:Upload(renderer)
    classes.Renderer.UploadScene(renderer, self)
end
