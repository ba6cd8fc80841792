// Many lights for one shadow ray, at a point in the air or on a matte surface.
#include "common/air.glsl"
#include "world/rays/casting.glsl"
#include "features/tracing/lights.glsl"

const uint TREE_CANDIDATES = 4;

PUSH(TracedAirPush) {
    LightPool pool;
    SampledId depth;
    StorageId samples;
    uvec3 cells;
} push;

struct Choice {
    AirPoint point;
    vec3 normal; // 0 in the air
    float pick;
    vec3 certain; // from lights that cast no shadows
    LightSample light; // with what it gives over its weight
    float total;
};

Choice choice_at(AirPoint point, vec3 normal, float pick) {
    return Choice(point, normal, pick, vec3(0), NO_LIGHT, 0.0);
}

void offer(inout Choice choice, LightSample light, float count) {
    float share = choice.normal == vec3(0) ? scattered_share(choice.point, light.direction, light.distance) : max(dot(choice.normal, light.direction), 0.0) / PI;
    light.irradiance *= share / count;
    // The root leaves a lamp its chance beside a sun that may be hidden.
    float weight = sqrt(dot(light.irradiance, vec3(1)));
    if (!(weight > 0.0)) return;
    if (!light.casts_shadows) {
        choice.certain += light.irradiance;
        return;
    }
    choice.total += weight;
    float chance = weight / choice.total;
    light.irradiance /= weight;
    if (choice.pick < chance) choice.light = light;
    choice.pick = min(choice.pick < chance ? choice.pick / chance : (choice.pick - chance) / (1.0 - chance), ALMOST_ONE);
}

void offer_lamps(inout Choice choice, inout Random random) {
    vec2 on_light = next_pair(random);
    float source = next_pair(random).x;
    uint listed = frame.trace.listed_lights, end = listed + (frame.light_count > listed ? TREE_CANDIDATES : 0);
    [[dont_unroll]] for (uint candidate = 0; candidate < end; candidate++) {
        uint index = candidate;
        float count = 1.0;
        if (candidate >= listed) {
            index = choose_light(choice.point.position, choice.normal, (float(candidate - listed) + source) / TREE_CANDIDATES, count);
            count *= TREE_CANDIDATES;
        }
        if (count > 0.0) offer(choice, sample_light(index, choice.point.position, on_light), count);
    }
}

vec3 light_of(Choice choice) {
    if (choice.total == 0.0) return choice.certain;
    return choice.certain + choice.light.irradiance * choice.total * cast_shadow_ray(choice.point.position, choice.light.direction, choice.light.distance * 0.999);
}

// A launch has the slices one below the other.
ivec3 launched_cell() {
    return ivec3(launch_id.x, launch_id.y % push.cells.y, launch_id.y / push.cells.y);
}
