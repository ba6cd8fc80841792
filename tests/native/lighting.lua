-- Traced light from Lua, as in lighting.cpp. It prints the light on a floor under the edge of a roof.
local fra = require("fra")

local engine, scene = fra.Engine.new({ validation = true }), fra.Scene.new()
local renderer = fra.Renderer.new(engine, 16, 16, { iblIntensity = 0, giSamples = 0 })
renderer:UpdateCamera({ 0, 0, 0.5 }, { 0, 0, 0 })

local function show()
    for _ = 1, 16 do
        renderer:BeginFrame()
        scene:Upload(renderer)
        renderer:EndFrame()
    end
    local pixels, mean = renderer:ReadRadiance(), 0
    for index = 0, 255 do
        mean = mean + pixels[4 * index] / 256
    end
    print(mean < 0.01 and "dark" or mean < 0.9 and "dim" or "lit")
end

local material = engine:GetMaterialPool():Create({ roughness = 1, specular = 0 })
local floor, roof = { { -9, -9, 0 }, { 9, -9, 0 }, { 0, 9, 0 } }, { { 1, -99, 9 }, { 1, 99, 9 }, { -99, 0, 9 } }
for _, positions in ipairs({ floor, roof }) do
    scene:Add({ mesh = engine:GetMeshPool():CreateMesh({ positions = positions }), material = material })
end
local sun = fra.MakeDirectionalLight({ 0, 0, -1 }, { 1, 1, 1 }, math.pi)
sun.castShadows = true
local id = renderer:GetLightService():AddLight(sun)
show()

renderer:GetLightService():UpdateLight(id, { sourceRadius = 0.5 })
show()

renderer:SetLightingQuality(fra.Quality.Off)
print(("%.2f"):format(renderer:GetSettings().ambient.x))
