-- Views and layers from Lua, as in views.cpp. It prints what each half shows, at each step.
local fra = require("fra")

local engine, scene, Off = fra.Engine.new({ validation = true }), fra.Scene.new(), fra.Quality.Off
local renderer = fra.Renderer.new(engine, 16, 8, {
    background = fra.Background.Color, iblIntensity = 0, ambient = { 0, 0, 0 },
    ssaoQuality = Off, taaQuality = Off, bloomQuality = Off,
})
renderer:UpdateCamera({ 0, 0, 2 }, { 0, 0, 0 })

local function show()
    renderer:BeginFrame()
    scene:Upload(renderer)
    renderer:EndFrame()
    local pixels = renderer:ReadRadiance()
    local function at(x)
        local first = (4 * 16 + x) * 4
        return ("%.1f %.1f %.1f"):format(pixels[first], pixels[first + 1], pixels[first + 2])
    end
    print(at(4) .. ", " .. at(12))
end

local mesh = engine:GetMeshPool():CreateMesh({ positions = { { -9, -9, 0 }, { 9, -9, 0 }, { 0, 9, 0 } } })
local materials = engine:GetMaterialPool()
scene:Add({ mesh = mesh, material = materials:Create({ roughness = 1, specular = 0 }), layers = 1 + 2 })
for layers, color in ipairs({ { 1, 0, 0 }, { 0, 1, 0 } }) do
    local light = fra.MakeDirectionalLight({ 0, 0, -1 }, color, math.pi)
    light.layers = layers
    renderer:GetLightService():AddLight(light)
end

-- A setter keeps what its table lacks.
renderer:UpdateView(renderer:GetMainView(), { rectangle = { 0, 0, 0.5, 1 } })
renderer:UpdateView(renderer:GetMainView(), { layers = 1 + 4 })
local right = renderer:AddView({ rectangle = { 0.5, 0, 0.5, 1 }, layers = 2 })
assert(renderer:GetView(right).layers == 2 and renderer:GetViewTexture(right) == 0)
assert(renderer:GetViewProjectionOf(right)[0] == renderer:GetViewProjection()[0])
show()

-- It looks away, at a background of its own.
renderer:SetViewCamera(right, renderer:GetViewCamera(right):LookAt({ 0, 0, 2 }, { 0, 0, 9 }))
renderer:ResetViewHistory(right)
renderer:SetViewSettings(right, { backgroundColor = { 0, 0, 1, 1 } })
assert(renderer:GetViewSettings(right).backgroundColor.z == 1)
show()

-- A screen in front of the wall shows that.
renderer:UpdateView(right, { target = fra.ViewTarget.Radiance, textureWidth = 4, textureHeight = 4 })
local screen = materials:Create({ unlit = true, baseColorTexture = { texture = renderer:GetViewTexture(right) } })
scene:SetLayers({ scene:Add({ mesh = mesh, material = screen, transform = fra.mat4.translation(0, 0, 1) }) }, 4)
show()

renderer:SetViewSettings(right, nil)
show()
renderer:RemoveView(right)
show()
assert(engine:GetInfo().validationErrors == 0)
