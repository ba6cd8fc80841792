// The light that a rasterized surface reflects.
#include "scene/surface.glsl"
#include "raster/light_clusters.glsl"
#include "raster/shadow_filter.glsl"

// What the camera sees along a unit direction where there is no surface, premultiplied.
vec4 background_along(vec3 direction) {
    return frame.plain_background != 0 ? frame.background_color : vec4(vec3(0.3, 0.4, 0.6) * frame.environment.intensity, 1);
}

// Direct, environment and ambient light. It leaves out emission, fog, and the share that `transmission`
// lets through. `light_cells` is the clusters' buffer.
vec3 reflected_light(Surface surface, vec3 to_viewer, ivec2 pixel, float view_depth, float ambient_occlusion, WordsPtr light_cells) {
    vec3 sum = surface.base_color * (frame.ambient + 0.4 * frame.environment.intensity) * ambient_occlusion;
    uint cell = light_cell_at(pixel, view_depth);
    for (uint word = 0; word < light_words(); word++) {
        for (uint bits = light_cells.items[cell + word]; bits != 0; bits &= bits - 1) {
            uint index = word * 32 + findLSB(bits);
            GpuLight light = frame.lights.items[index];
            Incident incident = incident_at(light, surface.position);
            float cosine = dot(surface.normal, incident.direction);
            if (cosine <= 0.0 || incident.irradiance == vec3(0)) continue;
            float lit = shadow_of(index, light, surface.position, surface.geometric_normal, incident.direction);
            sum += surface.base_color / PI * incident.irradiance * (cosine * lit);
        }
    }
    return sum * (1.0 - surface.transmission);
}
