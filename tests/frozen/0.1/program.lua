-- A program of release 0.1, which uses every class. It needs a display.
-- Arguments: a glTF file with a red card left of a green one, a cel shader in SPIR-V, and a PNG file.
local ffi = require("ffi")
local fra = require("fra")

local model_path, shader_path, picture_path = ...
local vec3, mat4, at = fra.vec3, fra.mat4, fra.mat4.translation
local BLUE = { 0, 0, 1, 1 }

local function refused(text, call, ...)
    local finished, message = pcall(call, ...)
    assert(not finished and message:find(text, 1, true), message)
    return message
end

local function bytes(path)
    return assert(io.open(path, "rb")):read("*a")
end

local function near(a, b)
    return (a - b):length() < 1e-4
end

local engine = fra.Engine.new({ validation = true })
local meshes, textures, materials = engine:GetMeshPool(), engine:GetTexturePool(), engine:GetMaterialPool()
local renderer = fra.Renderer.new(engine, 32, 16, { maxLights = 3 })
local quad = meshes:CreateMesh({
    { position = { -1, -1, 0 }, texCoord = { 0, 1 } },
    { position = { 1, -1, 0 }, texCoord = { 1, 1 } },
    { position = vec3(1, 1, 0), texCoord = fra.vec2(1, 0) },
    { position = { -1, 1, 0 }, texCoord = { 0, 0 } },
}, { 0, 1, 2, 0, 2, 3 })

-- The strongest channel of each of some pixels of the last frame, or "-" if it is dark.
local function hues(...)
    local pixels, width = renderer:ReadRgba8()
    local found = ""
    for _, point in ipairs({ ... }) do
        local pixel = pixels + (point[2] * width + point[1]) * 4
        local most = math.max(pixel[0], pixel[1], pixel[2])
        found = found .. (most < 50 and "-" or most == pixel[0] and "r" or most == pixel[1] and "g" or "b")
    end
    return found
end

local function frame(scene)
    renderer:BeginFrame()
    scene:Upload(renderer)
    renderer:EndFrame()
end

do -- maths
    assert(vec3(1, 2, 3) * 2 - 1 == vec3(1, 3, 5) and -vec3(2) == vec3(-2, -2, -2) and vec3(1) ~= fra.vec4(1))
    assert(vec3(1, 0, 0):cross(vec3(0, 1, 0)) == vec3(0, 0, 1) and fra.vec2(3, 4):length() == 5)
    assert(tostring(fra.vec2(3, 4) / 2) == "vec2(1.5, 2)" and fra.AABB({ 1, 2, 3 }, vec3(4)).min == vec3(1, 2, 3))
    local turned = at(1, 2, 3) * mat4.rotation(math.pi / 2, 0, 0, 5) * mat4.scaling(2)
    assert(near(turned * vec3(1, 0, 0), vec3(1, 4, 3)) and turned[13] == 2 and turned:transpose()[7] == 2)
    local lens = mat4.perspective(1, 2, 1, 9) * turned
    assert(near(lens:inverse() * (lens * fra.vec4(1, 2, 3, 4)), fra.vec4(1, 2, 3, 4)))
    local camera = fra.Camera.new({ fovY = 1, zNear = 1, zFar = 9 }):LookAt({ 1, 2, 3 }, { 0, 1, 0 })
    camera:Apply(renderer)
    local own = mat4.perspective(1, 2, 1, 9) * mat4.lookAt(camera:GetPosition(), vec3(0, 1, 0))
    assert(near(own * vec3(1, 0, 0), renderer:GetViewProjection() * vec3(1, 0, 0)))
    assert(vec3({ 1, 2, 3 }) == vec3(vec3(1, 2, 3)) and at(vec3(1, 2, 3)) == at({ 1, 2, 3 }))
    assert(mat4.lookAt({ 0, 0, 5 }, { 0, 0, 0 }) == at(0, 0, -5))
    refused("0 to 15", function() return mat4()[16] end)
end

