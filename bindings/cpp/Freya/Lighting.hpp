// A renderer's lights and its environment.
#pragma once

#include <unordered_map>

#include "Placement.hpp"

namespace fra {
namespace detail {

/// A renderer, or a part of one, which changes single settings.
class RendererObject : public Object<FraRenderer> {
public:
    using Object::Object;

protected:
    RenderSettings Settings() const { return Ask<RenderSettings>(fra_renderer_get_settings); }

    template <class T>
    void Change(T RenderSettings::*field, T value) {
        RenderSettings settings = Settings();
        settings.*field = value;
        Call(fra_renderer_set_settings, settings);
    }
};

}  // namespace detail

class LightService : public detail::Object<FraRenderer> {
public:
    using Object::Object;

    /// The handle is null when there are `maxLights` already.
    LightHandle AddLight(const Light& light) {
        const FraLight c = detail::ToC(light);
        LightHandle handle;
        const FraStatus status = fra_renderer_add_light(GetHandle(), &c, &handle.value);
        if (status != FRA_STATUS_LIMIT) detail::Check(status);
        return handle;
    }

    /// Null if there is no such light. It points at a copy, which is valid until the light is removed, and which
    /// each GetLight refreshes.
    const Light* GetLight(LightHandle handle) const {
        FraLight c = detail::Defaults<FraLight>();
        const FraStatus status = fra_renderer_get_light(GetHandle(), handle.value, &c);
        if (status == FRA_STATUS_INVALID_ID) return nullptr;
        detail::Check(status);
        if (mCopies.size() > 2 * GetLightCount()) DropStaleCopies();
        return &(mCopies[handle] = detail::FromC<Light>(c));
    }

    void UpdateLight(LightHandle handle, const Light& light) {
        Call(fra_renderer_update_light, handle, light);
        if (const auto copy = mCopies.find(handle); copy != mCopies.end()) copy->second = light;
    }

    void UpdateLightPosition(LightHandle handle, const glm::vec3& position) {
        Call(fra_renderer_set_light_position, handle, position);
        if (const auto copy = mCopies.find(handle); copy != mCopies.end()) copy->second.position = position;
    }

    /// Moves all of them, or none.
    void UpdateLightPositions(Span<LightHandle> handles, Span<glm::vec3> positions) {
        Call(fra_renderer_set_light_positions, detail::Together(__func__, handles, positions));
        for (size_t at = 0; at < handles.size(); at++)
            if (const auto copy = mCopies.find(handles[at]); copy != mCopies.end()) copy->second.position = positions[at];
    }

    void RemoveLight(LightHandle handle) {
        Call(fra_renderer_remove_light, handle);
        mCopies.erase(handle);
    }

    void ClearLights() {
        Call(fra_renderer_clear_lights);
        mCopies.clear();
    }

    size_t GetLightCount() const { return Ask<size_t>(fra_renderer_get_light_count); }
    std::vector<LightHandle> GetLightIds() const { return List<LightHandle>(fra_renderer_get_light_ids, GetLightCount()); }

    /// Adds the lights of a placed model. Each further call replaces every field of them with what the placement has.
    void SyncLights(const Placement& placement) { Call(fra_renderer_sync_lights, placement); }

private:
    /// The lights of a removed placement go without a call to this class.
    void DropStaleCopies() const {
        FraLight c = detail::Defaults<FraLight>();
        std::erase_if(mCopies, [&](const auto& copy) { return fra_renderer_get_light(GetHandle(), copy.first.value, &c); });
    }

    mutable std::unordered_map<LightHandle, Light> mCopies;
};

/// What surrounds the scene: it lights the scene, and is its background.
class IBLService : public detail::RendererObject {
public:
    using RendererObject::RendererObject;

    void SetEnvironmentSky() { Call(fra_renderer_set_environment_sky); }
    void SetEnvironmentNone() { Call(fra_renderer_set_environment_none); }

    /// An equirectangular Radiance .hdr or OpenEXR file. A missing one gives the sky, and a warning in the log.
    void SetEnvironmentFromFile(const std::filesystem::path& path) { Call(fra_renderer_set_environment_from_file, path); }

    void SetEnvironmentFromMemory(const void* bytes, size_t count) {
        Call(fra_renderer_set_environment_from_memory, bytes, count);
    }

    /// A physical sky with its sun. It may be called in every frame.
    void SetEnvironmentAtmosphere(const Atmosphere& atmosphere = {}) {
        Call(fra_renderer_set_environment_atmosphere, atmosphere);
    }

    /// Counter-clockwise, as seen from above.
    void SetEnvironmentRotation(float radians) { Call(fra_renderer_set_environment_rotation, radians); }

    float GetIntensity() const { return Settings().iblIntensity; }
    void SetIntensity(float intensity) { Change(&RenderSettings::iblIntensity, intensity); }
};

}  // namespace fra
