/* One of every kind of object, for the programs that try to break Fra. The test writes the files that it loads. */
#include <fra.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SIZE 16
#define IDENTITY 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1
#define CORNERS -1, -1, 0, 1, -1, 0, 0, 1, 0

#define EXPECT(condition) \
    do { \
        if (!(condition)) { \
            fprintf(stderr, "%s:%d: %s (%s)\n", __FILE__, __LINE__, #condition, fra_last_error()); \
            exit(1); \
        } \
    } while (0)
#define OK(call) EXPECT((call) == FRA_STATUS_OK)

#ifndef SHOULD_RETRY
#define SHOULD_RETRY(status) false
#endif

/* Returns the status of a call that fails for good. */
#define STEP(call) \
    do { \
        FraStatus status_; \
        do status_ = (call); \
        while (status_ && SHOULD_RETRY(status_)); \
        if (status_) return status_; \
    } while (0)

typedef struct World {
    FraEngine *engine;
    FraRenderer *renderer;
    FraScene *scene;
    FraModel *model;
    FraPlacement *placement;
    FraNodeTree *tree;
    FraCustomStage *stage;
    FraCuller *culler;
    FraMeshId mesh;
    FraTextureId texture;
    FraMaterialId material;
    FraInstanceId instance;
    FraLightId light;
    FraViewId view;
    FraOccluderId occluder;
    /* Only bad_arguments.h fills these, since an engine compiles its pipelines again for some. */
    FraShaderId shader;
    FraMaterialId shaded;
    FraDecalId decal;
    FraEmitterId emitter;
    FraFogVolumeId fog;
    FraFontId font;
    FraRayCaster *caster;
    FraMeshId cloth;
    FraCustomStage *fed;
} World;

typedef struct Picture {
    uint8_t bytes[SIZE * SIZE * 4];
} Picture;

static inline FraStatus create_engine(bool validation, FraEngine **out_engine) {
    FraEngineDesc desc;
    OK(fra_engine_desc_init(&desc, sizeof desc));
    desc.validation = validation;
    desc.cache_folder = ".";
    STEP(fra_engine_create(&desc, out_engine));
    return FRA_STATUS_OK;
}

/* Cheap settings, under which a picture does not depend on earlier frames. */
static inline FraRenderSettings plain_settings(void) {
    FraRenderSettings settings;
    OK(fra_render_settings_init(&settings, sizeof settings));
    settings.lighting_quality = settings.ssao_quality = settings.taa_quality = settings.bloom_quality = FRA_QUALITY_OFF;
    settings.ibl_intensity = 0;
    settings.shadow_map_resolution = 32;
    settings.rasterizer = FRA_RASTERIZER_HARDWARE;
    settings.occlusion_culling = settings.vsync = false;
    return settings;
}

/* Adds one of each thing that has an id. */
static inline FraStatus add_items(World *w) {
    static const float corners[] = {CORNERS}, uvs[] = {0, 1, 1, 1, 0.5f, 0};
    static const uint32_t indices[] = {0, 1, 2};
    FraMeshDesc mesh;
    FraMaterial material;
    FraInstance instance;
    FraLight light;
    FraView view;
    OK(fra_mesh_desc_init(&mesh, sizeof mesh));
    mesh.vertex_count = 3, mesh.positions = corners, mesh.uvs0 = uvs;
    STEP(fra_engine_create_mesh(w->engine, &mesh, &w->mesh));
    STEP(fra_engine_create_texture_from_file(w->engine, "picture.png", FRA_COLOR_SPACE_SRGB, &w->texture));
    OK(fra_material_init(&material, sizeof material));
    material.base_color_texture.texture = w->texture;
    STEP(fra_engine_create_material(w->engine, &material, &w->material));
    OK(fra_instance_init(&instance, sizeof instance));
    instance.mesh = w->mesh, instance.material = w->material, instance.transform[14] = 0.5f;
    STEP(fra_scene_add(w->scene, &instance, &w->instance));
    OK(fra_light_init(&light, sizeof light));
    light.position[0] = 1, light.position[2] = 2, light.intensity = 10;
    STEP(fra_renderer_add_light(w->renderer, &light, &w->light));
    OK(fra_view_init(&view, sizeof view));
    view.target = FRA_VIEW_TARGET_PICTURE, view.texture_width = view.texture_height = 4;
    STEP(fra_renderer_add_view(w->renderer, &view, &w->view));
    return fra_culler_add_mesh(w->culler, corners, 3, indices, 3, &w->occluder);
}

/* Leaves their ids in the world, stale. */
static inline FraStatus remove_items(World *w) {
    STEP(fra_engine_destroy_texture(w->engine, w->texture));
    STEP(fra_engine_destroy_material(w->engine, w->material));
    STEP(fra_engine_destroy_mesh(w->engine, w->mesh));
    STEP(fra_scene_remove(w->scene, w->instance));
    STEP(fra_renderer_remove_light(w->renderer, w->light));
    STEP(fra_renderer_remove_view(w->renderer, w->view));
    return fra_culler_remove_mesh(w->culler, w->occluder);
}

/* Fills a world that has only its engine. */
static inline FraStatus fill_world(World *w) {
    static const float identity[] = {IDENTITY}, origin[] = {0, 0, 0};
    FraRenderSettings settings = plain_settings();
    FraLoadDesc load;
    FraCamera camera;
    FraCustomStageDesc stage;
    uint32_t first_node;
    OK(fra_custom_stage_desc_init(&stage, sizeof stage));
    stage.push_constant_size = 32;
    OK(fra_load_desc_init(&load, sizeof load));
    load.threads = 1;
    OK(fra_camera_init(&camera, sizeof camera));
    STEP(fra_renderer_create_offscreen(w->engine, SIZE, SIZE, &settings, &w->renderer));
    STEP(fra_scene_create(&w->scene));
    STEP(fra_model_load("model.glb", &load, &w->model));
    STEP(fra_model_place(w->model, w->engine, w->scene, identity, &w->placement));
    STEP(fra_placement_play(w->placement, 0, true));
    STEP(fra_node_tree_create(&w->tree));
    STEP(fra_node_tree_add_model(w->tree, w->model, -1, &first_node));
    STEP(fra_model_get_camera(w->model, 0, &camera));
    STEP(fra_renderer_set_camera(w->renderer, &camera));
    STEP(fra_custom_stage_create_from_file("stage.spv", &stage, &w->stage));
    STEP(fra_culler_create(&w->culler));
    STEP(fra_culler_begin_frame(w->culler, identity, origin, NULL));
    return add_items(w);
}

/* Destroys all but the engine, also of a world that was only partly filled. */
static inline void empty_world(World *w) {
    fra_engine_destroy_mesh(w->engine, w->mesh);
    fra_engine_destroy_material(w->engine, w->material);
    fra_engine_destroy_texture(w->engine, w->texture);
    fra_ray_caster_destroy(w->caster);
    fra_model_destroy(w->model);
    fra_scene_destroy(w->scene);
    fra_custom_stage_destroy(w->stage);
    fra_renderer_destroy(w->renderer);
    fra_placement_destroy(w->placement);
    fra_node_tree_destroy(w->tree);
    fra_culler_destroy(w->culler);
    *w = (World){.engine = w->engine};
}

static inline void destroy_world(World *w) {
    fra_engine_destroy(w->engine);
    w->engine = NULL;
    empty_world(w);
}

static inline FraStatus draw_frame(FraRenderer *renderer, const FraScene *scene) {
    FraStatus status = fra_renderer_begin_frame(renderer);
    if (!status) status = fra_renderer_upload_scene(renderer, scene);
    return status ? status : fra_renderer_end_frame(renderer);
}

static inline FraStatus take_picture(World *w, Picture *picture) {
    STEP(draw_frame(w->renderer, w->scene));
    STEP(fra_renderer_read_rgba8(w->renderer, picture->bytes, sizeof picture->bytes));
    /* The triangle is in the middle, and the corner is empty. */
    EXPECT(picture->bytes[(SIZE + 1) * SIZE / 2 * 4] > picture->bytes[0] + 50);
    return FRA_STATUS_OK;
}

static inline bool is_same_picture(const Picture *a, const Picture *b) { return !memcmp(a, b, sizeof *a); }

/* The validation layer's messages are errors in the log. That includes objects that outlive their device. */
static inline void expect_no_logged_errors(void) {
    FraLogLevel level;
    const char *message;
    while (!fra_log_poll(&level, &message) && message) {
        if (level == FRA_LOG_LEVEL_ERROR) {
            fprintf(stderr, "%s\n", message);
            exit(1);
        }
    }
}
