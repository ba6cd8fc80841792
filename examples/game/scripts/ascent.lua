-- Ascent: climb the platforms to the golden pad. Gems and speed add to the score, and the best is kept.
--
--     fra examples/game/ascent.gltf --play
--
-- Save this file or a module while you play, and the game takes it up at once.

local gems = require "gems"
local platforms = require "platforms"

local POINTS_PER_METRE = 100
local POINTS_PER_GEM = 250
-- Each second less than this is worth ten points.
local PAR_SECONDS = 120
local SEA_LEVEL = -1.5

local goal = engine.find_object("goal_pad")
local start = { -4, 1.7, 20 }

local best = 0
local started, highest = 0, 0
---@type number? How long the climb took, once it is done.
local finished

local function restart()
    started, highest, finished = engine.get_time(), 0, nil
    gems.reset()
    engine.print_status("Climb to the golden pad")
end

local function back_to_start()
    engine.set_camera_position(table.unpack(start))
    engine.look_at(0, 5, 0)
end

---@return integer
local function score()
    local bonus = finished and math.max(0, PAR_SECONDS - finished) * 10 or 0
    return math.floor(highest * POINTS_PER_METRE + gems.collected() * POINTS_PER_GEM + bonus)
end

local function win()
    finished = engine.get_time() - started
    local verdict = score() > best and "a new best!" or ("the best is %d."):format(best)
    best = math.max(best, score())
    engine.set_var("ascent.best", best)
    engine.print_status(("★ LEVEL COMPLETE! %d points, %s R plays again"):format(score(), verdict))
end

function init()
    best = engine.get_var("ascent.best", 0)
    engine.set_object_solid(engine.find_object("sea"), false)
    platforms.init()
    gems.init()
    restart()
end

function update()
    platforms.update(engine.get_time())
    gems.update(engine.get_time())

    local _, eye_height = engine.get_camera_position()
    local height = math.max(0, eye_height - start[2])
    if not finished and engine.get_player_ground() ~= 0 then
        highest = math.max(highest, height)
    end
    if not finished and engine.get_player_ground() == goal then
        win()
    end
    if eye_height < SEA_LEVEL then
        back_to_start()
    end
    if engine.was_key_pressed("r") then
        back_to_start()
        restart()
    end
    engine.set_hud_data(score(), height)
end

---@return string
function get_status_line()
    local seconds = finished or engine.get_time() - started
    return ("gems %d/%d   time %.1f s   best %d"):format(gems.collected(), gems.total(), seconds, best)
end

function shutdown()
    platforms.shutdown()
end
