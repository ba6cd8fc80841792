---@meta
-- The `engine` table of Fra's game scripts, for the Lua language server. See docs/scripting.md.
-- Lengths are metres with +Y up, angles are radians, and colours are linear.

---A node of the level: a mesh, a light, a camera or an empty. 0 is none.
---@alias ObjectId integer

---A key by its place on a US keyboard, in any letter case: "w", "space", "up", "digit1", "shiftleft", "keypad0".
---Also "mouse_left", "mouse_right" and "mouse_middle", and a gamepad's, such as "pad_south" and "pad_left_stick_up".
---@alias KeyName string

---@alias ComponentName "start"|"camera"|"emitter"|"decal"|"fog"|"sound"|"body"|"collider"|"character"

---Red, green, blue and, if given, alpha, from 0 to 1.
---@alias Color number[]

---@class ClipOptions
---@field looping? boolean True by default
---@field fade? number Seconds to blend over in
---@field speed? number
---@field restart? boolean Whether a clip that is playing starts again
---@field in_place? boolean Whether it stays over its spot, as a character's does by default

---@class LayerOptions
---@field clip? string
---@field clips? table<string, number|number[]> Each clip's place on a line or in a plane
---@field blend? number|number[] Where the layer stands among those
---@field weight? number From 0 to 1, the default
---@field fade? number Seconds that the weight takes from 0 to 1
---@field speed? number
---@field looping? boolean True by default
---@field additive? boolean
---@field mask? string The child from which down it applies
---@field in_place? boolean

---@class CastOptions
---@field shape? "sphere"|"box"|"capsule"|"cylinder"
---@field radius? number 0.5 by default
---@field size? number[] Of a box
---@field height? number
---@field layers? string Those that it hits, with commas between them. All by default
---@field ignore? ObjectId
---@field triggers? boolean Whether they count

---@class TextOptions
---@field size? number 24 by default
---@field color? Color
---@field font? string A .ttf or .otf file
---@field width? number
---@field align? "left"|"center"|"right"
---@field background? Color Of a button
---@field focus? Color Of a button that has the focus

---@class ImageOptions
---@field color? Color
---@field rotation? number
---@field part? number[] Left, top, right and bottom, from 0 to 1
---@field pixelated? boolean

---@class SoundOptions
---@field volume? number
---@field pitch? number
---@field looping? boolean
---@field position? number[]
---@field object? ObjectId
---@field range? number 40 m by default

---@class MusicOptions
---@field volume? number
---@field fade? number
---@field looping? boolean True by default

engine = {}

---The first-person player, in `on_contact`, `on_trigger` and `are_touching`.
---@type ObjectId
engine.PLAYER = -1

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
---@param what ObjectId|"cube"|"sphere"|"plane"|"empty"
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

---Adds the scene of a .gltf or .glb file under one object. Its copies share meshes and materials.
---@param file string
---@param x number
---@param y number
---@param z number
---@return ObjectId id
function engine.spawn_model(file, x, y, z) end

---The nearest object of that name under it, or 0.
---@param id ObjectId
---@param name string
---@return ObjectId id
function engine.find_child(id, name) end

---0 if it has none.
---@param id ObjectId
---@return ObjectId id
function engine.get_object_parent(id) end

---Hangs it from another, or with 0 from nothing. It stays where it is.
---@param id ObjectId
---@param parent ObjectId
function engine.set_object_parent(id, parent) end

---A copy of its glTF `extras`, such as Blender's custom properties.
---@param id ObjectId
---@return table<string, any> extras
function engine.get_object_extras(id) end

---Sets one, or with nil removes it. It outlives a reload, and copies have it too.
---@param id ObjectId
---@param name string
---@param value any
function engine.set_object_extra(id, name, value) end

-- Materials and lights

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

---A free camera has no player, stays where the script puts it, and frees the cursor.
---@param mode "first_person"|"free"
function engine.set_camera_mode(mode) end

---Perspective, with that angle from top to bottom.
---@param angle number
function engine.set_camera_fov(angle) end

---No perspective, and so many metres from top to bottom.
---@param height number
function engine.set_camera_orthographic(height) end

---Puts the view where a camera or a start is now.
---@param id ObjectId
function engine.look_through(id) end

