-- Save this file while the game runs, and it takes effect at once.

---@type integer
local thrown = 0

function init()
    thrown = engine.get_var("thrown", 0)
end

local function throw()
    local x, y, z = engine.get_camera_position()
    local dx, dy, dz = engine.get_camera_direction()
    local ball = engine.spawn_object("sphere", x + dx, y + dy, z + dz)
    engine.set_object_scale(ball, 0.3)
    engine.set_object_color(ball, 0.9, 0.3, 0.05)
    engine.set_component(ball, "collider", { shape = "sphere", bounce = 0.5 })
    engine.set_component(ball, "body", { mass = 5, velocity = { dx * 15, dy * 15, dz * 15 } })
    thrown = thrown + 1
    engine.set_var("thrown", thrown)
end

function update()
    if engine.was_action_pressed("throw") then throw() end
    if engine.was_action_pressed("quit") then engine.quit() end
    if select(2, engine.get_camera_position()) < -50 then engine.load_scene(engine.get_scene_name()) end
    engine.draw_text("Click to throw. Thrown: " .. thrown, 24, 20)
end