do -- settings and the log
    renderer:SetTaaQuality(fra.TaaQuality.Off)
    renderer:SetSsaoQuality(fra.SsaoQuality.Off)
    renderer:SetBloomQuality(fra.BloomQuality.Off)
    renderer:SetShadowQuality(fra.ShadowQuality.Low)
    renderer:SetVSync(false)
    renderer:GetIBLService():SetIntensity(0)
    local settings = renderer:GetSettings()
    assert(settings.shadowMapResolution == 512 and settings.maxLights == 3 and settings.vsync == false)
    local environment = renderer:GetIBLService()
    assert(environment:GetIntensity() == 0 and renderer:GetFrameCount() == 0 and renderer:GetCurrentFrameIndex() == 0)
    refused("from_memory", environment.SetEnvironmentFromMemory, environment, "not a picture")
    refused("draw_distance", renderer.SetDrawDistance, renderer, -1)
    refused("Quality has no value Best", function() return fra.Quality.Best end)
    local options = fra.FreyaOptionsBuilder.new():SetTitle("a"):SetShadowQuality(fra.Quality.Medium)
        :SetMaxLights(9):Build()
    assert(options.title == "a" and options.shadowCascadeCount == 3 and options.maxLights == 9)
    repeat until not fra.PollLog()
    renderer:GetIBLService():SetEnvironmentFromFile("absent.hdr")
    assert(fra.PollLog().level == fra.LogLevel.Warning and not fra.PollLog() and fra.GetVersion() >= 1000)
end

do -- pools
    local mesh = meshes:CreateMesh({
        positions = ffi.new("float[9]", 0, 0, 0, 2, 0, 0, 0, 4, 0),
        morphTargets = { { positions = { 0, 0, 1, 0, 0, 1, 0, 0, 1 } } },
        lods = { { indices = { 0, 1, 2 }, error = 1 } },
    })
    assert(type(mesh) == "number" and select(2, meshes:GetMeshBounds(mesh)) == vec3(2, 4, 0))
    meshes:DestroyMesh(mesh)
    refused("fra_engine_destroy_mesh", meshes.DestroyMesh, meshes, mesh)
    refused("normals has 1 entries, and 3", meshes.CreateMesh, meshes,
        { positions = vec3.array(3), normals = { 0, 0, 1 } })
    local texture = textures:CreateTextureFromFile(picture_path)
    assert(textures:CreateTextureFromMemory(bytes(picture_path), fra.ColorSpace.Linear) ~= texture)
    local material = materials:Create({ roughness = 0, normalTexture = texture })
    local info = materials:Get(material)
    assert(info.roughness == 0 and info.ior == 1.5 and info.normalTexture.texture == texture)
    assert(info.normalTexture.scale == fra.vec2(1))
    info.alphaMode = fra.AlphaMode.Mask
    materials:Update(material, info)
    assert(materials:Get(material).alphaMode == fra.AlphaMode.Mask)
    materials:Destroy(material)
    assert(materials:Get(materials:Create()).roughness == 0.5)
    refused("has no field colour", materials.Create, materials, { colour = BLUE })
    refused("baseColor is a list of 3", materials.Create, materials, { baseColor = { 1, 0, 0 } })
end