---From 0 to 1, for a stick or a trigger.
---@param key KeyName
---@return number value
function engine.get_key_value(key) end

---Gives an action these keys until the level ends, in place of those of game.toml.
---@param name string
---@param ... KeyName
function engine.bind_action(name, ...) end

---Whether one of its keys is held.
---@param name string
---@return boolean down
function engine.is_action_down(name) end

---Whether one went down since the last frame.
---@param name string
---@return boolean pressed
function engine.was_action_pressed(name) end

---The highest of their values.
---@param name string
---@return number value
function engine.get_action_value(name) end

---In the units of the screen.
---@return number x, number y
function engine.get_mouse_position() end

---Since the last frame: right and down in the mouse's counts or in pixels, and notches.
---@return number x, number y, number wheel
function engine.get_mouse_motion() end

---A locked cursor is hidden, and turns the first-person view.
---@param locked boolean
function engine.set_cursor_locked(locked) end

-- Components and the look

---Adds a component if it is missing, and sets those of its fields.
---@param id ObjectId
---@param name ComponentName
---@param fields? table<string, any>
function engine.set_component(id, name, fields) end

---All of its fields, or nil.
---@param id ObjectId
---@param name ComponentName
---@return table<string, any>? fields
function engine.get_component(id, name) end

---Takes it away.
---@param id ObjectId
---@param name ComponentName
function engine.remove_component(id, name) end

---Has its emitter start so many at once.
---@param id ObjectId
---@param count integer
function engine.emit_particles(id, count) end

---Sets a uniform of its shaders and its children's, and of no other object's.
---@param id ObjectId
---@param name string
---@param ... number
function engine.set_object_parameter(id, name, ...) end

---The first such uniform.
---@param id ObjectId
---@param name string
---@return number x, number y, number z, number w
function engine.get_object_parameter(id, name) end

---Every field of the look.
---@return table<string, any> fields
function engine.get_look() end

---Sets those, until the level ends.
---@param fields table<string, any>
function engine.set_look(fields) end

-- Animation

---The names of the clips that move an object, or of all in the level.
---@param id? ObjectId
---@return string[] names
function engine.get_animations(id) end

---Plays a clip for its whole file, looping by default, and blends over in `fade` seconds.
---@param name string
---@param looping? boolean
---@param fade? number
function engine.play_animation(name, looping, fade) end

---Ends every clip, and puts what they moved back at rest.
function engine.stop_animation() end

---Plays a clip for one object. One that is playing goes on. Options: `looping`, `fade`, `speed`, `restart`, `in_place`.
---@param id ObjectId
---@param name string
---@param options? ClipOptions
function engine.play_object_animation(id, name, options) end

---What that last started, or nil.
---@param id ObjectId
---@return string? name, number? time, boolean? finished
function engine.get_object_animation(id) end

---Ends its clip and its layers, and holds it at rest.
---@param id ObjectId
function engine.stop_object_animation(id) end

---Lays a `clip` over that, or `clips` that are mixed by `blend`. Options: `weight`, `fade`, `speed`, `looping`,
---`additive`, `mask`, `in_place`.
---@param id ObjectId
---@param layer integer
---@param options LayerOptions
function engine.set_animation_layer(id, layer, options) end

---Takes it away. Layers count from 1.
---@param id ObjectId
---@param layer integer
function engine.remove_animation_layer(id, layer) end

-- Physics

---Of a body or a character, in metres a second.
---@param id ObjectId
---@return number x, number y, number z
function engine.get_velocity(id) end

---Launches a dynamic body or a character.
---@param id ObjectId
---@param x number
---@param y number
---@param z number
function engine.set_velocity(id, x, y, z) end

---In radians a second, about the world's axes.
---@param id ObjectId
---@return number x, number y, number z
function engine.get_spin(id) end

---Sets that of a dynamic body.
---@param id ObjectId
---@param x number
---@param y number
---@param z number
function engine.set_spin(id, x, y, z) end

---In newton seconds, at a point of the world or at its centre of mass.
---@param id ObjectId
---@param x number
---@param y number
---@param z number
---@param at_x? number
---@param at_y? number
---@param at_z? number
function engine.apply_impulse(id, x, y, z, at_x, at_y, at_z) end

