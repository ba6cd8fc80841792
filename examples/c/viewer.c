/* A glTF viewer. Drag to orbit, scroll to zoom, R switches the renderer, F11 is fullscreen and Escape quits.
 * With a second argument it opens no window, and writes a picture.
 *
 *   gcc examples/c/viewer.c -Iinclude -Ltarget/release -Wl,-rpath,target/release -lfra -lm -o viewer
 *   ./viewer MODEL.glb [OUT.ppm]
 */
#include <fra.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 640, HEIGHT = 480, PICTURE_FRAMES = 4 };

typedef struct {
    float target[3];
    float radius; /* of the model */
    float distance, yaw, pitch;
} Orbit;

typedef struct {
    FraEngine *engine;
    FraScene *scene;
    FraPlacement *placement;
    FraRenderer *renderer;
    FraRenderSettings settings;
    Orbit orbit;
} Viewer;

static void check(FraStatus status) {
    if (status == FRA_STATUS_OK) return;
    fprintf(stderr, "viewer: %s\n", fra_last_error());
    exit(1);
}

static void print_log(void *user, FraLogLevel level, const char *message) {
    (void)user;
    if (level == FRA_LOG_LEVEL_INFO) return;
    /* A message can quote the file, which must not get to control the terminal. */
    for (; *message; message++) fputc((unsigned char)*message < ' ' ? ' ' : *message, stderr);
    fputc('\n', stderr);
}

static Orbit orbit_around(const FraModel *model) {
    float min[3], max[3];
    check(fra_model_get_bounds(model, min, max));
    Orbit orbit = {.yaw = 0.35f, .pitch = 0.3f};
    for (int i = 0; i < 3; i++) {
        orbit.target[i] = (min[i] + max[i]) / 2;
        orbit.radius = hypotf(orbit.radius, (max[i] - min[i]) / 2);
    }
    if (orbit.radius == 0) orbit.radius = 1;
    orbit.distance = orbit.radius * 2.1f;
    return orbit;
}

static void open_model(Viewer *viewer, const char *path) {
    const float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    FraModel *model;
    FraModelInfo info;
    check(fra_model_load(path, NULL, &model));
    check(fra_model_info_init(&info, sizeof info));
    check(fra_model_get_info(model, &info));
    check(fra_engine_create(NULL, &viewer->engine));
    check(fra_scene_create(&viewer->scene));
    check(fra_model_place(model, viewer->engine, viewer->scene, identity, &viewer->placement));
    if (info.clip_count > 0) check(fra_placement_play(viewer->placement, 0, true));
    viewer->orbit = orbit_around(model);
    fra_model_destroy(model); /* the placement keeps what it needs */

    check(fra_render_settings_init(&viewer->settings, sizeof viewer->settings));
    viewer->settings.auto_exposure = true;
    viewer->settings.shadow_distance = viewer->orbit.radius * 6;
    viewer->settings.ssao_radius = viewer->orbit.radius / 10;
}

static void draw(Viewer *viewer) {
    const Orbit *orbit = &viewer->orbit;
    const float up[3] = {0, 1, 0}, across = orbit->distance * cosf(orbit->pitch);
    const float eye[3] = {orbit->target[0] + across * sinf(orbit->yaw),
                          orbit->target[1] + orbit->distance * sinf(orbit->pitch),
                          orbit->target[2] + across * cosf(orbit->yaw)};
    FraCamera camera;
    check(fra_camera_init(&camera, sizeof camera));
    check(fra_camera_look_at(&camera, eye, orbit->target, up));
    camera.z_near = orbit->distance / 100;
    camera.z_far = orbit->distance + orbit->radius * 10;

    check(fra_renderer_begin_frame(viewer->renderer));
    check(fra_renderer_set_camera(viewer->renderer, &camera));
    check(fra_renderer_sync_lights(viewer->renderer, viewer->placement));
    check(fra_renderer_upload_scene(viewer->renderer, viewer->scene));
    check(fra_renderer_end_frame(viewer->renderer));
}

static void switch_renderer(Viewer *viewer) {
    FraRenderSettings other = viewer->settings;
    bool is_raster = other.renderer == FRA_RENDERER_KIND_RASTER;
    other.renderer = is_raster ? FRA_RENDERER_KIND_RAY_TRACED : FRA_RENDERER_KIND_RASTER;
    /* A device without ray tracing refuses, and nothing changes. */
    if (fra_renderer_set_settings(viewer->renderer, &other) == FRA_STATUS_OK) viewer->settings = other;
    else fprintf(stderr, "viewer: %s\n", fra_last_error());
}

