// How an application and each of its windows start.
#pragma once

#include "Object.hpp"

namespace fra {

using ShadowQuality = Quality;
using SsaoQuality = Quality;
using TaaQuality = Quality;
using BloomQuality = Quality;

/// Sets the shadows' resolution, cascades, budgets and taps from a preset.
inline void ApplyShadowQuality(RenderSettings& settings, ShadowQuality quality) {
    FraRenderSettings c = detail::ToC(settings);
    detail::Call(fra_render_settings_set_shadow_quality, &c, quality);
    detail::Read(settings, c);
}

/// Sets `lightingQuality`. Turning it off also gives an `ambient` of 0 a little light, which turning it on takes away.
inline void ApplyLightingQuality(RenderSettings& settings, Quality quality) {
    FraRenderSettings c = detail::ToC(settings);
    detail::Call(fra_render_settings_set_lighting_quality, &c, quality);
    detail::Read(settings, c);
}

/// A window, its renderer's settings and its environment, and the engine that the first window makes.
struct FreyaOptions : RenderSettings {
    std::string title = "Fra";
    uint32_t width = detail::Defaults<FraWindowDesc>().width;
    uint32_t height = detail::Defaults<FraWindowDesc>().height;
    bool fullscreen = false;
    bool resizable = true;
    /// Whether the close button closes the window, or only sends WindowCloseEvent.
    bool closeOnRequest = true;
    bool fpsInTitle = true;
    /// A Radiance .hdr or OpenEXR file, in UTF-8. If it is empty or missing, the procedural sky is used.
    std::string environmentMapPath = {};
    EngineDesc engine = {};
};

/// Values are checked when the window is made.
class FreyaOptionsBuilder {
public:
    using Self = FreyaOptionsBuilder&;

    FreyaOptionsBuilder() = default;
    explicit FreyaOptionsBuilder(FreyaOptions options) : mOptions(std::move(options)) {}

    Self SetTitle(std::string title) { return Set(mOptions.title, std::move(title)); }
    Self SetWidth(uint32_t width) { return Set(mOptions.width, width); }
    Self SetHeight(uint32_t height) { return Set(mOptions.height, height); }
    Self SetFullscreen(bool fullscreen) { return Set(mOptions.fullscreen, fullscreen); }
    Self SetResizable(bool resizable) { return Set(mOptions.resizable, resizable); }
    Self SetVSync(bool vsync) { return Set(mOptions.vsync, vsync); }
    Self SetValidation(bool validation) { return Set(mOptions.engine.validation, validation); }

    Self SetRendererKind(RendererKind kind) { return Set(mOptions.renderer, kind); }
    Self SetDrawDistance(float distance) { return Set(mOptions.drawDistance, distance); }
    Self SetMaxLights(uint32_t count) { return Set(mOptions.maxLights, count); }
    Self SetExposure(float exposure) { return Set(mOptions.exposure, exposure); }
    Self SetIblIntensity(float intensity) { return Set(mOptions.iblIntensity, intensity); }

    Self SetEnvironmentMapPath(const std::filesystem::path& path) {
        return Set(mOptions.environmentMapPath, std::string(detail::Argument(path)));
    }

    Self SetSsaoQuality(SsaoQuality quality) { return Set(mOptions.ssaoQuality, quality); }
    Self SetTaaQuality(TaaQuality quality) { return Set(mOptions.taaQuality, quality); }
    Self SetBloomQuality(BloomQuality quality) { return Set(mOptions.bloomQuality, quality); }

    Self SetLightingQuality(Quality quality) {
        ApplyLightingQuality(mOptions, quality);
        return *this;
    }

    /// The setters below refine it, when they come after it.
    Self SetShadowQuality(ShadowQuality quality) {
        ApplyShadowQuality(mOptions, quality);
        return *this;
    }

    Self SetShadowCascadeCount(uint32_t count) { return Set(mOptions.shadowCascadeCount, count); }
    Self SetShadowMapResolution(uint32_t texels) { return Set(mOptions.shadowMapResolution, texels); }
    Self SetShadowBias(float bias) { return Set(mOptions.shadowBias, bias); }
    Self SetMaxSpotShadows(uint32_t count) { return Set(mOptions.maxSpotShadows, count); }
    Self SetMaxPointShadows(uint32_t count) { return Set(mOptions.maxPointShadows, count); }
    Self SetShadowSampleCount(uint32_t count) { return Set(mOptions.shadowSampleCount, count); }
    Self SetShadowPointResolutionDivisor(uint32_t by) { return Set(mOptions.shadowPointResolutionDivisor, by); }
    Self SetShadowSpotResolutionDivisor(uint32_t by) { return Set(mOptions.shadowSpotResolutionDivisor, by); }
    Self SetShadowPointUpdatePeriod(uint32_t frames) { return Set(mOptions.shadowPointUpdatePeriod, frames); }

    /// For the fields that have no setter.
    FreyaOptions& GetOptions() noexcept { return mOptions; }

    FreyaOptions Build() const { return mOptions; }

private:
    template <class T>
    Self Set(T& field, T value) {
        field = std::move(value);
        return *this;
    }

    FreyaOptions mOptions;
};

}  // namespace fra
