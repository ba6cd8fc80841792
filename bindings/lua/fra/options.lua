-- How an application and each of its windows start.
local classes = require("fra.classes")
local object = require("fra.object")
local structs = require("fra.structs")

--- The fields of fra.RenderSettings and of fra.WindowDesc, and two more. Those that it lacks have their defaults.
---@class fra.FreyaOptions: fra.RenderSettings, fra.WindowDesc
---@field environmentMapPath? string # If it is empty or missing, the procedural sky is used.
---@field engine fra.EngineDesc

--- Values are checked when the window is made.
---@class fra.FreyaOptionsBuilder
---@field SetTitle fun(self: self, value: string): self
---@field SetWidth fun(self: self, value: integer): self
---@field SetHeight fun(self: self, value: integer): self
---@field SetFullscreen fun(self: self, value: boolean): self
---@field SetResizable fun(self: self, value: boolean): self
---@field SetEnvironmentMapPath fun(self: self, value: string): self
---@field SetVSync fun(self: self, value: boolean): self
---@field SetRendererKind fun(self: self, value: fra.RendererKind): self
---@field SetDrawDistance fun(self: self, value: number): self
---@field SetMaxLights fun(self: self, value: integer): self
---@field SetExposure fun(self: self, value: number): self
---@field SetIblIntensity fun(self: self, value: number): self
---@field SetSsaoQuality fun(self: self, value: fra.Quality): self
---@field SetTaaQuality fun(self: self, value: fra.Quality): self
---@field SetBloomQuality fun(self: self, value: fra.Quality): self
---@field SetShadowCascadeCount fun(self: self, value: integer): self
---@field SetShadowMapResolution fun(self: self, value: integer): self
---@field SetShadowBias fun(self: self, value: number): self
---@field SetMaxSpotShadows fun(self: self, value: integer): self
---@field SetMaxPointShadows fun(self: self, value: integer): self
---@field SetShadowSampleCount fun(self: self, value: integer): self
---@field SetShadowPointResolutionDivisor fun(self: self, value: integer): self
---@field SetShadowSpotResolutionDivisor fun(self: self, value: integer): self
---@field SetShadowPointUpdatePeriod fun(self: self, value: integer): self
local FreyaOptionsBuilder = object.class()
classes.FreyaOptionsBuilder = FreyaOptionsBuilder

local SETTERS = {
    SetTitle = "title",
    SetWidth = "width",
    SetHeight = "height",
    SetFullscreen = "fullscreen",
    SetResizable = "resizable",
    SetEnvironmentMapPath = "environmentMapPath",
    SetVSync = "vsync",
    SetRendererKind = "renderer",
    SetDrawDistance = "drawDistance",
    SetMaxLights = "maxLights",
    SetExposure = "exposure",
    SetIblIntensity = "iblIntensity",
    SetSsaoQuality = "ssaoQuality",
    SetTaaQuality = "taaQuality",
    SetBloomQuality = "bloomQuality",
    SetShadowCascadeCount = "shadowCascadeCount",
    SetShadowMapResolution = "shadowMapResolution",
    SetShadowBias = "shadowBias",
    SetMaxSpotShadows = "maxSpotShadows",
    SetMaxPointShadows = "maxPointShadows",
    SetShadowSampleCount = "shadowSampleCount",
    SetShadowPointResolutionDivisor = "shadowPointResolutionDivisor",
    SetShadowSpotResolutionDivisor = "shadowSpotResolutionDivisor",
    SetShadowPointUpdatePeriod = "shadowPointUpdatePeriod",
}
for name, field in pairs(SETTERS) do
    FreyaOptionsBuilder[name] = function(self, value)
        self._options[field] = value
        return self
    end
end

---@param options table
---@return fra.FreyaOptions
local function copy(options)
    local result = {}
    for key, value in pairs(options) do
        result[key] = type(value) == "table" and copy(value) or value
    end
    return result
end

---@param options? fra.FreyaOptions # To start from.
---@return fra.FreyaOptionsBuilder
function FreyaOptionsBuilder.new(options)
    return setmetatable({ _options = copy(options or { fpsInTitle = true, engine = {} }) }, FreyaOptionsBuilder)
end

---@param validation boolean
---@return fra.FreyaOptionsBuilder self
function FreyaOptionsBuilder:SetValidation(validation)
    self._options.engine.validation = validation
    return self
end

---@param quality fra.Quality
---@return fra.FreyaOptionsBuilder self
function FreyaOptionsBuilder:SetLightingQuality(quality)
    local settings = structs.RenderSettings:select(self._options)
    classes.functions.ApplyLightingQuality(settings, quality)
    self._options.lightingQuality, self._options.ambient = settings.lightingQuality, settings.ambient
    return self
end

--- The setters of single values refine it, when they come after it.
---@param quality fra.Quality
---@return fra.FreyaOptionsBuilder self
function FreyaOptionsBuilder:SetShadowQuality(quality)
    local settings = structs.RenderSettings:select(self._options)
    classes.functions.ApplyShadowQuality(settings, quality)
    for key, value in pairs(settings) do
        self._options[key] = value
    end
    return self
end

--- For the fields that have no setter.
---@return fra.FreyaOptions
function FreyaOptionsBuilder:GetOptions()
    return self._options
end

---@return fra.FreyaOptions
function FreyaOptionsBuilder:Build()
    return copy(self._options)
end
