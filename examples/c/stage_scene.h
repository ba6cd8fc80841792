/* What the examples of custom stages share: three balls on a floor, and a way to save the picture. */
#include <fra.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 480, HEIGHT = 270, BALLS = 3, SEGMENTS = 48, RINGS = 24 };

typedef struct {
    FraEngine *engine;
    FraRenderer *renderer;
    FraMaterialId materials[BALLS];
} Demo;

static void check(FraStatus status) {
    if (status == FRA_STATUS_OK) return;
    fprintf(stderr, "%s\n", fra_last_error());
    exit(1);
}

static FraMeshId make_ball(FraEngine *engine) {
    static float points[(RINGS + 1) * SEGMENTS][3];
    static uint32_t quads[RINGS * SEGMENTS][6];
    for (uint32_t i = 0; i < (RINGS + 1) * SEGMENTS; i++) {
        const float around = 6.2831853f * (float)(i % SEGMENTS) / SEGMENTS;
        const float down = 3.1415927f * (float)(i / SEGMENTS) / RINGS;
        const uint32_t next = i - i % SEGMENTS + (i + 1) % SEGMENTS;
        const uint32_t quad[6] = {i, i + SEGMENTS, next + SEGMENTS, i, next + SEGMENTS, next};
        points[i][0] = sinf(down) * sinf(around);
        points[i][1] = cosf(down);
        points[i][2] = sinf(down) * cosf(around);
        for (int corner = 0; corner < 6 && i < RINGS * SEGMENTS; corner++) quads[i][corner] = quad[corner];
    }
    FraMeshDesc desc;
    FraMeshId mesh;
    check(fra_mesh_desc_init(&desc, sizeof desc));
    desc.positions = desc.normals = (const float *)points;
    desc.vertex_count = (RINGS + 1) * SEGMENTS;
    desc.indices = (const uint32_t *)quads;
    desc.index_count = RINGS * SEGMENTS * 6;
    check(fra_engine_create_mesh(engine, &desc, &mesh));
    return mesh;
}

static Demo open_demo(void) {
    Demo demo;
    check(fra_engine_create(NULL, &demo.engine));
    check(fra_renderer_create_offscreen(demo.engine, WIDTH, HEIGHT, NULL, &demo.renderer));

    const FraMeshId ball = make_ball(demo.engine);
    FraInstance instances[BALLS + 1];
    for (int i = 0; i <= BALLS; i++) {
        check(fra_instance_init(&instances[i], sizeof instances[i]));
        instances[i].mesh = ball;
    }
    for (int i = 0; i < BALLS; i++) {
        FraMaterial material;
        check(fra_material_init(&material, sizeof material));
        for (int channel = 0; channel < 3; channel++) material.base_color[channel] = channel == i ? 0.8f : 0.1f;
        check(fra_engine_create_material(demo.engine, &material, &demo.materials[i]));
        instances[i].material = demo.materials[i];
        instances[i].transform[12] = 2.3f * (float)(i - 1);
    }
    float *ground = instances[BALLS].transform; /* a flattened ball */
    ground[0] = ground[10] = 4.5f;
    ground[5] = 0.1f;
    ground[13] = -1.1f;
    check(fra_renderer_upload_instances(demo.renderer, instances, BALLS + 1));

    FraLight sun;
    FraLightId sun_id;
    check(fra_light_init(&sun, sizeof sun));
    sun.kind = FRA_LIGHT_KIND_DIRECTIONAL;
    sun.direction[0] = 0.7f, sun.direction[1] = -1.0f, sun.direction[2] = -0.4f;
    sun.intensity = 3.0f;
    sun.cast_shadows = true;
    check(fra_renderer_add_light(demo.renderer, &sun, &sun_id));

    FraCamera camera;
    const float eye[3] = {0, 2, 5}, target[3] = {0, 0, 0}, up[3] = {0, 1, 0};
    check(fra_camera_init(&camera, sizeof camera));
    check(fra_camera_look_at(&camera, eye, target, up));
    check(fra_renderer_set_camera(demo.renderer, &camera));
    return demo;
}

/* Writes the last frame as a PPM file, and returns the program's exit status. */
static int close_demo(Demo demo, const char *path) {
    static uint8_t pixels[WIDTH * HEIGHT * 4];
    check(fra_renderer_read_rgba8(demo.renderer, pixels, sizeof pixels));
    fra_renderer_destroy(demo.renderer);
    fra_engine_destroy(demo.engine);

    FILE *file = fopen(path, "wb");
    if (!file) return perror(path), 1;
    fprintf(file, "P6 %d %d 255\n", WIDTH, HEIGHT);
    for (size_t i = 0; i < sizeof pixels; i += 4) fwrite(pixels + i, 1, 3, file);
    return fclose(file) != 0;
}
