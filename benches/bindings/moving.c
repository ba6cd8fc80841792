/* Moves 10,000 instances, with a new matrix and a call for each, and then with one call for an array that is kept.
 * It prints the microseconds of the fastest frame each way.
 * Nothing is rendered: that would add the same time in every language. */
#include <fra.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { COUNT = 10000, FRAMES = 300 };
static FraScene *scene;
static FraInstanceId ids[COUNT];
/* On the heap, as in the other languages: how matrices lie across cache lines shows in the time. */
static float (*transforms)[16];

static void check(FraStatus status) {
    if (status != FRA_STATUS_OK) fprintf(stderr, "%s\n", fra_last_error()), exit(1);
}

static void place(float *transform, int index, int frame) {
    transform[12] = (float)index, transform[13] = (float)frame;
}

static void move_each(int frame) {
    for (int index = 0; index < COUNT; index++) {
        float transform[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
        place(transform, index, frame);
        check(fra_scene_set_transform(scene, ids[index], transform));
    }
}

static void move_all(int frame) {
    for (int index = 0; index < COUNT; index++) place(transforms[index], index, frame);
    check(fra_scene_set_transforms(scene, ids, transforms[0], COUNT));
}

static double fastest(void (*move)(int)) {
    double least = 1e9;
    for (int frame = 1; frame <= FRAMES; frame++) {
        const clock_t start = clock();
        move(frame);
        const double taken = (double)(clock() - start) * 1e6 / CLOCKS_PER_SEC;
        if (taken < least) least = taken;
    }
    return least;
}

int main(void) {
    FraEngine *engine;
    FraMeshDesc mesh;
    FraInstance instance;
    check(fra_engine_create(NULL, &engine));
    check(fra_mesh_desc_init(&mesh, sizeof mesh));
    mesh.positions = (const float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, mesh.vertex_count = 3;
    check(fra_instance_init(&instance, sizeof instance));
    check(fra_engine_create_mesh(engine, &mesh, &instance.mesh));
    check(fra_scene_create(&scene));
    if (!(transforms = calloc(COUNT, sizeof *transforms))) return 1;
    for (int index = 0; index < COUNT; index++) {
        check(fra_scene_add(scene, &instance, &ids[index]));
        for (int diagonal = 0; diagonal < 16; diagonal += 5) transforms[index][diagonal] = 1;
    }
    const double each = fastest(move_each);
    printf("%.0f %.0f\n", each, fastest(move_all));
    free(transforms);
    fra_scene_destroy(scene);
    fra_engine_destroy(engine);
    return 0;
}
