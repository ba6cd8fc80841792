-- The title, the pause and the end.

local menu = {}

local HEADINGS = { title = "COURIER", pause = "Paused", ["end"] = "Delivered!" }
local ONWARD = { title = "Play", pause = "Go on", ["end"] = "Again" }

---@param screen Screen
---@return boolean goes_on
function menu.draw(screen)
    engine.draw_rect(0, 0, 440, 720, 0, 0, 0, 0.8)
    engine.draw_image("pictures/parcel.png", 172, 70, 96)
    engine.draw_text(HEADINGS[screen], 220, 180, { size = 64, align = "center", color = { 1, 0.6, 0.15 } })
    local goes_on = engine.button(ONWARD[screen], 80, 300, 280, 52)

    local muted = engine.get_var("muted", false)
    if engine.button(muted and "Sound: off" or "Sound: on", 80, 364, 280, 52) then
        engine.set_var("muted", not muted)
        engine.set_volume("master", muted and 1 or 0)
    end
    if engine.button(engine.is_fullscreen() and "Window" or "Full screen", 80, 428, 280, 52) then
        engine.set_fullscreen(not engine.is_fullscreen())
    end
    if engine.button("Quit", 80, 492, 280, 52) then engine.quit() end

    local help = "WASD walks, Space jumps, the mouse looks\nDeliveries: " .. engine.get_var("deliveries", 0)
    engine.draw_text(help, 220, 610, { size = 16, align = "center", color = { 0.6, 0.6, 0.6 } })
    return goes_on
end

return menu
