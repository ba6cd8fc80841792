// Direct light from every source for one shadow ray: candidates are weighed by what they would give, and one
// is kept in proportion to that (resampled importance sampling).
#include "features/tracing/lights.glsl"
#include "features/tracing/random.glsl"
#include "features/tracing/scatter.glsl"
#include "common/signals.glsl"

// How many candidates come from the light tree and from emissive triangles: where a path starts, and later.
const uvec2 FIRST_CANDIDATES = uvec2(8, 2), LATER_CANDIDATES = uvec2(2, 1);

struct Direct {
    Reflected certain; // from lights that need no shadow ray
    Reflected chosen; // if its shadow ray arrives
    vec3 direction;
    float distance; // 0 when nothing was chosen
    bool passes_thin_glass;
};

const Direct NO_DIRECT = Direct(Reflected(vec3(0), vec3(0)), Reflected(vec3(0), vec3(0)), vec3(0), 0.0, false);

// `chance` is that of the path's going on by this lobe, and so finding the same light.
vec3 reflected_by(Lobe lobe, float chance, vec3 to_viewer, LightSample light) {
    if (light.pdf == 0.0) lobe.alpha = max(lobe.alpha, MIN_PUNCTUAL_ALPHA);
    if (is_smooth(lobe)) return vec3(0);
    float pdf = lobe_pdf(lobe, to_viewer, light.direction);
    return lobe_weight(lobe, to_viewer, light.direction) * (pdf * share_of(light.pdf, chance * pdf));
}

Reflected reflected_by(Brdf brdf, vec4 chances, LightSample light) {
    float pdf = lambert(brdf.normal, light.direction);
    vec3 glossy = reflected_by(brdf.specular, chances.y, brdf.to_viewer, light);
    if (brdf.has_coat) glossy += reflected_by(brdf.coat, chances.z, brdf.to_viewer, light);
    return Reflected(light.irradiance * brdf.diffuse * (pdf * share_of(light.pdf, chances.x * pdf)), light.irradiance * glossy);
}

// At a path's first surface the key lights are left out, since the line of sight has shaded them.
// `chances` are as for `sample_bounce`.
Direct gather_direct(Brdf brdf, vec3 position, vec3 geometric_normal, vec4 chances, bool is_first, bool has_shadows, Random random) {
    Direct direct = NO_DIRECT;
    uvec2 candidates = is_first ? FIRST_CANDIDATES : LATER_CANDIDATES;
    vec2 on_light = next_pair(random), source = next_pair(random), picks = next_pair(random);

    uint listed_end = frame.trace.listed_lights;
    uint tree_end = listed_end + (frame.light_count > listed_end ? candidates.x : 0);
    uint emitters_end = tree_end + (total_weight(frame.trace.emitters) > 0.0 ? candidates.y : 0);
    uint end = emitters_end + uint(total_weight(frame.trace.environment) > 0.0);
    float total = 0.0, chosen_weight = 1.0, pick = picks.x;
    // After a bounce, the BRDF is spared on all but one of the listed point and spot lights.
    uint first_drawn = frame.trace.key_lights, drawn = 0;
    float drawn_chance = 0.0;
    bool draws = !is_first && frame.trace.punctual_lights > first_drawn + 2;
    if (draws) drawn = draw_listed_light(position, geometric_normal, source.x, drawn_chance);
    // One loop over all kinds, so that the BRDF is compiled once.
    [[dont_unroll]] for (uint candidate = is_first ? frame.trace.key_lights : 0; candidate < end; candidate++) {
        // Steps of the golden ratio and its kin spread the candidates evenly.
        vec2 spread = fract(on_light + vec2(0.7548777, 0.5698403) * float(candidate));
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
            if (chance > 0.0) light = sample_light(index, position, spread);
            light.irradiance /= max(chance, 1e-30);
        } else if (candidate < emitters_end) {
            float step = float(candidate - tree_end), count = float(candidates.y);
            uint bits = hash(hash(random.seed + candidate) + random.index);
            vec2 choice = vec2((step + source.x) / count, fract(source.y + step * 0.618034));
            light = sample_emitter(position, choice, vec2(to_unit(bits), to_unit(hash(bits))), spread);
            light.irradiance /= count;
        } else {
            light = sample_environment(vec2(picks.y, source.y), spread);
        }
        if (light.irradiance == vec3(0) || dot(light.direction, geometric_normal) <= 0.0) continue;

        Reflected reflected = reflected_by(brdf, chances, light);
        float weight = dot(reflected.diffuse + reflected.glossy, vec3(1));
        if (!(weight > 0.0)) continue;
        if (!has_shadows || !light.casts_shadows) {
            direct.certain = added(direct.certain, reflected);
            continue;
        }
        total += weight;
        float share = weight / total;
        if (pick < share) {
            direct = Direct(direct.certain, reflected, light.direction, light.distance, light.pdf == 0.0);
            chosen_weight = weight;
        }
        pick = min(pick < share ? pick / share : (pick - share) / (1.0 - share), ALMOST_ONE);
    }
    direct.chosen = scaled(direct.chosen, vec3(total / chosen_weight));
    return direct;
}
