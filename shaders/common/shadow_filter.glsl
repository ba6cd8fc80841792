// How much of a light reaches a surface, by the shadow maps.
#include "world/drawing/viewpoint.glsl"
#include "world/lights.glsl"
#include "world/surface.glsl"

SHARED struct ShadowConstants {
    ViewpointsPtr viewpoints; // of each map
    WordsPtr first_map_of_light; // plus 1, or 0 for a light without shadows
    uint has_maps; // without any, the pointers are null
    uint cascade_count;
    uint tap_count;
    float filter_radius; // in texels
    float depth_bias; // in texels
    float lod_error; // in pixels
};

// The share of a cascade's depth over which it fades into the next.
SHARED const float CASCADE_BLEND = 0.1;

// The lit share of the four texels around a point.
float compare_with_atlas(Viewpoint viewpoint, vec2 point, float depth) {
    vec2 uv = point * viewpoint.atlas_texel;
    if (viewpoint.can_compare != 0) {
        return textureLod(nonuniformEXT(sampler2DShadow(textures[nonuniformEXT(viewpoint.atlas)], compare_samplers[SAMPLER_SHADOW])), vec3(uv, depth), 0.0);
    }
    // Gathered at the corner between the texels, so that the sampler's rounding cannot pick other ones.
    vec2 corner = floor(point + 0.5), share = point + 0.5 - corner;
    vec4 texels = textureGather(nonuniformEXT(sampler2D(textures[nonuniformEXT(viewpoint.atlas)], samplers[SAMPLER_NEAREST])), corner * viewpoint.atlas_texel);
    vec4 lit = step(texels, vec4(depth));
    return mix(mix(lit.w, lit.z, share.x), mix(lit.x, lit.y, share.x), share.y);
}

// Percentage-closer filtering of one view. `lod_error` is how far, in the camera's pixels and again in
// the map's texels, the surface may lie from the triangles that cast its shadow.
float filter_shadow(ShadowConstants shadows, uint map, vec3 position, vec3 normal, vec3 to_light, float lod_error, float pixel_size) {
    Viewpoint viewpoint = shadows.viewpoints.items[map];
    vec3 offset = position - viewpoint.origin;
    float texel_size = viewpoint.pixel_size * (viewpoint.orthographic != 0 ? 1.0 : max(dot(offset, viewpoint.forward), 0.0));
    // Lifted just enough that the filter's farthest texel clears the surface's own plane.
    float cosine = saturate(dot(normal, to_light)), sine = sqrt(1.0 - cosine * cosine);
    float lift = texel_size * (shadows.filter_radius + 1.0) * sine + 0.5 * lod_error * (texel_size + pixel_size);
    offset += normal * lift + to_light * (texel_size * shadows.depth_bias);

    vec4 clip = viewpoint.to_clip * vec4(offset, 1);
    if (clip.w <= 0.0) return 1.0;
    vec2 center = (clip.xy / clip.w * 0.5 + 0.5) * viewpoint.size;
    float depth = max(clip.z / clip.w, 0.0), lit = 0.0;
    // Taps lie on a sunflower's spiral. It is not turned per pixel, so shadows are stable without TAA.
    const mat2 GOLDEN_TURN = mat2(-0.7373688, 0.6754903, -0.6754903, -0.7373688);
    vec2 spoke = vec2(shadows.filter_radius * inversesqrt(float(shadows.tap_count)), 0);
    for (uint tap = 0; tap < shadows.tap_count; tap++, spoke = GOLDEN_TURN * spoke) {
        vec2 texel = viewpoint.corner + clamp(center + spoke * sqrt(tap + 0.5), vec2(0.5), viewpoint.size - 0.5);
        lit += compare_with_atlas(viewpoint, texel, depth);
    }
    return lit / float(shadows.tap_count);
}

// From 0, shadowed, to 1.
float shadow_of(ShadowConstants shadows, uint light_index, GpuLight light, Surface surface, vec3 to_light) {
    if (light.casts_shadows == 0 || shadows.has_maps == 0) return 1.0;
    uint map = shadows.first_map_of_light.items[light_index];
    if (map-- == 0) return 1.0;
    float view_depth = dot(surface.position - frame.camera.eye, frame.camera.forward);
    float lod_error = surface.has_lods ? shadows.lod_error : 0.0;

    uint last_map = map;
    float blend = 0.0;
    if (light.kind == LIGHT_POINT) {
        // Faces come in the order +X, -X, +Y, -Y, +Z, -Z.
        vec3 extent = abs(to_light);
        uint axis = extent.x >= max(extent.y, extent.z) ? 0 : extent.y >= extent.z ? 1 : 2;
        map = last_map = map + 2 * axis + uint(to_light[axis] > 0.0);
    } else if (light.kind == LIGHT_DIRECTIONAL) {
        last_map += shadows.cascade_count - 1;
        while (map < last_map && view_depth > shadows.viewpoints.items[map].end) map++;
        float end = shadows.viewpoints.items[map].end;
        if (view_depth > end) return 1.0;
        blend = saturate(1.0 - (end - view_depth) / ((end - frame.camera.z_near) * CASCADE_BLEND));
    }

    // Near its end a cascade fades into the next, and the last one into no shadow.
    float lit = map == last_map ? blend : 0.0;
    uint count = blend > 0.0 && map < last_map ? 2 : 1;
    for (uint i = 0; i < count; i++) {
        float share = i == 0 ? 1.0 - blend : blend;
        lit += share * filter_shadow(shadows, map + i, surface.position, surface.geometric_normal, to_light, lod_error, pixel_size_at(view_depth));
    }
    return lit;
}
