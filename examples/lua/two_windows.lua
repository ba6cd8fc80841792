-- One scene in two windows, each with its own camera, light and input. Each prints what is typed into it.
-- Escape closes a window, and F10 in the main one opens the other again.
--
--   export FRA_LIBRARY=target/release/libfra.so LUA_PATH='bindings/lua/?.lua;bindings/lua/?/init.lua'
--   luajit examples/lua/two_windows.lua
local fra = require("fra")

local app = fra.AbstractApplication.new(function(options)
    options:SetTitle("Near view"):SetWidth(320):SetHeight(240):SetIblIntensity(0)
end)
local scene, angle = fra.Scene.new(), 0
local gem = scene:Add({
    mesh = app:GetMainServiceProvider():GetService(fra.MeshPool):CreateMesh({
        positions = { { 1, 0, 0 }, { 0, 0, -1 }, { -1, 0, 0 }, { 0, 0, 1 }, { 0, 1, 0 }, { 0, -1, 0 } },
        indices = { 0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4, 1, 0, 5, 2, 1, 5, 3, 2, 5, 0, 3, 5 },
    }),
})

---@param window fra.Window
---@param name string
---@param eye fra.vec3
---@param color fra.vec3
local function furnish(window, name, eye, color)
    local services = app:GetWindowServices(window)
    services:GetService(fra.LightService):AddLight(fra.MakeDirectionalLight(-eye, color, 3))
    app:GetRenderer(window):UpdateCamera(eye, { 0, 0, 0 })

    local events = services:GetService(fra.EventManager)
    events:Subscribe(fra.TextInputEvent, function(event)
        print(name .. ": " .. event.text)
        io.stdout:flush()
    end)
    events:Subscribe(fra.KeyPressedEvent, function(event)
        if event.key == fra.Key.Escape then
            window:Close()
        end
    end)
end

---@return fra.Window
local function open_other()
    local window = app:CreateWindow(function(options) options:SetTitle("Far view") end)
    furnish(window, "far", fra.vec3(0, 3, 4), fra.vec3(0, 1, 0))
    return window
end

---@param renderer fra.Renderer
local function draw(renderer)
    renderer:BeginFrame()
    scene:Upload(renderer)
    renderer:EndFrame()
end

function app:StartUp()
    furnish(self.mWindow, "near", fra.vec3(0, 0, 2.5), fra.vec3(1, 0, 0))
    local other = open_other()
    self.mEventManager:Subscribe(fra.KeyPressedEvent, function(event)
        if event.key == fra.Key.F10 and not other:IsRunning() then
            other = open_other()
        end
    end)
end

function app:Update()
    angle = angle + self.mDeltaTime
    scene:SetTransform(gem, fra.mat4.rotation(angle, 0, 1, 0))
    draw(self.mRenderer)
end

function app:UpdateSecondaryWindow(window)
    draw(self:GetRenderer(window))
end

app:Run()
