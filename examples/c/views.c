/* One renderer with four views: a split screen for two players, a minimap in the overlay, and a security monitor on a
 * wall. It writes views.png.
 *
 *   cc examples/c/views.c -Iinclude -Ltarget/release -Wl,-rpath,target/release -lfra -o views && ./views
 */
#include <fra.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 640, HEIGHT = 360, MAP_SIZE = 112 };
/* Layers. Only the minimap shows the markers. */
enum { WORLD = 1, MARKERS = 2 };

#define VEC3(x, y, z) (const float[]){x, y, z}

static FraEngine *engine;
static FraRenderer *renderer;
static FraScene *scene;

static void check(FraStatus status) {
    if (status == FRA_STATUS_OK) return;
    fprintf(stderr, "%s\n", fra_last_error());
    exit(1);
}

/* From -1 to 1. Its +Z face shows the whole of a texture. */
static FraMeshId make_box(void) {
    static const float corners[] = {-1, -1, 1,  1, -1, 1,  1, 1, 1,  -1, 1, 1,
                                    -1, -1, -1, 1, -1, -1, 1, 1, -1, -1, 1, -1};
    static const float uvs[] = {0, 1, 1, 1, 1, 0, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3, 5, 4, 7, 5, 7, 6, 1, 5, 6, 1, 6, 2,
                                       4, 0, 3, 4, 3, 7, 3, 2, 6, 3, 6, 7, 4, 5, 1, 4, 1, 0};
    FraMeshDesc desc;
    FraMeshId mesh;
    check(fra_mesh_desc_init(&desc, sizeof desc));
    desc.positions = corners, desc.uvs0 = uvs, desc.vertex_count = 8;
    desc.indices = indices, desc.index_count = 36;
    check(fra_engine_create_mesh(engine, &desc, &mesh));
    return mesh;
}

static FraMaterialId paint(const float color[3], FraTextureId texture, bool unlit) {
    FraMaterial material;
    FraMaterialId id;
    check(fra_material_init(&material, sizeof material));
    for (int channel = 0; channel < 3; channel++) material.base_color[channel] = color[channel];
    material.base_color_texture.texture = texture;
    material.unlit = unlit;
    check(fra_engine_create_material(engine, &material, &id));
    return id;
}

static void add_box(FraMeshId box, FraMaterialId material, const float center[3], const float half[3], uint32_t layers) {
    FraInstance instance;
    FraInstanceId id;
    check(fra_instance_init(&instance, sizeof instance));
    instance.mesh = box, instance.material = material, instance.layers = layers;
    /* What a view leaves out would still cast its shadow there. */
    instance.cast_shadows = layers == WORLD;
    for (int axis = 0; axis < 3; axis++) {
        instance.transform[axis * 5] = half[axis];
        instance.transform[12 + axis] = center[axis];
    }
    check(fra_scene_add(scene, &instance, &id));
}

static FraCamera looking(const float eye[3], const float target[3], const float up[3]) {
    FraCamera camera;
    check(fra_camera_init(&camera, sizeof camera));
    check(fra_camera_look_at(&camera, eye, target, up));
    return camera;
}

static FraViewId add_view(const FraView *view, FraCamera camera) {
    FraViewId id;
    check(fra_renderer_add_view(renderer, view, &id));
    check(fra_renderer_set_view_camera(renderer, id, &camera));
    return id;
}

/* The main view takes the left half, and a new one the right. */
static void split_screen(void) {
    FraView view;
    FraViewId left;
    check(fra_view_init(&view, sizeof view));
    view.layers = WORLD;
    view.rectangle[2] = 0.5f;
    check(fra_renderer_get_main_view(renderer, &left));
    check(fra_renderer_update_view(renderer, left, &view));
    const FraCamera camera = looking(VEC3(-3.5f, 2.4f, 5), VEC3(-0.8f, 1.3f, -4), VEC3(0, 1, 0));
    check(fra_renderer_set_camera(renderer, &camera));

    view.rectangle[0] = 0.5f;
    add_view(&view, looking(VEC3(5.5f, 2.4f, -2), VEC3(-2, 0.5f, 1), VEC3(0, 1, 0)));
}

