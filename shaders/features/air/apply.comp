// Lays the fog and the atmosphere's haze over the picture, and puts the sun into its sky.
#include "common/air.glsl"
#include "common/background.glsl"
#include "common/veil.glsl"

PIXEL_GROUP;

PUSH(ApplyAirPush) {
    SampledId fog; // this and the next may be none
    StorageId veils;
    SampledId depth;
    SampledId instance;
    StorageId color;
} push;

const float SUN_RADIUS = 0.0047;

// The sky's map leaves it out, since a light stands for it.
vec3 sun_at(vec2 point) {
    if (frame.air.sunlight == vec3(0) || frame.plain_background != 0 || frame.camera.orthographic != 0) return vec3(0);
    vec3 origin, direction;
    line_of_sight(point, origin, direction);
    float pixel = frame.camera.pixel_size, radius = max(SUN_RADIUS, pixel), angle = distance(normalize(direction), frame.air.to_sun);
    vec3 radiance = frame.air.sunlight / (PI * radius * radius);
    radiance *= min(MAX_RADIANCE / 2.0 / max_component(radiance), 1.0) * fog_transmittance(frame.fog_start + FOG_CEILING / max(frame.air.to_sun.y, 1e-6));
    return radiance * saturate((radius - angle) / pixel + 0.5) * float(direction.y > 0.0);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside_picture(pixel)) return;
    vec2 point = sample_point(pixel);
    vec4 color = imageLoad(rgba16f_images[push.color], pixel);
    uvec4 bits = uvec4(0);
    if (push.veils != 0) bits = imageLoad(rgba32ui_images[push.veils], pixel);
    Veil veil = veil_from(bits, push.depth, push.instance, pixel, color.rgb);

    bool is_sky = veil.end == BEYOND_ALL;
    Passage far = is_sky ? fog_before(push.fog, point, frame.camera.z_far) : air_before(push.fog, point, veil.end), near = far;
    if (veil.depth < veil.end) near = air_before(push.fog, point, veil.depth);
    // Where a view is clear, the fog belongs to what it is laid over.
    if (is_sky && frame.plain_background != 0 && frame.background_color.a == 0.0) {
        if (veil.depth == veil.end) return;
        far = near;
    }
    vec3 own = near.light + near.passed * veil.own, behind = color.rgb - veil.own;
    if (is_sky) behind += veil.tint * sun_at(point);
    color.rgb = own + veil.tint * max(far.light - near.light, 0.0) + far.passed * behind;
    imageStore(rgba16f_images[push.color], pixel, vec4(storable(color.rgb), 1.0 - far.passed.g * (1.0 - color.a)));
    if (bits.x != 0) imageStore(rgba32ui_images[push.veils], pixel, uvec4(bits.xy, pack_halves(vec4(own, 0))));
}
