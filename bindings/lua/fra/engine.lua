-- The engine and its pools.
local ffi = require("ffi")
local arrays = require("fra.arrays")
local classes = require("fra.classes")
local enums = require("fra.enums")
local library = require("fra.library")
local object = require("fra.object")
local shapes = require("fra.shapes")
local structs = require("fra.structs")

local C, check = library.C, library.check

---@class fra.Engine
local Engine = classes.Engine

--- The engines that have not been destroyed or collected, as keys.
Engine._alive = setmetatable({}, { __mode = "k" })

--- Opens a Vulkan device. What it makes keeps the device alive.
---@param desc? fra.EngineDesc
---@return fra.Engine
function Engine.new(desc)
    local self = object.new(Engine, "FraEngine", C.fra_engine_destroy)
    check(C.fra_engine_create(structs.EngineDesc:to_c(desc or {}), self._box))
    -- The models whose ids have been asked for, as keys. Their meshes would go if they were collected.
    self._models = {}
    Engine._alive[self] = true
    return self
end

--- Lets go of the engine. Its renderers go on working, and its pools do not.
function Engine:Destroy()
    self._models, Engine._alive[self] = nil, nil
    object.destroy(self)
end

---@return fra.MeshPool
function Engine:GetMeshPool()
    return object.part(classes.MeshPool, self)
end

---@return fra.TexturePool
function Engine:GetTexturePool()
    return object.part(classes.TexturePool, self)
end

---@return fra.MaterialPool
function Engine:GetMaterialPool()
    return object.part(classes.MaterialPool, self)
end

---@class fra.Vertex
---@field position fra.vec3|number[]
---@field normal? fra.vec3|number[]
---@field texCoord? fra.vec2|number[]
---@field color? fra.vec4|number[]
---@field tangent? fra.vec4|number[]

local VERTEX_FIELDS = { position = "positions", normal = "normals", texCoord = "uvs0", color = "colors" }
VERTEX_FIELDS.tangent = "tangents"

local ATTRIBUTES = { positions = shapes.vec3, normals = shapes.vec3, tangents = shapes.vec4, colors = shapes.vec4 }
ATTRIBUTES.uvs0, ATTRIBUTES.uvs1 = shapes.vec2, shapes.vec2

--- The first vertex says which attributes there are.
---@param vertices fra.Vertex[]
---@param indices? fra.Array
---@return fra.MeshDesc
local function describe(vertices, indices)
    local desc = { indices = indices }
    for field in pairs(vertices[1]) do
        local values = {}
        for index, vertex in ipairs(vertices) do
            values[index] = vertex[field] or library.fail(("vertex %d has no %s"):format(index, field))
        end
        desc[VERTEX_FIELDS[field] or library.fail("Vertex has no field " .. tostring(field))] = values
    end
    return desc
end

---@class fra.MeshPool
local MeshPool = classes.MeshPool

