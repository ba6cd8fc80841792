-- Moves the level's platforms by their groups. In the editor, put a platform into one and it moves too.

local platforms = {}

---@alias Motion fun(id: ObjectId, x: number, y: number, z: number, time: number)

---@type table<string, Motion>
local motions = {
    sliders = function(id, x, y, z, time)
        local outward = 1 + 0.25 * math.sin(time * 1.1 + y)
        engine.set_object_position(id, x * outward, y, z * outward)
    end,
    lifts = function(id, x, y, z, time)
        engine.set_object_position(id, x, y + 1.5 - 1.5 * math.cos(time * 0.9), z)
    end,
    turntables = function(id, _, _, _, time)
        engine.set_object_rotation(id, 0, time * 0.8, 0)
    end,
}

---@type { id: ObjectId, motion: Motion, home: number[] }[]
local moving = {}

function platforms.init()
    moving = {}
    for group, motion in pairs(motions) do
        for _, id in ipairs(engine.find_objects_in_group(group)) do
            moving[#moving + 1] = { id = id, motion = motion, home = { engine.get_object_position(id) } }
        end
    end
end

---@param time number
function platforms.update(time)
    for _, platform in ipairs(moving) do
        local x, y, z = table.unpack(platform.home)
        platform.motion(platform.id, x, y, z, time)
    end
end

---Puts them back, so that a reloaded script finds their homes.
function platforms.shutdown()
    for _, platform in ipairs(moving) do
        engine.set_object_position(platform.id, table.unpack(platform.home))
    end
end

return platforms
