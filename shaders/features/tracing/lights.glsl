// Points on lights, emissive triangles and the environment, and the densities with which they are taken.
#include "world/environment/lookup.glsl"
#include "world/lights.glsl"
#include "world/rays/payload.glsl"
#include "world/rays/weights/tree.glsl"

struct LightSample {
    vec3 direction;
    float distance;
    vec3 irradiance; // on a surface that faces it, as if this one sample stood for its whole source
    float pdf; // per solid angle; 0 where no scattered ray could find it
    bool casts_shadows;
};

const LightSample NO_LIGHT = LightSample(vec3(0, 1, 0), 0.0, vec3(0), 0.0, false);

// Veach's power heuristic: the share that goes to the first of two ways to find the same light.
float share_of(float pdf, float other_pdf) {
    float ratio = other_pdf / pdf;
    return pdf > 0.0 ? 1.0 / (1.0 + ratio * ratio) : 1.0;
}

float area_light_pdf(GpuLight light, vec3 direction, float distance) {
    return distance * distance / (4.0 * light.half_size.x * light.half_size.y * -dot(direction, light.direction));
}

vec3 area_light_radiance(GpuLight light, vec3 position) {
    return light.intensity * range_window(light, dot(light.position - position, light.position - position));
}

LightSample sample_light(uint index, vec3 position, vec2 random) {
    vec3 to_center = frame.trace.lights.items[index].position - position;
    float range = frame.trace.lights.items[index].range;
    if (dot(to_center, to_center) >= range * range || !is_in_view(frame.trace.lights.items[index].layers)) return NO_LIGHT;
    GpuLight light = frame.trace.lights.items[index];
    if (light.kind != LIGHT_AREA) {
        Incident incident = incident_at(light, position);
        return LightSample(incident.direction, incident.distance, incident.irradiance, 0.0, light.casts_shadows != 0);
    }
    vec2 along = (random * 2.0 - 1.0) * light.half_size;
    vec3 offset = to_center + light.tangent * along.x + cross(light.direction, light.tangent) * along.y;
    float distance = length(offset), pdf = area_light_pdf(light, offset / distance, distance);
    if (!(pdf > 0.0)) return NO_LIGHT;
    bool is_listed = index < frame.trace.listed_lights;
    return LightSample(offset / distance, distance, area_light_radiance(light, position) / pdf, is_listed ? pdf : 0.0, light.casts_shadows != 0);
}

// The area lights that a ray crosses between two distances. They block nothing. `pdf` is the ray's own.
vec3 area_lights_along(vec3 origin, vec3 direction, float from, float to, float pdf) {
    vec3 sum = vec3(0);
    for (uint index = frame.trace.punctual_lights; index < frame.trace.listed_lights; index++) {
        GpuLight light = frame.trace.lights.items[index];
        float cosine = dot(direction, light.direction), distance = dot(light.position - origin, light.direction) / cosine;
        // A surface that samples a light without shadows gets it whatever is between.
        bool is_hidden = distance * 0.999 > to && (light.casts_shadows != 0 || pdf == 0.0);
        if (cosine >= 0.0 || distance <= from || is_hidden || !is_in_view(light.layers)) continue;
        vec3 offset = origin + direction * distance - light.position;
        vec2 along = vec2(dot(offset, light.tangent), dot(offset, cross(light.direction, light.tangent)));
        if (any(greaterThan(abs(along), light.half_size))) continue;
        sum += area_light_radiance(light, origin) * share_of(pdf, area_light_pdf(light, direction, distance));
    }
    return sum;
}

// About what a node's lights give a position: nothing if they are all out of range or below its horizon.
float importance_of(LightNode node, vec3 position, vec3 normal) {
    vec3 offset = node.center - position, gap = max(abs(offset) - node.extent, 0.0);
    if (dot(gap, gap) >= node.range * node.range || dot(offset, normal) + dot(node.extent, abs(normal)) <= 0.0) return 0.0;
    return min(node.strength / max(dot(offset, offset), dot(node.extent, node.extent) / 2.0 + 1e-6), 1e36);
}

