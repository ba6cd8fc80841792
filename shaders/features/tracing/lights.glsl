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
        if (light.source_radius > 0.0) {
            // It gives the light of its centre, from anywhere on a disc.
            float turn = 2.0 * PI * random.y, widening = light.source_radius / (light.kind == LIGHT_DIRECTIONAL ? 1.0 : incident.distance);
            incident.direction = basis_around(incident.direction) * normalize(vec3(vec2(cos(turn), sin(turn)) * sqrt(random.x) * min(widening, 1e3), 1));
        }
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

// About what a node's lights give a position: nothing if they are all out of range or below its horizon. A normal
// of 0, here and below, has none.
float importance_of(LightNode node, vec3 position, vec3 normal) {
    vec3 offset = node.center - position, gap = max(abs(offset) - node.extent, 0.0);
    if (dot(gap, gap) >= node.range * node.range || dot(offset, normal) + dot(node.extent, abs(normal)) < 0.0) return 0.0;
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
        float weight = min(dot(light.irradiance, vec3(1)), 1e30) * (HAS_LAYERS && normal == vec3(0) ? 1.0 : dot(light.direction, normal));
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

// Per solid angle, from the chance of a direction's cell.
float cell_pdf(float chance, vec3 direction) {
    return chance * float(frame.trace.environment.count) / (2.0 * PI * PI * max(length(direction.xz), 1e-6));
}

float environment_pdf(vec3 direction) {
    float side = cells_across(frame.trace.environment.count);
    uvec2 cell = uvec2(clamp(panorama_uv(direction) * side, 0.0, side - 1.0));
    return cell_pdf(chance_of(frame.trace.environment, to_morton(cell)), direction);
}

// A point on an emitter, or a direction of the environment. Each frame draws a pool of both, in the order of their
// weights, so that a surface can weigh many evenly spread ones for one load each.
SHARED struct PooledLight {
    vec3 place;
    float pdf; // per area, or per solid angle
    vec3 radiance; // over the pdf
    uint normal; // pack_tangent, whose sign is negative if both sides emit
};

layout(buffer_reference, scalar, buffer_reference_align = 16) buffer PooledLightsPtr { PooledLight items[]; };

// The emitters' points, and then as many directions.
SHARED struct LightPool {
    PooledLightsPtr lights;
    uint count;
    uint padding;
};

LightSample sample_emitter(LightPool pool, vec3 position, float random) {
    PooledLight light = pool.lights.items[min(uint(random * float(pool.count)), pool.count - 1)];
    vec4 normal = unpack_tangent(light.normal);
    vec3 offset = light.place - position;
    float distance = length(offset), cosine = -dot(normal.xyz, offset) / distance;
    float seen = (normal.w < 0.0 ? abs(cosine) : cosine) / (distance * distance);
    if (!(seen > 0.0 && light.pdf > 0.0)) return NO_LIGHT;
    return LightSample(offset / distance, distance, light.radiance * seen, light.pdf / seen, true);
}

LightSample sample_environment(LightPool pool, float random) {
    PooledLight light = pool.lights.items[pool.count + min(uint(random * float(pool.count)), pool.count - 1)];
    return LightSample(light.place, 1e18, light.radiance, light.pdf, true);
}
