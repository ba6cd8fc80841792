// Equirectangular images: -Z lies at the centre, +X at three quarters of the width, and +Y at the top.
#include "common/math.glsl"

#define PANORAMA(id) sampler2D(textures[id], samplers[SAMPLER_PANORAMA])

vec2 panorama_uv(vec3 direction) {
    float radius = length(direction.xz);
    float azimuth = radius > 1e-12 ? atan(direction.x, -direction.z) : 0.0;
    return vec2(0.5 + azimuth / (2.0 * PI), atan(radius, direction.y) / PI);
}

vec3 panorama_direction(vec2 uv) {
    float azimuth = (uv.x - 0.5) * 2.0 * PI, polar = uv.y * PI;
    return vec3(sin(polar) * sin(azimuth), cos(polar), -sin(polar) * cos(azimuth));
}