--- Adds a mesh from a list of vertices, or from an array for each attribute. Counts follow from the arrays, and
--- indices start at 0. `morphTargets` and `lods` are lists of tables with the C structs' arrays. A morph target
--- has those of `FraMorphAttributesDesc` too, and each `moreUvs` is a list with an array for each set.
---@param desc fra.MeshDesc|fra.Vertex[]
---@param indices? fra.Array # With a list of vertices.
---@return fra.MeshHandle
function MeshPool:CreateMesh(desc, indices)
    desc = desc[1] and describe(desc, indices) or desc
    -- C structs do not keep what they point at alive, so `kept` does.
    local fields, kept = structs.MeshDesc.class.new(desc), {}
    local function keep(array, count)
        kept[#kept + 1] = array
        return array, count
    end
    local function take(owner, name, element, shape, count)
        if owner[name] == nil then
            return nil, 0
        end
        return keep(arrays.argument(element, shape)(owner[name], name, count))
    end

    local count = select(2, take(desc, "positions", "float", shapes.vec3, desc.vertexCount))
    fields.vertexCount = count
    for name, shape in pairs(ATTRIBUTES) do
        fields[name] = take(desc, name, "float", shape, count)
    end
    -- C wants the sets in one array.
    local set_count = #(desc.moreUvs or {})
    local function take_sets(sets)
        if #sets > set_count then
            library.fail(("a morph target's moreUvs has %d sets, and the mesh's has %d"):format(#sets, set_count))
        end
        local all = ffi.new("float[?]", set_count * count * 2)
        for index, set in ipairs(sets) do
            local uvs = arrays.argument("float", shapes.vec2)(set, "moreUvs", count)
            ffi.copy(all + (index - 1) * count * 2, uvs, count * 8)
        end
        return (keep(all))
    end
    fields.moreUvs, fields.moreUvSets = take_sets(desc.moreUvs or {}), set_count
    fields.joints = take(desc, "joints", "uint16_t", nil, count * 4 * fields.jointSets)
    fields.weights = take(desc, "weights", "float", shapes.vec4, count * fields.jointSets)
    fields.indices, fields.indexCount = take(desc, "indices", "uint32_t", nil, desc.indexCount)

    local targets, lods = desc.morphTargets or {}, desc.lods or {}
    fields.morphTargets, fields.morphTargetCount = keep(ffi.new("FraMorphTargetDesc[?]", #targets), #targets)
    fields.morphAttributes = keep(ffi.new("FraMorphAttributesDesc[?]", #targets))
    for index, target in ipairs(targets) do
        local attributes = fields.morphAttributes[index - 1]
        for name, values in pairs(target) do
            if name == "moreUvs" then
                attributes.more_uvs = take_sets(values)
            elseif name == "colors" or name == "uvs0" or name == "uvs1" then
                attributes[name] = take(target, name, "float", ATTRIBUTES[name], count)
            else
                fields.morphTargets[index - 1][name] = take(target, name, "float", shapes.vec3, count)
            end
        end
    end
    fields.lods, fields.lodCount = keep(ffi.new("FraMeshLodDesc[?]", #lods), #lods)
    for index, lod in ipairs(lods) do
        local c = fields.lods[index - 1]
        c.indices, c.index_count = take(lod, "indices", "uint32_t", nil, lod.indexCount)
        c.error = lod.error or 0
    end

    local mesh = ffi.new("FraMeshId[1]")
    check(C.fra_engine_create_mesh(self._box[0], structs.MeshDesc:to_c(fields), mesh))
    return tonumber(mesh[0])
end
-- Compiled code may let go of `kept` before the call.
jit.off(MeshPool.CreateMesh, true)

local UPDATED = { positions = shapes.vec3, normals = shapes.vec3, tangents = shapes.vec4 }
UPDATED.uvs0, UPDATED.colors = shapes.vec2, shapes.vec4
local updates_in, indices_in = {}, arrays.argument("uint32_t")
for name, shape in pairs(UPDATED) do
    updates_in[name] = arrays.argument("float", shape)
end

--- Replaces some of a dynamic mesh's vertices and indices. Counts follow from the arrays.
---@param mesh fra.MeshHandle
---@param desc fra.MeshUpdateDesc
function MeshPool:UpdateMesh(mesh, desc)
    local fields, vertex_count = structs.MeshUpdateDesc.class.new(desc), nil
    for name, take in pairs(updates_in) do
        if desc[name] then
            local values, count = take(desc[name], name, desc.vertexCount)
            arrays.match(vertex_count or count, count)
            fields[name], fields.vertexCount, vertex_count = values, count, count
        end
    end
    if desc.indices then
        fields.indices, fields.indexCount = indices_in(desc.indices, "indices", desc.indexCount)
    end
    check(C.fra_engine_update_mesh(self._box[0], mesh, structs.MeshUpdateDesc:to_c(fields)))
end
-- Compiled code may let go of `fields` before the call.
jit.off(MeshPool.UpdateMesh)

--- Loads a glTF file, and makes its meshes, textures and materials.
---@param path string
---@param desc? fra.LoadDesc
---@return fra.Model
function MeshPool:CreateModelFromFile(path, desc)
    local model = classes.Model.Load(path, desc)
    model:Upload(self._owner)
    model._engine = self._owner
    return model
end

---@class fra.TexturePool
local TexturePool = classes.TexturePool

--- Adds a texture from texels, the top row first.
---@param desc fra.TextureDesc
---@param texels string|ffi.cdata*
---@param byteCount? integer
---@return fra.TextureHandle
function TexturePool:CreateTexture(desc, texels, byteCount)
    local texture, bytes, count = ffi.new("FraTextureId[1]"), arrays.bytes(texels, "texels", byteCount)
    check(C.fra_engine_create_texture(self._box[0], structs.TextureDesc:to_c(desc), bytes, count, texture))
    return tonumber(texture[0])
end

--- Adds a texture from the bytes of a PNG, JPEG, WebP or KTX2 file. C data is followed by its count, or by nil.
---@param file string|ffi.cdata*
---@param byteCount? integer
---@param colorSpace? fra.ColorSpace # Srgb by default.
---@return fra.TextureHandle
---@overload fun(self: fra.TexturePool, file: string, colorSpace?: fra.ColorSpace): fra.TextureHandle
function TexturePool:CreateTextureFromMemory(file, byteCount, colorSpace)
    if type(file) == "string" and colorSpace == nil then
        byteCount, colorSpace = nil, byteCount
    end
    local texture, bytes, count = ffi.new("FraTextureId[1]"), arrays.bytes(file, "file", byteCount)
    colorSpace = colorSpace or enums.ColorSpace.Srgb
    check(C.fra_engine_create_texture_from_memory(self._box[0], bytes, count, colorSpace, texture))
    return tonumber(texture[0])
end

---@class fra.MaterialPool
local MaterialPool = classes.MaterialPool

local floats_in, one_float = arrays.argument("float"), ffi.new("float[1]")

--- Sets one of the uniforms of a material's shader, for that material.
---@param id fra.MaterialHandle
---@param name string
---@param value number|boolean|number[]|fra.vec2|fra.vec3|fra.vec4
function MaterialPool:SetParameter(id, name, value)
    local values, count
    if type(value) == "number" or type(value) == "boolean" then
        one_float[0], values, count = value, one_float, 1
    elseif ffi.istype(shapes.vec2.ctype, value) or ffi.istype(shapes.vec3.ctype, value)
        or ffi.istype(shapes.vec4.ctype, value) then
        values, count = ffi.cast("const float *", value), ffi.sizeof(value --[[@as ffi.cdata*]]) / 4
    else
        values, count = floats_in(value --[[@as fra.Array]], "value")
    end
    check(C.fra_engine_set_material_parameter(self._box[0], id, name, values, count))
end
-- Compiled code may let go of `value` before the call.
jit.off(MaterialPool.SetParameter)

--- Sets one of the samplers of a material's shader, for that material. With 0 it is white.
---@param id fra.MaterialHandle
---@param name string
---@param texture fra.TextureHandle|fra.TextureRef
function MaterialPool:SetTexture(id, name, texture)
    if type(texture) == "table" then
        check(C.fra_engine_set_material_texture_ref(self._box[0], id, name, structs.TextureRef:to_c(texture)))
    else
        check(C.fra_engine_set_material_texture(self._box[0], id, name, texture))
    end
end

-- It has no init function of its own.
ffi.copy(structs.TextureRef.defaults, structs.MaterialCreateInfo.defaults.base_color_texture, structs.TextureRef.size)
