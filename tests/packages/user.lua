-- As user.c.
local fra = require("fra")

local renderer = fra.Renderer.new(fra.Engine.new(), 8, 8, {
    toneMapping = fra.ToneMapping.None,
    iblIntensity = 0,
    background = fra.Background.Color,
    backgroundColor = { 0, 100, 0, 1 },
})
renderer:BeginFrame()
renderer:EndFrame()
local pixels = renderer:ReadRgba8()
print(("%s %d %d %d"):format(fra.GetVersionString(), pixels[0], pixels[1], pixels[2]))
