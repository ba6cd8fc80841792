// What lies between and behind surfaces, for both renderers: fog and the background.
#include "world/environment/lookup.glsl"

// In metres. The environment is seen through a layer of fog that ends this far above the camera, so the
// horizon fades like the ground in front of it, and thin fog leaves the sky overhead.
const float FOG_CEILING = 40.0;

// What is left of a surface's radiance at a distance, with the fog's own.
vec3 through_fog(vec3 radiance, float distance) {
    return mix(frame.fog_color, radiance, fog_transmittance(distance));
}

// What the camera sees along a unit direction where there is no surface: fog included, and premultiplied.
// A plain background is the host's choice, and takes no fog.
vec4 background_along(vec3 direction) {
    if (frame.plain_background != 0) return frame.background_color;
    float pixel_angle = frame.camera.orthographic != 0 ? 0.0 : frame.camera.pixel_size * frame.texture_gradient_scale;
    vec3 radiance = environment_radiance(direction, pixel_angle);
    return vec4(storable(through_fog(radiance, frame.fog_start + FOG_CEILING / max(direction.y, 1e-6))), 1);
}
