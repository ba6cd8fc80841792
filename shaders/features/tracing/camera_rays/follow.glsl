// Follows each pixel's line of sight, without noise, through mirrors, smooth glass and blended surfaces to the
// first rough one. It adds up the light that is certain on the way, fills the targets, and leaves two starts
// for paths: that surface, and one that stands for all the lobes that were passed by.
#include "common/background.glsl"
#include "features/tracing/lights.glsl"
#include "common/random.glsl"
#include "common/veil.glsl"
#include "features/tracing/scatter.glsl"
#include "features/tracing/camera_rays/first.glsl"
#include "world/cache/cells.glsl"

// Layers of blended surfaces and thin glass count as no bounce, up to this many surfaces in all. For the last of
// them, one ray stands for all the blended layers that are left, and stops at each by the chance of its alpha.
const uint MAX_LAYERS = 64, MERGED_FROM = 56;
// A highlight on a mirror is cut off where it is this faint, which is 3% of a white surface.
const float FAINT_HIGHLIGHT = 0.01;
// Picking looks through a blended surface that is fainter.
const float LEAST_PICKED_ALPHA = 0.1;

// How the line of sight has been bent so far.
struct Route {
    float distance; // from the camera
    float first_bend; // the distance at which it first met a curved mirror or a lens
    float curvature; // of all of those
    vec3 bend_motion; // how far that first one was from where it is now
    mat3 unfolding; // takes directions here to those of their image behind the flat mirrors
    uint hash;
};

// Those beyond each pixel's first.
uint further_rays = 0;

// The lights that need no sampling. Mirrors seen directly show the highlights of all that are listed.
vec3 certain_light(Brdf brdf, Facet facet, uint depth, uvec2 first_shadows) {
    bool is_rough = has_rough_lobes(brdf);
    uint count = is_rough || depth > 0 ? frame.trace.key_lights : frame.trace.punctual_lights;
    ShadowStart start = shadow_start_of(facet, brdf.to_viewer);
    vec3 sum = vec3(0);
    for (uint index = 0; index < count; index++) {
        LightSample light = sample_light(index, start.position, vec2(0));
        vec3 reflected = evaluate_brdf(for_punctual_lights(brdf), light.direction);
        reflected = light.irradiance * (is_rough ? reflected : max(reflected - FAINT_HIGHLIGHT, 0.0));
        if (reflected == vec3(0)) continue;
        if (light.casts_shadows && has_shadow_rays(depth, false)) {
            if (!can_see(start, light.direction)) continue;
#ifdef CAN_TRACE
            reflected *= cast_shadow_ray(origin_towards(start, light.direction), light.direction, light.distance * 0.999);
            further_rays++;
#else
            reflected *= unpack_shadow(index == 0 ? first_shadows.x : first_shadows.y);
#endif
        }
        sum += reflected;
    }
    return sum;
}

// The one lobe that the line of sight goes on by, or 0 at a rough surface.
uint leading_lobe(Brdf brdf) {
    float diffuse = max_component(brdf.diffuse);
    if (!is_smooth(brdf.specular)) return 0;
    if (max_component(brdf.transmitted) > diffuse) return TRANSMITTED;
    return max_component(brdf.specular.albedo) > 20.0 * diffuse ? SPECULAR : 0;
}

// The lobes whose reflection would be lost if it were filtered together with the rest.
uint clear_lobes(Brdf brdf) {
    return smooth_lobes(brdf) | (brdf.has_coat && 4.0 * brdf.coat.alpha < brdf.specular.alpha ? COAT : 0);
}

// The guide and the motion of a surface's image, as two halves of texels.
uvec4 describe_image(ivec2 pixel, Route route, Surface surface, Brdf brdf, vec3 moved, uint lobes) {
    vec3 origin, direction;
    line_of_sight(sample_point(pixel), origin, direction);
    bool is_curved = route.curvature > 0.0;
    float beyond = route.distance - route.first_bend, distance = is_curved ? route.first_bend + image_distance(beyond, route.curvature) : route.distance;
    float view_depth = distance / length(direction), shrinking = 1.0 / (1.0 + 2.0 * route.curvature * beyond);
    vec3 previous = origin + direction * view_depth + mix(route.bend_motion, route.unfolding * moved, shrinking);
    Lobe lobe = brdf.specular;
    if (lobes == COAT) lobe = brdf.coat;
    float roughness = (lobes & DIFFUSE) != 0 && brdf.diffuse != vec3(0) ? 1.0 : sqrt(lobe.alpha);
    float cosine = is_curved ? 0.0 : dot(surface.geometric_normal, brdf.to_viewer);
    Guide guide = Guide(true, lobes == COAT ? lobe.normal : surface.normal, view_depth, cosine, roughness, route.hash);
    vec4 motion = motion_of(pixel, view_depth, previous);
    // Where a curved mirror or a lens puts an image is a guess. W is about how many pixels its motion may be off.
    vec3 on_bend = origin + normalize(direction) * route.first_bend + route.bend_motion;
    if (is_curved) motion.w = length(motion.xy - motion_of(pixel, view_depth, on_bend).xy);
    return uvec4(pack_guide(guide), pack_halves(motion));
}

