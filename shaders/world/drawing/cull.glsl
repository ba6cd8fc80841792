// Tests of a box against a view and its depth pyramid.
#include "world/drawing/shadow_pyramid.glsl"
#include "world/drawing/work.glsl"

struct Footprint {
    bool is_outside; // of the frustum
    bool is_bounded; // false when the box crosses the near plane, and may cover any pixel
    vec4 pixels; // the first and last pixel whose centre it may cover
    float nearest;
};

// `margin` is how far, in pixels, the box's contents may be drawn outside it.
Footprint footprint_of(Viewpoint viewpoint, mat4x3 transform, vec3 center, vec3 extent, float margin) {
    vec4 middle = project(viewpoint, placed(transform, center));
    mat3x4 axes = mat3x4(viewpoint.to_clip) * mat3(transform[0] * extent.x, transform[1] * extent.y, transform[2] * extent.z);
    vec3 low = vec3(1e30), high = vec3(-1e30);
    vec4 inside_sides = vec4(-1e30);
    vec2 inside_ends = vec2(-1e30), widening = 1.0 + 2.0 * margin / viewpoint.size;
    bool is_bounded = true;
    [[unroll]] for (uint i = 0; i < 8; i++) {
        vec4 corner = middle + axes * (vec3(uvec3(i) >> uvec3(0, 1, 2) & 1u) * 2.0 - 1.0);
        inside_sides = max(inside_sides, corner.w * widening.xyxy + vec4(corner.xy, -corner.xy));
        inside_ends = max(inside_ends, vec2(corner.z, corner.w - corner.z));
        is_bounded = is_bounded && corner.z <= corner.w && corner.w > 0.0;
        vec3 ndc = corner.xyz / corner.w;
        low = min(low, ndc);
        high = max(high, ndc);
    }
    Footprint footprint;
    footprint.is_outside = any(lessThan(inside_sides, vec4(0))) || any(lessThan(inside_ends, vec2(0)));
    footprint.is_bounded = is_bounded;
    vec4 points = (vec4(low.xy, high.xy) * 0.5 + 0.5) * viewpoint.size.xyxy - 0.5;
    footprint.pixels = is_bounded ? vec4(ceil(points.xy - margin), floor(points.zw + margin)) : vec4(-1e9, -1e9, 1e9, 1e9);
    footprint.nearest = high.z;
    return footprint;
}

// The lowest and the highest that a box lies above the view's clip plane.
vec2 heights_above_clip_plane(mat4x3 transform, vec3 center, vec3 extent) {
    if (TARGET == TARGET_SHADOW || !has_clip_plane()) return vec2(1);
    return height_above(frame.clip_plane, placed(transform, center)) + vec2(-1, 1) * dot(abs(frame.clip_plane.xyz * mat3(transform)), extent);
}

float margin_of(GpuPart part) {
    return (part.flags & PART_LINES_OR_POINTS) != 0 ? 1.5 : 1.0 / 32.0;
}

// Whether it can change no pixel that matters. A box that falls between pixel centres cannot.
bool misses_viewpoint(Viewpoint viewpoint, Footprint footprint) {
    vec4 pixels = vec4(max(footprint.pixels.xy, viewpoint.wanted.xy), min(footprint.pixels.zw, viewpoint.wanted.zw));
    bool is_finished = all(greaterThanEqual(pixels.xy, viewpoint.finished.xy)) && all(lessThanEqual(pixels.zw, viewpoint.finished.zw));
    return push.frustum_culling != 0 && (footprint.is_outside || any(greaterThan(pixels.xy, pixels.zw)) || is_finished);
}

// With a margin for rounding.
float nearest_depth(Viewpoint viewpoint, Footprint footprint) {
    return footprint.nearest * 1.0001 + 1e-6 * float(viewpoint.orthographic);
}

bool is_behind_static_casters(Viewpoint viewpoint, Footprint footprint) {
    if (TARGET != TARGET_SHADOW || IS_NULL(viewpoint.static_depths) || !footprint.is_bounded) return false;
    // A texel wider, since an edge may round differently once it has scrolled out and in again.
    vec4 reach = footprint.pixels + vec4(-1, -1, 1, 1) - viewpoint.static_drift.xyxy;
    if (!(min(reach.x, reach.y) >= 0.0 && max(reach.z, reach.w) < viewpoint.size.x)) return false;
    uvec4 texels = uvec4(reach);
    uint size = uint(viewpoint.size.x), span = max(texels.z - texels.x, texels.w - texels.y), level = 0, start = 0;
    // The finest level that takes at most five tiles each way.
    for (; level < SHADOW_PYRAMID_LEVELS && span >> shadow_tile_shift(level) >= 4; level++) {
        start += shadow_tiles_across(size, level) * shadow_tiles_across(size, level);
    }
    if (level == SHADOW_PYRAMID_LEVELS) return false;
    uvec4 tiles = texels >> shadow_tile_shift(level);
    FloatsPtr depths = viewpoint.static_depths;
    float nearest = nearest_depth(viewpoint, footprint);
    for (uint y = tiles.y; y <= tiles.w; y++) {
        for (uint x = tiles.x; x <= tiles.z; x++) {
            if (depths.items[start + y * shadow_tiles_across(size, level) + x] <= nearest) return false;
        }
    }
    return true;
}

// The early phase asks the last frame's pyramid, which is only a guess. The late phase has the last word.
bool is_hidden(mat4x3 transform, vec3 center, vec3 extent, float margin) {
    if (TARGET != TARGET_CAMERA || push.pyramid == 0) return false;
    Viewpoint viewpoint = push.pyramid_viewpoint.items[0];
    // The last frame's jitter differs by up to a pixel.
    Footprint footprint = footprint_of(viewpoint, transform, center, extent, IS_NULL(push.late_counters) ? margin : 1.5);
    ivec4 pixels = ivec4(clamp(footprint.pixels, vec4(0), viewpoint.size.xyxy - 1.0));
    if (!footprint.is_bounded || footprint.is_outside || any(greaterThan(pixels.xy, pixels.zw))) return false;

    // A texel of level 0 covers two pixels each way. This level takes at most four texels each way.
    int span = max(pixels.z - pixels.x, pixels.w - pixels.y);
    int level = min(max(findMSB((span + 2) / 3 - 1), 0), textureQueryLevels(textures[push.pyramid]) - 1);
    ivec4 texels = min(pixels >> (level + 1), textureSize(textures[push.pyramid], level).xyxy - 1);
    float nearest = nearest_depth(viewpoint, footprint);
    for (int y = texels.y; y <= texels.w; y++) {
        for (int x = texels.x; x <= texels.z; x++) {
            if (texelFetch(textures[push.pyramid], ivec2(x, y), level).x <= nearest) return false;
        }
    }
    return true;
}
