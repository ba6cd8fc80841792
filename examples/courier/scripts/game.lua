-- Courier: gather the parcels of the yard and the depot, and bring them to the lit pad.
local hero = require "hero"
local menu = require "menu"

---@alias Screen "title"|"play"|"pause"|"end"

---@type ObjectId, ObjectId
local start, sparks = 0, 0
---@type Screen
local screen = "title"
---@type number
local last_thud = 0

-- What is kept on an object outlives a reload, and goes with the level.
---@param next_screen Screen
local function show(next_screen)
    screen = next_screen
    engine.set_object_extra(start, "screen", screen)
    engine.set_cursor_locked(screen == "play")
end

---@return integer
local function parcels_left()
    return #engine.find_objects_in_group("parcels")
end

function init()
    start = engine.find_object("start")
    engine.set_camera_mode("free")
    hero.spawn(start)
    sparks = engine.spawn_object("empty", 0, 0, 0)
    engine.set_component(sparks, "emitter", {
        rate = 0, spread = 3.14, speed = { 2, 4 }, lifetime = { 0.4, 0.9 }, width = { 0.03, 0.06 },
        gravity = { 0, -6, 0 }, color = { 1, 0.6, 0.15 }, glow = 12, stretch = 0.04,
    })
    engine.set_volume("master", engine.get_var("muted", false) and 0 or 1)
    engine.play_music("sounds/music.wav", { volume = 0.4, fade = 1 })
    show(engine.get_object_extras(start).screen)
end

function shutdown()
    hero.remember(start)
end

local function draw_progress()
    local left = parcels_left()
    engine.draw_rect(16, 16, 300, 64, 0, 0, 0, 0.7)
    engine.draw_image("pictures/parcel.png", 24, 24, 48)
    engine.draw_text(left > 0 and left .. " to find" or "Go to the green light", 86, 33)
end

---@param dt number
function update(dt)
    for _, parcel in ipairs(engine.find_objects_in_group("parcels")) do
        engine.set_object_rotation(parcel, 0, engine.get_time() * 1.5, 0)
    end
    hero.update(dt, screen == "play")
    if engine.was_action_pressed("menu") and (screen == "play" or screen == "pause") then
        show(screen == "play" and "pause" or "play")
    elseif screen == "play" then
        draw_progress()
    elseif menu.draw(screen) then
        if screen == "end" then engine.load_scene("levels/yard.gltf") else show("play") end
    end
end

function late_update()
    if screen == "title" then engine.look_through(engine.find_object("title_camera")) else hero.follow() end
end

---@param parcel ObjectId
local function collect(parcel)
    local x, y, z = engine.get_object_position(parcel)
    engine.remove_object(parcel)
    engine.set_object_position(sparks, x, y, z)
    engine.emit_particles(sparks, 150)
    engine.play_sound("sounds/chime.wav", { position = { x, y, z } })
end

---@param trigger ObjectId
---@param visitor ObjectId
---@param entered boolean
function on_trigger(trigger, visitor, entered)
    if visitor ~= hero.id or not entered then return end
    local next_level = engine.get_object_extras(trigger).leads_to
    if engine.get_object_group(trigger) == "parcels" then
        collect(trigger)
    elseif parcels_left() > 0 then
        engine.print_status("There are parcels left")
    elseif next_level then
        engine.load_scene(next_level)
    elseif screen == "play" then
        engine.set_var("deliveries", engine.get_var("deliveries", 0) + 1)
        engine.play_sound("sounds/chime.wav", { pitch = 0.75 })
        print("delivered", engine.get_var("deliveries"))
        show("end")
    end
end

---@param mover ObjectId
---@param _ ObjectId
---@param speed number
---@param x number
---@param y number
---@param z number
function on_contact(mover, _, speed, x, y, z)
    if engine.get_object_group(mover) == "crates" and speed > 1 and engine.get_time() > last_thud + 0.05 then
        last_thud = engine.get_time()
        engine.play_sound("sounds/thud.wav", { position = { x, y, z }, volume = math.min(speed / 3, 1.5) })
    end
end
