/* Runs the cases that tests/it/faults/cases.rs writes from the header, and prints what each did. */
#include <X11/Xlib.h>
#include <math.h>

#include "samples.h"
#include "world.h"

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define ARRAY(type, ...) (type *)copy((type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))
/* What a function that returns nothing is said to return. */
#define NO_STATUS 100

typedef struct Function {
    /* Case 0 has good arguments. */
    FraStatus (*call)(int which);
    int cases;
    void (*prepare)(void);
    bool takes_object, changes_object, takes_window, is_getter;
} Function;

typedef struct Memory {
    size_t used;
    union {
        uint8_t bytes[1 << 17];
        long double alignment;
    } at;
} Memory;

/* `stale` has the world's objects with ids that have been destroyed, and `other` has another engine. */
static World world, stale, other, *const w = &world;
static FraShaderId stale_shader;
static FraWindow *window;
static Display *host_display;
static Window host_window;
/* All that a call's pointers lead to, and what that was before the call. */
static Memory arguments, arguments_before;

static void *room(size_t size, int filling) {
    uint8_t *start = arguments.at.bytes + arguments.used;
    size = (size + 15) / 16 * 16;
    EXPECT((arguments.used += size) < sizeof arguments.at);
    return memset(start, filling, size);
}

static void *copy(const void *from, size_t size) { return memcpy(room(size, 0), from, size); }

static void append(Memory *to, const Memory *from) {
    EXPECT(to->used + from->used < sizeof to->at);
    memcpy(to->at.bytes + to->used, from->at.bytes, from->used);
    to->used += from->used;
}

static bool differs(const Memory *a, const Memory *b) { return a->used != b->used || memcmp(&a->at, &b->at, a->used); }

static void remember_arguments(void) {
    arguments_before.used = 0;
    append(&arguments_before, &arguments);
}

static size_t read_file(const char *path, uint8_t **out_bytes) {
    FILE *file = fopen(path, "rb");
    EXPECT(file);
    size_t size = fread(*out_bytes = room(8192, 0), 1, 8192, file);
    EXPECT(feof(file) && !fclose(file));
    return size;
}

static uint8_t *file_bytes(const char *path) {
    uint8_t *bytes;
    return read_file(path, &bytes), bytes;
}

static size_t file_size(const char *path) { return read_file(path, &(uint8_t *){NULL}); }

static FraStatus call(const Function *function, int which) {
    arguments.used = 0;
    return function->call(which);
}

/* All that the getters tell. */
static void observe(const Function *functions, size_t count, Memory *seen) {
    seen->used = 0;
    for (const Function *it = functions; it < functions + count; it++) {
        if (it->is_getter && call(it, 0) == FRA_STATUS_OK) append(seen, &arguments);
    }
}

/* What lasts as long as an engine, unless a call destroys it. */
static void add_lasting(World *to) {
    const FraStageInput inputs[] = {FRA_STAGE_INPUT_TEXTURE, FRA_STAGE_INPUT_BUFFER, FRA_STAGE_INPUT_IMAGE};
    FraMaterial material;
    FraMeshDesc cloth;
    FraCustomStageDesc fed;
    OK(fra_material_init(&material, sizeof material));
    OK(fra_mesh_desc_init(&cloth, sizeof cloth));
    OK(fra_custom_stage_desc_init(&fed, sizeof fed));
    cloth.vertex_count = 3, cloth.dynamic = true;
    cloth.positions = cloth.normals = cloth.tangents = cloth.uvs0 = cloth.colors = ARRAY(float, IDENTITY);
    fed.inputs = inputs, fed.input_count = 3;
    if (fra_engine_check_shader(to->engine, to->shader)) {
        OK(fra_engine_create_shader(to->engine, "shader", GOOD_source, &to->shader));
        material.shader = to->shader;
        OK(fra_engine_create_material(to->engine, &material, &to->shaded));
        OK(fra_engine_wait_for_shaders(to->engine));
    }
    if (!to->cloth) OK(fra_engine_create_mesh(to->engine, &cloth, &to->cloth));
    if (!to->fed) OK(fra_custom_stage_create_from_source(STAGE_SOURCE, &fed, &to->fed));
}

/* None of them shows. */
static void add_extras(World *to) {
    FraDecal decal;
    FraEmitter emitter;
    FraFogVolume fog;
    FraAnimationLayer layer;
    OK(fra_decal_init(&decal, sizeof decal));
    OK(fra_emitter_init(&emitter, sizeof emitter));
    OK(fra_fog_volume_init(&fog, sizeof fog));
    OK(fra_animation_layer_init(&layer, sizeof layer));
    decal.material = to->material, decal.transform[12] = 9, fog.layers = 0;
    OK(fra_renderer_add_decal(to->renderer, &decal, &to->decal));
    OK(fra_renderer_add_emitter(to->renderer, &emitter, &to->emitter));
    OK(fra_renderer_add_fog_volume(to->renderer, &fog, &to->fog));
    OK(fra_engine_create_font_from_file(to->engine, "font.ttf", &to->font));
    OK(fra_placement_set_layer(to->placement, 0, &layer));
    if (!to->caster) OK(fra_ray_caster_create(to->engine, to->scene, &to->caster));
}

