// What paths teach the cache.
#include "world/cache/cells.glsl"

SHARED struct Lesson {
    vec3 light;
    uint cell; // or none
    vec3 albedo;
    float fresh;
};

layout(buffer_reference, scalar, buffer_reference_align = 16) buffer LessonsPtr { Lesson items[]; };

// The largest of a frame's values counts as so many units. Sums of `MOST_LESSONS` then fit in a word.
const float LESSON_UNITS = 8192.0;
SHARED const uint MOST_LESSONS = 500000;

// Makes a lesson count. `region` is its cell's.
void announce(Lesson lesson, uint region) {
    frame.trace.cache.cells.items[lesson.cell].region = region;
    atomicMax(frame.trace.cache.cells.items[lesson.cell].largest, floatBitsToUint(max_component(lesson.light)));
    if (frame.trace.cache.cells.items[lesson.cell].weight == 0.0) return;
    float largest = max(lesson.fresh, frame.trace.cache.cells.items[lesson.cell].fresh);
    atomicMax(frame.trace.cache.regions.items[region].largest, floatBitsToUint(largest));
}
