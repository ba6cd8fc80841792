// The light that a rasterized surface reflects.
#include "common/area_lights.glsl"
#include "common/background.glsl"
#include "common/light_cells.glsl"
#include "common/shadow_filter.glsl"

SHARED struct Lighting {
    WordsPtr cells;
    ShadowConstants shadows;
};

// A shader may define this as a specialization constant, to leave their code out.
#ifndef HAS_AREA_LIGHTS
#define HAS_AREA_LIGHTS true
#endif

// Occluders bounce light back. This is Jimenez's fit for those of the surface's own colour.
vec3 with_bounces(float visibility, vec3 albedo) {
    vec3 a = 2.0404 * albedo - 0.3324, b = 0.6417 - 4.7951 * albedo, c = 2.7552 * albedo + 0.6903;
    return clamp(((a * visibility + b) * visibility + c) * visibility, visibility, 1.0);
}

// Lagarde's estimate of how much of a lobe is open: a narrow one that leaves steeply escapes more.
float specular_visibility(Lobe lobe, float visibility) {
    return saturate(pow(lobe.view_cosine + visibility, exp2(-16.0 * lobe.alpha - 1.0)) - 1.0 + visibility);
}

vec3 reflected_surroundings(Lobe lobe, vec3 to_viewer, float visibility) {
    // A rough lobe leans from the mirror direction towards the normal.
    float smoothness = 1.0 - lobe.alpha;
    if (has_grain(lobe)) {
        // Grooves show what a cylinder around their direction would.
        vec3 groove = cross(lobe.normal, lobe.grain), towards = normalize_or(cross(cross(groove, to_viewer), groove), lobe.normal);
        float plain = 1.0 - sqrt(saturate((lobe.alphas.x - lobe.alphas.y) / max(1.0 - lobe.alphas.y, 1e-6))) * (1.0 - sqrt(lobe.alphas.y));
        lobe.normal = normalize_or(mix(towards, lobe.normal, plain * plain), lobe.normal);
    }
    vec3 direction = normalize(mix(lobe.normal, reflect(-to_viewer, lobe.normal), smoothness * (sqrt(smoothness) + lobe.alpha)));
    return lobe.albedo * (frame.ambient + environment_specular(direction, lobe.alpha)) * specular_visibility(lobe, visibility);
}

// Of the environment and the ambient term.
vec3 reflected_indirect_light(Surface surface, Brdf brdf, float ambient_occlusion) {
    vec3 open = min(with_bounces(ambient_occlusion, brdf.diffuse), surface.occlusion);
    vec3 sum = brdf.diffuse * open * (frame.ambient + environment_irradiance(brdf.normal));
    if (HAS_LAYERS && brdf.back_share != vec3(0)) sum = mix(sum, brdf.diffuse * surface.occlusion * (frame.ambient + environment_irradiance(-brdf.normal)), brdf.back_share);
    float visibility = min(ambient_occlusion, surface.occlusion);
    sum += reflected_surroundings(brdf.specular, brdf.to_viewer, visibility);
    if (brdf.has_coat) sum += reflected_surroundings(brdf.coat, brdf.to_viewer, visibility);
    return sum;
}

// Direct, environment and ambient light. It leaves out emission, fog, and the share that `transmission`
// lets through.
vec3 reflected_light(Surface surface, vec3 to_viewer, ivec2 pixel, float view_depth, float ambient_occlusion, Lighting lighting) {
    Brdf brdf = prepare_brdf(surface, to_viewer);
    vec3 sum = reflected_indirect_light(surface, brdf, ambient_occlusion);
    uint cell = light_cell_at(pixel, view_depth);
    // Neighbouring pixels walk the union of their cells together, so each light is loaded once for all.
    uint summary = subgroupOr(lighting.cells.items[cell]), run = words_per_summary_bit(), word = 0, end = 0;
    while (summary != 0 || word < end) {
        if (word == end) {
            word = findLSB(summary) * run;
            end = min(word + run, light_words());
            summary &= summary - 1;
        }
        uint bits = subgroupOr(lighting.cells.items[cell + 1 + word]), first = word++ * 32;
        if (bits != 0) do {
            // Clamped, since lavapipe may run a body with no thread active, and still load.
            uint index = min(first + findLSB(bits), max(frame.light_count, 1) - 1);
            // Many of a cell's lights miss the pixel, and this tells from their first 16 bytes.
            vec3 offset = frame.lights.items[index].position - surface.position;
            float range = frame.lights.items[index].range;
            if (dot(offset, offset) >= range * range) continue;

            GpuLight light = frame.lights.items[index];
            if (HAS_AREA_LIGHTS && light.kind == LIGHT_AREA) {
                sum += reflected_area_light(light, brdf, surface.position);
                continue;
            }
            Incident incident = incident_at(light, surface.position);
            vec3 reflected = incident.irradiance * evaluate_brdf(for_punctual_lights(brdf), incident.direction);
            if (reflected == vec3(0)) continue;
            Surface lit_side = surface;
            if (HAS_LAYERS && surface.diffuse_transmission > 0.0 && dot(surface.geometric_normal, incident.direction) < 0.0) lit_side.geometric_normal *= -1.0;
            sum += reflected * shadow_of(lighting.shadows, index, light, lit_side, incident.direction);
        } while ((bits &= bits - 1) != 0);
    }
    return sum;
}

// The share of the light behind a surface that it lets through to the viewer, before any volume absorbs.
vec3 transmitted_tint(Surface surface, vec3 to_viewer) {
    return prepare_brdf(surface, to_viewer).transmitted;
}
