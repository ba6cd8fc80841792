// The translucent surfaces before what a pixel shows, taken as one at the depth of the nearest. With that, fog and
// particles can be put between the two after both have been shaded.
#include "common/signals.glsl"

// The view depth of the background.
const float BEYOND_ALL = 1e30;

struct Veil {
    float depth; // view depths; both are that of the surface if there is no veil
    float end;
    vec3 tint; // the share that it lets through
    vec3 own; // its part of the pixel's colour
};

// Its part is `own` and `share` of the colour, whose noisy light is not yet known.
uvec4 pack_veil(float end, vec3 tint, vec3 own, float share) {
    return uvec4(floatBitsToUint(max(end, 1e-30)), pack_albedo(tint), pack_halves(vec4(own, share)));
}

float view_depth_or_beyond(float depth) {
    return depth > 0.0 ? view_depth_of(depth) : BEYOND_ALL;
}

Veil veil_from(uvec4 bits, SampledId depths, SampledId instances, ivec2 pixel, vec3 color) {
    if (bits.x == 0) {
        float depth = view_depth_or_beyond(texelFetch(textures[depths], pixel, 0).x);
        return Veil(depth, depth, vec3(1), vec3(0));
    }
    float end = uintBitsToFloat(bits.x), nearest = view_depth_or_beyond(uintBitsToFloat(texelFetch(uint_textures[instances], pixel, 0).y));
    vec4 own = unpack_halves(bits.zw);
    return Veil(min(nearest, end), end, unpack_albedo(bits.y), clamp(own.rgb + own.a * color, vec3(0), color));
}

// The veils may be none, and smaller than the picture.
SHARED struct VeiledSurfaces {
    SampledId depths;
    SampledId instances;
    SampledId veils;
};

Veil veil_at(VeiledSurfaces it, ivec2 pixel, vec3 color) {
    uvec4 bits = uvec4(0);
    if (it.veils != 0) bits = texelFetch(uint_textures[it.veils], ivec2((vec2(pixel) + 0.5) * vec2(textureSize(uint_textures[it.veils], 0)) / vec2(frame.size)), 0);
    return veil_from(bits, it.depths, it.instances, pixel, color);
}