/* Has the world stand in a frame that has begun. */
static void ready(const Function *function) {
    if (!world.engine) OK(create_engine(true, &world.engine));
    if (!world.renderer) {
        if (!world.shader) {
            OK(fra_engine_create_shader(world.engine, "stale", GOOD_source, &stale_shader));
            OK(fra_engine_destroy_shader(world.engine, stale_shader));
        }
        OK(fill_world(&world));
        add_lasting(&world), add_extras(&world);
        stale = world, stale.shader = stale_shader;
        OK(add_items(&stale));
        add_extras(&stale);
        OK(fra_renderer_remove_decal(stale.renderer, stale.decal));
        OK(fra_renderer_remove_emitter(stale.renderer, stale.emitter));
        OK(fra_renderer_remove_fog_volume(stale.renderer, stale.fog));
        OK(fra_engine_destroy_font(stale.engine, stale.font));
        OK(remove_items(&stale));
    }
    if (function->takes_window && !window) {
        FraWindowDesc desc;
        OK(fra_window_desc_init(&desc, sizeof desc));
        desc.width = desc.height = SIZE;
        OK(fra_window_create(&desc, &window));
    }
    fra_renderer_begin_frame(world.renderer);
    OK(fra_renderer_upload_scene(world.renderer, world.scene));
    if (function->prepare) function->prepare();
}

/* Ends the frame from wherever it stands. */
static void finish_frame(void) {
    fra_renderer_upload_scene(world.renderer, world.scene);
    FraStatus ended = fra_renderer_end_scene(world.renderer), presented = fra_renderer_present(world.renderer);
    EXPECT(ended == FRA_STATUS_OK || ended == FRA_STATUS_INVALID_STATE);
    if (presented == FRA_STATUS_INVALID_STATE) presented = draw_frame(world.renderer, world.scene);
    OK(presented);
}

/* After a call that was accepted, the next frame must render too. Then the world is made anew. */
static void start_over(const Function *function) {
    if (world.renderer && (function->changes_object || function->prepare)) finish_frame();
    if (!function->changes_object) return;
    const World old = world;
    if (world.engine) fra_engine_destroy_font(world.engine, world.font);
    empty_world(&world);
    if (world.engine) world.shader = old.shader, world.shaded = old.shaded, world.cloth = old.cloth;
    world.fed = old.fed;
    fra_window_destroy(window);
    window = NULL;
}

/* The first half of its line says which call it was, should the program end here. */
static FraStatus try_case(const Function *functions, size_t index, int which) {
    printf("%zu %d ", index, which);
    fflush(stdout);
    FraStatus status = call(&functions[index], which);
    printf("%u %d %s\n", status, differs(&arguments, &arguments_before), status ? fra_last_error() : "");
    return status;
}

static void try_function(const Function *functions, size_t count, size_t index, const Picture *expected) {
    static Memory before, after;
    const Function *function = &functions[index];
    bool *is_refused = calloc(function->cases, sizeof(bool));
    ready(function);
    for (int which = 1; which < function->cases; which++) {
        is_refused[which] = try_case(functions, index, which) != FRA_STATUS_OK;
        if (!is_refused[which]) start_over(function), ready(function);
    }
    if (function->takes_object) {
        /* Once more, all in one world. */
        Picture picture;
        observe(functions, count, &before);
        for (int which = 1; which < function->cases; which++) {
            if (is_refused[which]) call(function, which);
        }
        observe(functions, count, &after);
        finish_frame();
        OK(fra_renderer_read_rgba8(world.renderer, picture.bytes, sizeof picture.bytes));
        if (differs(&before, &after)) printf("changed %zu what the getters tell\n", index);
        if (!is_same_picture(&picture, expected)) printf("changed %zu the picture\n", index);
        ready(function);
    }
    try_case(functions, index, 0);
    start_over(function);
    expect_no_logged_errors();
    free(is_refused);
}

static int try_all(const Function *functions, size_t count) {
    Picture expected;
    EXPECT(host_display = XOpenDisplay(NULL));
    host_window = XCreateSimpleWindow(host_display, DefaultRootWindow(host_display), 0, 0, SIZE, SIZE, 0, 0, 0);
    XSync(host_display, False);
    OK(create_engine(true, &other.engine));
    OK(fill_world(&other));
    add_lasting(&other), add_extras(&other);
    OK(take_picture(&other, &expected));
    for (size_t index = 0; index < count; index++) try_function(functions, count, index, &expected);
    fra_window_destroy(window);
    fra_custom_stage_destroy(world.fed), fra_custom_stage_destroy(other.fed);
    destroy_world(&world);
    destroy_world(&other);
    expect_no_logged_errors();
    return 0;
}
