// What a point, spot or directional light gives a position, before shadows.
#include "common/frame.glsl"

struct Incident {
    vec3 direction; // unit, towards the light
    float distance;
    vec3 irradiance; // on a surface that faces the light
};

// The share of a light that is left at this squared distance, apart from the inverse square.
float range_window(GpuLight light, float distance_squared) {
    float share = distance_squared * light.fade;
    float window = saturate(1.0 - share * share);
    return distance_squared < light.range * light.range ? window * window : 0.0;
}

Incident incident_at(GpuLight light, vec3 position) {
    if (light.kind == LIGHT_DIRECTIONAL) return Incident(-light.direction, light.range, light.intensity);
    vec3 offset = light.position - position;
    float distance_squared = max(dot(offset, offset), 1e-8), inverse = inversesqrt(distance_squared);
    vec3 direction = offset * inverse;
    float cone = saturate(dot(-direction, light.direction) * light.cone.x + light.cone.y);
    float share = cone * cone * range_window(light, distance_squared) * inverse * inverse;
    return Incident(direction, distance_squared * inverse, light.intensity * share);
}
