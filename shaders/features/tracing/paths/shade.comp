// Shades the surface that each path has reached, and asks for a shadow ray and a bounce from it, unless the radiance
// cache knows its light.
#include "common/background.glsl"
#include "features/tracing/direct.glsl"
#include "features/tracing/paths/rules.glsl"
#include "features/tracing/paths/teachers.glsl"
#include "features/tracing/start.glsl"

layout(local_size_x = PATH_SHADE_GROUP) in;

// The first wave takes the starts that the camera's pass left, and the others the bounces of the last.
layout(constant_id = 0) const bool IS_FIRST = false;

PUSH(ShadePathsPush) {
    PathBatch batch;
    Teaching teaching;
    LightPool pool;
    PairsPtr requests;
    WavePtr previous;
    WordsPtr bounces;
    StartsPtr starts;
    uint wave_number;
    uint waves_left; // after this one
    uint sample_number; // of a site's main paths, which share a record and add up in it
    uint uses_cache;
} push;

// The thread's path.
uint slot, bounce_bin = NO_RAY, shadow_bin = NO_RAY;
Path path;
Reflected sum = Reflected(vec3(0), vec3(0));
float image_reach = 0.0;

#define RECORD push.batch.records.items[slot]
#define TEACHER push.teaching.teachers.items[slot / push.teaching.period]

bool is_side() {
    return slot >= push.batch.sites;
}

Random random_for(ivec2 site) {
    // While frames are averaged each site goes through a sequence of its own. Otherwise all share one in
    // Morton order, so that any few neighbours cover it, and what the denoiser averages is even.
    bool is_gathering = frame.trace.still_frames > 0 || frame.physical != 0;
    uint index = is_gathering ? frame.trace.still_frames : to_morton(uvec2(site));
    uint seed = hash(is_gathering ? uvec2(site) : uvec2(frame.trace.step, frame.trace.step >> 16), hash(2 * push.wave_number + uint(is_side())));
    return Random(is_side() ? index : index * max(frame.trace.gi_samples, 1) + push.sample_number, seed);
}

// What light counts for in the path's sum, apart from its throughput. `kind` is what it is if it is diffuse.
float weight_of(uint kind, bool is_glossy) {
    if (path.lessons > 0) return 1.0;
    return shown(is_glossy || path.is_mirrored ? SHOWN_REFLECTIONS : kind) / (is_side() ? 1.0 : float(max(frame.trace.gi_samples, 1)));
}

// Light that the surface reflects, as the sum takes it. Past its first, all belongs to the lobe that the path left by.
Reflected credited(Reflected light, uint kind) {
    light = Reflected(storable(light.diffuse * path.throughput), storable(light.glossy * path.throughput));
    if (IS_FIRST) return Reflected(light.diffuse * weight_of(SHOWN_DIRECT, false), light.glossy * weight_of(SHOWN_DIRECT, true));
    vec3 both = (light.diffuse + light.glossy) * weight_of(kind, path.is_glossy);
    return path.is_glossy ? Reflected(vec3(0), both) : Reflected(both, vec3(0));
}

void add_found(vec3 light) {
    sum = added(sum, credited(Reflected(light, vec3(0)), path.rough_bounces <= 1 && path.pdf > 0.0 ? SHOWN_DIRECT : SHOWN_INDIRECT));
}

// What a bounce finds apart from surfaces.
vec3 light_along(vec3 origin, vec3 direction, Hit hit) {
    bool is_miss = hit.instance == NO_INSTANCE;
    if (!path.is_reflected) return is_miss ? background_along(direction).rgb : vec3(0);
    vec3 light = area_lights_along(origin, direction, path.passed, is_miss ? ENDLESS : hit.distance, path.pdf);
    if (is_miss) light += environment_radiance(direction) * share_of(path.pdf, environment_pdf(direction)) + frame.ambient;
    return light;
}

// Whether the cache may stand for a surface: where the path is too blurred to show its cells, and too long to have
// passed a wall within one.
bool suits_cache(Surface surface, float distance) {
    if (push.uses_cache == 0 || !path.is_blurred || surface.transmission > 0.0 || surface.unlit) return false;
    return min(distance, path.is_diffused ? ENDLESS : path.cone.spread / FILTERED_SHARE * distance) > cell_size_at(surface.position);
}

