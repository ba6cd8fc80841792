// Finishes the lines of sight that end with their first hit, as `long.rgen` would. Whatever is known is stored at once, so
// that few registers are needed.
#include "features/tracing/camera_rays/sight.glsl"

PIXEL_GROUP;

void store_miss(ivec2 pixel, CameraRay ray) {
    vec4 beyond = background_along(ray.direction);
    imageStore(rg32ui_images[push.instance], pixel, uvec4(0));
    imageStore(r32f_images[push.depth], pixel, vec4(0));
    imageStore(r32ui_images[push.normal], pixel, uvec4(0));
    store_start(push.starts, pixel, false, NO_START);
    store_start(push.starts, pixel, true, NO_START);
    imageStore(rgba16f_images[push.color], pixel, vec4(storable(shown(SHOWN_DIRECT) * beyond.rgb), saturate(beyond.a)));
    imageStore(rgba16f_images[push.motion], pixel, background_motion(pixel));
    store_guides(pixel, uvec4(0), uvec4(0), vec3(0), vec3(0));
}

// The pixel's hit, with its ray's footprint there.
Start start_at(ivec2 pixel, vec3 throughput, uint lobes) {
    CameraRay ray = camera_ray_of(pixel);
    Hit hit = load_first_hit(pixel, imageLoad(rgba32ui_images[push.first_rays], pixel));
    Cone cone = cone_of(ray);
    cone.width += cone.spread * hit.distance;
    return Start(hit, ray.direction, throughput, cone, 0, 0, lobes, false, false, distance_behind);
}

ivec2 afresh(ivec2 pixel, uint stage) {
    return pixel + int(frame.zeros[stage]);
}

// The point that a pixel shows, and its distance from the eye.
TrianglePoint point_at(ivec2 pixel, out float distance) {
    CameraRay ray = camera_ray_of(pixel);
    Start first = start_at(pixel, vec3(1), 0);
    distance = ray.start + first.hit.distance;
    Facet facet = facet_at(first.hit, ray.direction, first.cone.width);
    uint instance = afresh(first.hit.instance, 3);
    if (!facet.is_vast && !has_new_pattern(instance)) return facet.point;
    float stored = depth_of(distance / ray.stretch);
    TrianglePoint point = point_seen_at(afresh(pixel, 0), instance, first.hit.triangle, stored);
    if (facet.is_vast) distance = view_depth_of(stored) * ray.stretch;
    return point;
}

// All that needs no material. A line of sight that goes on replaces it.
void store_place(ivec2 pixel, TrianglePoint point, float distance) {
    float view_depth = distance / camera_ray_of(pixel).stretch, stored = max(depth_of(view_depth), 1e-30);
    imageStore(rg32ui_images[push.instance], pixel, uvec4(point.instance + 1, floatBitsToUint(stored), 0, 0));
    imageStore(r32f_images[push.depth], pixel, vec4(stored));
    vec4 motion = motion_of(pixel, view_depth, offset_at(pixel, view_depth) + displacement_of(point));
    imageStore(rgba16f_images[push.motion], pixel, vec4(unpack_halves(pack_halves(motion)).xyz, has_new_pattern(afresh(point.instance, 2))));
}

// False if the line of sight goes on.
bool store_hit(ivec2 pixel, uvec4 hit) {
    uint flags = part_of(hit.x).flags;
    if (HAS_SHADERS && (flags & PART_READS_DEPTH) != 0) return false;
    if ((flags & PART_BLENDED) != 0 && coverage_at(part_of(hit.x), exact_point(hit.x, hit.y, uintBitsToFloat(hit.zw))) < 1.0) return false;

    float distance;
    TrianglePoint point = point_at(afresh(pixel, 3), distance);
    store_place(afresh(pixel, 1), point, distance);
    Surface surface = surface_at(point, -camera_ray_of(afresh(pixel, 2)).direction);
    CameraRay ray = camera_ray_of(pixel);
    surface.position = ray.origin + ray.direction * (distance - ray.start);
    bool may_bend = frame.physical != 0 || frame.trace.specular_bounces > 0;
    Brdf brdf = prepare_scatter(surface, -ray.direction, 0, true, !may_bend).brdf;
    if ((leading_lobe(brdf) & (may_bend ? ALL_LOBES : TRANSMITTED)) != 0 || !has_rough_lobes(brdf)) return false;

    uint instance = afresh(point.instance, 1);
    note_seen(instance, pixel);
    imageStore(r32ui_images[push.normal], pixel, uvec4(pack_direction(surface.normal)));
    float view_depth = distance / ray.stretch, air = fog_transmittance(distance);
    vec3 throughput = air * exp(-absorption_before(surface, vec3(0)) * max(distance - ray.start, 0.0));
    bool is_in_gbuffer = push.has_emission != 0 && (part_of(instance).flags & PART_TRANSLUCENT) == 0;
    vec3 emitted = is_in_gbuffer ? imageLoad(rgba16f_images[push.color], pixel).rgb : emission_of(surface, instance);
    vec3 color = shown(SHOWN_DIRECT) * (frame.fog_color * (1.0 - air) + throughput * emitted);
    color += throughput * cache_shown_at(surface, ray.direction) * albedo_of(brdf, ALL_LOBES);

    // A clear reflection gets the side path.
    uint side_lobes = throughput * albedo_of(brdf, clear_lobes(brdf)) != vec3(0) ? clear_lobes(brdf) : 0, main_lobes = ALL_LOBES & ~side_lobes;
    vec3 main_albedo = throughput * albedo_of(brdf, side_lobes != 0 ? main_lobes : DIFFUSE);
    vec3 side_albedo = throughput * albedo_of(brdf, side_lobes != 0 ? side_lobes : ALL_LOBES & ~DIFFUSE);
    uvec2 moves = pack_halves(vec4(imageLoad(rgba16f_images[push.motion], pixel).xyz, 0));
    uvec4 main_image = uvec4(pack_guide(guide_of(surface, brdf, view_depth, main_lobes)), moves);
    uvec4 side_image = uvec4(pack_guide(guide_of(surface, brdf, view_depth, side_lobes != 0 ? side_lobes : SPECULAR)), moves);
    store_guides(pixel, main_albedo == vec3(0) ? uvec4(0) : main_image, side_albedo == vec3(0) ? uvec4(0) : side_image, main_albedo, side_albedo);

    Start start = start_at(afresh(pixel, 0), throughput, side_lobes);
    store_start(push.starts, pixel, true, start);
    start.lobes = albedo_of(brdf, main_lobes) != vec3(0) ? main_lobes : 0;
    store_start(push.starts, pixel, false, start);

    uvec2 shadows = imageLoad(rgba32ui_images[push.first_rays], pixel).yz;
    color += shown(SHOWN_DIRECT) * throughput * certain_light(brdf, ShadowStart(surface.position, surface.geometric_normal, 0.0, 0.0), 0, shadows);
    imageStore(rgba16f_images[push.color], pixel, vec4(storable(color), 1));
    return true;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside_picture(pixel) || imageLoad(rgba32ui_images[push.first_rays], pixel).w != FIRST_OPEN) return;
    if (HAS_LAYERS) spectral_place = channel_of(pixel) - 1.0;
    uvec4 hit = imageLoad(rgba32ui_images[push.first_hits], pixel);
    if (hit.x == NO_INSTANCE) store_miss(pixel, camera_ray_of(pixel));
    else if (!is_of_this_run(hit.x) || !store_hit(pixel, hit)) return;
    imageStore(rgba32ui_images[push.first_rays], pixel, uvec4(0, 0, 0, FIRST_FINISHED));
}
