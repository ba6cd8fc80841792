// Adds up the fog along each column of cells. A workgroup takes a column.
#include "common/air.glsl"
#include "common/signals.glsl"

layout(local_size_x = AIR_SLICES) in;

PUSH(GatherFogPush) {
    Air air;
    StorageId fog;
} push;

const uint VOLUME_STEPS = 4;
// Counts as this much fog, so that clear cells have a radiance to blend with.
const float TRACE_OF_FOG = 1e-6;

shared vec4 slices[AIR_SLICES];

// The mean of a volume's density along a way in its own space, as a share of the highest.
float filled_share(GpuFogVolume volume, vec3 from, vec3 way) {
    vec2 ends;
    if (volume.is_round != 0) {
        float squared = dot(way, way), middle = -dot(from, way) / squared;
        vec3 nearest = from + way * middle;
        ends = middle + vec2(-1, 1) * sqrt(max(1.0 - dot(nearest, nearest), 0.0) / squared);
    } else {
        vec3 inverse = 1.0 / mix(way, vec3(1e-20), lessThan(abs(way), vec3(1e-20)));
        ends = vec2(max_component(-from * inverse - abs(inverse)), min_component(-from * inverse + abs(inverse)));
    }
    ends = saturate(ends);
    if (!(ends.y > ends.x)) return 0.0;
    float sum = 0.0;
    for (uint step = 0; step < VOLUME_STEPS; step++) {
        vec3 at = from + way * mix(ends.x, ends.y, (float(step) + 0.5) / VOLUME_STEPS);
        vec3 inside = smoothstep(0.0, max(volume.softness, 1e-6), 1.0 - (volume.is_round != 0 ? vec3(length(at), 0, 0) : abs(at)));
        sum += inside.x * inside.y * inside.z;
    }
    return sum / VOLUME_STEPS * (ends.y - ends.x);
}

void main() {
    ivec3 cell = ivec3(gl_WorkGroupID.xy, gl_LocalInvocationID.x);
    vec2 place = (vec2(cell.xy) + 0.5) / vec2(gl_NumWorkGroups.xy);
    vec3 origin, direction;
    line_of_sight(place * vec2(frame.size), origin, direction);
    vec3 from = frame.camera.eye + origin + direction * depth_of_slices(float(cell.z) / AIR_SLICES);
    vec3 to = frame.camera.eye + origin + direction * depth_of_slices(float(cell.z + 1) / AIR_SLICES);
    if (has_clip_plane()) {
        vec2 heights = vec2(dot(frame.clip_plane, vec4(from, 1)), dot(frame.clip_plane, vec4(to, 1)));
        vec3 crossing = heights.x * heights.y < 0.0 ? mix(from, to, heights.x / (heights.x - heights.y)) : from;
        if (heights.x < 0.0) from = crossing;
        if (heights.y < 0.0) to = crossing;
    }

    vec3 light = light_in_air(push.air, place, (float(cell.z) + 0.5) / AIR_SLICES);
    float length = distance(from, to), depth = fog_between(from.y, to.y, length);
    vec3 radiance = light * frame.air.color * (depth + TRACE_OF_FOG);
    for (uint index = 0; index < frame.air.volume_count; index++) {
        GpuFogVolume volume = frame.air.volumes.items[index];
        if (!is_in_view(volume.layers)) continue;
        float own = volume.density * length * filled_share(volume, volume.to_unit * vec4(from, 1), mat3(volume.to_unit) * (to - from));
        radiance += (light * volume.color + volume.emission) * own, depth += own;
    }
    vec4 own = vec4(storable(radiance / (depth + TRACE_OF_FOG)), depth < 1e3 ? depth : 1e3);
    slices[cell.z] = own;
    barrier();
    if (cell.z == 0) {
        vec4 sum = vec4(0);
        float passed = 1.0;
        for (uint slice = 0; slice < AIR_SLICES; slice++) {
            float left = passed * exp(-slices[slice].a);
            sum += vec4(slices[slice].rgb * (passed - left), slices[slice].a);
            slices[slice] = vec4(sum.rgb / (1.0 - left + TRACE_OF_FOG), sum.a), passed = left;
        }
    }
    barrier();
    vec4 sum = slices[cell.z];
    sum.rgb += own.rgb * (TRACE_OF_FOG / (1.0 - exp(-sum.a) + TRACE_OF_FOG));
    imageStore(rgba16f_volumes[push.fog], cell, unpack_halves(pack_halves(sum)));
}
