/* Loads door.gltf, which the test writes, and checks what the C ABI says of it. */
#include <fra.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) \
    do { \
        if (!(condition)) { \
            fprintf(stderr, "line %d: %s (%s)\n", __LINE__, #condition, fra_last_error()); \
            exit(1); \
        } \
    } while (0)
#define OK(call) EXPECT((call) == FRA_STATUS_OK)

typedef struct Host {
    uint8_t file[4096];
    float share;
} Host;

static void read_file(void *user, const char *path, const uint8_t **out_bytes, size_t *out_count) {
    Host *host = user;
    FILE *file = fopen(path, "rb");
    if (file) {
        *out_count = fread(host->file, 1, sizeof host->file, file);
        *out_bytes = host->file;
        fclose(file);
    }
}

static void progress(void *user, float share) { ((Host *)user)->share = share; }

static FraModel *load_from_memory(void) {
    static Host host;
    const uint8_t *bytes = NULL;
    size_t count = 0;
    FraLoadDesc desc;
    FraModel *model;
    OK(fra_load_desc_init(&desc, sizeof desc));
    read_file(&host, "door.gltf", &bytes, &count);
    EXPECT(fra_model_load_from_memory("door", bytes, count, &desc, &model) == FRA_STATUS_FILE);
    EXPECT(strstr(fra_last_error(), "door%20data.bin"));
    desc.read_file = read_file;
    desc.progress = progress;
    desc.user = &host;
    OK(fra_model_load_from_memory("door", bytes, count, &desc, &model));
    EXPECT(host.share == 1);
    return model;
}

static void inspect(const FraModel *model) {
    FraModelInfo info;
    FraModelStats stats;
    FraNodeInfo node;
    FraPrimitiveInfo primitive;
    FraClipInfo clip;
    const char *text;
    const uint8_t *bytes;
    size_t count;
    int32_t found;
    uint32_t joint;
    float min[3], max[3], bind[16];

    OK(fra_model_info_init(&info, sizeof info));
    OK(fra_model_get_info(model, &info));
    EXPECT(info.node_count == 3 && info.light_count == 1 && info.warning_count == 1 && !info.generator);
    OK(fra_model_get_warning(model, 0, &text));
    EXPECT(strstr(text, "gone.png"));
    OK(fra_model_stats_init(&stats, sizeof stats));
    OK(fra_model_get_stats(model, &stats));
    EXPECT(stats.triangle_count == 2 && stats.area_light_count == 1 && stats.camera_count == 1);
    EXPECT(stats.punctual_light_count == 0 && stats.used_material_count == 1);
    EXPECT(stats.used_skin_count == 0 && info.skin_count == 1);
    OK(fra_model_get_bounds(model, min, max));
    EXPECT(min[1] == 0 && max[1] == 2);

    OK(fra_model_find_node(model, "Door", &found));
    OK(fra_node_info_init(&node, sizeof node));
    OK(fra_model_get_node_info(model, (uint32_t)found, &node));
    EXPECT(node.parent == 1 && node.first_child == -1 && node.next_sibling == 2 && node.mesh == 0);
    EXPECT(!strcmp(node.name, "Door") && !strcmp(node.group, "house") && node.copies[15] == 1);
    EXPECT(fra_model_get_node_info(model, 3, &node) == FRA_STATUS_INVALID_ARGUMENT);

    OK(fra_primitive_info_init(&primitive, sizeof primitive));
    OK(fra_model_get_primitive_info(model, 0, 0, &primitive));
    EXPECT(primitive.index_count == 6 && primitive.positions[primitive.indices[5] * 3] == -1);
    OK(fra_model_get_material_name(model, (uint32_t)primitive.material, &text));
    EXPECT(!strcmp(text, "Paint"));
    OK(fra_model_get_joint(model, 0, 0, &joint, bind));
    EXPECT(joint == 2 && bind[0] == 1);
    OK(fra_clip_info_init(&clip, sizeof clip));
    OK(fra_model_get_clip_info(model, 0, &clip));
    EXPECT(clip.duration == 2);

    OK(fra_model_get_json(model, &bytes, &count));
    EXPECT(bytes[0] == '{' && bytes[count - 1] == '}');
    OK(fra_model_get_buffer(model, 0, &bytes, &count));
    EXPECT(!memcmp(bytes, primitive.positions, 48));
}

/* Destroys the model and the engine early: the placement keeps what it needs. */
static void play(FraModel *model) {
    float matrix[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1};
    const uint32_t root = 1;
    FraEngine *engine;
    FraScene *scene;
    FraPlacement *placement;
    FraMeshId mesh;
    FraMaterialId material;
    FraInstance instance;
    FraLight light;
    FraPlaybackInfo playback;
    const FraInstanceId *ids;
    size_t count;
    int32_t node;

    OK(fra_engine_create(NULL, &engine));
    OK(fra_scene_create(&scene));
    OK(fra_model_upload(model, engine, NULL, NULL));
    OK(fra_model_get_primitive_ids(model, engine, 0, 0, &mesh, &material));
    OK(fra_model_place(model, engine, scene, matrix, &placement));
    fra_model_destroy(model);
    fra_engine_destroy(engine);

    OK(fra_placement_play(placement, 0, true));
    OK(fra_placement_update(placement, 2.5f));
    OK(fra_playback_info_init(&playback, sizeof playback));
    OK(fra_placement_get_playback_info(placement, &playback));
    EXPECT(playback.clip == 0 && playback.time == 0.5f && playback.looping);
    OK(fra_placement_set_node_transforms(placement, &root, matrix, 1));

    OK(fra_placement_get_node_instances(placement, 0, &ids, &count));
    OK(fra_placement_find_node(placement, ids[0], &node));
    OK(fra_instance_init(&instance, sizeof instance));
    OK(fra_scene_get(scene, ids[0], &instance));
    EXPECT(count == 1 && node == 0 && instance.mesh == mesh && instance.material == material);
    EXPECT(instance.transform[12] == 2 && instance.transform[13] == 0 && instance.transform[14] == 10);
    OK(fra_light_init(&light, sizeof light));
    OK(fra_placement_get_light(placement, 0, &light));
    EXPECT(light.intensity == 3 && light.position[2] == 10);

    OK(fra_placement_remove(placement));
    OK(fra_scene_get_count(scene, &count));
    EXPECT(count == 0);
    fra_scene_destroy(scene);
    fra_placement_destroy(placement);
}

int main(void) {
    FraModel *from_file, *from_memory = load_from_memory();
    OK(fra_model_load("door.gltf", NULL, &from_file));
    inspect(from_file);
    inspect(from_memory);
    fra_model_destroy(from_memory);
    play(from_file);
    puts("done");
    return 0;
}
