// Samples the light in each cell of the air, from the shadow maps.
#include "common/air.glsl"
#include "common/shading.glsl"

PIXEL_GROUP;

PUSH(MappedAirPush) {
    Lighting lighting;
    SampledId depth;
    StorageId samples;
} push;

void main() {
    ivec3 cells = imageSize(rgba16f_volumes[push.samples]), cell = ivec3(gl_GlobalInvocationID.x, gl_GlobalInvocationID.y % cells.y, gl_GlobalInvocationID.y / cells.y);
    if (any(greaterThanEqual(cell, cells))) return;
    Random random = random_in_cell(cell);
    vec2 across = next_pair(random);
    AirPoint point = point_in_cell(cell, cells, push.depth, across, next_pair(random).x);
    vec2 on_light = next_pair(random) * 2.0 - 1.0;

    float ahead = 1.0 + frame.air.anisotropy;
    vec3 sum = environment_irradiance(point.direction) * ahead + environment_irradiance(-point.direction) * (2.0 - ahead);
    sum = frame.ambient + (sum + environment_irradiance(vec3(0, 1, 0)) + environment_irradiance(vec3(0, -1, 0))) / 4.0;

    ShadowConstants shadows = push.lighting.shadows;
    shadows.tap_count = 1;
    Surface speck = plain_surface();
    speck.position = point.position, speck.has_lods = false;
    uint first = light_cell_at(point.pixel, point.view_depth) + 1;
    for (uint word = 0; word < light_words(); word++) {
        for (uint bits = push.lighting.cells.items[first + word]; bits != 0; bits &= bits - 1) {
            // Clamped, since lavapipe may run a body with no thread active, and still load.
            uint index = min(word * 32 + findLSB(bits), max(frame.light_count, 1) - 1);
            GpuLight light = frame.lights.items[index];
            light.position += light.tangent * (on_light.x * light.half_size.x) + cross(light.direction, light.tangent) * (on_light.y * light.half_size.y);
            Incident incident = incident_at(light, point.position);
            if (light.kind == LIGHT_AREA) incident.irradiance *= 4.0 * light.half_size.x * light.half_size.y * saturate(-dot(incident.direction, light.direction));
            if (incident.irradiance == vec3(0)) continue;
            speck.geometric_normal = incident.direction;
            sum += incident.irradiance * (scattered_share(point, incident.direction, incident.distance) * shadow_of(shadows, index, light, speck, incident.direction));
        }
    }
    imageStore(rgba16f_volumes[push.samples], cell, vec4(storable(sum), 1));
}
