-- A ready main loop, with any number of windows.
local classes = require("fra.classes")
local library = require("fra.library")
local object = require("fra.object")
local structs = require("fra.structs")

local functions = classes.functions

--- Objects by their class: `services:GetService(fra.LightService)`.
---@class fra.ServiceProvider
local ServiceProvider = object.class()

---@generic T
---@param class T
---@return T
function ServiceProvider:GetService(class)
    if class == classes.PostProcessBuilder then
        return class.new()
    end
    return self._services[class] or library.fail("GetService: there is no such service")
end

---@class fra.Scope
---@field window fra.Window
---@field renderer fra.Renderer
---@field events fra.EventManager
---@field services fra.ServiceProvider

---@param engine fra.Engine
---@param options fra.FreyaOptions
---@return fra.Scope
local function open(engine, options)
    local window = classes.Window.new(structs.WindowDesc:select(options))
    local renderer = classes.Renderer.new(engine, window, structs.RenderSettings:select(options))
    if (options.environmentMapPath or "") ~= "" then
        renderer:GetIBLService():SetEnvironmentFromFile(options.environmentMapPath)
    end
    local events, services = classes.EventManager.new(), setmetatable({ _services = {} }, ServiceProvider)
    for _, service in ipairs({
        engine, engine:GetMeshPool(), engine:GetTexturePool(), engine:GetMaterialPool(),
        window, events, renderer, renderer:GetAdvanced(), renderer:GetLightService(), renderer:GetIBLService(),
        renderer:GetBillboardDraw(), renderer:GetOverlayDraw(),
    }) do
        services._services[getmetatable(service)] = service
    end
    return { window = window, renderer = renderer, events = events, services = services }
end

--- Make one, give it `Update` and any of the other three steps as methods, and call `Run`.
---@class fra.AbstractApplication
---@field mWindow fra.Window
---@field mRenderer fra.Renderer
---@field mEventManager fra.EventManager
---@field mDeltaTime number # Seconds since the last frame.
local AbstractApplication = object.class()
classes.AbstractApplication = AbstractApplication

--- Makes the engine, and opens the main window.
---@param configure? fun(options: fra.FreyaOptionsBuilder)
---@return fra.AbstractApplication
function AbstractApplication.new(configure)
    local builder = classes.FreyaOptionsBuilder.new()
    if configure then
        configure(builder)
    end
    local self = setmetatable({ _options = builder:Build(), _secondaries = {}, mDeltaTime = 0 }, AbstractApplication)
    self._engine = classes.Engine.new(self._options.engine)
    self._main = open(self._engine, self._options)
    self.mWindow, self.mRenderer, self.mEventManager = self._main.window, self._main.renderer, self._main.events
    return self
end

function AbstractApplication:StartUp() end

--- Draws the main window's frame, from BeginFrame to EndFrame.
function AbstractApplication:Update()
    library.fail("the application has no Update method")
end

function AbstractApplication:ShutDown() end

--- Draws the frame of another window, from BeginFrame to EndFrame. It runs after Update.
---@param window fra.Window
function AbstractApplication:UpdateSecondaryWindow(window)
    local renderer = self:GetRenderer(window)
    renderer:BeginFrame()
    renderer:EndFrame()
end

--- Opens another window.
---@param configure? fun(options: fra.FreyaOptionsBuilder) # It starts from the main window's options.
---@return fra.Window
function AbstractApplication:CreateWindow(configure)
    local builder = classes.FreyaOptionsBuilder.new(self._options)
    if configure then
        configure(builder)
    end
    local scope = open(self._engine, builder:Build())
    table.insert(self._secondaries, scope)
    return scope.window
end

---@param app fra.AbstractApplication
---@param window fra.Window
---@return fra.Scope
local function scope_of(app, window)
    local found = window == app._main.window and app._main
    for _, scope in ipairs(app._secondaries) do
        found = found or window == scope.window and scope
    end
    return found or library.fail("the window has closed, or is not one of this application's")
end

---@return fra.ServiceProvider
function AbstractApplication:GetMainServiceProvider()
    return self._main.services
end

--- An error from the frame after the window closed.
---@param window fra.Window
---@return fra.ServiceProvider
function AbstractApplication:GetWindowServices(window)
    return scope_of(self, window).services
end

--- An error from the frame after the window closed, when its renderer is destroyed.
---@param window fra.Window
---@return fra.Renderer
function AbstractApplication:GetRenderer(window)
    return scope_of(self, window).renderer
end

---@param app fra.AbstractApplication
local function drop_closed(app)
    for index = #app._secondaries, 1, -1 do
        if not app._secondaries[index].window:IsRunning() then
            table.remove(app._secondaries, index).renderer:Destroy()
        end
    end
end

---@param app fra.AbstractApplication
local function run_frame(app)
    local main, secondaries = app._main, app._secondaries
    -- Nothing paces the loop while no window is shown, so it sleeps then.
    local idle = main.window:IsMinimized()
    for _, scope in ipairs(secondaries) do
        idle = idle and scope.window:IsMinimized()
    end
    functions.WaitEvents(idle and 1 / 60 or 0)

    main.window:DispatchEvents(main.events)
    for index = 1, #secondaries do
        secondaries[index].window:DispatchEvents(secondaries[index].events)
    end
    drop_closed(app)
    if not main.window:IsRunning() then
        return
    end

    main.window:Update()
    app.mDeltaTime = main.window:GetDeltaTime()
    app:Update()
    for index = 1, #secondaries do
        local window = secondaries[index].window
        if window:IsRunning() then
            window:Update()
            app:UpdateSecondaryWindow(window)
        end
    end
end

--- Returns when the main window has closed.
function AbstractApplication:Run()
    self:StartUp()
    while self._main.window:IsRunning() do
        run_frame(self)
    end
    self:ShutDown()
    for _, scope in ipairs(self._secondaries) do
        scope.window:Close()
    end
    drop_closed(self)
end
