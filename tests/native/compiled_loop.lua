-- Prints the bytes that Lua allocates in a frame that moves 10,000 instances, in each of five ways. The interpreter
-- would allocate a matrix or a pointer for each instance, so a small figure also shows that the loop is compiled.
local fra = require("fra")

local COUNT, FRAMES = 10000, 4
local engine, scene = fra.Engine.new(), fra.Scene.new()
local renderer = fra.Renderer.new(engine, 8, 8, { iblIntensity = 0 })
local mesh = engine:GetMeshPool():CreateMesh({ positions = { 0, 0, 0, 1, 0, 0, 0, 1, 0 } })
local ids, transforms, mat4 = {}, fra.mat4.array(COUNT), fra.mat4
for index = 1, COUNT do
    ids[index] = scene:Add({ mesh = mesh })
end

local function measure(move)
    local before
    for frame = 1, FRAMES * 2 do
        if frame == FRAMES + 1 then
            collectgarbage("stop")
            before = collectgarbage("count")
        end
        renderer:BeginFrame()
        move(frame)
        scene:Upload(renderer)
        renderer:EndFrame()
        assert(renderer:GetStats().uploadedInstances == COUNT)
    end
    print(math.floor((collectgarbage("count") - before) * 1024 / FRAMES))
    collectgarbage("restart")
    assert(scene:Get(ids[COUNT]).transform:getTranslation() == fra.vec3(COUNT, FRAMES * 2, 9))
end

measure(function(frame)
    for index = 1, COUNT do
        scene:SetTransform(ids[index], mat4.translation(index, frame, 9))
    end
end)
measure(function(frame)
    for index = 1, COUNT do
        transforms[index - 1] = mat4.translation(index, frame, 9)
    end
    scene:SetTransforms(ids, transforms)
end)
measure(function(frame)
    for index = 1, COUNT do
        local position = fra.vec3(index, 0, 9) + fra.vec3(0, 1, 0) * frame
        local place = mat4.translation(position.x, position.y, position.z)
        scene:SetTransform(ids[index], place * mat4.rotation(frame, 0, 1, 0))
    end
end)
for _, first in ipairs({ 1, 0 }) do
    -- A list of numbers, and then C floats.
    local matrix = { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 9, 1 }
    matrix = first == 1 and matrix or require("ffi").new("float[?]", 16, matrix)
    measure(function(frame)
        for index = 1, COUNT do
            matrix[first + 12], matrix[first + 13] = index, frame
            scene:SetTransform(ids[index], matrix)
        end
    end)
end