do -- scenes
    local scene, floor = fra.Scene.new(), fra.Scene.Instance.new({ mesh = quad })
    floor.mobility = fra.Mobility.Static
    local ids = scene:AddMany({ floor, { mesh = quad } })
    assert(#scene:AddMany({}) == 0 and scene:GetIds()[2] == ids[2])
    assert(scene:Get(ids[2]).mobility == fra.Mobility.Dynamic)
    scene:SetTransforms(ids, { at(1, 0, 0), at(2, 0, 0) })
    refused("2 and 3", scene.SetTransforms, scene, ids, mat4.array(3))
    refused("transforms has 1 entries, and 2", scene.SetTransforms, scene, ids, mat4.array(1), 2)
    refused("needs a count", scene.SetTransforms, scene, ids, mat4.array(3) + 1)
    refused("cannot convert", scene.SetTransform, scene, ids[1], vec3())
    refused("transform has 3 entries, and 16", scene.SetTransform, scene, ids[1], ffi.new("float[3]"))
    refused("transform is a null pointer", scene.SetTransform, scene, ids[1], ffi.new("float *"))
    scene:SetVisible(ids[2], false)
    scene:SetJointMatrices(ids[2], { mat4() })
    scene:SetMorphWeights(ids[2], { 0.5 })
    scene:Update(ids[1], scene:Get(ids[2]))
    assert(scene:Get(ids[1]).transform == at(2, 0, 0) and not scene:Get(ids[1]).visible)
    scene:Remove(ids[1])
    local message = refused("fra_scene_set_transform", function() scene:SetTransform(ids[1], mat4()) end)
    assert(message:find("^[^:]*program.lua:%d+: ") and fra.GetLastStatus() == fra.Status.InvalidId, message)
    refused("cannot convert", renderer.UploadScene, renderer, engine)
    scene:Destroy()
    scene:Destroy()
    refused("has been destroyed", scene.Clear, scene)
end

do -- lights
    local lights, white, down = renderer:GetLightService(), vec3(1), { 0, -1, 0 }
    local point = lights:AddLight(fra.MakePointLight({ 1, 2, 3 }, white, 9, 4))
    local spot = lights:AddLight(fra.MakeSpotLight(vec3(), down, white, 5, 0, 0.5, 2))
    local area = lights:AddLight(fra.MakeAreaLight(vec3(), down, { 1, 0, 0 }, 3, 2, white, 1))
    assert(lights:AddLight(fra.MakeDirectionalLight(down, white, 1)) == nil)
    assert(lights:GetLight(point).radius == 9 and lights:GetLight(point).type == fra.LightType.Point)
    assert(lights:GetLight(area).outerCutoff == 3 and lights:GetLight(area).halfHeight == 2)
    local cone = lights:GetLight(spot)
    assert(cone.innerCutoff == 1 and math.abs(cone.outerCutoff - math.cos(0.5)) < 1e-6)
    cone.castShadows, cone.direction.x = true, 1
    lights:UpdateLight(spot, cone)
    lights:UpdateLightPosition(spot, { 0, 8, 0 })
    cone = lights:GetLight(spot)
    assert(cone.castShadows and cone.position.y == 8 and cone.direction.x == 1)
    lights:RemoveLight(point)
    assert(not lights:GetLight(point) and lights:GetLightIds()[2] == area)
    lights:ClearLights()
end

do -- models
    local share, file = 0, bytes(model_path)
    local model = fra.Model.LoadFromMemory("cards", file, { progress = function(now) share = now end })
    assert(share == 1 and model:GetInfo().name == "cards" and not model:GetInfo().generator)
    assert(model:GetJson() == file)
    refused("mine", fra.Model.Load, model_path, { progress = function() error("mine") end })
    refused("absent.glb", fra.Model.Load, "absent.glb")
    local outside = '{"asset":{"version":"2.0"},"buffers":[{"uri":"a%20b.bin","byteLength":7}]}'
    -- Often enough for the compiler to look at the loop, and for callbacks to run out if they were not freed.
    for _ = 1, 1100 do
        local loaded = fra.Model.LoadFromMemory("x", outside,
            { threads = 1, readFile = function(path) return path end })
        assert(loaded:GetBuffer(0) == "a b.bin")
    end
    assert(select(2, model:GetPrimitiveIds(engine, 1, 0)) == model:GetMaterialId(engine, 1))
    model:Destroy()

    model = meshes:CreateModelFromFile(model_path)
    assert(model:GetStats().triangleCount == 4 and model:GetBounds() == vec3(-2, -1, 0))
    assert(model:FindClip("red") == 0 and not model:FindNode("absent") and model:GetClipInfo(1).name == "green")
    assert(model:GetPrimitiveInfo(0, 0).positions[0] == -1 and model:GetExtensionUsed(0) == "KHR_lights_punctual")
    assert(model:GetNodeInfo(1).transform == at(1, 0, 0) and model:GetCameraInfo(model:FindCamera("close")).node == 4)
    assert(fra.Camera.new():Frame(vec3(-1), vec3(1), 2):GetPosition().z > 1)
    refused("fra_model_get_joint", model.GetJoint, model, 0, 0)
    local scene = fra.Scene.new()
    local placement = model:Place(scene)
    model:GetCamera(0):Apply(renderer)
    renderer:GetLightService():SyncLights(placement)
    renderer:RequestPick(20, 8)
    frame(scene)
    assert(hues({ 12, 8 }, { 20, 8 }) == "rg")
    local picked = renderer:PollPick().instance
    assert(placement:FindNode(picked) == 1 and placement:GetNodeInstances(1)[1] == picked and not renderer:PollPick())
    placement:Play(0, false)
    placement:Update(0.5)
    assert(placement:GetNodeWorldTransform(0) == at(-1, 2.5, 0) and #placement:GetInstances() == 2)
    placement:CrossFade(1, true, 0.5)
    assert(placement:GetPlaybackInfo().clip == 1 and placement:GetPlaybackInfo().looping and placement:IsNodeVisible(0))
    placement:Stop()
    placement:SetNodeWeights(0, {})
    placement:SetNodeTransforms({ 0, 1 }, { at(1, 0, 0), at(-1, 0, 0) })
    frame(scene)
    assert(hues({ 12, 8 }, { 20, 8 }) == "gr")
end

do -- drawing, and stages
    local texture = textures:CreateTexture({ width = 1, height = 1 }, "\0\255\0\255")
    local material = materials:Create({ unlit = true, baseColorTexture = { texture = texture } })
    local billboards, overlay, red = renderer:GetBillboardDraw(), renderer:GetOverlayDraw(), { 255, 0, 0, 255 }
    local corners = { { color = red }, { position = { 0, 6 }, color = red }, { position = { 6, 0 }, color = red } }
    renderer:BeginFrame()
    renderer:GetAdvanced():UploadSceneInstances({ { mesh = quad, material = material } })
    billboards:HealthBar({ -3, -1, 0 }, 2, 1, 0.5, BLUE, { 1, 0, 0, 1 })
    billboards:Quads({ { position = { 3, -1, 0 }, color = BLUE } })
    billboards:Text(vec3(0, 9, 0), "out of view")
    billboards:Lines({ { 0, 9, 0 }, { 1, 9, 0 } })
    billboards:Line({ 0, 9, 0 }, { 1, 9, 0 })
    overlay:Rect(28, 0, 4, 4, BLUE)
    overlay:Images({ { texture = texture, position = { 22, 0 }, width = 3, height = 3 } })
    overlay:Triangles(corners, { 0, 1, 2 }, { { indexCount = 3 } })
    overlay:Triangles(corners, ffi.new("uint16_t[3]", 0, 1, 2), { { indexCount = 3, origin = { -8, 0 } } })
    renderer:EndFrame()
    assert(hues({ 16, 8 }, { 2, 12 }, { 6, 12 }, { 28, 12 }, { 30, 1 }, { 23, 1 }, { 1, 1 }, { 9, 1 }) == "grbbbgrr")
    assert(renderer:ReadRadiance()[(8 * 32 + 16) * 4 + 1] > 0.9)
    assert(fra.GetTextSize(20, "ab") == 2 * fra.GetTextCellSize(20))

    local Input = fra.PostProcessInput
    local cel = fra.PostProcessBuilder.new():SetName("Cel"):SetFragment(shader_path)
        :SetInputs({ Input.SceneColor, Input.Depth, Input.Normal }):SetPushConstantSize(20):Build()
    cel:SetPushConstants(ffi.new("struct { float ink[4], stops; }"))
    cel:SetPushConstants({ 0, 0, 0, 0, 1 })
    cel:BindMaterial(material)
    renderer:InsertFrameStage("Bloom", cel:MakeStage())
    cel:Destroy()
    local stages = renderer:GetFrameStages()
    assert(stages[#stages - 2].name == "Cel")
    renderer:ResetFrameStages()
    renderer:SetOutline({}, BLUE)
end

do -- culling
    local Culling, before, behind = fra.CullingSystem, fra.AABB({ -1, -1, 3 }, { 1, 1, 4 }), { -1, -1, -4, 1, 1, -3 }
    fra.Camera.new():LookAt({ 0, 0, 10 }, { 0, 0, 0 }):Apply(renderer, Culling)
    Culling.SubmitOccluderBox(fra.AABB(vec3(-5, -5, 0), vec3(5, 5, 1)))
    Culling:FinalizeOccluders()
    assert(Culling.IsVisible(before) and not Culling:IsVisible(behind) and Culling.GetStats().occlusionCulled == 1)
    assert(select(2, Culling.GetDepthBuffer()) == 256)
    Culling.Shutdown()
    assert(Culling.IsVisible(behind))

    local culler, frustum, boxes = fra.Culler.new(), fra.ViewFrustum.new(), fra.AABB.array(2)
    local wall, triangles = { -5, -5, 0, 5, -5, 0, 5, 5, 0, -5, 5, 0 }, { 0, 1, 2, 0, 2, 3 }
    frustum:ExtractFromVP(renderer:GetViewProjection())
    assert(frustum:IsVisible(behind) and not frustum:IsVisible({ 0, 0, 20, 1, 1, 21 }))
    boxes[0], boxes[1] = before, behind
    for _, submit in ipairs({
        function() culler:SubmitOccluderTriangles(wall, 4, triangles, 6) end,
        function() culler:SubmitOccluderMeshes({ culler:AddMesh(wall, triangles) }, { mat4() }) end,
        function() culler:SubmitOccluderMesh(culler:AddMesh(wall, triangles)) end,
        function() culler:SubmitOccluderBoxes({ { -5, -5, 0, 5, 5, 1 } }) end,
    }) do
        culler:BeginFrame(frustum, renderer:GetViewProjection(), { 0, 0, 10 })
        submit()
        culler:FinalizeOccluders()
        local list, array = culler:TestBoxes({ before, behind }), culler:TestBoxes(boxes, ffi.new("bool[2]"))
        assert(list[1] and not list[2] and array[0] and not array[1] and culler:TestBoxesFrustumOnly(boxes)[2])
    end
end

do -- events
    local events, order, once = fra.EventManager.new(), "", nil
    once = events:Subscribe(fra.KeyPressedEvent, function(event)
        events:Unsubscribe(once)
        events:Subscribe(fra.KeyPressedEvent, function() order = order .. "later " end)
        order = order .. (event.key == fra.FindKey("w") and event.modifiers.shift and "once " or "wrong ")
    end)
    for _ = 1, 2 do
        events:Dispatch({ kind = fra.EventKind.KeyDown, key = fra.Key.W, shift = true })
    end
    assert(order == "once later ")
end

do -- an application with four more windows, each of which closes at another moment of a frame
    local app = fra.AbstractApplication.new(function(options)
        options:SetWidth(48):SetHeight(32):SetVSync(false):SetValidation(true):SetIblIntensity(0)
    end)
    local main, moments, steps = app:GetMainServiceProvider(), {}, ""
    function app:StartUp()
        for moment = 1, 4 do
            local window = self:CreateWindow(function(options) options:SetWidth(40) end)
            assert(window:GetWidth() == 40 and window:GetHeight() == 32 and window:GetModifiers().shift == false)
            assert(not window:IsKeyDown(fra.Key.W) and not window:IsFullscreen() and window:GetScaleFactor() > 0)
            assert(self:GetWindowServices(window):GetService(fra.LightService):AddLight({}))
            moments[window] = moment
        end
        assert(main:GetService(fra.LightService):GetLightCount() == 0)
    end
    function app:Update()
        self.mRenderer:BeginFrame()
        if self.mRenderer:GetFrameCount() == 1 then
            refused("has closed", self.GetRenderer, self, (next(moments)))
            self.mWindow:Close()
        end
        self.mRenderer:EndFrame()
        steps = steps .. "main "
    end
    function app:UpdateSecondaryWindow(window)
        local own = self:GetRenderer(window)
        for moment, step in ipairs({ own.BeginFrame, own.EndScene, own.Present, own.WaitIdle }) do
            if moment == moments[window] then
                window:Close()
            end
            step(own)
        end
        steps = steps .. (window:IsRunning() and "o" or "x")
    end
    app:Run()
    assert(steps == "main xxxxmain " and main:GetService(fra.Engine):GetInfo().validationErrors == 0, steps)
end

assert(engine:GetInfo().validationErrors == 0)
