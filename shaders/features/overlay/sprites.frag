#include "features/overlay/sprites.glsl"
#include "common/srgb.glsl"

// Only rectangles of one colour, and glyphs on whole pixels.
layout(constant_id = 0) const bool PLAIN = false;

layout(location = 0) in vec2 local;
layout(location = 1) flat in vec4 uv;
layout(location = 2) flat in vec4 color;
layout(location = 3) flat in uvec3 flags_image_byte;
layout(location = 0) out vec4 result;

bool has(uint flag) {
    return (flags_image_byte.x & flag) != 0;
}

float glyph_texel(ivec2 texel) {
    ivec2 size = ivec2(uv.zw), inside = clamp(texel, ivec2(0), size - 1);
    uint byte = flags_image_byte.z + inside.y * size.x + inside.x;
    return float(push.glyphs.items[byte >> 2] >> (byte & 3u) * 8u & 255u) / 255.0;
}

float glyph_coverage(vec2 point) {
    if (PLAIN || has(SPRITE_PIXELATED)) return glyph_texel(ivec2(point));
    ivec2 texel = ivec2(floor(point - 0.5));
    vec2 weight = fract(point - 0.5);
    return mix(mix(glyph_texel(texel), glyph_texel(texel + ivec2(1, 0)), weight.x),
               mix(glyph_texel(texel + ivec2(0, 1)), glyph_texel(texel + 1), weight.x), weight.y);
}

float scene_depth(ivec2 offset) {
    return texelFetch(textures[push.depth], clamp(ivec2(gl_FragCoord.xy) + offset, ivec2(0), ivec2(frame.size) - 1), 0).r;
}

// What lies on a surface, give or take `reach` pixels along it, counts as in front of it.
bool is_hidden(float reach) {
    float depth = scene_depth(ivec2(0));
    if (depth <= gl_FragCoord.z) return false;
    // The smaller step on each axis is the surface's own slope, also at a silhouette.
    vec2 before = abs(vec2(scene_depth(ivec2(-1, 0)), scene_depth(ivec2(0, -1))) - depth);
    vec2 after = abs(vec2(scene_depth(ivec2(1, 0)), scene_depth(ivec2(0, 1))) - depth);
    // At the picture's border only one neighbour is there.
    vec2 slope = min(mix(before, after, lessThan(gl_FragCoord.xy, vec2(1))),
                     mix(after, before, greaterThan(gl_FragCoord.xy, vec2(frame.size) - 1.0)));
    float view_depth = view_depth_of(depth);
    return gl_FragCoord.z + (slope.x + slope.y) * reach < depth_of(view_depth + pixel_size_at(view_depth));
}

void main() {
    vec2 per_x = dFdx(local), per_y = dFdy(local);
    vec2 point = mix(uv.xy, uv.zw, saturate(local));
    vec4 value = color;
    if (has(SPRITE_GLYPH)) value.a *= glyph_coverage(point);
    if (!PLAIN) {
        if (flags_image_byte.y != 0) {
            uint filtering = has(SPRITE_PIXELATED) ? SAMPLER_NEAREST : SAMPLER_LINEAR;
            vec4 texel = textureGrad(nonuniformEXT(sampler2D(textures[nonuniformEXT(flags_image_byte.y)], samplers[nonuniformEXT(filtering)])),
                                     point, per_x * (uv.zw - uv.xy), per_y * (uv.zw - uv.xy));
            value *= straight_srgb_of(texel, has(SPRITE_PREMULTIPLIED));
        }
        vec2 size = inversesqrt(max(per_x * per_x + per_y * per_y, 1e-12)); // in pixels
        if (has(SPRITE_SOFT_EDGES)) {
            vec2 covered = saturate(local * size + 0.5) - saturate((local - 1.0) * size + 0.5);
            value.a *= covered.x * covered.y;
        }
        // A line has the depth of its middle all across.
        bool is_line = has(SPRITE_SOFT_EDGES) && !has(SPRITE_IN_WORLD);
        if (has(SPRITE_DEPTH_TESTED) && is_hidden(is_line ? 1.5 + size.y * 0.5 : 0.5)) value.a = 0.0;
    }
    result = vec4(value.rgb * value.a, has(SPRITE_ADDITIVE) ? 0.0 : value.a);
}
