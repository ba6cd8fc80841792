-- Data that changes, from Lua, as in changing.cpp. It prints the colour in the middle after each change.
local fra = require("fra")

local FIRST = [[
    layout(location = 0) out vec4 color; layout(binding = 0) readonly buffer B { float value; };
    void main() { color = vec4(value); }]]
local SECOND = [[
    layout(location = 0) in vec2 uv; layout(location = 0) out vec4 color;
    layout(binding = 0) uniform sampler2D first; layout(binding = 1) uniform sampler2D own;
    layout(binding = 2) uniform sampler2D scene;
    void main() { color = vec4(texture(first, uv).r, texture(own, uv).g, texture(scene, uv).b, 1); }]]

local engine, scene = fra.Engine.new({ validation = true }), fra.Scene.new()
local renderer = fra.Renderer.new(engine, 16, 16, { iblIntensity = 0 })
renderer:SetLightingQuality(fra.Quality.Off)
renderer:SetTaaQuality(fra.Quality.Off)
renderer:UpdateCamera({ 0, 0, 1 }, { 0, 0, 0 })

local function show()
    renderer:BeginFrame()
    scene:Upload(renderer)
    renderer:EndFrame()
    local pixels = renderer:ReadRadiance()
    print(("%.1f %.1f %.1f"):format(pixels[4 * 136], pixels[4 * 136 + 1], pixels[4 * 136 + 2]))
end

local materials, corners = engine:GetMaterialPool(), { { -9, -9, 0 }, { 9, -9, 0 }, { 0, 9, 0 } }
local texture = engine:GetTexturePool():CreateTexture({ width = 1, height = 1 }, "\255\0\0\255")
local mesh = engine:GetMeshPool():CreateMesh({ positions = corners, dynamic = true })
local shader = materials:CreateShader("glow", [[uniform sampler2D map; uniform vec2 share;
    void surface(inout Surface it) { it.emissive = texture(map, it.uv).rgb * share.y * it.data[7]; }]])
local material = materials:Create({ baseColor = { 0, 0, 0, 1 }, specular = 0, shader = shader })
materials:SetTexture(material, "map", { texture = texture })
materials:SetParameter(material, "share", fra.vec2(0, 0.25))
local id = scene:Add({ mesh = mesh, material = materials:Copy(material), data = { 0, 0, 0, 0, 0, 0, 0, 2 } })
assert(scene:Get(id).data[8] == 2 and materials:GetParameter(material, "share").y == 0.25)
scene:SetTints({ id }, { { 1, 1, 1, 1 } })
scene:SetEmissions({ id }, { 1 })
show()

engine:GetTexturePool():UpdateTexture(texture, nil, "\0\255\0\255")
show()
engine:GetMeshPool():UpdateMesh(mesh, { firstVertex = 2, positions = { { 0, -5, 0 } } })
show()
engine:GetMeshPool():UpdateMesh(mesh, { positions = corners })
local glow = materials:Create({ baseColor = { 0, 0, 0, 1 }, emissive = { 0, 0, 2 } })
renderer:AddDecal({ material = glow, instance = id })
show()

local Input = fra.PostProcessInput
local first = fra.PostProcessBuilder.new():SetSource(FIRST):SetInputs({ Input.Buffer }):SetOutput("first", 0.5):Build()
local second = fra.PostProcessBuilder.new():SetSource(SECOND)
    :SetInputs({ Input.Image, Input.Texture, Input.SceneColor }):Build()
first:SetBuffer(0, { 3 })
second:SetImage(0, "first")
second:SetTexture(1, { texture = texture, wrapU = fra.Wrap.Clamp })
renderer:InsertFrameStage("Bloom", first:Join(second))
show()
