// Adds up a frame's lessons in their cells and regions.
#include "world/cache/lessons.glsl"

ITEM_GROUP;

PUSH(AddLessonsPush) {
    LessonsPtr lessons;
    uint count;
} push;

void main() {
    uint item = item_index();
    if (item >= push.count || push.lessons.items[item].cell == NO_CELL) return;
    Lesson lesson = push.lessons.items[item];
    CacheCellsPtr cells = frame.trace.cache.cells;
    // Rounding by chance loses no faint light beside a bright lesson.
    float dither = to_unit(hash(item + frame.trace.step * MOST_LESSONS));
    uvec4 light = uvec4(vec4(lesson.light, lesson.fresh) / max(uintBitsToFloat(cells.items[lesson.cell].largest), 1e-30) * LESSON_UNITS + dither);
    uvec3 albedo = uvec3(saturate(lesson.albedo) * LESSON_UNITS + dither);
    [[unroll]] for (uint channel = 0; channel < 3; channel++) {
        atomicAdd(cells.items[lesson.cell].light_sum[channel], light[channel]);
        atomicAdd(cells.items[lesson.cell].albedo_sum[channel], albedo[channel]);
    }
    atomicAdd(cells.items[lesson.cell].fresh_sum, light.w);
    atomicAdd(cells.items[lesson.cell].count, 1);
    if (cells.items[lesson.cell].weight == 0.0) return;

    CacheRegionsPtr regions = frame.trace.cache.regions;
    uint region = cells.items[lesson.cell].region;
    vec2 both = vec2(lesson.fresh, cells.items[lesson.cell].fresh) / max(uintBitsToFloat(regions.items[region].largest), 1e-30);
    uvec4 sums = uvec4(saturate(vec4(both, both * both)) * LESSON_UNITS + dither);
    [[unroll]] for (uint i = 0; i < 4; i++) atomicAdd(regions.items[region].sums[i], sums[i]);
}