// A light of the tree. Its chance is 0 when none reaches the position.
uint choose_light(vec3 position, vec3 normal, float random, out float chance) {
    uint node = 0, first = frame.trace.listed_lights, count = frame.light_count - first;
    chance = 1.0;
    while (count > 1) {
        float left = importance_of(frame.trace.light_nodes.items[2 * node + 1], position, normal);
        float sum = left + importance_of(frame.trace.light_nodes.items[2 * node + 2], position, normal);
        if (sum <= 0.0) {
            chance = 0.0;
            break;
        }
        float split = left / sum;
        bool goes_left = random < split;
        float taken = goes_left ? split : 1.0 - split;
        random = min((goes_left ? random : random - split) / taken, ALMOST_ONE);
        chance *= taken;
        node = 2 * node + (goes_left ? 1 : 2);
        first += goes_left ? 0 : count / 2;
        count = goes_left ? count / 2 : count - count / 2;
    }
    return first;
}

// One of the listed point, spot and directional lights that are not keys, by the light that it gives a position.
uint draw_listed_light(vec3 position, vec3 normal, float random, out float chance) {
    uint drawn = 0;
    float total = 0.0, drawn_weight = 0.0;
    for (uint index = frame.trace.key_lights; index < frame.trace.punctual_lights; index++) {
        Incident light = incident_at(frame.trace.lights.items[index], position);
        float weight = min(dot(light.irradiance, vec3(1)), 1e30) * dot(light.direction, normal);
        if (!(weight > 0.0) || !is_in_view(frame.trace.lights.items[index].layers)) continue;
        total += weight;
        float share = weight / total;
        if (random < share) drawn = index, drawn_weight = weight;
        random = min(random < share ? random / share : (random - share) / (1.0 - share), ALMOST_ONE);
    }
    chance = total > 0.0 ? drawn_weight / total : 0.0;
    return drawn;
}

WeightTree areas_of(uint instance) {
    return frame.trace.parts.items[frame.instances.items[instance].part].areas;
}

// `area` is the triangle's in the world.
float emitter_pdf(Hit hit, float area, float cosine) {
    float chance = chance_of(frame.trace.emitters, hit.instance);
    if (chance <= 0.0) return 0.0;
    return chance * chance_of(areas_of(hit.instance), hit.triangle) * hit.distance * hit.distance / max(area * cosine, 1e-30);
}

// The emitters' total weight must not be 0.
LightSample sample_emitter(vec3 position, vec2 choice, vec2 fine_choice, vec2 random) {
    float instance_chance, triangle_chance, root = sqrt(random.x);
    uint instance = choose(frame.trace.emitters, vec2(choice.x, fine_choice.x), instance_chance);
    uint triangle = choose(areas_of(instance), vec2(choice.y, fine_choice.y), triangle_chance);
    TrianglePoint point = exact_point(instance, triangle, vec2(1.0 - random.y, random.y) * root);
    mat4x3 transform = transform_of(instance);
    GpuPart part = part_of(instance);
    mat3 corners = corner_positions(part.mesh, corners_of(part.mesh, triangle));
    vec3 offset = placed(transform, corners) * point.weights - position;
    vec3 doubled_area = normal_matrix(mat3(transform)) * cross(corners[1] - corners[0], corners[2] - corners[0]);
    float distance = length(offset), seen_area = -dot(doubled_area, offset / distance) / 2.0;
    if ((part.flags & PART_DOUBLE_SIDED) != 0) seen_area = abs(seen_area);
    float pdf = instance_chance * triangle_chance * distance * distance / seen_area;
    if (!(seen_area > 0.0 && pdf > 0.0) || is_left_out(instance, false)) return NO_LIGHT;
    vec3 radiance = part.material.value.emissive * map_at(part, MAP_EMISSIVE, point).rgb * coverage_at(part, point);
    return LightSample(offset / distance, distance, radiance / pdf, pdf, true);
}

// Per solid angle, from the chance of a direction's cell.
float cell_pdf(float chance, vec3 direction) {
    return chance * float(frame.trace.environment.count) / (2.0 * PI * PI * max(length(direction.xz), 1e-6));
}

float environment_pdf(vec3 direction) {
    float side = cells_across(frame.trace.environment.count);
    uvec2 cell = uvec2(clamp(panorama_uv(direction) * side, 0.0, side - 1.0));
    return cell_pdf(chance_of(frame.trace.environment, to_morton(cell)), direction);
}

// The environment's total weight must not be 0.
LightSample sample_environment(vec2 choice, vec2 random) {
    float chance;
    uvec2 cell = from_morton(choose(frame.trace.environment, choice, chance));
    vec3 direction = panorama_direction((vec2(cell) + random) / cells_across(frame.trace.environment.count));
    float pdf = cell_pdf(chance, direction);
    return LightSample(direction, 1e18, environment_radiance(direction) / pdf, pdf, true);
}
