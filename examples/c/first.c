/* A first program: renders a glTF file to first.ppm, with no window.
 *
 *   gcc examples/c/first.c -Iinclude -Ltarget/release -Wl,-rpath,target/release -lfra -o first
 *   ./first MODEL.glb
 */
#include <fra.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 640, HEIGHT = 360 };
static uint8_t pixels[WIDTH * HEIGHT * 4];

static void check(FraStatus status) {
    if (status == FRA_STATUS_OK) return;
    fprintf(stderr, "%s\n", fra_last_error());
    exit(1);
}

int main(int argc, char **argv) {
    if (argc != 2) return fputs("usage: first MODEL.glb\n", stderr), 2;
    const float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    FraEngine *engine;
    FraRenderer *renderer;
    FraScene *scene;
    FraModel *model;
    FraPlacement *placement;
    check(fra_model_load(argv[1], NULL, &model));
    check(fra_engine_create(NULL, &engine));
    check(fra_renderer_create_offscreen(engine, WIDTH, HEIGHT, NULL, &renderer));
    check(fra_scene_create(&scene));
    check(fra_model_place(model, engine, scene, identity, &placement));

    FraCamera camera;
    float min[3], max[3];
    check(fra_camera_init(&camera, sizeof camera));
    check(fra_model_get_bounds(model, min, max));
    check(fra_camera_frame(&camera, min, max, (float)WIDTH / HEIGHT));

    check(fra_renderer_begin_frame(renderer));
    check(fra_renderer_set_camera(renderer, &camera));
    check(fra_renderer_sync_lights(renderer, placement));
    check(fra_renderer_upload_scene(renderer, scene));
    check(fra_renderer_end_frame(renderer));
    check(fra_renderer_read_rgba8(renderer, pixels, sizeof pixels));

    fra_placement_destroy(placement); /* in any order */
    fra_model_destroy(model);
    fra_scene_destroy(scene);
    fra_engine_destroy(engine);
    fra_renderer_destroy(renderer);

    FILE *file = fopen("first.ppm", "wb");
    if (!file) return perror("first.ppm"), 1;
    fprintf(file, "P6 %d %d 255\n", WIDTH, HEIGHT);
    for (size_t i = 0; i < sizeof pixels; i += 4) fwrite(pixels + i, 1, 3, file);
    return fclose(file) != 0;
}
