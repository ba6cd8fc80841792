/* The calls that take arrays of ids, and the limits. */
#include "faults/world.h"

static bool is_visible(const FraScene *scene, FraInstanceId id) {
    FraInstance instance;
    OK(fra_instance_init(&instance, sizeof instance));
    OK(fra_scene_get(scene, id, &instance));
    return instance.visible;
}

static void check_instances(FraEngine *engine) {
    FraMeshDesc mesh;
    FraInstance instance;
    FraScene *scene;
    FraInstanceId ids[3];
    size_t count;
    OK(fra_mesh_desc_init(&mesh, sizeof mesh));
    OK(fra_instance_init(&instance, sizeof instance));
    mesh.vertex_count = 3, mesh.positions = (const float[]){CORNERS};
    OK(fra_engine_create_mesh(engine, &mesh, &instance.mesh));
    OK(fra_scene_create(&scene));
    for (int i = 0; i < 3; i++) OK(fra_scene_add(scene, &instance, &ids[i]));

    OK(fra_scene_set_visibilities(scene, ids, (bool[]){false, true, false}, 3));
    EXPECT(!is_visible(scene, ids[0]) && is_visible(scene, ids[1]) && !is_visible(scene, ids[2]));
    OK(fra_scene_remove_many(scene, (FraInstanceId[]){ids[2], ids[1], ids[2]}, 3));
    EXPECT(fra_scene_set_visibilities(scene, ids, (bool[]){true, true}, 2) == FRA_STATUS_INVALID_ID);
    EXPECT(fra_scene_remove_many(scene, ids, 2) == FRA_STATUS_INVALID_ID && strstr(fra_last_error(), "ids[1]"));
    OK(fra_scene_get_count(scene, &count));
    EXPECT(count == 1 && !is_visible(scene, ids[0]));
    fra_scene_destroy(scene);
}

static void check_lights(FraRenderer *renderer) {
    FraLight light;
    FraLightId ids[2];
    OK(fra_light_init(&light, sizeof light));
    for (int i = 0; i < 2; i++) OK(fra_renderer_add_light(renderer, &light, &ids[i]));
    OK(fra_renderer_set_light_positions(renderer, ids, (float[]){1, 2, 3, 4, 5, 6}, 2));
    OK(fra_renderer_get_light(renderer, ids[1], &light));
    EXPECT(light.position[0] == 4 && light.position[2] == 6);
    OK(fra_renderer_remove_light(renderer, ids[1]));
    EXPECT(fra_renderer_set_light_positions(renderer, ids, (float[6]){0}, 2) == FRA_STATUS_INVALID_ID);
    OK(fra_renderer_get_light(renderer, ids[0], &light));
    EXPECT(light.position[1] == 2);
}

int main(void) {
    FraEngine *engine;
    FraRenderer *renderer;
    FraRenderSettings settings = plain_settings();
    OK(create_engine(true, &engine));
    settings.max_lights = FRA_MAX_LIGHTS;
    OK(fra_renderer_create_offscreen(engine, SIZE, SIZE, &settings, &renderer));
    settings.max_lights++;
    EXPECT(fra_renderer_set_settings(renderer, &settings) == FRA_STATUS_INVALID_ARGUMENT);
    EXPECT(fra_renderer_resize(renderer, FRA_MAX_TARGET_SIZE + 1, 1) == FRA_STATUS_LIMIT);
    check_instances(engine);
    check_lights(renderer);

    FraTextureDesc desc;
    FraTextureId texture;
    uint32_t width, height;
    OK(fra_texture_desc_init(&desc, sizeof desc));
    desc.width = 3, desc.height = 2;
    OK(fra_engine_create_texture(engine, &desc, (uint8_t[24]){0}, 24, &texture));
    OK(fra_engine_get_texture_size(engine, texture, &width, &height));
    EXPECT(width == 3 && height == 2);

    fra_renderer_destroy(renderer);
    fra_engine_destroy(engine);
    expect_no_logged_errors();
    return 0;
}
