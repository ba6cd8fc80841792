// Sums a panorama into patches.
#include "world/environment/bake/patches.glsl"
#include "world/environment/panorama.glsl"

ITEM_GROUP;

PUSH(PatchesPush) {
    PatchesPtr patches;
    SampledId source;
    float level;
    uvec2 grid; // where the source is sampled
} push;

void main() {
    const uvec2 COUNTS = uvec2(PATCH_COUNT / PATCH_ROWS, PATCH_ROWS);
    uint index = item_index();
    vec2 grid = vec2(push.grid), low = vec2(index % COUNTS.x, index / COUNTS.x) * grid / COUNTS, high = low + grid / COUNTS;
    vec4 sum = vec4(0);
    vec3 center = vec3(0);
    for (float y = floor(low.y); y < high.y; y++) {
        for (float x = floor(low.x); x < high.x; x++) {
            vec2 uv = (vec2(x, y) + 0.5) / grid, covered = (min(vec2(x, y) + 1.0, high) - max(vec2(x, y), low)) / grid;
            vec3 radiance = textureLod(PANORAMA(push.source), uv, push.level).rgb, direction = panorama_direction(uv);
            float solid_angle = 2.0 * PI * PI * covered.x * covered.y * length(direction.xz);
            sum += vec4(radiance, 1) * solid_angle;
            center += direction * ((luminance(radiance) + 1e-9) * solid_angle);
        }
    }
    push.patches.items[index] = Patch(normalize_or(center, vec3(0, 1, 0)), sum.a, sum.rgb / sum.a, 0.0);
}
