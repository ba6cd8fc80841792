-- As moving.c.
local ffi = require("ffi")
local fra = require("fra")

local COUNT, FRAMES = 10000, 300
local engine, scene, mat4 = fra.Engine.new(), fra.Scene.new(), fra.mat4
local mesh = engine:GetMeshPool():CreateMesh({ positions = { 0, 0, 0, 1, 0, 0, 0, 1, 0 } })
local ids, transforms = ffi.new("FraInstanceId[?]", COUNT), mat4.array(COUNT)
for index = 0, COUNT - 1 do
    ids[index], transforms[index] = scene:Add({ mesh = mesh }), mat4()
end

---@param move fun(frame: integer)
---@return number
local function fastest(move)
    local least = math.huge
    for frame = 1, FRAMES do
        local start = os.clock()
        move(frame)
        least = math.min(least, (os.clock() - start) * 1e6)
    end
    return least
end

local each = fastest(function(frame)
    for index = 0, COUNT - 1 do
        scene:SetTransform(ids[index], mat4.translation(index, frame, 0))
    end
end)
local all = fastest(function(frame)
    for index = 0, COUNT - 1 do
        transforms[index]:setTranslation(index, frame, 0)
    end
    scene:SetTransforms(ids, transforms)
end)
print(("%.0f %.0f"):format(each, all))
