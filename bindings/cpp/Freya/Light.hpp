// Lights, as values.
#pragma once

#include <cmath>

#include "Object.hpp"

namespace fra {

/// The default of FreyaOptions::maxLights.
inline constexpr uint32_t kMaxLights = FRA_MAX_LIGHTS;

/// Fields that its type does not use are ignored.
struct Light {
    LightType type = detail::Default<LightType>(&FraLight::kind);
    /// An area light's centre.
    glm::vec3 position = detail::Default<glm::vec3>(&FraLight::position);
    /// The way that the light travels; an area light's normal.
    glm::vec3 direction = detail::Default<glm::vec3>(&FraLight::direction);
    /// The direction of an area light's width.
    glm::vec3 tangent = detail::Default<glm::vec3>(&FraLight::tangent);
    glm::vec3 color = detail::Default<glm::vec3>(&FraLight::color);
    /// Candela for point and spot lights, lux for directional ones, and radiance for area ones.
    float intensity = detail::Default<float>(&FraLight::intensity);
    /// The distance at which it has faded to nothing, or 0.
    float radius = detail::Default<float>(&FraLight::radius);
    /// The cosine of the half-angle within which a spot light is at full strength.
    float innerCutoff = detail::Default<float>(&FraLight::inner_cutoff);
    /// The cosine of the half-angle beyond which a spot light is dark, or half of an area light's width.
    float outerCutoff = detail::Default<float>(type == LightType::Area ? &FraLight::half_width : &FraLight::outer_cutoff);
    /// Half of an area light's extent along cross(direction, tangent).
    float halfHeight = detail::Default<float>(&FraLight::half_height);
    bool castShadows = detail::Default<bool>(&FraLight::cast_shadows);
    /// It lights the views that share a bit with this.
    uint32_t layers = detail::Default<uint32_t>(&FraLight::layers);
    /// The radius of a bulb in metres, or of a directional light's disc in radians, which softens its shadows.
    float sourceRadius = detail::Default<float>(&FraLight::source_radius);
};

template <>
struct detail::Mirror<Light> {
    using C = FraLight;
    static void Pair(auto& value, auto& c, auto copy) {
        copy(value.type, c.kind);
        copy(value.position, c.position);
        copy(value.direction, c.direction);
        copy(value.tangent, c.tangent);
        copy(value.color, c.color);
        copy(value.intensity, c.intensity);
        copy(value.radius, c.radius);
        copy(value.innerCutoff, c.inner_cutoff);
        copy(value.outerCutoff, value.type == LightType::Area ? c.half_width : c.outer_cutoff);
        copy(value.halfHeight, c.half_height);
        copy(value.castShadows, c.cast_shadows);
        copy(value.layers, c.layers);
        copy(value.sourceRadius, c.source_radius);
    }
};

inline Light MakePointLight(const glm::vec3& position, const glm::vec3& color, float radius, float intensity = 1.0f) {
    return {.type = LightType::Point, .position = position, .color = color, .intensity = intensity, .radius = radius};
}

inline Light MakeDirectionalLight(const glm::vec3& direction, const glm::vec3& color, float intensity = 1.0f) {
    return {.type = LightType::Directional, .direction = direction, .color = color, .intensity = intensity};
}

/// The angles are the cone's half-angles, in radians.
inline Light MakeSpotLight(const glm::vec3& position, const glm::vec3& direction, const glm::vec3& color, float radius,
                           float innerAngle, float outerAngle, float intensity = 1.0f) {
    return {.type = LightType::Spot,
            .position = position,
            .direction = direction,
            .color = color,
            .intensity = intensity,
            .radius = radius,
            .innerCutoff = std::cos(innerAngle),
            .outerCutoff = std::cos(outerAngle)};
}

inline Light MakeAreaLight(const glm::vec3& center, const glm::vec3& normal, const glm::vec3& tangent, float halfWidth,
                           float halfHeight, const glm::vec3& color, float intensity = 1.0f) {
    return {.type = LightType::Area,
            .position = center,
            .direction = normal,
            .tangent = tangent,
            .color = color,
            .intensity = intensity,
            .outerCutoff = halfWidth,
            .halfHeight = halfHeight};
}

}  // namespace fra