/* Seen from above, with cheaper settings of its own. */
static FraTextureId add_minimap(void) {
    FraView view;
    check(fra_view_init(&view, sizeof view));
    view.target = FRA_VIEW_TARGET_PICTURE;
    view.texture_width = view.texture_height = MAP_SIZE;
    view.layers = WORLD | MARKERS;
    FraCamera camera = looking(VEC3(0, 20, 0), VEC3(0, 0, 0), VEC3(0, 0, -1));
    camera.projection = FRA_PROJECTION_ORTHOGRAPHIC;
    camera.half_height = 6;
    const FraViewId id = add_view(&view, camera);

    FraRenderSettings settings;
    FraTextureId texture;
    check(fra_render_settings_init(&settings, sizeof settings));
    settings.ssao_quality = settings.bloom_quality = FRA_QUALITY_OFF;
    settings.shadow_cascade_count = 0;
    check(fra_renderer_set_view_settings(renderer, id, &settings));
    check(fra_renderer_get_view_texture(renderer, id, &texture));
    return texture;
}

/* Its texture holds radiance, since the view that sees the screen exposes and tone-maps it. */
static FraTextureId add_security_camera(void) {
    FraView view;
    FraTextureId texture;
    check(fra_view_init(&view, sizeof view));
    view.target = FRA_VIEW_TARGET_RADIANCE;
    view.texture_width = 160, view.texture_height = 90;
    view.layers = WORLD;
    view.update_period = 2;
    const FraViewId id = add_view(&view, looking(VEC3(0, 3, -4), VEC3(0, 0.3f, 0.5f), VEC3(0, 1, 0)));
    check(fra_renderer_get_view_texture(renderer, id, &texture));
    return texture;
}

static void furnish(FraTextureId security_camera) {
    const FraMeshId box = make_box();
    add_box(box, paint(VEC3(0.4f, 0.4f, 0.4f), 0, false), VEC3(0, -0.1f, 0), VEC3(6, 0.1f, 6), WORLD);
    add_box(box, paint(VEC3(0.1f, 0.1f, 0.1f), 0, false), VEC3(0, 2, -5.2f), VEC3(3, 2, 0.2f), WORLD);
    add_box(box, paint(VEC3(1, 1, 1), security_camera, true), VEC3(0, 2.2f, -5), VEC3(2.4f, 1.35f, 0.02f), WORLD);
    for (int player = 0; player < 2; player++) {
        const float x = player ? 2 : -2, z = player ? 0 : 1;
        const float color[3] = {player ? 0.03f : 0.8f, player ? 0.6f : 0.03f, 0.03f};
        add_box(box, paint(color, 0, false), VEC3(x, 0.7f, z), VEC3(0.4f, 0.7f, 0.4f), WORLD);
        add_box(box, paint(color, 0, true), VEC3(x, 2, z), VEC3(0.8f, 0.1f, 0.8f), MARKERS);
    }

    FraLight sun;
    FraLightId id;
    check(fra_light_init(&sun, sizeof sun));
    sun.kind = FRA_LIGHT_KIND_DIRECTIONAL;
    sun.direction[0] = -0.5f, sun.direction[2] = -0.4f;
    sun.intensity = 3;
    sun.cast_shadows = true;
    check(fra_renderer_add_light(renderer, &sun, &id));
}

int main(void) {
    check(fra_engine_create(NULL, &engine));
    check(fra_renderer_create_offscreen(engine, WIDTH, HEIGHT, NULL, &renderer));
    check(fra_scene_create(&scene));
    split_screen();
    furnish(add_security_camera());

    FraOverlayImage map;
    check(fra_overlay_image_init(&map, sizeof map));
    map.texture = add_minimap();
    map.width = map.height = MAP_SIZE;
    map.position[0] = (WIDTH - MAP_SIZE) / 2, map.position[1] = HEIGHT - MAP_SIZE - 8;

    const float black[4] = {0, 0, 0, 1};
    for (int frame = 0; frame < 6; frame++) {
        check(fra_renderer_begin_frame(renderer));
        check(fra_renderer_upload_scene(renderer, scene));
        check(fra_renderer_draw_rect(renderer, WIDTH / 2 - 1, 0, 2, HEIGHT, black));
        check(fra_renderer_draw_rect(renderer, map.position[0] - 2, map.position[1] - 2, MAP_SIZE + 4, MAP_SIZE + 4, black));
        check(fra_renderer_draw_image(renderer, &map));
        check(fra_renderer_end_frame(renderer));
    }
    check(fra_renderer_save_png(renderer, "views.png"));
    fra_scene_destroy(scene);
    fra_renderer_destroy(renderer);
    fra_engine_destroy(engine);
    return 0;
}
