-- Renderers: making them, their parts, their settings and their pictures.
local ffi = require("ffi")
local arrays = require("fra.arrays")
local classes = require("fra.classes")
local enums = require("fra.enums")
local library = require("fra.library")
local object = require("fra.object")
local shapes = require("fra.shapes")
local structs = require("fra.structs")

local C, check = library.C, library.check
local Settings, functions = structs.RenderSettings, classes.functions
local ids_in, color_in = arrays.argument("uint64_t"), shapes.vec4:argument()

--- The fields that the presets decide: those in which any of them differs from the defaults.
local PRESET_FIELDS, defaults = {}, Settings.class.new()
for _, quality in pairs(enums.Quality) do
    local c = Settings:blank()
    check(C.fra_render_settings_set_shadow_quality(c, quality))
    for key, value in pairs(Settings:from_c(c)) do
        PRESET_FIELDS[key] = PRESET_FIELDS[key] or value ~= defaults[key] or nil
    end
end

--- Sets `lightingQuality` in `settings`. Turning it off also gives an `ambient` of 0 a little light, which turning it
--- on takes away.
---@param settings fra.RenderSettings
---@param quality fra.Quality
function functions.ApplyLightingQuality(settings, quality)
    local c = Settings:to_c(settings)
    check(C.fra_render_settings_set_lighting_quality(c, quality))
    local changed = Settings:from_c(c)
    settings.lightingQuality, settings.ambient = changed.lightingQuality, changed.ambient
end

--- Sets the shadows' resolution, cascades, budgets and taps in `settings` from a preset, and no other field.
---@param settings fra.RenderSettings
---@param quality fra.Quality
function functions.ApplyShadowQuality(settings, quality)
    local c = Settings:to_c(settings)
    check(C.fra_render_settings_set_shadow_quality(c, quality))
    local preset = Settings:from_c(c)
    for key in pairs(PRESET_FIELDS) do
        -- Off only zeroes the budgets, and a partial table has no resolution or taps of its own to keep.
        if quality ~= enums.Quality.Off or preset[key] == 0 then
            settings[key] = preset[key]
        end
    end
end

---@class fra.Renderer
local Renderer = classes.Renderer

--- Makes a renderer without a window, for one of Fra's, or for the host's. Destroy the last before its window.
---@param engine fra.Engine
---@param target integer|fra.Window|fra.HostWindowDesc
---@param ... integer|fra.RenderSettings
---@return fra.Renderer
---@overload fun(engine: fra.Engine, width: integer, height: integer, settings?: fra.RenderSettings): fra.Renderer
---@overload fun(engine: fra.Engine, window: fra.Window, settings?: fra.RenderSettings): fra.Renderer
---@overload fun(engine: fra.Engine, host: fra.HostWindowDesc, w: integer, h: integer, settings?: table): fra.Renderer
function Renderer.new(engine, target, ...)
    local self, device = object.new(Renderer, "FraRenderer", C.fra_renderer_destroy), object.handle(engine, "engine")
    if type(target) == "number" then
        local height, settings = ...
        check(C.fra_renderer_create_offscreen(device, target, height, Settings:to_c(settings or {}), self._box))
    elseif getmetatable(target) == classes.Window then
        check(C.fra_renderer_create_for_window(device, target._box[0], Settings:to_c(... or {}), self._box))
        -- A window closes when it is collected.
        self._window = target
    else
        local width, height, settings = ...
        local host, c_settings = structs.HostWindowDesc:to_c(target), Settings:to_c(settings or {})
        check(C.fra_renderer_create_for_host_window(device, host, width, height, c_settings, self._box))
    end
    self._lights, self._environment = object.part(classes.LightService, self), object.part(classes.IBLService, self)
    self._billboards, self._overlay = object.part(classes.BillboardDraw, self), object.part(classes.OverlayDraw, self)
    self._advanced = object.part(classes.RendererAdvanced, self)
    -- It may go on drawing their meshes after the engine's own object is gone.
    self._models = engine._models
    return self
end

---@return fra.LightService
function Renderer:GetLightService()
    return self._lights
end

---@return fra.IBLService
function Renderer:GetIBLService()
    return self._environment
end

---@return fra.BillboardDraw
function Renderer:GetBillboardDraw()
    return self._billboards
end

---@return fra.OverlayDraw
function Renderer:GetOverlayDraw()
    return self._overlay
end

---@return fra.RendererAdvanced
function Renderer:GetAdvanced()
    return self._advanced
end

---@param renderer fra.Renderer
---@return ffi.cdata*
local function current_camera(renderer)
    local c = structs.Camera:blank()
    check(C.fra_renderer_get_camera(renderer._box[0], c))
    return c
end

--- A copy of the camera.
---@return fra.Camera
function Renderer:GetCamera()
    return structs.Camera:from_c(current_camera(self))
end

