-- Cooks the model that it is given, and draws within a budget at a lower scale, as in loading.cpp.
local fra = require("fra")

fra.Model.Load(arg[1]):Cook()

local engine = fra.Engine.new({ validation = true, exactTextures = true, cacheBytes = 2 ^ 20 })
engine:GetTexturePool():SetTextureBudget(123456)
local renderer = fra.Renderer.new(engine, 16, 16, { renderScale = 0.75 })
renderer:BeginFrame()
renderer:EndFrame()
local stats = renderer:GetStats()
print(("budget %d, scale %.2f"):format(stats.textureBudget, stats.renderScale))
