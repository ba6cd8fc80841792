// Draws a frame's points on emitters and directions of the environment.
#include "common/random.glsl"
#include "features/tracing/lights.glsl"

ITEM_GROUP;

PUSH(LightPoolPush) {
    LightPool pool;
} push;

const PooledLight DARK = PooledLight(vec3(0, 1, 0), 0.0, vec3(0), 0);

PooledLight draw_emitter(vec2 choice, vec2 random) {
    if (!(total_weight(frame.trace.emitters) > 0.0)) return DARK;
    float instance_chance, triangle_chance, rest;
    uint instance = choose(frame.trace.emitters, choice, instance_chance, rest);
    uint triangle = choose(areas_of(instance), vec2(rest, random.x), triangle_chance, rest);
    TrianglePoint point = exact_point(instance, triangle, vec2(1.0 - random.y, random.y) * sqrt(saturate(rest)));
    mat4x3 transform = transform_of(instance);
    GpuPart part = part_of(instance);
    mat3 corners = corner_positions(part.mesh, corners_of(part.mesh, triangle));
    vec3 doubled_area = normal_matrix(mat3(transform)) * cross(corners[1] - corners[0], corners[2] - corners[0]);
    float pdf = 2.0 * instance_chance * triangle_chance / length(doubled_area);
    if (!(pdf > 0.0 && pdf < 1e36) || is_left_out(instance, false)) return DARK;
    vec3 radiance = is_shaded(part) ? describe_unseen(point).emissive : part.material.value.emissive * values_of(instance).emission * map_at(part, MAP_EMISSIVE, point).rgb;
    radiance *= coverage_at(part, point);
    vec4 normal = vec4(normalize_or(doubled_area, vec3(0, 1, 0)), (part.flags & PART_DOUBLE_SIDED) != 0 ? -1.0 : 1.0);
    return PooledLight(placed(transform, corners) * point.weights, pdf, radiance / pdf, pack_tangent(normal));
}

PooledLight draw_direction(vec2 choice, vec2 random) {
    if (!(total_weight(frame.trace.environment) > 0.0)) return DARK;
    float chance, rest;
    uvec2 cell = from_morton(choose(frame.trace.environment, choice, chance, rest));
    vec3 direction = panorama_direction((vec2(cell) + random) / cells_across(frame.trace.environment.count));
    float pdf = cell_pdf(chance, direction);
    return PooledLight(direction, pdf, environment_radiance(direction) / pdf, 0);
}

void main() {
    uint item = item_index(), index = item % push.pool.count;
    if (item >= 2 * push.pool.count) return;
    Random random = Random(index, hash(frame.trace.step));
    vec2 choice = next_pair(random), on_light = next_pair(random);
    choice.x = (float(index) + choice.x) / float(push.pool.count);
    if (item == index) push.pool.lights.items[item] = draw_emitter(choice, on_light);
    else push.pool.lights.items[item] = draw_direction(choice, on_light);
}
