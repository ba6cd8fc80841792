/* Prints the colour of a triangle that reads its fourth set of coordinates, at rest and morphed. */
#include <assert.h>
#include <fra.h>
#include <stdio.h>

#define OK(call) assert((call) == FRA_STATUS_OK)

int main(void) {
    static const float positions[] = {-50, -50, -2, 50, -50, -2, 0, 50, -2};
    static const float sets[] = {0.75f, 0, 0.75f, 0, 0.75f, 0, 0.25f, 0, 0.25f, 0, 0.25f, 0};
    static const float shifts[] = {0, 0, 0, 0, 0, 0, 0.5f, 0, 0.5f, 0, 0.5f, 0};
    static const float white[] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    static const float darker[] = {0, -0.5f, 0, 0, 0, -0.5f, 0, 0, 0, -0.5f, 0, 0};
    static const uint8_t texels[] = {255, 0, 0, 255, 0, 255, 0, 255};
    const FraMorphTargetDesc target = {0};
    const FraMorphAttributesDesc attributes = {.colors = darker, .more_uvs = shifts};
    FraEngine *engine;
    FraScene *scene;
    FraMeshDesc mesh;
    FraTextureDesc texture;
    FraMaterial material;
    FraInstance instance;
    FraInstanceId id;
    OK(fra_engine_create(NULL, &engine));
    OK(fra_scene_create(&scene));
    OK(fra_mesh_desc_init(&mesh, sizeof mesh));
    OK(fra_texture_desc_init(&texture, sizeof texture));
    OK(fra_material_init(&material, sizeof material));
    OK(fra_instance_init(&instance, sizeof instance));

    mesh.vertex_count = 3, mesh.positions = positions, mesh.colors = white;
    mesh.more_uvs = sets, mesh.more_uv_sets = 2;
    mesh.morph_targets = &target, mesh.morph_attributes = &attributes, mesh.morph_target_count = 1;
    OK(fra_engine_create_mesh(engine, &mesh, &instance.mesh));
    texture.width = 2, texture.height = 1;
    OK(fra_engine_create_texture(engine, &texture, texels, sizeof texels, &material.base_color_texture.texture));
    material.unlit = true, material.base_color_texture.uv_set = 3;
    OK(fra_engine_create_material(engine, &material, &instance.material));
    OK(fra_scene_add(scene, &instance, &id));

    for (float weight = 0; weight <= 1; weight++) {
        FraRenderer *renderer;
        float pixels[8 * 8 * 4];
        OK(fra_scene_set_morph_weights(scene, id, &weight, 1));
        OK(fra_renderer_create_offscreen(engine, 8, 8, NULL, &renderer));
        OK(fra_renderer_begin_frame(renderer));
        OK(fra_renderer_upload_scene(renderer, scene));
        OK(fra_renderer_end_frame(renderer));
        OK(fra_renderer_read_radiance(renderer, pixels, 8 * 8 * 4));
        printf("%.2g %.2g %.2g\n", pixels[0], pixels[1], pixels[2]);
        fra_renderer_destroy(renderer);
    }
    fra_scene_destroy(scene);
    fra_engine_destroy(engine);
    return 0;
}
