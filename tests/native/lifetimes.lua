-- Objects end in every order, by Destroy and by the collector, and those that are left go on working.
local ffi = require("ffi")
local fra = require("fra")

local model_path = ...
local NAMES = { "engine", "renderer", "scene", "model", "placement" }

local function make(engine)
    local all = { engine = engine, scene = fra.Scene.new(), model = fra.Model.Load(model_path) }
    all.renderer = fra.Renderer.new(engine, 8, 8, { iblIntensity = 0 })
    all.placement = all.model:Place(engine, all.scene)
    return all
end

math.randomseed(1)
for round = 1, #NAMES * 2 do
    local all, left = make(fra.Engine.new()), { unpack(NAMES) }
    while #left > 0 do
        -- Each kind goes first in two rounds.
        local name = table.remove(left, #left == #NAMES and round % #NAMES + 1 or math.random(#left))
        if round > #NAMES then
            all[name]:Destroy()
        end
        all[name] = nil
        collectgarbage()
        if all.placement then
            all.placement:SetTransform(fra.mat4.translation(#left, 0, 0))
            assert(all.placement:GetNodeWorldTransform(1)[12] == #left + 1)
        end
        if all.renderer and all.scene then
            all.scene:Upload(all.renderer)
        end
    end
end

-- A temporary model can be placed without naming the only engine, and what it made outlives it.
do
    local only, scene = fra.Engine.new(), fra.Scene.new()
    fra.Model.Load(model_path):Place(scene)
    collectgarbage()
    collectgarbage()
    scene:Upload(fra.Renderer.new(only, 8, 8))
    local second = fra.Engine.new()
    local placed, message = pcall(function() fra.Model.Load(model_path):Place(scene) end)
    assert(not placed and message:find("several engines"), message)
    second:Destroy()
    fra.Model.Load(model_path):Place(scene)
    assert(scene:GetCount() == 4)
end

-- The collector frees what was let go of, and a part keeps its owner.
local engine = fra.Engine.new()
local lights = make(engine).renderer:GetLightService()
local function held()
    collectgarbage()
    collectgarbage()
    engine:WaitIdle()
    return engine:GetInfo().memoryBytes
end
do
    local large = fra.Renderer.new(engine, 1500, 1500, { iblIntensity = 0, ssaoQuality = 0, bloomQuality = 0 })
    large:BeginFrame()
    large:EndFrame()
    lights.most = held()
end
assert(held() < lights.most and lights:AddLight({}))

-- A model lives as long as a pointer into it, and from the first id that it gives until Unload or Destroy.
local models = setmetatable({}, { __mode = "v" })
local function ask(name, method, ...)
    local model = fra.Model.Load(model_path)
    models[name] = model
    return (model[method](model, ...))
end
local pointers = { ask("positions", "GetPrimitiveInfo", 0, 0).positions, ask("copies", "GetNodeInfo", 0).copies }
local mesh, material = ask("mesh", "GetPrimitiveIds", engine, 0, 0), ask("material", "GetMaterialId", engine, 0)
held()
assert(models.positions and models.copies and pointers[1][0] == -1 and pointers[2][0] == 1)
assert(engine:GetMeshPool():GetMeshBounds(mesh).x == -1 and engine:GetMaterialPool():Get(material).baseColor.x == 0.5)
pointers[1], pointers[2] = nil, nil
models.mesh:Unload(engine)
models.material:Destroy()
held()
assert(next(models) == nil)

-- A renderer that outlives its engine's object keeps those models too.
do
    local other = fra.Engine.new()
    lights.last = fra.Renderer.new(other, 8, 8)
    ask("drawn", "GetPrimitiveIds", other, 0, 0)
    other:Destroy()
end
held()
assert(models.drawn)

-- A finalizer of the user's may run after the object's own.
local late
do
    local guard, scene = ffi.new("int[1]"), nil
    ffi.gc(guard, function() late = { pcall(scene.GetCount, scene) } end)
    scene = fra.Scene.new()
end
held()
assert(late[1] and late[2] == 0 or late[2]:find("has been destroyed"))

-- These are left to the end of the state, in the middle of a frame.
lights.kept = make(engine)
lights.kept.renderer:BeginFrame()
