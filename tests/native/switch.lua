-- Switches a running renderer to the ray tracer and back.
local fra = require("fra")

local renderer = fra.Renderer.new(fra.Engine.new(), 8, 8, { iblIntensity = 0 })
for _, kind in ipairs({ "Raster", "RayTraced", "Raster" }) do
    renderer:SetKind(fra.RendererKind[kind])
    for _ = 1, 3 do
        renderer:BeginFrame()
        renderer:EndFrame()
    end
    print(tonumber(renderer:GetStats().rays))
end
