-- Plays Courier by its keys, from the title to the end. It stands in for each level's own script.
require "game"
local hero, game_update = require "hero", update

---@return ObjectId
local function goal()
    return engine.find_objects_in_group("parcels")[1] or engine.find_object("exit")
end

---@param dt number
function update(dt)
    local screen = engine.get_object_extras(engine.find_object("start")).screen
    local x, _, z = engine.get_object_position(hero.id)
    local to_x, _, to_z = engine.get_object_position(goal())
    for key, is_down in pairs { a = to_x < x - 0.2, d = to_x > x + 0.2, w = to_z < z - 0.2, s = to_z > z + 0.2 } do
        engine.set_key_down(key, is_down)
    end
    engine.set_key_down("enter", screen == "title" and engine.get_time() > 0.5)
    game_update(dt)
    if screen == "end" then
        local fallen = 0
        for _, crate in ipairs(engine.find_objects_in_group("crates")) do
            if select(2, engine.get_object_position(crate)) < 0.6 then fallen = fallen + 1 end
        end
        print(engine.get_scene_name(), engine.is_exported(), fallen > 3)
        engine.quit()
    end
end