--- Changes the camera. A field that the table lacks stays as it is. Given an eye and a target, it moves the camera
--- and keeps its lens.
---@param camera fra.Camera|fra.vec3|number[]
---@param target? fra.vec3|number[]
---@param up? fra.vec3|number[]
function Renderer:UpdateCamera(camera, target, up)
    if target then
        camera = self:GetCamera():LookAt(camera, target, up)
    end
    local c = current_camera(self)
    structs.Camera:write(c, camera)
    check(C.fra_renderer_set_camera(self._box[0], c))
end

--- Begins a frame of a culler with what the camera sees.
---@param culler? fra.Culler # That of fra.CullingSystem by default.
function Renderer:BeginCullingFrame(culler)
    (culler or classes.CullingSystem):BeginFrame(self:GetViewProjection(), self:GetCamera():GetPosition())
end

---@package
---@param field string
---@param value any
function Renderer:_change(field, value)
    if value == nil then
        library.fail(field .. " is nil")
    end
    self:SetSettings({ [field] = value })
end

---@param vsync boolean
function Renderer:SetVSync(vsync)
    self:_change("vsync", vsync)
end

---@param distance number
function Renderer:SetDrawDistance(distance)
    self:_change("drawDistance", distance)
end

---@param exposure number
function Renderer:SetExposure(exposure)
    self:_change("exposure", exposure)
end

---@param quality fra.Quality
function Renderer:SetSsaoQuality(quality)
    self:_change("ssaoQuality", quality)
end

---@param quality fra.Quality
function Renderer:SetTaaQuality(quality)
    self:_change("taaQuality", quality)
end

---@param quality fra.Quality
function Renderer:SetBloomQuality(quality)
    self:_change("bloomQuality", quality)
end

---@param quality fra.Quality
function Renderer:SetLightingQuality(quality)
    local settings = self:GetSettings()
    functions.ApplyLightingQuality(settings, quality)
    self:SetSettings(settings)
end

---@param quality fra.Quality
function Renderer:SetShadowQuality(quality)
    local settings = {}
    functions.ApplyShadowQuality(settings, quality)
    self:SetSettings(settings)
end

--- Which of the two frames in flight is being made, or is next.
---@return integer
function Renderer:GetCurrentFrameIndex()
    return self:GetStats().frameIndex
end

--- The frames that have been ended.
---@return integer
function Renderer:GetFrameCount()
    return self:GetStats().frameCount
end

--- The stages in order, with their times in the last frame that has finished.
---@return { name: string, gpuMs: number }[]
function Renderer:GetFrameStages()
    local count, name, gpu_ms, stages = ffi.new("size_t[1]"), ffi.new("const char *[1]"), ffi.new("float[1]"), {}
    check(C.fra_renderer_get_stage_count(self._box[0], count))
    for index = 1, tonumber(count[0]) do
        check(C.fra_renderer_get_stage(self._box[0], index - 1, name, gpu_ms))
        stages[index] = { name = ffi.string(name[0]), gpuMs = gpu_ms[0] }
    end
    return stages
end

--- Takes the oldest answer to `RequestPick`, which arrives within two frames. It never waits.
---@return fra.PickResult?
function Renderer:PollPick()
    local result = structs.PickResult:blank()
    check(C.fra_renderer_poll_pick(self._box[0], result))
    return result.ready and structs.PickResult:from_c(result) or nil
end

--- Outlines these instances, until it is called again.
---@param ids fra.Array
---@param count integer
---@param color fra.vec4|number[]
---@overload fun(self: fra.Renderer, ids: fra.Array, color: fra.vec4|number[])
function Renderer:SetOutline(ids, count, color)
    if color == nil then
        count, color = nil, count
    end
    local c_ids, id_count = ids_in(ids, "ids", count)
    check(C.fra_renderer_set_outline(self._box[0], c_ids, id_count, color_in(color, "color")))
end

---@param renderer fra.Renderer
---@param read function
---@param array string
---@return ffi.cdata*, integer, integer
local function read_back(renderer, read, array)
    local width, height = renderer:GetSize()
    local pixels = ffi.new(array, width * height * 4)
    check(read(renderer._box[0], pixels, width * height * 4))
    return pixels, width, height
end

--- Waits for the last frame, and gives its finished picture: RGBA bytes in sRGB, the top row first.
---@return ffi.cdata* pixels, integer width, integer height
function Renderer:ReadRgba8()
    return read_back(self, C.fra_renderer_read_rgba8, "uint8_t[?]")
end

--- Waits for the last frame, and gives its linear radiance as RGBA floats, the top row first.
---@return ffi.cdata* pixels, integer width, integer height
function Renderer:ReadRadiance()
    return read_back(self, C.fra_renderer_read_radiance, "float[?]")
end

--- Waits for the last frame, and gives its finished picture in the colours of GetDisplayColors, as RGBA floats.
---@return ffi.cdata* pixels, integer width, integer height
function Renderer:ReadSignal()
    return read_back(self, C.fra_renderer_read_signal, "float[?]")
end

---@class fra.RendererAdvanced
local RendererAdvanced = classes.RendererAdvanced

---@param renderer fra.Renderer
---@return fra.RendererAdvanced
function RendererAdvanced.new(renderer)
    return renderer:GetAdvanced()
end
