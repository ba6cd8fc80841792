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
