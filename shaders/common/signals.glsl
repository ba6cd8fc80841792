// What traced lighting hands to the denoiser.
//
// A pixel has two noisy signals, diffuse and glossy, and each may belong to another surface: through glass, the
// diffuse one is what lies behind and the glossy one is the reflection. Each texel holds the diffuse signal's
// part in its first half and the glossy one's in its second.
#include "common/frame.glsl"

// Reflected light, apart for the denoiser.
struct Reflected {
    vec3 diffuse;
    vec3 glossy;
};

Reflected added(Reflected a, Reflected b) {
    return Reflected(a.diffuse + b.diffuse, a.glossy + b.glossy);
}

Reflected scaled(Reflected light, vec3 factor) {
    return Reflected(light.diffuse * factor, light.glossy * factor);
}

// The surface that a signal belongs to, as it appears from the camera: behind a mirror, if seen in one.
struct Guide {
    bool exists;
    vec3 normal;
    float view_depth;
    float view_cosine;
    float roughness;
    uint route; // 8 bits that tell apart the mirrors and lenses on the way
};

const Guide NO_GUIDE = Guide(false, vec3(0, 0, 1), 0.0, 1.0, 1.0, 0);

uvec2 pack_guide(Guide guide) {
    if (!guide.exists) return uvec2(0);
    uvec2 normal = uvec2(round(to_octahedron(guide.normal) * 1023.0) + 1023.0);
    uvec2 rest = uvec2(round(saturate(vec2(guide.roughness, sqrt(guide.view_cosine))) * 31.0));
    return uvec2(floatBitsToUint(guide.view_depth) & ~0xffu | guide.route & 0xffu, normal.x | normal.y << 11 | rest.x << 22 | max(rest.y, 1) << 27);
}

Guide unpack_guide(uvec2 bits) {
    vec3 normal = from_octahedron(vec2(bits.yy >> uvec2(0, 11) & 2047u) / 1023.0 - 1.0);
    vec2 rest = vec2(bits.yy >> uvec2(22, 27) & 31u) / 31.0;
    return Guide(bits.y != 0, normal, uintBitsToFloat(bits.x & ~0xffu), rest.y * rest.y, rest.x, bits.x & 0xffu);
}

// Signals are divided by an albedo before they are filtered, so that textures stay sharp.
uint pack_albedo(vec3 albedo) {
    uvec3 roots = uvec3(round(sqrt(clamp(albedo, 0.004, 1.0)) * 1023.0));
    return roots.r | roots.g << 10 | roots.b << 20;
}

vec3 unpack_albedo(uint bits) {
    vec3 roots = vec3(uvec3(bits) >> uvec3(0, 10, 20) & 1023u) / 1023.0;
    return roots * roots;
}

// Rounded here, since some devices round towards zero, which would darken the history in every frame.
uvec2 pack_halves(vec4 values) {
    values = uintBitsToFloat(floatBitsToUint(clamp(values, -MAX_RADIANCE, MAX_RADIANCE)) + 0x1000u & ~0x1fffu);
    return uvec2(packHalf2x16(values.xy), packHalf2x16(values.zw));
}

vec4 unpack_halves(uvec2 bits) {
    return vec4(unpackHalf2x16(bits.x), unpackHalf2x16(bits.y));
}

// Every fetch of the denoiser's.
uvec4 fetch(SampledId image, ivec2 pixel) {
    return texelFetch(uint_textures[image], pixel, 0);
}
