-- Prints the colour of a triangle that reads its fourth set of coordinates, at rest and morphed.
local fra = require("fra")

local function thrice(value)
    return { value, value, value }
end

local engine, scene = fra.Engine.new(), fra.Scene.new()
local mesh = engine:GetMeshPool():CreateMesh({
    positions = { -50, -50, -2, 50, -50, -2, 0, 50, -2 },
    colors = thrice(fra.vec4(1, 1, 1, 1)),
    moreUvs = { thrice(fra.vec2(0.75, 0)), thrice(fra.vec2(0.25, 0)) },
    morphTargets = {
        { colors = thrice(fra.vec4(0, -0.5, 0, 0)), moreUvs = { thrice(fra.vec2(0, 0)), thrice(fra.vec2(0.5, 0)) } },
    },
})
local texture = engine:GetTexturePool():CreateTexture({ width = 2, height = 1 }, "\255\0\0\255\0\255\0\255")
local material = engine:GetMaterialPool():Create({ unlit = true, baseColorTexture = { texture = texture, uvSet = 3 } })
local id = scene:Add({ mesh = mesh, material = material })

for weight = 0, 1 do
    local renderer = fra.Renderer.new(engine, 8, 8)
    scene:SetMorphWeights(id, { weight })
    renderer:BeginFrame()
    renderer:UploadScene(scene)
    renderer:EndFrame()
    local pixels = renderer:ReadRadiance()
    print(("%.2g %.2g %.2g"):format(pixels[0], pixels[1], pixels[2]))
end
