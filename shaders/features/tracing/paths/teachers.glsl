// The paths that teach the radiance cache. Where others end, these go on, and each rough surface that they meet begins
// a lesson: all the light that they find from there on.
#include "features/tracing/paths/record.glsl"
#include "world/cache/lessons.glsl"

SHARED const uint LESSONS_PER_PATH = 3;

SHARED struct BegunLesson {
    vec3 weight; // of its light in the lesson before, or for the first, in the site's
    uint cell;
    vec3 albedo;
    uint region;
    uvec3 light_before; // what that one had found by then: pack_reflected
};

SHARED struct Teacher {
    uint lessons;
    vec3 cached; // what the last lesson got from the cache
    vec3 last_known; // the light of the last cell on its way that knew any; negative before that
    BegunLesson begun[LESSONS_PER_PATH];
};

ARRAY_PTR(TeachersPtr, Teacher);

// Of every `period` main paths, one teaches. None does if that is 0.
SHARED struct Teaching {
    TeachersPtr teachers;
    uint period;
    uint padding;
};

uint slot_of_teacher(Teaching teaching, uint teacher) {
    return teacher * teaching.period + hash(uvec2(teacher & 0xffffu, teacher >> 16), frame.trace.step) % teaching.period;
}

bool is_teacher(Teaching teaching, PathBatch batch, uint slot) {
    return teaching.period > 0 && slot < batch.sites && slot == slot_of_teacher(teaching, slot / teaching.period);
}
