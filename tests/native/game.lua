-- What a game needs besides meshes, from Lua, as in game.cpp. It takes the checkout's folder.
local fra = require("fra")

local engine = fra.Engine.new({ validation = true })
local renderer = fra.Renderer.new(engine, 16, 16, { iblIntensity = 0 })
renderer:SetLightingQuality(fra.Quality.Off)
renderer:SetTaaQuality(fra.Quality.Off)

local function show()
    renderer:BeginFrame()
    renderer:EndFrame()
    local pixels = renderer:ReadRadiance()
    return pixels[4 * 120], pixels[4 * 120 + 1], pixels[4 * 120 + 2]
end

local emitter = renderer:AddEmitter({ drag = 2, additive = true, lit = false })
renderer:UpdateEmitter(emitter, { softness = 0 })
renderer:SetEmitterCurve(emitter, { { color = { 3, 0, 0, 1 } } })
renderer:SetParticles(emitter, { { position = { 0, 0, -5 }, width = 200, color = { 1, 1, 1, 1 } } })
io.write(("particles %.1f %.1f %.1f, "):format(show()))
print(("%d of %.1f"):format(renderer:GetParticleCount(emitter), renderer:GetEmitter(emitter).drag))
renderer:RemoveEmitter(emitter)

local fog = renderer:AddFogVolume({ density = 99, emission = { 0, 2, 0 }, softness = 0 })
print(("fog %.1f %.1f %.1f"):format(show()))
renderer:RemoveFogVolume(fog)

renderer:GetIBLService():SetEnvironmentAtmosphere({ toSun = { 0, 1, 0 } })
renderer:GetIBLService():SetIntensity(1)
renderer:UpdateCamera(fra.Camera.new({ aperture = 0.1 }):LookAt({ 0, 0, 0 }, { 0, 1, 1 }))
local red, _, blue = show()
print("sky is " .. (blue > 1.5 * red and "blue" or "grey"))

local style = { font = engine:CreateFontFromFile(arg[1] .. "tests/fonts/bars.ttf"), fontSize = 20, lineHeight = 1 }
renderer:GetOverlayDraw():Paragraph(0, 0, style, "VAV")
print(("text %.0f %.0f"):format(engine:MeasureParagraph(style, "VAV")))

local scene, model = fra.Scene.new(), fra.Model.Load(arg[1] .. "examples/models/robot.gltf")
local robot = model:Place(scene)
local walk = robot:AddClip(model, model:FindClip("Walk"))
robot:SetLayer(0, {})
robot:SetBlendSpace(0, { { clip = walk } })
robot:SetRootMotion(model:FindNode("Hips"))
robot:AddEvent(walk, 0.25, 7)
fra.UpdatePlacements({ robot }, 0.5, 2)
robot:LookAt({ node = model:FindNode("Head"), target = { 0, 1.55, 9 } })
local way = robot:TakeRootMotion() * fra.vec4(0, 0, 0, 1)
print(("walked %.2f, event %d, phase %.1f"):format(way.z, robot:GetEvents()[1], robot:GetLayerPhase(0)))

local caster = fra.RayCaster.new(engine, scene)
local hits = caster:CastMany({ { origin = { 0, 1.7, 5 } }, { origin = { 0, 9, 5 } } })
local down = caster:Cast({ origin = { 0, 3, 0 }, direction = { 0, -1, 0 } })
print(("head at %.1f, %d of 2 rays"):format(down.distance, (hits[1] and 1 or 0) + (hits[2] and 1 or 0)))
