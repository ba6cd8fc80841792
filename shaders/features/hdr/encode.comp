// Turns a rectangle of the finished picture into an HDR display's signal.
#include "common/highlights.glsl"
#include "common/srgb.glsl"

PIXEL_GROUP;

PUSH(HdrPush) {
    uvec2 corner;
    uvec2 size;
    SampledId picture;
    SampledId highlights; // of the rectangle, or none
    StorageId signal;
    uint is_hdr10; // or else scRGB
    float white_nits;
} push;

// By rows.
const mat3 TO_BT2020 = mat3(0.627404, 0.329283, 0.043313, 0.069097, 0.919540, 0.011362, 0.016391, 0.088013, 0.895595);

// SMPTE ST 2084.
vec3 perceptually_quantized(vec3 nits) {
    vec3 power = pow(clamp(nits / 10000.0, 1e-12, 1.0), vec3(2610.0 / 16384.0));
    return pow((3424.0 / 4096.0 + 2413.0 / 128.0 * power) / (1.0 + 2392.0 / 128.0 * power), vec3(2523.0 / 32.0));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), at = pixel + ivec2(push.corner);
    if (any(greaterThanEqual(uvec2(pixel), push.size))) return;
    vec4 picture = texelFetch(textures[push.picture], at, 0);
    vec3 nits = linear_of(picture.rgb);
    if (push.highlights != 0) nits += unpack_highlight(texelFetch(uint_textures[push.highlights], pixel, 0), picture.rgb);
    nits *= push.white_nits;
    imageStore(rgba16f_images[push.signal], at, vec4(push.is_hdr10 != 0 ? perceptually_quantized(nits * TO_BT2020) : nits / 80.0, picture.a));
}