// Takes the surface's light from the cache, or begins a lesson there, or both. Returns whether the path ends.
bool meet_cache(Surface surface, vec3 direction, vec3 albedo) {
    uvec2 key = cache_key(surface.position, surface.geometric_normal, direction);
    uint cell = find_cell(key);
    vec3 cached;
    bool is_known = read_cell(cell, cached);
    // A lesson needs waves left in which to find its own end.
    bool teaches = path.lessons < LESSONS_PER_PATH && push.waves_left > uint(!is_known) && is_teacher(push.teaching, push.batch, slot);
    if (teaches && is_known) TEACHER.last_known = cached;
    if (teaches && cell == NO_CELL) cell = claim_cell(key);
    if (is_known && path.lessons == 0) sum = added(sum, credited(Reflected(cached * albedo, vec3(0)), SHOWN_INDIRECT));
    if (!teaches || cell == NO_CELL) {
        if (is_known && path.lessons > 0) TEACHER.cached = path.throughput * cached * albedo;
        return is_known;
    }
    vec3 weight = is_known && path.lessons == 0 ? vec3(0) : path.throughput * weight_of(SHOWN_INDIRECT, path.is_glossy);
    TEACHER.begun[path.lessons] = BegunLesson(weight, cell, albedo, region_at(surface.position), pack_reflected(sum));
    TEACHER.lessons = ++path.lessons;
    sum = Reflected(vec3(0), vec3(0));
    path.throughput = vec3(1);
    return false;
}

void ask_for_bounce(Bounce bounce, Scatter scatter, Surface surface, Facet facet, float distance, vec3 direction) {
    Path next = path;
    if (bounce.lobe == TRANSMITTED && goes_unbent(path)) {
        next.throughput *= bounce.weight, next.passed = distance;
        bounce_bin = bin_of(direction);
    } else {
        next = after_bounce(path, bounce, surface, scatter.is_solid, facet.curvature);
        next.pdf *= IS_FIRST ? FIRST_BOUNCE_SHARE : LATER_BOUNCE_SHARE;
        if (IS_FIRST) next.is_glossy = bounce.lobe != DIFFUSE;
        // The next wave multiplies this by the image's distance. A rough lobe shows no image.
        if (IS_FIRST && next.is_glossy) image_reach = saturate(1.0 - 2.5 * bounce.alpha);
        RECORD.bounce = PackedRay(ray_start(surface, facet, bounce.direction), pack_direction(bounce.direction));
        bounce_bin = bin_of(bounce.direction);
    }
    RECORD.state = pack_path(next);
}

void ask_for_shadow_ray(Brdf brdf, Facet facet, vec4 chances, Random random) {
    ShadowStart start = shadow_start_of(facet, brdf.to_viewer);
    chances *= IS_FIRST ? FIRST_BOUNCE_SHARE : LATER_BOUNCE_SHARE;
    Direct direct = gather_direct(brdf, start, push.pool, chances, IS_FIRST, has_shadow_rays(bounces_of(path), path.is_diffused), random);
    sum = added(sum, credited(direct.certain, SHOWN_INDIRECT));
    float kept = IS_FIRST || is_side() ? 1.0 : shadow_ray_chance(path);
    if (direct.distance == 0.0 || to_unit(hash(random.seed + random.index)) >= kept) return;
    RECORD.shadow = PackedRay(origin_towards(start, direct.direction), pack_direction(direct.direction));
    RECORD.shadowed = PathLight(pack_reflected(credited(scaled(direct.chosen, vec3(1.0 / kept)), SHOWN_INDIRECT)), direct.distance * 0.999);
    RECORD.arrival_entry = direct.arrival_entry;
    shadow_bin = bin_of(direct.direction);
}

