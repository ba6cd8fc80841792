---@meta
-- The `engine` table of Fra's game scripts, for the Lua language server. See docs/scripting.md.
-- Lengths are metres with +Y up, angles are radians, and colours are linear.

---A node of the level: a mesh, a light, a camera or an empty. 0 is none.
---@alias ObjectId integer

---A key by its place on a US keyboard, in any letter case: "w", "space", "up", "digit1", "shiftleft", "keypad0".
---Also "mouse_left", "mouse_right" and "mouse_middle".
---@alias KeyName string

engine = {}

-- Objects

---The first object of that name, or 0. Letter case counts, and the Unicode form (NFC or NFD) does not.
---@param name string
---@return ObjectId id
function engine.find_object(name) end

---The objects whose names start so, in the order of the file.
---@param prefix string
---@return ObjectId[] ids
function engine.find_objects_by_prefix(prefix) end

---The members of an `ra_group`.
---@param group string
---@return ObjectId[] ids
function engine.find_objects_in_group(group) end

---False for 0 and for a removed object.
---@param id ObjectId
---@return boolean exists
function engine.object_exists(id) end

---Empty if it has none.
---@param id ObjectId
---@return string name
function engine.get_object_name(id) end

---Renames it.
---@param id ObjectId
---@param name string
function engine.set_object_name(id, name) end

---Empty if it has none.
---@param id ObjectId
---@return string group
function engine.get_object_group(id) end

---An empty name takes it out of its group.
---@param id ObjectId
---@param group string
function engine.set_object_group(id, group) end

---Where its origin is in the world.
---@param id ObjectId
---@return number x, number y, number z
function engine.get_object_position(id) end

---Moves its origin in the world, with its children and a player who stands on it.
---@param id ObjectId
---@param x number
---@param y number
---@param z number
function engine.set_object_position(id, x, y, z) end

---Radians about each axis of its parent. Z is applied first, then X, then Y.
---@param id ObjectId
---@return number x, number y, number z
function engine.get_object_rotation(id) end

---Turns it to those angles.
---@param id ObjectId
---@param x number
---@param y number
---@param z number
function engine.set_object_rotation(id, x, y, z) end

---Along its own axes.
---@param id ObjectId
---@return number x, number y, number z
function engine.get_object_scale(id) end

---One number scales all three axes.
---@param id ObjectId
---@param x number
---@param y? number
---@param z? number
function engine.set_object_scale(id, x, y, z) end

---A box in the world around it and its children.
---@param id ObjectId
---@return number min_x, number min_y, number min_z, number max_x, number max_y, number max_z
function engine.get_object_bounds(id) end

---False if it or an ancestor is hidden.
---@param id ObjectId
---@return boolean visible
function engine.is_object_visible(id) end

---Hidden objects and their children give no light, and stop neither the player nor rays.
---@param id ObjectId
---@param visible boolean
function engine.set_object_visible(id, visible) end

---The player passes through what is not solid, and through its children.
---@param id ObjectId
---@param solid boolean
function engine.set_object_solid(id, solid) end

---Adds a visible copy of an object with its children, or a shape: 1 m across, and 4 m for the plane.
---@param what ObjectId|"cube"|"sphere"|"plane"
---@param x number
---@param y number
---@param z number
---@return ObjectId id
function engine.spawn_object(what, x, y, z) end

---Removes it with its children. Its id is never used again.
---@param id ObjectId
function engine.remove_object(id) end

---The nearest visible surface from a point along a direction, with its point and normal. Only 0 if there is none.
---@param x number
---@param y number
---@param z number
---@param dx number
---@param dy number
---@param dz number
---@param reach? number
---@return ObjectId id, number? distance, number? x, number? y, number? z, number? nx, number? ny, number? nz
function engine.raycast(x, y, z, dx, dy, dz, reach) end

-- Materials, lights and animation

---The base colour of its first material.
---@param id ObjectId
---@return number red, number green, number blue, number alpha
function engine.get_object_color(id) end

---Recolours it and its children, and no other object. An alpha below 1 makes it translucent.
---@param id ObjectId
---@param red number
---@param green number
---@param blue number
---@param alpha? number
function engine.set_object_color(id, red, green, blue, alpha) end

---The radiance that it gives off, which may be above 1.
---@param id ObjectId
---@param red number
---@param green number
---@param blue number
function engine.set_object_emissive(id, red, green, blue) end