---For all bodies: 0, -9.81, 0 at first.
---@param x number
---@param y number
---@param z number
function engine.set_body_gravity(x, y, z) end

---The velocity that it wants in this frame. On the ground, it also jumps at that speed.
---@param id ObjectId
---@param x number
---@param z number
---@param jump? number
function engine.move_character(id, x, z, jump) end

---What it stands on, or 0 in the air.
---@param id ObjectId
---@return ObjectId id
function engine.get_character_ground(id) end

---Whether two touch, or one is in the other's trigger.
---@param a ObjectId
---@param b ObjectId
---@return boolean touching
function engine.are_touching(a, b) end

---As `raycast`, for a sphere among what is solid. Options: `shape`, `radius`, `size`, `height`, `layers`, `ignore`,
---`triggers`.
---@param x number
---@param y number
---@param z number
---@param dx number
---@param dy number
---@param dz number
---@param reach number
---@param options? CastOptions
---@return ObjectId id, number? distance, number? x, number? y
---@return number? z, number? nx, number? ny, number? nz
function engine.cast_shape(x, y, z, dx, dy, dz, reach, options) end

-- The screen

---It is 720 units high at any size, and 0, 0 is its top left corner.
---@return integer width, integer height
function engine.get_screen_size() end

---For this frame, as all drawing. Options: `size`, `color`, `font`, `width` to wrap at, and `align` about x.
---@param text string
---@param x number
---@param y number
---@param options? TextOptions
function engine.draw_text(text, x, y, options) end

---The room that it takes.
---@param text string
---@param options? TextOptions
---@return number width, number height
function engine.measure_text(text, options) end

---A filled rectangle.
---@param x number
---@param y number
---@param width number
---@param height number
---@param red number
---@param green number
---@param blue number
---@param alpha? number
function engine.draw_rect(x, y, width, height, red, green, blue, alpha) end

---A side that is left out keeps its shape. Options: `color`, `rotation`, `part`, `pixelated`.
---@param file string
---@param x number
---@param y number
---@param width? number
---@param height? number
---@param options? ImageOptions
function engine.draw_image(file, x, y, width, height, options) end

---Draws a button. A click presses it, and so do Enter and `pad_south` once up and down have led to it. It also takes
---the colours `background` and `focus`.
---@param label string
---@param x number
---@param y number
---@param width number
---@param height number
---@param options? TextOptions
---@return boolean pressed
function engine.button(label, x, y, width, height, options) end

---The line of sight there, for `raycast`.
---@param x number
---@param y number
---@return number x, number y, number z, number dx
---@return number dy, number dz
function engine.screen_to_ray(x, y) end

---Nil behind the camera.
---@param x number
---@param y number
---@param z number
---@return number? x, number? y
function engine.world_to_screen(x, y, z) end

---As it was last asked to be.
---@return boolean fullscreen
function engine.is_fullscreen() end

---From the next frame on.
---@param fullscreen boolean
function engine.set_fullscreen(fullscreen) end

-- Sound

---Options: `volume`, `pitch`, `looping`, and a `position` or an `object` to follow, with the `range` at which it has
---faded out.
---@param file string
---@param options? SoundOptions
---@return integer voice
function engine.play_sound(file, options) end

---Over so many seconds.
---@param voice integer
---@param fade? number
function engine.stop_sound(voice, fade) end

---False once it has ended.
---@param voice integer
---@return boolean playing
function engine.is_sound_playing(voice) end

---Changes it while it plays.
---@param voice integer
---@param volume number
---@param pitch? number
function engine.set_sound_volume(voice, volume, pitch) end

---Loops it in place of the last. The same file plays on, across reloads and levels. Options: `volume`, `fade`,
---`looping`.
---@param file string
---@param options? MusicOptions
function engine.play_music(file, options) end

---Over so many seconds.
---@param fade? number
function engine.stop_music(fade) end

---Of `master`, `effects` or `music`. Volumes multiply, and 1 leaves a file as it is.
---@param bus "master"|"effects"|"music"
---@param volume number
function engine.set_volume(bus, volume) end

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

---The level's file, without its folder. `load_scene` takes it.
---@return string name
function engine.get_scene_name() end

---Whether this is the game that players get.
---@return boolean exported
function engine.is_exported() end