void shade(Hit hit, vec3 direction, uint lobes, Facet facet, Surface surface) {
    if (!IS_FIRST) {
        path.throughput *= exp(-absorption_before(surface, path.absorption) * max(hit.distance - path.passed, 0.0));
        vec3 emitted = emission_of(surface, hit.instance);
        if (emitted != vec3(0) && path.pdf > 0.0) emitted *= share_of(path.pdf, emitter_pdf(hit, facet.area, -dot(direction, surface.geometric_normal)));
        add_found(emitted);
    }
    if (frame.physical != 0 && bounces_of(path) > frame.trace.bounces) return;

    bool is_cached = !IS_FIRST && suits_cache(surface, hit.distance);
    path.is_diffused = path.is_diffused || is_cached;
    roughen(surface, path);
    Scatter scatter = prepare_scatter(surface, -direction, path.media, does_glass_reflect(path.is_refracted), goes_unbent(path));
    if (is_cached && meet_cache(surface, direction, albedo_of(scatter.brdf, ALL_LOBES))) return;
    // A lesson that was cut short would darken the cache, and all that it feeds. The last light that its path knew is a
    // fair guess at the rest, and from the same side of every wall.
    if (!IS_FIRST && push.waves_left == 0 && path.lessons > 0 && TEACHER.last_known.x >= 0.0) {
        TEACHER.cached = path.throughput * TEACHER.last_known * albedo_of(scatter.brdf, ALL_LOBES);
        return;
    }

    bool is_lit = has_rough_lobes(scatter.brdf);
    keep_lobes(scatter.brdf, lobes);
    uint followed = lobes_to_follow(scatter.brdf, path);
    Reflected unfollowed = Reflected(albedo_of(scatter.brdf, ~followed & DIFFUSE), albedo_of(scatter.brdf, ~followed & ~DIFFUSE));
    sum = added(sum, credited(scaled(unfollowed, frame.ambient * surface.occlusion), SHOWN_INDIRECT));
    vec4 chances = push.waves_left > 0 ? lobe_chances(scatter.brdf, followed, path, IS_FIRST) : vec4(0);

    // The bounce is stored first, so that little has to outlive the loop over the lights.
    Random random = random_for(site_of(push.batch, slot));
    vec2 choice = next_pair(random);
    Bounce bounce = sample_bounce(scatter, surface.geometric_normal, chances, choice, next_pair(random));
    if (bounce.lobe != 0 && max_component(path.throughput * bounce.weight) > 0.0) ask_for_bounce(bounce, scatter, surface, facet, hit.distance, direction);
    if (is_lit) ask_for_shadow_ray(scatter.brdf, facet, chances, random);
}

// Loads the thread's path, and takes it to its hit.
void arrive(out Hit hit, out vec3 direction, out uint lobes) {
    if (IS_FIRST) {
        Start start = load_start(push.starts, site_of(push.batch, slot), is_side());
        path = Path(start.throughput, start.cone, vec3(0), 0.0, 0.0, start.media, 0.0, 0, 0, start.depth, false, false, false,
                    start.is_refracted, start.is_reflected, start.is_reflected);
        hit = start.hit, direction = start.direction, lobes = start.lobes, distance_behind = start.distance_behind;
        return;
    }
    PathHit found = RECORD.hit;
    PathState state = RECORD.state;
    path = unpack_path(state);
    hit = Hit(found.instance, found.triangle, found.weights, found.instance == NO_INSTANCE ? ENDLESS : state.distance);
    direction = unpack_direction(RECORD.bounce.direction), lobes = ALL_LOBES;
    path.cone.width += path.cone.spread * (hit.distance - path.passed);
}

// What the path has found so far, and on its way here.
void gather(Hit hit, vec3 direction) {
    if (!IS_FIRST || push.sample_number > 0) sum = unpack_reflected(RECORD.sum.halves), image_reach = RECORD.sum.reach;
    if (IS_FIRST) return;
    add_found(light_along(RECORD.bounce.origin, direction, hit));
    if (push.wave_number == 1 && path.is_glossy) image_reach = clamp(image_reach * image_distance(hit.distance, path.curvature), 1e-3, 1e4);
}

void main() {
    uint item = gl_GlobalInvocationID.x, lobes;
    if (IS_FIRST) {
        slot = item;
        if (is_teacher(push.teaching, push.batch, slot)) TEACHER.lessons = 0, TEACHER.cached = vec3(0), TEACHER.last_known = vec3(-1);
        // A workgroup has paths of one kind.
        if (!has_start(push.starts, site_of(push.batch, slot), is_side())) {
            if (!is_side()) RECORD.sum = PathLight(uvec3(0), 0.0);
            push.requests.items[item] = uvec2(~0u);
            return;
        }
    } else {
        if (item >= push.previous.value.bounces) return;
        slot = push.bounces.items[item];
    }
    if (HAS_LAYERS) spectral_place = channel_of(pixel_of_site(site_of(push.batch, slot))) - 1.0;

    // The surface comes first, and the path is loaded again after it, since both together would not fit in registers.
    Hit hit;
    vec3 direction;
    Facet facet;
    Surface surface;
    arrive(hit, direction, lobes);
    if (hit.instance != NO_INSTANCE) {
        facet = facet_at(hit, direction, path.cone.width);
        // A path that meets a back face has come from behind it.
        if (HAS_SHADERS && !IS_FIRST && dot(direction, facet.normal) > 0.0) distance_behind = hit.distance;
        surface = surface_at(facet, -direction);
    }
    slot = afresh(slot, 0);
    arrive(hit, direction, lobes);
    gather(hit, direction);
    if (hit.instance != NO_INSTANCE) shade(hit, direction, lobes, facet, surface);
    RECORD.sum = PathLight(pack_reflected(sum), image_reach);
    push.requests.items[item] = uvec2(slot, bounce_bin | shadow_bin << 16);
}
