// Shades the surface that each path has reached, and asks for a shadow ray and a bounce from it.
#include "common/background.glsl"
#include "features/tracing/direct.glsl"
#include "features/tracing/paths/record.glsl"
#include "features/tracing/paths/rules.glsl"
#include "features/tracing/start.glsl"

layout(local_size_x = PATH_SHADE_GROUP) in;

// The first wave takes the starts that the camera's pass left, and the others the bounces of the last.
layout(constant_id = 0) const bool IS_FIRST = false;

PUSH(ShadePathsPush) {
    PathBatch batch;
    PairsPtr requests;
    WavePtr previous;
    WordsPtr bounces;
    SampledId start_hits[2];
    SampledId start_rays[2];
    uint wave_number;
    uint sample_number; // of a pixel's main paths, which share a record and add up in it
} push;

Random random_for(ivec2 pixel, bool is_side) {
    // While frames are averaged each pixel goes through a sequence of its own. Otherwise all share one in
    // Morton order, so that any few neighbours cover it, and what the denoiser averages is even.
    bool is_gathering = frame.trace.still_frames > 0 || frame.physical != 0;
    uint index = is_gathering ? frame.trace.still_frames : to_morton(uvec2(pixel));
    uint seed = hash(is_gathering ? uvec2(pixel) : uvec2(frame.number, frame.number >> 16), hash(2 * push.wave_number + uint(is_side)));
    return Random(is_side ? index : index * max(frame.trace.gi_samples, 1) + push.sample_number, seed);
}

// What a bounce finds apart from surfaces.
vec3 light_along(Path path, vec3 origin, vec3 direction, Hit hit) {
    bool is_miss = hit.instance == NO_INSTANCE;
    if (!path.is_reflected) return is_miss ? background_along(direction).rgb : vec3(0);
    vec3 light = area_lights_along(origin, direction, 0.0, is_miss ? ENDLESS : hit.distance, path.pdf);
    if (is_miss) light += environment_radiance(direction) * share_of(path.pdf, environment_pdf(direction)) + frame.ambient;
    return light;
}

// Past its first surface, all of a path's light belongs to the lobe that it left by.
Reflected credited(Path path, Reflected light) {
    if (IS_FIRST) return light;
    vec3 both = light.diffuse + light.glossy;
    return path.is_glossy ? Reflected(vec3(0), both) : Reflected(both, vec3(0));
}

