// Sorts each pixel's translucent layers, shades them as opaque surfaces are, and lays them over the picture.
layout(constant_id = 1) const bool AREA_LIGHTS = false;
#define HAS_AREA_LIGHTS AREA_LIGHTS
#include "common/air.glsl"
#include "common/shading.glsl"
#include "common/veil.glsl"
#include "world/drawing/layers.glsl"
#include "world/drawing/triangle_id.glsl"

PIXEL_GROUP;

// Filters take no light, and so need no `lighting`.
layout(constant_id = 0) const bool ARE_FILTERS = false;

PUSH(TranslucentPush) {
    LayersPtr layers;
    PairsPtr candidates;
    Lighting lighting;
    SampledId heads;
    SampledId opaque;
    SampledId opaque_depth;
    SampledId backdrop; // the opaque picture from half size down, when anything refracts
    SampledId fog; // this and the next may be none
    StorageId veils;
    StorageId color;
    StorageId mask;
    StorageId motion;
    StorageId instance;
    uvec2 rows; // the first, and the one after the last
} push;

// The opaque picture around a point, blurred over `radius` pixels.
vec4 backdrop_at(vec2 point, float radius) {
    vec2 texel = 1.0 / vec2(frame.size);
    vec4 sharp = textureLod(LINEAR(push.opaque), point * texel, 0.0);
    if (radius <= 0.5) return sharp;
    vec4 blurred = vec4(0);
    const vec2 TAPS[4] = {{0.2, 0.6}, {0.6, -0.2}, {-0.2, -0.6}, {-0.6, 0.2}};
    for (uint i = 0; i < 4; i++) blurred += textureLod(LINEAR(push.backdrop), (point + TAPS[i] * radius) * texel, log2(radius) - 1.0);
    return mix(sharp, blurred / 4.0, saturate(radius - 0.5));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.x, gl_GlobalInvocationID.y + push.rows.x);
    if (pixel.x >= frame.size.x || pixel.y >= push.rows.y) return;
    uint link = sort_layers(push.layers, texelFetch(uint_textures[push.heads], pixel, 0).x);
    imageStore(r32f_images[push.mask], pixel, vec4(link != 0));

    vec3 origin, direction;
    line_of_sight(sample_point(pixel), origin, direction);
    vec3 to_viewer = -normalize(direction);
    // The result is `added` plus `passed` of the opaque picture. Refraction only moves and blurs where that is
    // looked up, so the layers behind a piece of glass still show through it.
    vec3 added = vec3(0), passed = vec3(1);
    vec2 shift = vec2(0), spread_shift = vec2(0);
    float blur = 0.0, refracting_depth = 0.0;
    bool has_instance = false, has_motion = false, has_layers = link != 0;
    vec4 motion = has_layers ? imageLoad(rgba16f_images[push.motion], pixel) : vec4(0);

    while (link != 0 && max_component(passed) > 0.0) {
        Layer layer = push.layers.items[link - 1];
        link = layer.next;
        TrianglePoint point = point_of_id(push.candidates, layer.id, pixel, layer.depth);
        float depth = layer.depth, view_depth = view_depth_of(depth);
        if (HAS_SHADERS) {
            float opaque_depth = texelFetch(textures[push.opaque_depth], pixel, 0).x;
            if (opaque_depth > 0.0) distance_behind = max(view_depth_of(opaque_depth) - view_depth, 0.0) * length(direction);
            picture_behind = push.opaque, point_behind = (pixel + 0.5) / vec2(frame.size);
        }
        Surface surface = surface_at(point, to_viewer);
        note_seen(point.instance, pixel);
        surface.position = position_at(pixel, depth);
        // A solid body's front face stands for the whole way through it.
        bool is_solid = surface.transmission > 0.0 && surface.thickness > 0.0;
        if (surface.alpha == 0.0 || (is_solid && !surface.front_facing)) continue;

        vec3 tint = vec3(0);
        if (surface.transmission > 0.0) {
            vec3 way = refract(-to_viewer, surface.normal, 1.0 / surface.ior) * surface.thickness;
            tint = transmitted_tint(surface, to_viewer) * exp(-surface.absorption * surface.thickness);
            shift += (point_of(surface.position + way) - point_of(surface.position)) * surface.alpha;
            if (HAS_LAYERS && surface.dispersion > 0.0) {
                vec3 blue_way = refract(-to_viewer, surface.normal, 1.0 / (surface.ior + ior_spread(surface))) * surface.thickness;
                spread_shift += (point_of(surface.position + blue_way) - point_of(surface.position + way)) * surface.alpha;
            }
            // A facet turns a ray by its tilt times this. What is behind counts as about half as far as the eye.
            float spread = surface.roughness * surface.roughness * (1.0 - 1.0 / surface.ior);
            blur = max(blur, 0.45 * spread * float(frame.size.y) * surface.alpha);
            refracting_depth = max(refracting_depth, depth);
        }
        vec3 own = surface.emissive;
        if (!ARE_FILTERS) own += reflected_light(surface, to_viewer, pixel, view_depth, 1.0, push.lighting);
        // What passes has been fogged over its whole way already.
        if (!ARE_FILTERS) own = mix(frame.fog_color * (1.0 - tint), own, fog_transmittance(view_depth * length(direction)));
        if (!ARE_FILTERS && frame.air.is_seen != 0) {
            Passage air = air_before(push.fog, sample_point(pixel), view_depth);
            own = air.light * (1.0 - tint) + air.passed * own;
        }
        added += passed * own * surface.alpha;
        passed *= mix(vec3(1), tint, surface.alpha);

        if (!has_instance && surface.alpha >= 0.1) {
            imageStore(rg32ui_images[push.instance], pixel, uvec4(point.instance + 1, floatBitsToUint(depth), 0, 0));
            has_instance = true;
        }
        if (!has_motion && surface.alpha >= 0.5) {
            motion.xyz = motion_at(pixel, depth, point).xyz;
            has_motion = true;
        }
        if (has_new_pattern(point.instance)) motion.w = 1.0;
    }
    if (has_layers) imageStore(rgba16f_images[push.motion], pixel, motion);
    if (has_layers && push.veils != 0) {
        float end = view_depth_or_beyond(texelFetch(textures[push.opaque_depth], pixel, 0).x);
        imageStore(rgba32ui_images[push.veils], pixel, pack_veil(end, passed, storable(added), 0.0));
    }

    vec4 behind = texelFetch(textures[push.opaque], pixel, 0);
    if (refracting_depth > 0.0) {
        vec2 point = clamp(pixel + 0.5 + shift, vec2(0.5), vec2(frame.size) - 0.5);
        // What stands before the glass must not show in it.
        if (texelFetch(textures[push.opaque_depth], ivec2(point), 0).x > refracting_depth) point = pixel + 0.5;
        behind = backdrop_at(point, blur);
        if (HAS_LAYERS && spread_shift != vec2(0)) behind.rb = vec2(backdrop_at(point - spread_shift, blur).r, backdrop_at(point + spread_shift, blur).b);
    }
    float alpha = 1.0 - dot(passed, vec3(1.0 / 3.0)) * (1.0 - behind.a);
    imageStore(rgba16f_images[push.color], pixel, vec4(storable(added + passed * behind.rgb), saturate(alpha)));
}
