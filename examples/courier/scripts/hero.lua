-- The robot, and the camera behind it.

local hero = { id = 0 }

local SPEED, JUMP, DISTANCE = 4, 7.5, 5
---@type number, number, number
local yaw, pitch, facing = 0, -0.35, math.pi

---@param start ObjectId
function hero.spawn(start)
    local x, y, z = table.unpack(engine.get_object_extras(start).hero or { engine.get_object_position(start) })
    hero.id = engine.spawn_model("models/robot.gltf", x, y, z)
    engine.set_component(hero.id, "character", { radius = 0.35 })
end

-- A reload removes what was spawned, and the next robot is to stand where this one does.
---@param start ObjectId
function hero.remember(start)
    engine.set_object_extra(start, "hero", { engine.get_object_position(hero.id) })
end

---@param negative string
---@param positive string
---@return number
local function axis(negative, positive)
    return engine.get_action_value(positive) - engine.get_action_value(negative)
end

---@param dt number
local function steer(dt)
    local across, down = engine.get_mouse_motion()
    yaw = yaw - across * 0.003 - axis("turn_left", "turn_right") * 2.5 * dt
    pitch = math.max(-1.2, math.min(0.3, pitch - down * 0.003))

    local right, back = axis("left", "right"), axis("forward", "back")
    local pace = SPEED / math.max(1, math.sqrt(right ^ 2 + back ^ 2))
    local x, z = right * math.cos(yaw) + back * math.sin(yaw), back * math.cos(yaw) - right * math.sin(yaw)
    local jumps = engine.was_action_pressed("jump") and engine.get_character_ground(hero.id) ~= 0
    engine.move_character(hero.id, x * pace, z * pace, jumps and JUMP or 0)
    if jumps then engine.play_sound("sounds/jump.wav", { object = hero.id }) end
    if x ~= 0 or z ~= 0 then
        local turn = (math.atan(x, z) - facing + math.pi) % (2 * math.pi) - math.pi
        facing = facing + turn * math.min(1, 12 * dt)
    end
end

---@param dt number
---@param is_steered boolean
function hero.update(dt, is_steered)
    if is_steered then steer(dt) end
    engine.set_object_rotation(hero.id, 0, facing, 0)
    local x, _, z = engine.get_velocity(hero.id)
    local gaits = { Idle = 0, Walk = 1.5, Run = SPEED }
    engine.set_animation_layer(hero.id, 1, { clips = gaits, blend = math.sqrt(x ^ 2 + z ^ 2) })
end

-- The camera comes nearer where a wall is in its way.
function hero.follow()
    local x, y, z = engine.get_object_position(hero.id)
    y = y + 1.5
    engine.set_camera_fov(1)
    engine.set_camera_rotation(yaw, pitch)
    local dx, dy, dz = engine.get_camera_direction()
    local _, distance = engine.cast_shape(x, y, z, -dx, -dy, -dz, DISTANCE, { radius = 0.25, layers = "world" })
    distance = distance or DISTANCE
    engine.set_camera_position(x - dx * distance, y - dy * distance, z - dz * distance)
end

return hero