---Both run from 0 to 1.
---@param id ObjectId
---@param metallic number
---@param roughness number
function engine.set_object_finish(id, metallic, roughness) end

---Adds a white light that shines down, of intensity 10 by default. It moves and turns as any object.
---@param kind "point"|"spot"|"directional"|"area"
---@param x number
---@param y number
---@param z number
---@param intensity? number
---@return ObjectId id
function engine.spawn_light(kind, x, y, z, intensity) end

---In glTF's units: a point light gives intensity over distance squared.
---@param id ObjectId
---@return number intensity
function engine.get_light_intensity(id) end

---0 turns it off.
---@param id ObjectId
---@param intensity number
function engine.set_light_intensity(id, intensity) end

---A light's colour.
---@param id ObjectId
---@return number red, number green, number blue
function engine.get_light_color(id) end

---Each from 0 to 1.
---@param id ObjectId
---@param red number
---@param green number
---@param blue number
function engine.set_light_color(id, red, green, blue) end

---The names of the level's clips.
---@return string[] names
function engine.get_animations() end

---Plays a clip, looping by default, and blends over from its file's present one in `fade` seconds.
---@param name string
---@param looping? boolean
---@param fade? number
function engine.play_animation(name, looping, fade) end

---Ends every clip, and puts what they moved back at rest.
function engine.stop_animation() end

-- Camera, player and keys

---The player's eyes, 1.65 m above the feet.
---@return number x, number y, number z
function engine.get_camera_position() end

---Puts the player there, at rest. Feet that would be in the floor are lifted onto it.
---@param x number
---@param y number
---@param z number
function engine.set_camera_position(x, y, z) end

---The line of sight, of length 1.
---@return number x, number y, number z
function engine.get_camera_direction() end

---Radians to the left of -Z, and above the horizon.
---@return number yaw, number pitch
function engine.get_camera_rotation() end

---Turns the player to those angles.
---@param yaw number
---@param pitch number
function engine.set_camera_rotation(yaw, pitch) end

---Turns the player to a point.
---@param x number
---@param y number
---@param z number
function engine.look_at(x, y, z) end

---Whether the player touches it or a child, stands on it or is inside it, even if it is hidden. False for 0.
---@param id ObjectId
---@return boolean overlaps
function engine.player_overlaps_object(id) end

---What the player stands on, or 0 in the air.
---@return ObjectId id
function engine.get_player_ground() end

---In metres a second, without that of a platform.
---@return number x, number y, number z
function engine.get_player_velocity() end

---Launches the player, at up to 100 m/s along each axis.
---@param x number
---@param y number
---@param z number
function engine.set_player_velocity(x, y, z) end

---In metres a second: 5, 8 and 7.5 at first.
---@param walk number
---@param run? number
---@param jump? number
function engine.set_player_speed(walk, run, jump) end

---In metres a second squared: 20 at first.
---@param gravity number
function engine.set_gravity(gravity) end

---Whether it is held.
---@param key KeyName
---@return boolean down
function engine.is_key_down(key) end

---Whether it went down since the last frame.
---@param key KeyName
---@return boolean pressed
function engine.was_key_pressed(key) end

---Holds or releases a key as the user would, for demos and tests.
---@param key KeyName
---@param down boolean
function engine.set_key_down(key, down) end

-- Game

---A stored value, or the default. A table comes back as a copy.
---@param key string
---@param default? any
---@return any value
function engine.get_var(key, default) end

---Stores a value that outlives reloads and restarts. nil removes it.
---@param key string
---@param value boolean|number|string|table|nil
function engine.set_var(key, value) end

---Shows `SCORE 120  HEIGHT 3.5 m`. A string shows as it is, and so do up to six more values.
---@param score? number|string
---@param height? number|string
---@param ... number|string
function engine.set_hud_data(score, height, ...) end

---Shows a line in the middle of the picture for four seconds, and prints it.
---@param text string
function engine.print_status(text) end

---The sum of every `dt` since the level began. A reload does not reset it.
---@return number seconds
function engine.get_time() end

---After this frame, goes on in a .gltf or .glb file under the scene's folder or the game's.
---@param file string
function engine.load_scene(file) end

---Ends the program after this frame. Unsaved edits are asked about first.
function engine.quit() end