static void handle(Viewer *viewer, FraWindow *window, const FraWindowEvent *event, bool *dragging) {
    Orbit *orbit = &viewer->orbit;
    bool fullscreen;
    switch (event->kind) {
    case FRA_EVENT_KIND_BUTTON_DOWN: *dragging = true; break;
    case FRA_EVENT_KIND_BUTTON_UP:
    case FRA_EVENT_KIND_FOCUS_LOST: *dragging = false; break;
    case FRA_EVENT_KIND_MOUSE_MOVED:
        if (!*dragging) break;
        orbit->yaw -= event->delta[0] / 100;
        orbit->pitch = fminf(fmaxf(orbit->pitch + event->delta[1] / 100, -1.5f), 1.5f);
        break;
    case FRA_EVENT_KIND_WHEEL:
        orbit->distance *= powf(0.9f, event->delta[1]);
        orbit->distance = fminf(fmaxf(orbit->distance, orbit->radius / 100), orbit->radius * 100);
        break;
    case FRA_EVENT_KIND_KEY_DOWN:
        if (event->repeat) break;
        if (event->key == FRA_KEY_ESCAPE) check(fra_window_close(window));
        if (event->character == 'r') switch_renderer(viewer);
        if (event->key == FRA_KEY_F11) {
            check(fra_window_get_fullscreen(window, &fullscreen));
            check(fra_window_set_fullscreen(window, !fullscreen));
        }
        break;
    default: break;
    }
}

static void show_in_window(Viewer *viewer) {
    FraWindowDesc desc;
    FraWindow *window;
    FraWindowEvent event;
    check(fra_window_desc_init(&desc, sizeof desc));
    check(fra_window_event_init(&event, sizeof event));
    desc.title = "Fra viewer";
    desc.width = WIDTH;
    desc.height = HEIGHT;
    desc.fps_in_title = true;
    check(fra_window_create(&desc, &window));
    check(fra_renderer_create_for_window(viewer->engine, window, &viewer->settings, &viewer->renderer));

    for (bool open = true, dragging = false, minimized; open; check(fra_window_get_open(window, &open))) {
        float seconds;
        check(fra_window_get_minimized(window, &minimized));
        check(fra_events_wait(minimized ? 0.25f : 0));
        while (check(fra_window_poll_event(window, &event)), event.kind != FRA_EVENT_KIND_NONE) {
            handle(viewer, window, &event, &dragging);
        }
        check(fra_window_update(window));
        check(fra_window_get_delta_time(window, &seconds));
        check(fra_placement_update(viewer->placement, seconds));
        draw(viewer);
    }
    fra_window_destroy(window);
}

static bool write_picture(Viewer *viewer, const char *path) {
    static uint8_t pixels[WIDTH * HEIGHT * 4];
    viewer->settings.accumulate = true;
    check(fra_renderer_create_offscreen(viewer->engine, WIDTH, HEIGHT, &viewer->settings, &viewer->renderer));
    for (int frame = 0; frame < PICTURE_FRAMES; frame++) draw(viewer);
    check(fra_renderer_read_rgba8(viewer->renderer, pixels, sizeof pixels));

    FILE *file = fopen(path, "wb");
    if (!file) return false;
    bool written = fprintf(file, "P6 %d %d 255\n", WIDTH, HEIGHT) > 0;
    for (size_t i = 0; written && i < sizeof pixels; i += 4) written = fwrite(pixels + i, 3, 1, file) == 1;
    return fclose(file) == 0 && written;
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3) {
        fputs("usage: viewer MODEL.glb [OUT.ppm]\n", stderr);
        return 2;
    }
    check(fra_log_set_callback(print_log, NULL));
    Viewer viewer = {0};
    open_model(&viewer, argv[1]);

    int status = 0;
    if (argc == 2) {
        show_in_window(&viewer);
    } else if (!write_picture(&viewer, argv[2])) {
        perror(argv[2]);
        status = 1;
    }
    fra_renderer_destroy(viewer.renderer);
    fra_placement_destroy(viewer.placement);
    fra_scene_destroy(viewer.scene);
    fra_engine_destroy(viewer.engine);
    return status;
}
