-- HDR, a model's look and a shared view from Lua, as in displays.cpp.
local fra = require("fra")

local file = '{"asset": {"version": "2.0"}, "extras": {"fra_look": {"exposure": 1, "tone_mapping": "none"}}}'
local renderer = fra.Renderer.new(fra.Engine.new({ validation = true }), 16, 8, {
    displayColors = fra.DisplayColors.Scrgb,
    lightingQuality = fra.Quality.Off,
    background = fra.Background.Color,
    backgroundColor = { 1, 1, 1, 1 },
})
renderer:ApplyLook(fra.Model.LoadFromMemory("look", file))
local image = renderer:ShareView(renderer:GetMainView())
renderer:BeginFrame()
renderer:EndFrame()
renderer:CopyToShared(renderer:GetMainView())
renderer:StopSharing(renderer:GetMainView())
print(("%s %.2f"):format(renderer:GetDisplayColors() == fra.DisplayColors.Scrgb, renderer:ReadSignal()[0]))
print(("%d %d %d"):format(image.width, image.height, image.format))
