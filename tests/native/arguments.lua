-- Tables, pointers and vectors as arguments. Arguments: a glTF file and a PNG file of 3 by 2 pixels.
local ffi = require("ffi")
local fra = require("fra")

local model_path, picture_path = ...
local vec3, mat4 = fra.vec3, fra.mat4
local engine, scene, culler = fra.Engine.new(), fra.Scene.new(), fra.Culler.new()
local renderer = fra.Renderer.new(engine, 8, 8, { maxLights = 5, exposure = 2 })
local materials, textures, lights = engine:GetMaterialPool(), engine:GetTexturePool(), renderer:GetLightService()
local mesh = engine:GetMeshPool():CreateMesh({ positions = { 0, 0, 0, 1, 0, 0, 0, 1, 0 } })

-- The error must have the text, and the line on which `call` starts.
local function refused(text, call)
    local finished, message = pcall(call)
    local place = ("arguments.lua:%d: "):format(debug.getinfo(call, "S").linedefined)
    assert(not finished and message:find(place .. text, 1, true), message)
end

local function read(path)
    return assert(io.open(path, "rb")):read("*a")
end

do -- the switch for traced light brings an ambient term, and takes only its own away
    local before = renderer:GetSettings()
    renderer:SetSettings({ lightingQuality = fra.Quality.High, ambient = { 0, 0, 0 } })
    renderer:SetLightingQuality(fra.Quality.Off)
    assert(renderer:GetSettings().lightingQuality == fra.Quality.Off and renderer:GetSettings().ambient.x > 0)
    renderer:SetLightingQuality(fra.Quality.Low)
    assert(renderer:GetSettings().ambient.x == 0)
    local own = { ambient = { 0.5, 0.5, 0.5 }, shownLight = fra.ShownLight.Indirect }
    fra.ApplyLightingQuality(own, fra.Quality.Off)
    renderer:SetSettings(own)
    assert(renderer:GetSettings().ambient.x == 0.5 and renderer:GetSettings().shownLight == fra.ShownLight.Indirect)
    renderer:SetSettings(before)
end

do -- a setter keeps what its table lacks
    local change = { shadowDistance = 15 }
    fra.ApplyShadowQuality(change, fra.Quality.Low)
    renderer:SetSettings(change)
    local settings = renderer:GetSettings()
    assert(settings.shadowDistance == 15 and settings.shadowMapResolution == 512)
    assert(settings.maxLights == 5 and settings.exposure == 2)
    renderer:SetShadowQuality(fra.Quality.Off)
    settings = renderer:GetSettings()
    assert(settings.shadowCascadeCount == 0 and settings.shadowMapResolution == 512)

    renderer:UpdateCamera({ 1, 2, 3 }, { 1, 2, 0 })
    renderer:UpdateCamera({ fovY = 0.5 })
    assert(renderer:GetCamera().fovY == 0.5 and renderer:GetCamera():GetPosition() == vec3(1, 2, 3))

    local material = materials:Create({ roughness = 0.25, normalTexture = { scale = { 2, 2 } } })
    materials:Update(material, { unlit = true, normalTexture = { rotation = 1 } })
    local info = materials:Get(material)
    assert(info.unlit and info.roughness == 0.25 and info.normalTexture.scale == fra.vec2(2))

    local id = scene:Add({ mesh = mesh, transform = mat4.translation(1, 0, 0) })
    scene:Update(id, { visible = false })
    assert(not scene:Get(id).visible and scene:Get(id).mesh == mesh and scene:Get(id).transform[12] == 1)

    local panel = lights:AddLight({ type = fra.LightType.Area, outerCutoff = 3 })
    lights:UpdateLight(panel, { intensity = 7 })
    assert(lights:GetLight(panel).intensity == 7 and lights:GetLight(panel).outerCutoff == 3)

    culler:SetMaxOccluders(9)
    culler:SetSettings({ reversedDepth = true })
    assert(culler:GetSettings().reversedDepth and culler:GetSettings().maxOccluders == 9)
end

do -- an area light starts as wide as in C
    assert(lights:GetLight(lights:AddLight({ type = fra.LightType.Area })).outerCutoff == 0.5)
    assert(fra.Light.new({ type = fra.LightType.Area }).outerCutoff == 0.5 and fra.Light.new().outerCutoff > 0.7)
