/* An island with five material shaders. It writes materials.png.
 *
 *   cc examples/c/materials.c -Iinclude -Ltarget/release -Wl,-rpath,target/release -lfra -lm -o materials
 *   ./materials examples/materials
 */
#include <fra.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 48, FRAMES = 12 };
typedef struct { float x, y, z; } Point;

static FraEngine *engine;
static FraScene *scene;
static const char *folder;

static void check(FraStatus status) {
    if (status == FRA_STATUS_OK) return;
    fprintf(stderr, "%s\n", fra_last_error());
    exit(1);
}

static Point island(float u, float v) {
    const float x = 12 * u - 6, z = 12 * v - 6, hill = expf(-(x + 1.6f) * (x + 1.6f) - (z + 1) * (z + 1));
    return (Point){x, 1.3f * expf(-powf((x * x + z * z) / 12, 2)) + 1.6f * hill - 0.9f, z};
}

static Point sea(float u, float v) { return (Point){12 * u - 6, 0, 12 * v - 6}; }

static Point ball(float u, float v) {
    const float ring = 0.6f * sinf(3.1415927f * v);
    return (Point){ring * sinf(6.2831853f * u), 0.6f * cosf(3.1415927f * v), ring * cosf(6.2831853f * u)};
}

/* A zigzag, whose teeth are blades. */
static Point grass(float u, float v) {
    const int blade = (int)lroundf(u * SIDE);
    return (Point){2.4f * u - 1.2f, (1 - v) * (blade % 2 ? 0.6f : 0), 0.1f * sinf(blade * 2.1f)};
}

static FraInstanceId add(Point (*shape)(float, float), FraMaterialId material, float x, float y, float z) {
    static Point positions[(SIDE + 1) * (SIDE + 1)], normals[(SIDE + 1) * (SIDE + 1)];
    static float uvs[(SIDE + 1) * (SIDE + 1)][2];
    static uint32_t indices[SIDE * SIDE * 6];
    uint32_t index_count = 0;
    for (uint32_t at = 0; at < (SIDE + 1) * (SIDE + 1); at++) {
        const float u = uvs[at][0] = (float)(at % (SIDE + 1)) / SIDE, v = uvs[at][1] = (float)(at / (SIDE + 1)) / SIDE;
        const Point p = positions[at] = shape(u, v), a = shape(u, v + 0.005f), b = shape(u + 0.005f, v + 0.001f);
        const Point down = {a.x - p.x, a.y - p.y, a.z - p.z}, right = {b.x - p.x, b.y - p.y, b.z - p.z};
        normals[at] = (Point){down.y * right.z - down.z * right.y, down.z * right.x - down.x * right.z,
                              down.x * right.y - down.y * right.x};
        const uint32_t quad[6] = {at, at + SIDE + 1, at + SIDE + 2, at, at + SIDE + 2, at + 1};
        for (int corner = 0; corner < 6 && u < 1 && v < 1; corner++) indices[index_count++] = quad[corner];
    }
    FraMeshDesc mesh;
    FraInstance instance;
    FraInstanceId id;
    check(fra_mesh_desc_init(&mesh, sizeof mesh));
    mesh.vertex_count = (SIDE + 1) * (SIDE + 1), mesh.index_count = index_count, mesh.indices = indices;
    mesh.positions = (const float *)positions, mesh.normals = (const float *)normals, mesh.uvs0 = (const float *)uvs;
    check(fra_instance_init(&instance, sizeof instance));
    check(fra_engine_create_mesh(engine, &mesh, &instance.mesh));
    instance.material = material;
    instance.transform[12] = x, instance.transform[13] = y, instance.transform[14] = z;
    check(fra_scene_add(scene, &instance, &id));
    return id;
}

static FraMaterial shaded(const char *name, float red, float green, float blue) {
    char path[4096];
    FraMaterial material;
    snprintf(path, sizeof path, "%s/%s.glsl", folder, name);
    check(fra_material_init(&material, sizeof material));
    check(fra_engine_create_shader_from_file(engine, path, &material.shader));
    material.base_color[0] = red, material.base_color[1] = green, material.base_color[2] = blue;
    material.double_sided = true;
    return material;
}

static FraMaterialId create(FraMaterial material) {
    FraMaterialId id;
    check(fra_engine_create_material(engine, &material, &id));
    return id;
}

static FraTextureId speckles(void) {
    static uint8_t texels[32 * 32 * 4];
    for (int at = 0; at < 32 * 32 * 4; at++) texels[at] = at % 4 == 3 ? 255 : (uint8_t)(190 + (at / 4) * (at / 4) % 61);
    FraTextureDesc desc;
    FraTextureId id;
    check(fra_texture_desc_init(&desc, sizeof desc));
    desc.width = desc.height = 32;
    check(fra_engine_create_texture(engine, &desc, texels, sizeof texels, &id));
    return id;
}

int main(int argc, char **argv) {
    if (argc != 2) return fputs("usage: materials FOLDER\n", stderr), 2;
    folder = argv[1];
    check(fra_engine_create(NULL, &engine));
    check(fra_scene_create(&scene));

    const FraMaterialId ground = create(shaded("terrain", 1, 1, 1)), toon = create(shaded("toon", 0.9f, 0.1f, 0.05f));
    check(fra_engine_set_material_texture(engine, ground, "detail", speckles()));
    check(fra_engine_set_material_parameter(engine, toon, "bands", (const float[]){2}, 1));
    FraMaterial water = shaded("water", 1, 1, 1), burning = shaded("dissolve", 0.1f, 0.1f, 0.6f);
    water.transmission = 1;
    burning.alpha_mode = FRA_ALPHA_MODE_MASK;
    add(island, ground, 0, 0, 0);
    add(sea, create(water), 0, 0, 0);
    add(grass, create(shaded("wind", 0.3f, 0.6f, 0.05f)), -0.4f, 0.25f, 1.7f);
    add(ball, toon, 0.2f, 1, 0);
    const FraInstanceId ember = add(ball, create(burning), 1.6f, 1, 0.2f);

    FraRenderer *renderer;
    FraCamera camera;
    FraLight sun;
    check(fra_renderer_create_offscreen(engine, 320, 180, NULL, &renderer));
    check(fra_camera_init(&camera, sizeof camera));
    check(fra_camera_look_at(&camera, (const float[]){0, 3, 5}, (const float[]){0, 0.3f, 0.5f}, (const float[]){0, 1, 0}));
    check(fra_renderer_set_camera(renderer, &camera));
    check(fra_light_init(&sun, sizeof sun));
    sun.kind = FRA_LIGHT_KIND_DIRECTIONAL, sun.intensity = 3, sun.cast_shadows = true;
    sun.direction[0] = 0.7f, sun.direction[1] = -1, sun.direction[2] = -0.4f;
    check(fra_renderer_add_light(renderer, &sun, &(FraLightId){0}));
    check(fra_renderer_set_time_step(renderer, 1.0f / 60));

    for (int frame = 0; frame < FRAMES; frame++) {
        check(fra_scene_set_data(scene, &ember, (const float[8]){0.4f + 0.005f * (float)frame}, 1));
        check(fra_renderer_begin_frame(renderer));
        check(fra_renderer_upload_scene(renderer, scene));
        check(fra_renderer_end_frame(renderer));
    }
    check(fra_renderer_save_png(renderer, "materials.png"));
    fra_renderer_destroy(renderer);
    fra_scene_destroy(scene);
    fra_engine_destroy(engine);
    return 0;
}
