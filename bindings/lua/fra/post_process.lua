-- Shaders as stages of a frame.
local ffi = require("ffi")
local arrays = require("fra.arrays")
local classes = require("fra.classes")
local library = require("fra.library")
local object = require("fra.object")
local structs = require("fra.structs")

local C, check = library.C, library.check
local words_in, inputs_in = arrays.argument("uint32_t"), arrays.argument("FraStageInput")
local floats_in = arrays.argument("float")

---@alias fra.IFrameStage fra.PostProcess

---@class fra.PostProcess
local PostProcess = classes.PostProcess

---@param constants number[]|string|ffi.cdata* # A list is taken as floats.
---@param byteCount? integer # For a C pointer.
function PostProcess:SetPushConstants(constants, byteCount)
    if type(constants) == "table" then
        constants, byteCount = floats_in(constants, "constants"), #constants * 4
    end
    check(C.fra_custom_stage_set_push_constants(self._box[0], arrays.bytes(constants, "constants", byteCount)))
end

--- For a binding of the kind Buffer. The bytes are copied.
---@param binding integer
---@param bytes number[]|string|ffi.cdata* # A list is taken as floats.
---@param byteCount? integer # For a C pointer.
function PostProcess:SetBuffer(binding, bytes, byteCount)
    if type(bytes) == "table" then
        bytes, byteCount = floats_in(bytes, "bytes"), #bytes * 4
    end
    check(C.fra_custom_stage_set_buffer(self._box[0], binding, arrays.bytes(bytes, "bytes", byteCount)))
end

--- For a binding of the kind Texture.
---@param binding integer
---@param texture fra.TextureHandle|fra.TextureRef
function PostProcess:SetTexture(binding, texture)
    if type(texture) == "table" then
        check(C.fra_custom_stage_set_texture_ref(self._box[0], binding, structs.TextureRef:to_c(texture)))
    else
        check(C.fra_custom_stage_set_texture(self._box[0], binding, texture))
    end
end

--- What `Renderer:InsertFrameStage` takes.
---@return fra.IFrameStage
function PostProcess:MakeStage()
    return self
end

---@class fra.PostProcessBuilder
local PostProcessBuilder = classes.PostProcessBuilder

---@return fra.PostProcessBuilder
function PostProcessBuilder.new()
    return setmetatable({ _fragment = {}, _inputs = {}, _size = 0, _scale = 1 }, PostProcessBuilder)
end

---@param name string
---@return fra.PostProcessBuilder self
function PostProcessBuilder:SetName(name)
    self._name = name
    return self
end

---@param fragment string|fra.Array # The path of a file of GLSL or SPIR-V, or the words of SPIR-V.
---@return fra.PostProcessBuilder self
function PostProcessBuilder:SetFragment(fragment)
    self._fragment, self._source = fragment, nil
    return self
end

---@param source string # GLSL, which is a compute shader if it has a local size.
---@return fra.PostProcessBuilder self
function PostProcessBuilder:SetSource(source)
    self._source = source
    return self
end

--- Hands the result on to later passes, and leaves the picture alone.
---@param name string
---@param scale? number # The share of the picture's width and height that it has. 1 by default.
---@return fra.PostProcessBuilder self
function PostProcessBuilder:SetOutput(name, scale)
    self._output, self._scale = name, scale or 1
    return self
end

--- What the shader finds at bindings 0, 1 and so on of set 0.
---@param inputs fra.PostProcessInput[]
---@return fra.PostProcessBuilder self
function PostProcessBuilder:SetInputs(inputs)
    self._inputs = inputs
    return self
end

---@param size integer # In bytes, up to 128.
---@return fra.PostProcessBuilder self
function PostProcessBuilder:SetPushConstantSize(size)
    self._size = size
    return self
end

--- Checks the shader against the inputs and the push constants.
---@return fra.PostProcess
function PostProcessBuilder:Build()
    local stage = object.new(PostProcess, "FraCustomStage", C.fra_custom_stage_destroy)
    local desc = ffi.new("FraCustomStageDesc")
    check(C.fra_custom_stage_desc_init(desc, ffi.sizeof(desc)))
    desc.name, desc.push_constant_size = self._name, self._size
    desc.inputs, desc.input_count = inputs_in(self._inputs, "inputs")
    desc.output_name, desc.output_scale = self._output, self._scale
    if self._source then
        check(C.fra_custom_stage_create_from_source(self._source, desc, stage._box))
    elseif type(self._fragment) == "string" then
        check(C.fra_custom_stage_create_from_file(self._fragment, desc, stage._box))
    else
        local words, count = words_in(self._fragment, "fragment")
        check(C.fra_custom_stage_create(words, count, desc, stage._box))
    end
    return stage
end
-- `desc` only points at the builder's name and inputs, which compiled code may let go of before the call.
jit.off(PostProcessBuilder.Build)
