// Direct light from every source for one shadow ray: candidates are weighed by what they would give and by how often
// such rays have arrived, and one is kept in proportion to that (resampled importance sampling).
#include "common/signals.glsl"
#include "features/tracing/facet.glsl"
#include "features/tracing/lights.glsl"
#include "features/tracing/scatter.glsl"
#include "world/cache/arrivals.glsl"

// How many candidates come from the light tree, from emitters and from the environment: where a path starts, and later.
const uvec3 FIRST_CANDIDATES = uvec3(8, 16, 8), LATER_CANDIDATES = uvec3(4, 8, 4);
// The best of so many finds a light more surely than one would. So against a light's pdf, a bounce's counts as this share.
const float FIRST_BOUNCE_SHARE = 0.25, LATER_BOUNCE_SHARE = 0.5;

struct Direct {
    Reflected certain; // from lights that need no shadow ray
    Reflected chosen; // if its shadow ray arrives
    vec3 direction;
    float distance; // 0 when nothing was chosen
    uint arrival_entry;
};

// `chance` is that of the path's going on by this lobe, and so finding the same light.
vec3 reflected_by(Lobe lobe, float chance, vec3 to_viewer, LightSample light) {
    if (light.pdf == 0.0) lobe.alpha = max(lobe.alpha, MIN_PUNCTUAL_ALPHA);
    if (is_smooth(lobe)) return vec3(0);
    float pdf = lobe_pdf(lobe, to_viewer, light.direction);
    return lobe_weight(lobe, to_viewer, light.direction) * (pdf * share_of(light.pdf, chance * pdf));
}

Reflected reflected_by(Brdf brdf, vec4 chances, LightSample light) {
    if (brdf.responds && light.pdf == 0.0 && brdf.diffuse != vec3(0)) return Reflected(light.irradiance * response_to(light.direction), vec3(0));
    vec3 glossy = reflected_by(brdf.specular, chances.y, brdf.to_viewer, light);
    if (brdf.has_coat) glossy += reflected_by(brdf.coat, chances.z, brdf.to_viewer, light);
    return Reflected(light.irradiance * evaluate_diffuse(brdf, light.direction) * share_of(light.pdf, chances.x * diffuse_pdf(brdf, light.direction)), light.irradiance * glossy);
}

// At a path's first surface the key lights are left out, since the line of sight has shaded them.
// `chances` are as for `sample_bounce`.
Direct gather_direct(Brdf brdf, ShadowStart start, LightPool pool, vec4 chances, bool is_first, bool has_shadows, Random random) {
    Direct direct = Direct(Reflected(vec3(0), vec3(0)), Reflected(vec3(0), vec3(0)), vec3(0), 0.0, 0);
    uvec3 candidates = is_first ? FIRST_CANDIDATES : LATER_CANDIDATES;
    vec3 position = start.position, geometric_normal = is_thin(start) ? vec3(0) : start.normal;
    uint place = arrivals_around(position, start.normal);
    vec2 on_light = next_pair(random), source = next_pair(random), picks = next_pair(random);

    uint listed_end = frame.trace.listed_lights;
    uint tree_end = listed_end + (frame.light_count > listed_end ? candidates.x : 0);
    uint emitters_end = tree_end + (total_weight(frame.trace.emitters) > 0.0 ? candidates.y : 0);
    uint end = emitters_end + (total_weight(frame.trace.environment) > 0.0 ? candidates.z : 0);
    float total = 0.0, chosen_weight = 1.0, pick = picks.x;
    // After a bounce, the BRDF is spared on all but one of the listed point and spot lights.
    uint first_drawn = frame.trace.key_lights, drawn = 0;
    float drawn_chance = 0.0;
    bool draws = !is_first && frame.trace.punctual_lights > first_drawn + 2;
    if (draws) drawn = draw_listed_light(position, geometric_normal, source.x, drawn_chance);
    // One loop over all kinds, so that the BRDF is compiled once.
    [[dont_unroll]] for (uint candidate = is_first ? frame.trace.key_lights : 0; candidate < end; candidate++) {
        LightSample light = NO_LIGHT;
        if (candidate < tree_end) {
            float chance = 1.0;
            uint index = candidate;
            if (draws && candidate == first_drawn) {
                index = drawn, chance = drawn_chance, candidate = frame.trace.punctual_lights - 1;
            } else if (candidate >= listed_end) {
                index = choose_light(position, geometric_normal, (float(candidate - listed_end) + source.x) / float(candidates.x), chance);
                chance *= float(candidates.x);
            }
            // Steps of the golden ratio's kin spread the candidates evenly.
            if (chance > 0.0) light = sample_light(index, position, fract(on_light + vec2(0.7548777, 0.5698403) * float(candidate)));
            light.irradiance /= max(chance, 1e-30);
        } else if (candidate < emitters_end) {
            light = sample_emitter(pool, position, (float(candidate - tree_end) + source.y) / float(candidates.y));
            light.irradiance /= float(candidates.y);
        } else {
            light = sample_environment(pool, (float(candidate - emitters_end) + picks.y) / float(candidates.z));
            light.irradiance /= float(candidates.z);
        }
        if (light.irradiance == vec3(0) || !can_see(start, light.direction)) continue;

        Reflected reflected = reflected_by(brdf, chances, light);
        float weight = dot(reflected.diffuse + reflected.glossy, vec3(1));
        if (!(weight > 0.0)) continue;
        if (!has_shadows || !light.casts_shadows) {
            direct.certain = added(direct.certain, reflected);
            continue;
        }
        uint entry = arrival_entry(place, light.direction, light.distance);
        if (frame.physical == 0) weight *= arriving_share(entry);
        total += weight;
        float share = weight / total;
        if (pick < share) {
            direct = Direct(direct.certain, reflected, light.direction, light.distance, entry);
            chosen_weight = weight;
        }
        pick = min(pick < share ? pick / share : (pick - share) / (1.0 - share), ALMOST_ONE);
    }
    direct.chosen = scaled(direct.chosen, vec3(total / chosen_weight));
    return direct;
}
