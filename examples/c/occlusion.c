/* Culls a crowd in a small town on the CPU, and writes the occlusion buffer as a picture.
 *
 *   cc examples/c/occlusion.c -Iinclude -Ltarget/release -Wl,-rpath,target/release -lfra -lm -o occlusion
 *   ./occlusion [occlusion.pgm]
 */
#include <fra.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCKS = 12, HOUSES = BLOCKS * BLOCKS, PEOPLE = 5000 };

static const float NEAR = 0.1f, FAR = 500.0f;

static void check(FraStatus status) {
    if (status == FRA_STATUS_OK) return;
    fprintf(stderr, "%s\n", fra_last_error());
    exit(1);
}

/* A box that stands on the ground. */
static void stand(float box[6], float x, float z, float width, float height) {
    const float corners[6] = {x - width / 2, 0, z - width / 2, x + width / 2, height, z + width / 2};
    memcpy(box, corners, sizeof corners);
}

/* Near is white, and what no occluder covers is black. */
static bool write_picture(const char *path, const float *depths, uint32_t width, uint32_t height) {
    FILE *file = fopen(path, "wb");
    if (!file) return false;
    fprintf(file, "P5\n%u %u\n255\n", (unsigned)width, (unsigned)height);
    for (size_t pixel = 0; pixel < (size_t)width * height; pixel++) {
        float distance = NEAR * FAR / (FAR - depths[pixel] * (FAR - NEAR));
        fputc(depths[pixel] < 1 ? (int)(255 * expf(-distance / 70)) : 0, file);
    }
    bool written = !ferror(file);
    return fclose(file) == 0 && written;
}

int main(int argc, char **argv) {
    const char *path = argc > 1 ? argv[1] : "occlusion.pgm";
    static float houses[HOUSES][6], people[PEOPLE][6];
    static bool visible[PEOPLE];
    for (int i = 0; i < HOUSES; i++)
        stand(houses[i], (float)(i % BLOCKS) * 20 - 110, (float)(i / BLOCKS) * -20 - 24, 12, (float)(6 + i * 7 % 13));
    for (int i = 0; i < PEOPLE; i++)
        stand(people[i], (float)(i % 11) * 20 - 100, (float)(i / 11) * -0.5f - 20, 0.6f, 1.8f);

    /* A retained mesh is prepared once, and placed by a transform each frame. */
    FraCuller *culler;
    FraOccluderId pyramid;
    const float corners[] = {-1, 0, 1, 1, 0, 1, 1, 0, -1, -1, 0, -1, 0, 1.5f, 0};
    const uint32_t triangles[] = {0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4};
    check(fra_culler_create(&culler));
    check(fra_culler_add_mesh(culler, corners, 5, triangles, 12, &pyramid));

    /* The camera looks along -z. */
    const float eye[3] = {2, 3, 0}, focal = 1.5f, aspect = 16.0f / 9, k = FAR / (NEAR - FAR);
    const float view_projection[16] = {
        focal / aspect, 0, 0, 0, 0, focal, 0, 0, 0, 0, k, -1, -eye[0] * focal / aspect, -eye[1] * focal, k * NEAR, 0,
    };
    const float ground[6] = {-300, -1, -300, 300, 0, 10};
    const float placement[16] = {2, 0, 1, 0, 0, 3, 0, 0, -1, 0, 2, 0, -2, 0, -11, 1};

    check(fra_culler_begin_frame(culler, view_projection, eye, NULL));
    check(fra_culler_submit_box(culler, ground));
    check(fra_culler_submit_boxes(culler, houses[0], HOUSES));
    check(fra_culler_submit_mesh(culler, pyramid, placement));
    check(fra_culler_finalize(culler));
    check(fra_culler_test_boxes(culler, people[0], PEOPLE, visible));

    FraCullerStats stats;
    check(fra_culler_stats_init(&stats, sizeof stats));
    check(fra_culler_get_stats(culler, &stats));
    printf("%u people: %u outside the view, %u hidden by %u occluders\n", (unsigned)stats.tested,
           (unsigned)stats.frustum_culled, (unsigned)stats.occlusion_culled, (unsigned)stats.occluders_rasterized);

    const float *depths;
    uint32_t width, height;
    check(fra_culler_get_depth_buffer(culler, &depths, &width, &height));
    bool written = write_picture(path, depths, width, height);
    if (!written) perror(path);
    fra_culler_destroy(culler);
    return written ? 0 : 1;
}
