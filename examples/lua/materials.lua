-- An island with five material shaders. It takes the folder examples/materials, and writes materials.png.
local fra = require("fra")

---@alias Shape fun(u: number, v: number): fra.vec3

local SIDE = 48
local folder = assert(arg[1], "usage: luajit materials.lua FOLDER")
local engine, scene = fra.Engine.new(), fra.Scene.new()
local materials = engine:GetMaterialPool()

---@type Shape
local function island(u, v)
    local x, z = 12 * u - 6, 12 * v - 6
    local hill = math.exp(-(x + 1.6) ^ 2 - (z + 1) ^ 2)
    return fra.vec3(x, 1.3 * math.exp(-((x * x + z * z) / 12) ^ 2) + 1.6 * hill - 0.9, z)
end

---@type Shape
local function sea(u, v)
    return fra.vec3(12 * u - 6, 0, 12 * v - 6)
end

---@type Shape
local function ball(u, v)
    local ring, around = 0.6 * math.sin(math.pi * v), 2 * math.pi * u
    return fra.vec3(ring * math.sin(around), 0.6 * math.cos(math.pi * v), ring * math.cos(around))
end

--- A zigzag, whose teeth are blades.
---@type Shape
local function grass(u, v)
    local blade = math.floor(u * SIDE + 0.5)
    return fra.vec3(2.4 * u - 1.2, (1 - v) * (blade % 2) * 0.6, 0.1 * math.sin(blade * 2.1))
end

---@param shape Shape
---@param material fra.MaterialHandle
---@param place number[]
---@return fra.InstanceHandle
local function add(shape, material, place)
    local vertices, indices = {}, {}
    for at = 0, (SIDE + 1) ^ 2 - 1 do
        local u, v = at % (SIDE + 1) / SIDE, math.floor(at / (SIDE + 1)) / SIDE
        local point = shape(u, v)
        local normal = (shape(u, v + 0.005) - point):cross(shape(u + 0.005, v + 0.001) - point)
        vertices[at + 1] = { position = point, normal = normal, texCoord = { u, v } }
        for _, step in ipairs(u < 1 and v < 1 and { 0, SIDE + 1, SIDE + 2, 0, SIDE + 2, 1 } or {}) do
            indices[#indices + 1] = at + step
        end
    end
    local mesh = engine:GetMeshPool():CreateMesh(vertices, indices)
    local transform = { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, place[1], place[2], place[3], 1 }
    return scene:Add({ mesh = mesh, material = material, transform = transform })
end

---@param name string
---@param info fra.MaterialCreateInfo
---@return fra.MaterialHandle
local function shaded(name, info)
    info.shader, info.doubleSided = materials:CreateShaderFromFile(folder .. "/" .. name .. ".glsl"), true
    return materials:Create(info)
end

local texels = {}
for at = 0, 32 * 32 - 1 do
    texels[at + 1] = string.char(190 + at * at % 61):rep(3) .. "\255"
end
local speckles = engine:GetTexturePool():CreateTexture({ width = 32, height = 32 }, table.concat(texels))
local ground, toon = shaded("terrain", {}), shaded("toon", { baseColor = { 0.9, 0.1, 0.05, 1 } })
materials:SetTexture(ground, "detail", speckles)
materials:SetParameter(toon, "bands", 2)
add(island, ground, { 0, 0, 0 })
add(sea, shaded("water", { transmission = 1 }), { 0, 0, 0 })
add(grass, shaded("wind", { baseColor = { 0.3, 0.6, 0.05, 1 } }), { -0.4, 0.25, 1.7 })
add(ball, toon, { 0.2, 1, 0 })
local burning = shaded("dissolve", { alphaMode = fra.AlphaMode.Mask, baseColor = { 0.1, 0.1, 0.6, 1 } })
local ember = add(ball, burning, { 1.6, 1, 0.2 })

local renderer = fra.Renderer.new(engine, 320, 180)
renderer:UpdateCamera({ 0, 3, 5 }, { 0, 0.3, 0.5 })
local sun = fra.MakeDirectionalLight({ 0.7, -1, -0.4 }, { 1, 1, 1 }, 3)
sun.castShadows = true
renderer:GetLightService():AddLight(sun)
renderer:SetTimeStep(1 / 60)

for frame = 0, 11 do
    scene:SetData({ ember }, { { 0.4 + 0.005 * frame, 0, 0, 0, 0, 0, 0, 0 } })
    renderer:BeginFrame()
    scene:Upload(renderer)
    renderer:EndFrame()
end
renderer:SavePng("materials.png")
