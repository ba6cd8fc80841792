// Temporal anti-aliasing into a larger picture. A sample counts for a pixel by how near to its centre it lies, so over
// some frames the jitter gives each pixel samples of its own.
#include "features/anti_aliasing/blending.glsl"

// Of a bell about as wide as one of the picture's pixels.
const float FALLOFF = 5.5;

void main() {
    ivec2 target = ivec2(gl_GlobalInvocationID.xy), last = ivec2(frame.size) - 1;
    if (any(greaterThanEqual(uvec2(target), push.size))) return;
    vec2 scale = vec2(frame.size) / vec2(push.size), point = (vec2(target) + 0.5) * scale - 0.5 - frame.camera.jitter;
    vec4 near = vec4(0), between = vec4(0);
    float weight = 0.0;
    [[unroll]] for (int tap = 0; tap < 4; tap++) {
        vec2 at = floor(point) + vec2(tap & 1, tap >> 1), offset = abs(at - point);
        vec4 color = texelFetch(textures[push.color], clamp(ivec2(at), ivec2(0), last), 0);
        float share = exp(-FALLOFF * dot(offset / scale, offset / scale)) * (FALLOFF / PI);
        near += color * share, weight += share;
        between += color * ((1.0 - offset.x) * (1.0 - offset.y));
    }
    ivec2 pixel = clamp(ivec2(round(point)), ivec2(0), last);
    blend(target, pixel, push.last_color == 0 ? between : near / weight, weight, between);

    imageStore(r32f_images[push.full_depth], target, texelFetch(textures[push.depth], pixel, 0));
    imageStore(r32ui_images[push.full_normal], target, texelFetch(uint_textures[push.normal], pixel, 0));
    imageStore(rg32ui_images[push.full_instance], target, texelFetch(uint_textures[push.instance], pixel, 0));
    imageStore(rgba16f_images[push.full_motion], target, texelFetch(textures[push.motion], pixel, 0) / vec4(scale, 1, 1));
}