// `first` is the pixel's texel of `first_rays`. False if it takes more rays, and this stage can trace none.
bool follow_camera_ray(ivec2 pixel, uvec4 first) {
    CameraRay ray = camera_ray_of(pixel);
    vec3 origin = ray.origin, direction = ray.direction;
    float stretch = ray.stretch, reach = ray.reach, passed = 0.0;
    float pixel_size = frame.camera.pixel_size * frame.texture_gradient_scale / stretch;
    Cone cone = frame.camera.orthographic != 0 ? Cone(pixel_size, 0.0) : Cone(pixel_size * ray.start / stretch, pixel_size / stretch);
    Route route = Route(ray.start, 0.0, 0.0, vec3(0), mat3(1), 0);

    vec4 color = vec4(0, 0, 0, 1), motion = background_motion(pixel);
    vec3 throughput = vec3(1), absorption = vec3(0), main_albedo = vec3(0), side_albedo = vec3(0);
    uvec4 main_image = uvec4(0), side_image = uvec4(0);
    uint depth = 0, media = 0;
    float clear_air = 1.0, side_total = 0.0, side_weight = 1.0;
    bool is_reflected = false, is_refracted = false, is_bent = false, has_main = false, has_instance = false, shows_new_pattern = false;
    Start side = Start(Hit(0, 0, vec2(0), 0.0), direction, vec3(0), cone, 0, 0, 0, false, false, 0.0);
    if (HAS_LAYERS) spectral_place = channel_of(pixel) - 1.0;
    // Steps of the golden ratio choose the side path, from starts that any 3x3 sites cover evenly.
    uvec2 site = site_of(pixel);
    float pick = to_unit(site.x * 0x8e38f5b1u + site.y * 0x4f2a9d13u + frame.trace.step * 0x9e3779b9u);

    Hit hit = load_first_hit(pixel, first), behind_veil = hit;
    if (first.w == FIRST_VEILED) reach = reach_before(ray, hit); else behind_veil.instance = NO_INSTANCE;
    for (uint layer = 0; layer < MAX_LAYERS + depth; layer++) {
#ifdef CAN_TRACE
        if (layer > 0 || first.w == FIRST_VEILED) {
            uint seed = layer < MERGED_FROM + depth ? 0 : hash(uvec2(pixel), frame.trace.step + layer) | 1u;
            hit = cast_ray(origin, direction, passed, reach, !is_bent, seed);
            if (hit.instance == NO_INSTANCE && !is_bent) hit = behind_veil, behind_veil.instance = NO_INSTANCE;
            further_rays++;
        }
        if (push.veils != 0 && layer > 0 && !is_reflected) {
            float end = hit.instance == NO_INSTANCE ? BEYOND_ALL : (route.distance + hit.distance - passed) / stretch;
            imageStore(rgba32ui_images[push.veils], pixel, pack_veil(end, throughput, color.rgb, 0.0));
        }
#endif
        float is_shown = shown(is_reflected ? SHOWN_REFLECTIONS : SHOWN_DIRECT);
        bool is_miss = hit.instance == NO_INSTANCE;
        if (is_reflected) color.rgb += is_shown * throughput * area_lights_along(origin, direction, passed, is_miss ? ENDLESS : hit.distance, 0.0);
        if (is_miss) {
            vec4 beyond = is_reflected ? vec4(environment_radiance(direction, cone.spread) + frame.ambient, 1) : background_along(direction);
            color += vec4(is_shown * throughput * beyond.rgb, (beyond.a - 1.0) * dot(throughput, vec3(1.0 / 3.0)));
            if (is_bent && route.curvature == 0.0) motion.xy = background_motion(pixel).xy;
            break;
        }

        float travelled = hit.distance - passed;
        route.distance += travelled;
        cone.width += cone.spread * travelled;
        Facet facet = facet_at(hit, direction, cone.width);
        bool is_new = has_new_pattern(hit.instance);
        shows_new_pattern = shows_new_pattern || is_new;
        if (facet.is_vast) place_on_ray(facet, origin, direction);
        float behind = distance_behind;
        if (HAS_SHADERS && (part_of(hit.instance).flags & PART_READS_DEPTH) != 0) {
#ifdef CAN_TRACE
            Hit next = cast_ray(facet.position + facet.normal * (facet.clearance * sign(dot(facet.normal, direction))), direction, 0.0, ENDLESS, false, 0);
            if (next.instance != NO_INSTANCE) behind = next.distance;
            further_rays++;
#else
            return false;
#endif
        }
        // Rays that pass other surfaces must not find it set.
        float unknown = distance_behind;
        distance_behind = behind;
        // The any-hit shader has let the ray through wherever the finest texels are clear, so those give the alpha too.
        float alpha = layer < MERGED_FROM + depth ? coverage_at(part_of(hit.instance), exact_point(hit.instance, hit.triangle, hit.weights)) : 1.0;
        if (!is_bent && (facet.is_vast || is_new)) {
            float stored = depth_of(route.distance / stretch);
            facet.point = point_seen_at(pixel, hit.instance, hit.triangle, stored);
            if (facet.is_vast) route.distance = view_depth_of(stored) * stretch;
        }
        Surface surface = surface_at(facet, -direction);
        distance_behind = unknown;
        surface.alpha = (part_of(hit.instance).flags & PART_BLENDED) != 0 ? alpha : 1.0;
        float air = fog_transmittance(route.distance);
        color.rgb += is_shown * throughput * frame.fog_color * (1.0 - air / clear_air);
        throughput *= air / clear_air * exp(-absorption_before(surface, absorption) * max(travelled, 0.0));
        clear_air = max(air, 1e-30);
        bool is_in_gbuffer = push.has_emission != 0 && !is_bent && (part_of(hit.instance).flags & PART_TRANSLUCENT) == 0;
        vec3 emitted = is_in_gbuffer ? imageLoad(rgba16f_images[push.color], pixel).rgb : emission_of(surface, hit.instance);
        color.rgb += is_shown * throughput * emitted * surface.alpha;
        if (frame.physical != 0 && depth > frame.trace.bounces) break;

        // Once it may bend no more, it still goes through glass, as a shadow ray does.
        bool is_blended = surface.alpha < 1.0, may_bend = frame.physical != 0 || depth < frame.trace.specular_bounces;
        Scatter scatter = prepare_scatter(surface, -direction, media, does_glass_reflect(is_refracted), !may_bend);
        uint leading = is_blended ? 0 : leading_lobe(scatter.brdf) & (may_bend ? ALL_LOBES : TRANSMITTED);
        bool goes_straight = is_blended || (leading == TRANSMITTED && !scatter.is_solid), is_last = !is_blended && leading == 0;
#ifndef CAN_TRACE
        if (!is_last || !has_rough_lobes(scatter.brdf)) return false;
#endif
        note_seen(hit.instance, pixel);
        vec3 moved = displacement_of(facet.point);
        if (!is_bent) {
            float view_depth = route.distance / stretch, stored = max(depth_of(view_depth), 1e-30);
            if (!has_instance && surface.alpha >= LEAST_PICKED_ALPHA) {
                imageStore(rg32ui_images[push.instance], pixel, uvec4(hit.instance + 1, floatBitsToUint(stored), 0, 0));
                has_instance = true;
            }
            if (!goes_straight) {
                imageStore(r32f_images[push.depth], pixel, vec4(stored));
                imageStore(r32ui_images[push.normal], pixel, uvec4(pack_direction(surface.normal)));
                motion = motion_of(pixel, view_depth, offset_at(pixel, view_depth) + moved);
            }
        }

        // At the last surface a clear reflection gets the side path, unless that is taken.
        uint side_lobes = !is_last ? ALL_LOBES & ~leading : side_total == 0.0 ? clear_lobes(scatter.brdf) : 0;
        vec3 aside = throughput * surface.alpha * albedo_of(scatter.brdf, side_lobes);
        Start here = Start(hit, direction, throughput * surface.alpha, cone, media, depth, side_lobes, is_refracted, is_reflected, behind);
        if (aside != vec3(0)) {
            if (side_total == 0.0) side_image = describe_image(pixel, route, surface, scatter.brdf, moved, side_lobes);
            // The first is favoured, since the denoiser follows its surface.
            float weight = max(dot(aside, vec3(side_total == 0.0 ? 2.0 : 1.0)), 1e-20);
            side_total += weight;
            side_albedo += aside;
            float share = weight / side_total;
            if (pick < share) side = here, side_weight = weight;
            pick = min(pick < share ? pick / share : (pick - share) / (1.0 - share), ALMOST_ONE);
        }
        if (is_last) {
            here.lobes = aside != vec3(0) ? ALL_LOBES & ~side_lobes : ALL_LOBES;
            has_main = albedo_of(scatter.brdf, here.lobes) != vec3(0);
            if (has_main) store_start(push.starts, pixel, false, here);
            vec3 cached;
            if (frame.trace.shown_light == SHOWN_CACHE && read_cell(find_cell(cache_key(surface.position, surface.geometric_normal, direction)), cached)) {
                color.rgb += throughput * cached * albedo_of(scatter.brdf, ALL_LOBES);
            }
            main_image = describe_image(pixel, route, surface, scatter.brdf, moved, here.lobes);
            // Anti-aliasing must follow what a mirror shows, and not the mirror.
            motion.xy = unpackHalf2x16(main_image.z);
            main_albedo = throughput * albedo_of(scatter.brdf, side_total > 0.0 ? here.lobes : DIFFUSE);
            if (side_total == 0.0) {
                side_albedo = throughput * albedo_of(scatter.brdf, ALL_LOBES & ~DIFFUSE);
                if (side_albedo != vec3(0)) side_image = describe_image(pixel, route, surface, scatter.brdf, moved, SPECULAR);
            }
            if (main_albedo == vec3(0)) main_image = uvec4(0);
        }

        vec3 lit = is_shown * throughput * surface.alpha;
        uint lit_depth = depth;
        if (goes_straight) {
            throughput *= is_blended ? vec3(1.0 - surface.alpha) : scatter.brdf.transmitted;
            passed = hit.distance;
            depth += uint(frame.physical != 0 && !is_blended);
        } else if (!is_last) {
            Lobe lobe = scatter.brdf.specular;
            bool reflects = leading == SPECULAR;
            direction = reflects ? mirrored(lobe, -direction, surface.geometric_normal) : refracted(scatter, lobe.normal, surface.geometric_normal);
            origin = ray_start(surface, facet, direction);
            throughput *= albedo_of(scatter.brdf, leading);
            if (!reflects) absorption = surface.front_facing ? surface.absorption : vec3(0), media = media_beyond(media, surface);

            // A lens bends by about a quarter of what a mirror does, and even a flat one displaces.
            float curvature = reflects ? facet.curvature : max(facet.curvature / 4.0, 0.02);
            cone.spread += 2.0 * curvature * cone.width;
            if (route.curvature == 0.0) route.first_bend = route.distance, route.bend_motion = route.unfolding * moved;
            route.curvature += curvature;
            if (reflects) route.unfolding -= 2.0 * outerProduct(route.unfolding * lobe.normal, lobe.normal);
            route.hash = hash(route.hash + hit.instance + 1);
            passed = 0.0;
            reach = ENDLESS;
            depth++;
            is_bent = true;
            is_reflected = is_reflected || (reflects && !is_refracted);
            is_refracted = is_refracted || !reflects;
        }
        color.rgb += lit * certain_light(scatter.brdf, facet, lit_depth, first.yz);
        if (is_last) is_bent = true;
        if (is_last || max_component(throughput) <= (frame.physical != 0 ? 0.0 : 1e-3)) break;
#ifndef CAN_TRACE
        break;
#endif
    }

#ifdef CAN_TRACE
    if (push.veils != 0) {
        // The noisy light is taken to be shared as the albedos are.
        uvec4 veil = imageLoad(rgba32ui_images[push.veils], pixel);
        float share = luminance(side_albedo) / max(luminance(side_albedo + main_albedo), 1e-9);
        veil.zw = pack_halves(vec4(unpack_halves(veil.zw).rgb - share * storable(color.rgb), share));
        imageStore(rgba32ui_images[push.veils], pixel, veil);
    }
#endif
    if (!has_instance) imageStore(rg32ui_images[push.instance], pixel, uvec4(0));
    if (!is_bent) {
        imageStore(r32f_images[push.depth], pixel, vec4(0));
        imageStore(r32ui_images[push.normal], pixel, uvec4(0));
    }
    side.throughput *= side_total / side_weight;
    store_start(push.starts, pixel, true, side);
    side.lobes = 0;
    if (!has_main) store_start(push.starts, pixel, false, side);
    imageStore(rgba16f_images[push.color], pixel, vec4(storable(color.rgb), saturate(color.a)));
    imageStore(rgba16f_images[push.motion], pixel, vec4(motion.xyz, shows_new_pattern));
    if (push.guides != 0) {
        imageStore(rgba32ui_images[push.guides], pixel, uvec4(main_image.xy, side_image.xy));
        imageStore(rgba32ui_images[push.guide_motions], pixel, uvec4(main_image.zw, side_image.zw));
        imageStore(rg32ui_images[push.albedos], pixel, uvec4(pack_albedo(main_albedo), pack_albedo(side_albedo), 0, 0));
    }
    return true;
}
