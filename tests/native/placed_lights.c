/* A placed model's lights follow it into a renderer and out again. Argument: a glTF file with three lights. */
#include "faults/world.h"

static FraRenderer *renderer;

static size_t lights(void) {
    size_t count;
    OK(fra_renderer_get_light_count(renderer, &count));
    return count;
}

static void allow(uint32_t max_lights) {
    FraRenderSettings settings = plain_settings();
    settings.max_lights = max_lights;
    OK(fra_renderer_set_settings(renderer, &settings));
}

int main(int argc, char **argv) {
    FraEngine *engine;
    FraScene *scene;
    FraModel *model;
    FraPlacement *placed[3];
    FraLightId ids[3];
    FraLight light;
    size_t written;
    EXPECT(argc == 2);
    OK(create_engine(true, &engine));
    OK(fra_renderer_create_offscreen(engine, SIZE, SIZE, NULL, &renderer));
    OK(fra_scene_create(&scene));
    OK(fra_model_load(argv[1], NULL, &model));
    for (int i = 0; i < 3; i++) OK(fra_model_place(model, engine, scene, (float[]){IDENTITY}, &placed[i]));

    /* Those that did not fit come once there is room. */
    allow(1);
    OK(fra_renderer_sync_lights(renderer, placed[0]));
    EXPECT(lights() == 1);
    allow(9);
    OK(fra_renderer_sync_lights(renderer, placed[0]));
    OK(fra_renderer_get_light_ids(renderer, ids, 3, &written));
    EXPECT(written == 3);

    /* A sync replaces the host's changes, but for a removal. */
    OK(fra_light_init(&light, sizeof light));
    OK(fra_renderer_update_light(renderer, ids[2], &light));
    OK(fra_renderer_remove_light(renderer, ids[1]));
    OK(fra_renderer_sync_lights(renderer, placed[0]));
    OK(fra_renderer_get_light(renderer, ids[2], &light));
    EXPECT(lights() == 2 && light.kind == FRA_LIGHT_KIND_DIRECTIONAL && light.position[0] == 2);

    /* They go with a removal, at another placement's sync or at a frame. */
    OK(fra_placement_remove(placed[0]));
    OK(fra_renderer_sync_lights(renderer, placed[1]));
    OK(fra_renderer_sync_lights(renderer, placed[2]));
    EXPECT(lights() == 6);
    OK(fra_placement_remove(placed[1]));
    for (int i = 0; i < 3; i++) fra_placement_destroy(placed[i]);
    OK(draw_frame(renderer, scene));
    EXPECT(lights() == 3);

    fra_model_destroy(model);
    fra_scene_destroy(scene);
    fra_renderer_destroy(renderer);
    fra_engine_destroy(engine);
    expect_no_logged_errors();
    return 0;
}
