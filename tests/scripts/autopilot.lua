-- Plays the example game as a person would: it only turns, and presses W and Space.
require "ascent"

local game_update = update
local route = engine.find_objects_by_prefix("step_")
route[#route + 1] = engine.find_object("goal_pad")
local reached = 0

-- Faces an object, and gives how far away and how far above the feet its top is.
local function face(id)
    local x, y, z = engine.get_camera_position()
    local left, _, back, right, top, front = engine.get_object_bounds(id)
    local target_x, target_z = (left + right) / 2, (back + front) / 2
    engine.look_at(target_x, y - 0.6, target_z)
    return math.sqrt((target_x - x) ^ 2 + (target_z - z) ^ 2), top - (y - 1.65)
end

function update(dt)
    game_update(dt)
    local ground = engine.get_player_ground()
    if ground ~= 0 then
        reached = 0
        for index, id in ipairs(route) do
            reached = id == ground and index or reached
        end
    end
    if reached == #route then
        return engine.get_var("ascent.best") and engine.quit()
    end
    local from_middle = reached > 0 and face(route[reached]) or 0
    local distance, rise = face(route[reached + 1])
    local limit = reached + 1 == #route and 5.6 or 4.6
    local walk, jump = distance > 0.5, false
    if ground ~= 0 and reached > 0 and (distance + from_middle > limit + 0.4 or rise > 1.0) then
        -- Out of reach: wait in the middle of this platform.
        walk = face(route[reached]) > 0.3
    elseif ground ~= 0 then
        jump = distance < limit - 1.2 or from_middle > 1.2 and distance < limit - 0.8
    end
    engine.set_key_down("w", walk)
    engine.set_key_down("space", jump)
end
