/* What opengl.c and vulkan.c have in common: a renderer without a window, and a model that turns in it. */
#include <fra.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 320, HEIGHT = 180, FRAMES = 4 };

static void require(bool holds, const char *complaint) {
    if (holds) return;
    fprintf(stderr, "%s\n", complaint);
    exit(1);
}

static void check(FraStatus status) {
    if (status != FRA_STATUS_OK) require(false, fra_last_error());
}

typedef struct {
    FraEngine *engine;
    FraRenderer *renderer;
    FraScene *scene;
    FraPlacement *placement;
    FraViewId view;
    FraSharedImage shared;
} Show;

static Show open_show(const char *path) {
    const float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    Show show;
    FraModel *model;
    FraCamera camera;
    float min[3], max[3];
    check(fra_model_load(path, NULL, &model));
    check(fra_engine_create(NULL, &show.engine));
    check(fra_renderer_create_offscreen(show.engine, WIDTH, HEIGHT, NULL, &show.renderer));
    check(fra_scene_create(&show.scene));
    check(fra_model_place(model, show.engine, show.scene, identity, &show.placement));
    check(fra_camera_init(&camera, sizeof camera));
    check(fra_model_get_bounds(model, min, max));
    check(fra_camera_frame(&camera, min, max, (float)WIDTH / HEIGHT));
    check(fra_renderer_set_camera(show.renderer, &camera));
    fra_model_destroy(model);

    check(fra_renderer_get_main_view(show.renderer, &show.view));
    check(fra_shared_image_init(&show.shared, sizeof show.shared));
    check(fra_renderer_share_view(show.renderer, show.view, &show.shared));
    return show;
}

/* Draws a frame, and has the GPU copy it into the shared image. */
static void draw_show(Show *show, int frame) {
    const float angle = 0.2f * (float)(FRAMES - 1 - frame), c = cosf(angle), s = sinf(angle);
    const float turned[16] = {c, 0, -s, 0, 0, 1, 0, 0, s, 0, c, 0, 0, 0, 0, 1};
    check(fra_placement_set_transform(show->placement, turned));
    check(fra_renderer_begin_frame(show->renderer));
    check(fra_renderer_sync_lights(show->renderer, show->placement));
    check(fra_renderer_upload_scene(show->renderer, show->scene));
    check(fra_renderer_end_frame(show->renderer));
    check(fra_renderer_copy_to_shared(show->renderer, show->view));
}

static void write_ppm(const char *path, const uint8_t *rgba) {
    FILE *file = fopen(path, "wb");
    require(file, "cannot write the picture");
    fprintf(file, "P6 %d %d 255\n", WIDTH, HEIGHT);
    for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++) fwrite(rgba + 4 * pixel, 1, 3, file);
    require(fclose(file) == 0, "cannot write the picture");
}

/* Writes what the host has got as host.ppm, and what Fra drew as fra.ppm. */
static void close_show(Show *show, const uint8_t *rgba) {
    static uint8_t own[WIDTH * HEIGHT * 4];
    check(fra_renderer_read_rgba8(show->renderer, own, sizeof own));
    write_ppm("host.ppm", rgba);
    write_ppm("fra.ppm", own);
    puts(show->shared.ready >= 0 ? "shared, with semaphores" : "shared, without semaphores");
    fra_placement_destroy(show->placement);
    fra_scene_destroy(show->scene);
    fra_renderer_destroy(show->renderer);
    fra_engine_destroy(show->engine);
}
