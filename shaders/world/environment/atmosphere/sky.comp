// The sky and the ground as a panorama, without the sun itself.
#include "world/environment/atmosphere/model.glsl"
#include "world/environment/panorama.glsl"

PIXEL_GROUP;

PUSH(AtmosphereSkyPush) {
    AtmosphereModel model;
    vec3 to_sun;
    float night_glow;
    SampledId table;
    StorageId panorama;
} push;

const uint STEPS = 24;
const vec3 NIGHT_COLOR = vec3(0.55, 0.85, 1.6);

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(rgba16f_images[push.panorama]);
    if (any(greaterThanEqual(texel, size))) return;
    vec3 of_air, direction = panorama_direction((vec2(texel) + 0.5) / vec2(size));
    vec3 radiance = sky_along(push.model, push.table, vec3(0, GROUND_RADIUS + VIEWER_HEIGHT, 0), direction, push.to_sun, STEPS, of_air);
    radiance += NIGHT_COLOR * push.night_glow * (direction.y > 0.0 ? vec3(1) : mix(push.model.ground_color, vec3(1), of_air));
    imageStore(rgba16f_images[push.panorama], texel, vec4(storable(radiance * SKY_SCALE), 1));
}