end

do -- values of the wrong type
    refused("MaterialCreateInfo.alphaMode is string", function() materials:Create({ alphaMode = "Mask" }) end)
    refused("MaterialCreateInfo.roughness is boolean", function() materials:Create({ roughness = true }) end)
    refused("MaterialCreateInfo.normalTexture is string", function() materials:Create({ normalTexture = "a.png" }) end)
    refused("TextureRef.wrapU is string", function() materials:Create({ normalTexture = { wrapU = "Clamp" } }) end)
    refused("SceneInstance.visible is number", function() scene:AddMany({ { mesh = mesh, visible = 0 } }) end)
    refused("Light.color is number", function() lights:AddLight({ color = 1 }) end)
    refused("Light.color: cannot convert", function() lights:AddLight({ color = { "red", 0, 0 } }) end)
    refused("Light.intensity: cannot convert", function() lights:AddLight({ intensity = vec3(1) }) end)
    refused("EngineDesc.device is number", function() fra.Engine.new({ device = 0 }) end)
    refused("LoadDesc.threads is string", function() fra.Model.Load(model_path, { threads = "2" }) end)
    refused("LoadDesc.progress is boolean", function() fra.Model.Load(model_path, { progress = true }) end)
end

do -- a C pointer is followed by its count
    local file, picture = read(model_path), read(picture_path)
    local model = fra.Model.LoadFromMemory("cards", ffi.cast("const char *", file), #file, { threads = 1 })
    local card = model:GetPrimitiveInfo(0, 0)
    assert(model:GetJson() == file and culler:AddMesh(card.positions, card.vertexCount, card.indices, 6) > 0)
    local texture = textures:CreateTextureFromMemory(ffi.cast("const char *", picture), #picture, fra.ColorSpace.Linear)
    local width, height = textures:GetTextureSize(texture)
    assert(width == 3 and height == 2)
    local ids = ffi.new("uint64_t[2]", scene:GetIds()[1], 7)
    renderer:SetOutline(ids + 0, 1, { 1, 0, 0, 1 })
    refused("fra_renderer_set_outline", function() renderer:SetOutline(ids + 0, 2, { 1, 0, 0, 1 }) end)
end

do -- batches, and limits
    local ids, lamps = scene:AddMany({ { mesh = mesh }, { mesh = mesh } }), lights:GetLightIds()
    scene:SetVisibilities(ids, { true, false })
    assert(scene:Get(ids[1]).visible and not scene:Get(ids[2]).visible)
    scene:SetVisibilities(ids, ffi.new("bool[2]", false, true))
    assert(not scene:Get(ids[1]).visible and scene:Get(ids[2]).visible)
    scene:RemoveMany(ids)
    lights:UpdateLightPositions(lamps, { vec3(1), { 4, 5, 6 } })
    assert(scene:GetCount() == 1 and lights:GetLight(lamps[2]).position == vec3(4, 5, 6))
    renderer:SetSettings({ maxLights = fra.Limits.MaxLights })
    assert(not pcall(renderer.SetSettings, renderer, { maxLights = fra.Limits.MaxLights + 1 }))
end

do -- a camera that would overflow stays as it was
    local camera = fra.Camera.new():LookAt({ 1, 2, 3 }, { 1, 2, 0 })
    refused("fra_camera_frame: the box from min", function() camera:Frame(vec3(-1e30), vec3(1e30), 1) end)
    refused("fra_camera_look_at: eye is too far", function() camera:LookAt(vec3(3e38), vec3(3e38), { 1, 1, 0 }) end)
    assert(camera:GetPosition() == vec3(1, 2, 3))
    assert(camera:Frame(vec3(-1e18), vec3(1e18), 1):GetPosition().z > 1e18)
end

assert(mat4.scaling(vec3(1, 2, 3)) == mat4.scaling(1, 2, 3) and mat4.scaling({ 2, 2, 2 }) == mat4.scaling(2))
assert(mat4.rotation(1, vec3(0, 2, 0)) == mat4.rotation(1, 0, 1, 0))
assert(mat4.rotation(1, { 1, 2, 3 }) == mat4.rotation(1, 1, 2, 3))
