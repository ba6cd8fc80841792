-- Every object whose name starts with "gem" spins, and vanishes when the player touches it.

local gems = {}

---@type ObjectId[]
local all = {}
local collected = 0

function gems.init()
    all = engine.find_objects_by_prefix("gem")
end

function gems.reset()
    collected = 0
    for _, id in ipairs(all) do
        engine.set_object_solid(id, false)
        engine.set_object_visible(id, true)
    end
end

---@param time number
function gems.update(time)
    for _, id in ipairs(all) do
        engine.set_object_rotation(id, 0, time * 2, 0)
        if engine.is_object_visible(id) and engine.player_overlaps_object(id) then
            engine.set_object_visible(id, false)
            collected = collected + 1
        end
    end
end

---@return integer
function gems.collected()
    return collected
end

---@return integer
function gems.total()
    return #all
end

return gems
