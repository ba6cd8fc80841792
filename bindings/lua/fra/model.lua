-- glTF files, and their appearances in scenes. Nodes, clips and the rest have the file's indices, from 0.
local ffi = require("ffi")
local arrays = require("fra.arrays")
local classes = require("fra.classes")
local library = require("fra.library")
local mat4 = require("fra.matrix")
local object = require("fra.object")
local shapes = require("fra.shapes")
local structs = require("fra.structs")

local C, check = library.C, library.check
local matrix_in = shapes.mat4:argument()

--- Makes a call during which Fra calls Lua. An error must not unwind through Fra, so it is raised afterwards.
---@param desc fra.LoadDesc
---@param call fun(c: ffi.cdata*): fra.Status
local function with_callbacks(desc, call)
    local fields, made, failures = structs.LoadDesc.class.new(desc), {}, {}
    local function callback(c_type, body)
        made[#made + 1] = ffi.cast(c_type, function(...)
            if #failures == 0 then
                local finished, failure = pcall(body, ...)
                failures[1] = not finished and { failure } or nil
            end
        end)
        return made[#made]
    end
    for _, key in ipairs({ "progress", "readFile" }) do
        if desc[key] ~= nil and type(desc[key]) ~= "function" then
            library.fail(("LoadDesc.%s is %s, and must be a function"):format(key, type(desc[key])))
        end
    end
    fields.progress = desc.progress and callback("FraProgressCallback", function(_, share) desc.progress(share) end)
    fields.readFile = desc.readFile and callback("FraReadFileCallback", function(_, path, out_bytes, out_count)
        -- Kept, since Fra copies it after this returns.
        made.file = desc.readFile(ffi.string(path))
        if made.file then
            out_bytes[0], out_count[0] = made.file, #made.file
        end
    end)

    local finished, result = pcall(function() return (call(structs.LoadDesc:to_c(fields))) end)
    for _, each in ipairs(made) do
        each:free()
    end
    if failures[1] then
        error(failures[1][1], 0)
    elseif not finished then
        library.fail(result)
    end
    check(result)
end

---@class fra.Model
local Model = classes.Model

--- Reads a .gltf or .glb file, without an engine.
---@param path string
---@param desc? fra.LoadDesc
---@return fra.Model
function Model.Load(path, desc)
    local self = object.new(Model, "FraModel", C.fra_model_destroy)
    with_callbacks(desc or {}, function(c) return (C.fra_model_load(path, c, self._box)) end)
    return self
end

---@param name string # Stands for the file in messages.
---@param file string|ffi.cdata*
---@param byteCount integer
---@param desc? fra.LoadDesc
---@return fra.Model
---@overload fun(name: string, file: string|ffi.cdata*, desc?: fra.LoadDesc): fra.Model
function Model.LoadFromMemory(name, file, byteCount, desc)
    if type(byteCount) == "table" then
        byteCount, desc = nil, byteCount
    end
    local self = object.new(Model, "FraModel", C.fra_model_destroy)
    local bytes, count = arrays.bytes(file, "file", byteCount)
    with_callbacks(desc or {}, function(c) return (C.fra_model_load_from_memory(name, bytes, count, c, self._box)) end)
    return self
end

--- Its placements, and the instances that were placed, keep what they need.
function Model:Destroy()
    for models in pairs(self._anchors or {}) do
        models[self] = nil
    end
    object.destroy(self)
end

--- Keeps a model from the collector, which cannot see that its ids are in use.
---@param model fra.Model
---@param engine fra.Engine
local function anchor(model, engine)
    model._anchors = model._anchors or setmetatable({}, { __mode = "k" })
    model._anchors[engine._models], engine._models[model] = true, true
end

--- The ids of a primitive's mesh and material. The model is uploaded first, if it has not been, and owns both. It
--- lives until `Destroy` or `Unload`, or as long as the engine and its renderers.
---@param engine fra.Engine
---@param mesh integer
---@param primitive integer
---@return fra.MeshHandle mesh
---@return fra.MaterialHandle material
function Model:GetPrimitiveIds(engine, mesh, primitive)
    local ids = ffi.new("uint64_t[2]")
    check(C.fra_model_get_primitive_ids(self._box[0], object.handle(engine, "engine"), mesh, primitive, ids, ids + 1))
    anchor(self, engine)
    return tonumber(ids[0]), tonumber(ids[1])
end

--- The id of a material of the file, on the terms of `GetPrimitiveIds`.
---@param engine fra.Engine
---@param material integer
---@return fra.MaterialHandle material
function Model:GetMaterialId(engine, material)
    local id = ffi.new("uint64_t[1]")
    check(C.fra_model_get_material_id(self._box[0], object.handle(engine, "engine"), material, id))
    anchor(self, engine)
    return tonumber(id[0])
end

--- Lets go of what it has in an engine. Instances that were placed keep what they need.
---@param engine fra.Engine
function Model:Unload(engine)
    check(C.fra_model_unload(self._box[0], object.handle(engine, "engine")))
    engine._models[self] = nil
end

--- Makes its meshes, textures and materials, unless the engine has them.
---@param engine fra.Engine
---@param progress? fun(share: number)
function Model:Upload(engine, progress)
    with_callbacks({ progress = progress }, function(c)
        return (C.fra_model_upload(self._box[0], object.handle(engine, "engine"), c.progress, nil))
    end)
end

-- C must never call back into compiled code.
for _, caller in ipairs({ Model.Load, Model.LoadFromMemory, Model.Upload }) do
    jit.off(caller, true)
end

---@return fra.Engine
local function only_engine()
    local alive = classes.Engine._alive
    if next(alive) and next(alive, (next(alive))) then
        -- So that the outcome does not depend on when the collector last ran.
        collectgarbage()
    end
    local engine = next(alive)
    if not engine or next(alive, engine) then
        library.fail(("Place: there %s, so name one: Place(engine, scene)"):format(
            engine and "are several engines" or "is no engine"))
    end
    return engine
end

--- Adds its instances to a scene, and uploads it first if need be. Without `engine`, it takes the one whose
--- `CreateModelFromFile` made it, or else the only one. Its lights shine only after `LightService:SyncLights`.
---@param engine fra.Engine
---@param scene fra.Scene
---@param transform? fra.mat4|number[]
---@return fra.Placement
---@overload fun(self: fra.Model, scene: fra.Scene, transform?: fra.mat4|number[]): fra.Placement
function Model:Place(engine, scene, transform)
    if getmetatable(engine) == classes.Scene then
        engine, scene, transform = self._engine or only_engine(), engine, scene
    end
    local placement = object.new(classes.Placement, "FraPlacement", C.fra_placement_destroy)
    check(C.fra_model_place(self._box[0], object.handle(engine, "engine"), object.handle(scene, "scene"),
        matrix_in(transform or mat4(), "transform"), placement._box))
    return placement
end

---@class fra
local functions = classes.functions

--- Advances many placements at once.
---@param placements fra.Placement[]
---@param seconds number
---@param threads? integer # 1 by default. With 0, there is one for each core.
function functions.UpdatePlacements(placements, seconds, threads)
    local all = ffi.new("FraPlacement *[?]", #placements)
    for index, placement in ipairs(placements) do
        all[index - 1] = object.handle(placement, "an entry of placements")
    end
    check(C.fra_placements_update(all, #placements, seconds, threads or 1))
end
