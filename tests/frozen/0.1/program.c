/* A program of release 0.1. Arguments: a glTF file with a red card left of a green one. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fra.h"

#define EXPECT(condition) \
    if (!(condition)) fprintf(stderr, "line %d: %s\n%s\n", __LINE__, #condition, fra_last_error()), exit(1)
#define OK(call) EXPECT((call) == FRA_STATUS_OK)

/* FraLight, as a header from before `intensity` would have it. The guard stands for the caller's other data. */
typedef struct {
    struct {
        uint32_t size;
        FraLightKind kind;
        float position[3], direction[3], tangent[3], color[3];
    } light;
    unsigned char guard[64];
} OldLight;

/* FraInstance from before `visible`, so that an array of them has a shorter stride. */
typedef struct {
    uint32_t size;
    FraMobility mobility;
    FraMeshId mesh;
    FraMaterialId material;
    float transform[16];
} OldInstance;

static void check_other_sizes(FraRenderer *renderer, FraMeshId mesh) {
    OldLight old;
    FraLight light;
    FraLightId id;
    memset(&old, 0xff, sizeof old);
    OK(fra_light_init((FraLight *)&old, sizeof old.light));
    old.light.position[1] = 7;
    OK(fra_renderer_add_light(renderer, (FraLight *)&old, &id));
    OK(fra_light_init(&light, sizeof light));
    OK(fra_renderer_get_light(renderer, id, &light));
    EXPECT(light.position[1] == 7 && light.intensity == 1 && !light.cast_shadows);
    old.light.position[1] = 0;
    OK(fra_renderer_get_light(renderer, id, (FraLight *)&old));
    EXPECT(old.light.position[1] == 7 && old.light.size == sizeof old.light);
    for (size_t i = 0; i < sizeof old.guard; i++) EXPECT(old.guard[i] == 0xff);

    /* A newer, longer struct works until it sets what this library lacks. */
    struct {
        FraLight light;
        uint32_t later[256];
    } newer;
    OK(fra_light_init(&newer.light, sizeof newer));
    OK(fra_renderer_update_light(renderer, id, &newer.light));
    newer.later[255] = 1;
    EXPECT(fra_renderer_update_light(renderer, id, &newer.light) == FRA_STATUS_UNSUPPORTED);
    OK(fra_renderer_remove_light(renderer, id));

    FraScene *scene;
    OldInstance instances[2];
    FraInstanceId ids[2], listed[3];
    FraInstance second;
    size_t written;
    for (int i = 0; i < 2; i++) {
        OK(fra_instance_init((FraInstance *)&instances[i], sizeof instances[i]));
        instances[i].mesh = mesh;
        instances[i].transform[12] = (float)i + 1;
    }
    OK(fra_scene_create(&scene));
    OK(fra_scene_add_many(scene, (FraInstance *)instances, 2, ids));
    OK(fra_instance_init(&second, sizeof second));
    OK(fra_scene_get(scene, ids[1], &second));
    EXPECT(second.transform[12] == 2 && second.visible && second.cast_shadows);
    OK(fra_scene_get_ids(scene, listed, 1, &written));
    EXPECT(written == 1);
    OK(fra_scene_get_ids(scene, listed, 3, &written));
    EXPECT(written == 2 && listed[0] == ids[0] && listed[1] == ids[1]);
    fra_scene_destroy(scene);
}

int main(int argc, char **argv) {
    const float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    FraEngine *engine;
    FraRenderer *renderer;
    FraScene *scene;
    FraModel *model;
    FraPlacement *placement;
    FraRenderSettings settings;
    EXPECT(argc == 2 && fra_version() >= FRA_VERSION);
    /* Cut off after `ibl_intensity`. */
    memset(&settings, 0xff, sizeof settings);
    OK(fra_render_settings_init(&settings, offsetof(FraRenderSettings, background)));
    settings.ibl_intensity = 0;
    OK(fra_engine_create(NULL, &engine));
    OK(fra_renderer_create_offscreen(engine, 32, 16, &settings, &renderer));
    OK(fra_scene_create(&scene));
    OK(fra_model_load(argv[1], NULL, &model));
    OK(fra_model_place(model, engine, scene, identity, &placement));

    FraMeshId mesh;
    FraMaterialId material;
    OK(fra_model_get_primitive_ids(model, engine, 0, 0, &mesh, &material));
    check_other_sizes(renderer, mesh);

    FraCamera camera;
    uint8_t pixels[16][32][4];
    OK(fra_camera_init(&camera, sizeof camera));
    OK(fra_model_get_camera(model, 0, &camera));
    OK(fra_renderer_begin_frame(renderer));
    OK(fra_renderer_set_camera(renderer, &camera));
    OK(fra_renderer_sync_lights(renderer, placement));
    OK(fra_renderer_upload_scene(renderer, scene));
    OK(fra_renderer_end_frame(renderer));
    OK(fra_renderer_read_rgba8(renderer, pixels[0][0], sizeof pixels));
    EXPECT(pixels[8][12][0] > 100 && pixels[8][12][1] < 50 && pixels[8][20][1] > 70 && pixels[8][20][0] < 50);
    EXPECT(fra_renderer_save_png(renderer, "absent/picture.png") == FRA_STATUS_FILE);
    EXPECT(strstr(fra_last_error(), "absent/picture.png"));

    fra_engine_destroy(engine);
    fra_model_destroy(model);
    fra_scene_destroy(scene);
    fra_renderer_destroy(renderer);
    fra_placement_destroy(placement);
    return 0;
}
