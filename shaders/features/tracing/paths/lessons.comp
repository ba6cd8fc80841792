// Finishes each teaching path's lessons, from its end back to its start, and gives its site the light that is its own.
#include "features/tracing/paths/rules.glsl"
#include "features/tracing/paths/teachers.glsl"

ITEM_GROUP;

PUSH(FinishLessonsPush) {
    PathBatch batch;
    Teaching teaching;
    LessonsPtr lessons;
} push;

void main() {
    uint index = item_index();
    if (index >= push.batch.sites / push.teaching.period) return;
    uint slot = slot_of_teacher(push.teaching, index), count = push.teaching.teachers.items[index].lessons;
    for (uint unused = count; unused < LESSONS_PER_PATH; unused++) push.lessons.items[index * LESSONS_PER_PATH + unused].cell = NO_CELL;
    if (count == 0) return;

    Reflected found = unpack_reflected(push.batch.records.items[slot].sum.halves);
    vec3 fresh = vec3(0), cached = push.teaching.teachers.items[index].cached;
    while (count-- > 0) {
        BegunLesson begun = push.teaching.teachers.items[index].begun[count];
        fresh = storable(fresh + found.diffuse + found.glossy);
        Lesson lesson = Lesson(fresh + storable(cached), begun.cell, begun.albedo, max_component(fresh));
        push.lessons.items[index * LESSONS_PER_PATH + count] = lesson;
        announce(lesson, begun.region);
        fresh *= begun.weight, cached *= begun.weight;
        found = unpack_reflected(begun.light_before);
    }
    if (unpack_path(push.batch.records.items[slot].state).is_glossy) found.glossy += fresh + cached; else found.diffuse += fresh + cached;
    push.batch.records.items[slot].sum.halves = pack_reflected(found);
}