void main() {
    PathRecordsPtr records = push.batch.records;
    uint item = gl_GlobalInvocationID.x, slot = item;
    if (!IS_FIRST) {
        if (item >= push.previous.value.bounces) return;
        slot = push.bounces.items[item];
    }
    ivec2 pixel = pixel_of(push.batch, slot);
    bool is_side = slot >= push.batch.pixels;
    float share = is_side ? 1.0 : 1.0 / float(max(frame.trace.gi_samples, 1));
    uint bounce_bin = NO_RAY, shadow_bin = NO_RAY, lobes = ALL_LOBES;
    PathLight sum = PathLight(uvec3(0), 0.0);
    Reflected lit = Reflected(vec3(0), vec3(0));
    Path path;
    Hit hit;
    vec3 direction;

    if (IS_FIRST) {
        Start start;
        start.lobes = 0;
        // A workgroup has paths of one kind.
        if (is_inside_picture(pixel)) start = load_start(push.start_hits[uint(is_side)], push.start_rays[uint(is_side)], pixel);
        if (start.lobes == 0) {
            if (!is_side) records.items[slot].sum = sum;
            push.requests.items[item] = uvec2(~0u);
            return;
        }
        if (push.sample_number > 0) sum = records.items[slot].sum;
        path = Path(start.throughput, start.cone, vec3(0), 0.0, 0.0, 0, start.depth, false, false, false, start.is_refracted, start.is_reflected);
        hit = start.hit, direction = start.direction, lobes = start.lobes;
    } else {
        PackedRay ray = records.items[slot].bounce;
        PathHit found = records.items[slot].hit;
        PathState state = records.items[slot].state;
        sum = records.items[slot].sum;
        path = unpack_path(state);
        hit = Hit(found.instance, found.triangle, found.weights, found.instance == NO_INSTANCE ? ENDLESS : state.distance);
        direction = unpack_direction(ray.direction);
        lit.diffuse = path.throughput * light_along(path, ray.origin, direction, hit);
        if (push.wave_number == 1 && path.is_glossy) sum.reach = clamp(sum.reach * image_distance(hit.distance, path.curvature), 1e-3, 1e4);
        path.cone.width += path.cone.spread * hit.distance;
    }

    if (hit.instance != NO_INSTANCE) {
        Facet facet = facet_at(hit, direction, path.cone.width);
        Surface surface = surface_at(facet, -direction);
        if (!IS_FIRST) {
            path.throughput *= exp(-absorption_before(surface, path.absorption) * hit.distance);
            vec3 emitted = emission_of(surface, hit.instance);
            float cosine = -dot(direction, surface.geometric_normal);
            if (emitted != vec3(0) && path.pdf > 0.0) emitted *= share_of(path.pdf, emitter_pdf(hit, facet.area, cosine));
            lit.diffuse += path.throughput * emitted;
        }
        if (frame.physical == 0 || bounces_of(path) <= frame.trace.bounces) {
            roughen(surface, path);
            Scatter scatter = prepare_scatter(surface, -direction, does_glass_reflect(path.is_refracted));
            bool is_lit = has_rough_lobes(scatter.brdf);
            keep_lobes(scatter.brdf, lobes);
            uint followed = lobes_to_follow(scatter.brdf, path);
            vec4 chances = lobe_chances(scatter.brdf, followed, path, IS_FIRST);
            vec3 ambient = path.throughput * frame.ambient * surface.occlusion;
            lit = added(lit, scaled(Reflected(albedo_of(scatter.brdf, ~followed & DIFFUSE), albedo_of(scatter.brdf, ~followed & ~DIFFUSE)), ambient));

            // The bounce is stored first, so that little has to outlive the loop over the lights.
            Random random = random_for(pixel, is_side);
            vec2 choice = next_pair(random);
            Bounce bounce = sample_bounce(scatter, surface.geometric_normal, chances, choice, next_pair(random));
            if (bounce.lobe != 0 && max_component(path.throughput * bounce.weight) > 0.0) {
                Path next = after_bounce(path, bounce, surface, scatter.is_solid, facet.curvature);
                if (IS_FIRST) next.is_glossy = bounce.lobe != DIFFUSE;
                // The next wave multiplies this by the image's distance. A rough lobe shows no image.
                if (IS_FIRST && next.is_glossy) sum.reach = saturate(1.0 - 2.5 * bounce.alpha);
                records.items[slot].bounce = PackedRay(ray_start(surface, facet, bounce.direction), pack_direction(bounce.direction));
                records.items[slot].state = pack_path(next);
                bounce_bin = bin_of(bounce.direction);
            }
            if (is_lit) {
                vec3 origin = ray_start(surface, facet, surface.geometric_normal);
                Direct direct = gather_direct(scatter.brdf, origin, surface.geometric_normal, chances, IS_FIRST,
                                              has_shadow_rays(bounces_of(path), path.is_diffused), random);
                lit = added(lit, scaled(direct.certain, path.throughput));
                float kept = IS_FIRST || is_side ? 1.0 : shadow_ray_chance(path);
                if (direct.distance > 0.0 && to_unit(hash(random.seed + random.index)) < kept) {
                    uvec3 light = pack_reflected(credited(path, scaled(direct.chosen, path.throughput * (share / kept))));
                    records.items[slot].shadow = PackedRay(origin, pack_direction(direct.direction));
                    records.items[slot].shadowed = PathLight(light, direct.distance * (direct.passes_thin_glass ? 0.999 : -0.999));
                    shadow_bin = bin_of(direct.direction);
                }
            }
        }
    }
    lit = credited(path, scaled(Reflected(storable(lit.diffuse), storable(lit.glossy)), vec3(share)));
    records.items[slot].sum = PathLight(pack_reflected(added(unpack_reflected(sum.halves), lit)), sum.reach);
    push.requests.items[item] = uvec2(slot, bounce_bin | shadow_bin << 16);
}
