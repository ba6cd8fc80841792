/* Meets one kind of fault on every path that can have it, and prints how many those were. */
#define _GNU_SOURCE
#include <fra.h>

#include "failing_vulkan.h"

static bool should_retry(FraStatus status);
#define SHOULD_RETRY should_retry
#include "world.h"

/* What a call may give while the fault is armed, and how many faults the calls so far have accounted for. */
static FraStatus expected_status;
static int reported;

static bool should_retry(FraStatus status) {
    expect_no_logged_errors();
    /* Commands that could not be sent, or an image that could not be shown, take the device with them. */
    if (status == FRA_STATUS_DEVICE_LOST && expected_status == FRA_STATUS_OUT_OF_MEMORY) {
        EXPECT(fault.ways == SENDING || presented_frames > 0);
        return false;
    }
    if (status != expected_status || fault.count == reported) {
        fprintf(stderr, "status %u after a fault in %s: %s\n", status, fault.last_call, fra_last_error());
        exit(1);
    }
    reported = fault.count;
    return status == FRA_STATUS_OUT_OF_MEMORY;
}

static FraStatus draw_extras(World *w) {
    static const float white[] = {1, 1, 1, 1};
    FraBillboard billboard;
    OK(fra_billboard_init(&billboard, sizeof billboard));
    FraStatus status = fra_renderer_begin_frame(w->renderer);
    if (status) return status;
    OK(fra_placement_update(w->placement, 0.1f));
    OK(fra_renderer_upload_scene(w->renderer, w->scene));
    OK(fra_renderer_draw_text(w->renderer, 0, 0, 8, white, "Fra"));
    OK(fra_renderer_draw_billboard(w->renderer, &billboard));
    OK(fra_renderer_set_outline(w->renderer, &w->instance, 1, white));
    OK(fra_renderer_request_pick(w->renderer, 1, 1));
    return fra_renderer_end_frame(w->renderer);
}

/* Every stage of both renderers. What they keep between frames stays in use for the picture that follows. */
static FraStatus use_everything(World *w) {
    FraRenderSettings settings;
    FraLight sun;
    FraMaterial glass;
    OK(fra_render_settings_init(&settings, sizeof settings));
    settings.shadow_map_resolution = 32, settings.auto_exposure = true;
    settings.background = FRA_BACKGROUND_COLOR;
    OK(fra_renderer_set_settings(w->renderer, &settings));
    OK(fra_light_init(&sun, sizeof sun));
    sun.kind = FRA_LIGHT_KIND_DIRECTIONAL, sun.direction[2] = -1, sun.cast_shadows = true;
    OK(fra_renderer_add_light(w->renderer, &sun, &(FraLightId){0}));
    OK(fra_scene_set_mobility(w->scene, w->instance, FRA_MOBILITY_STATIC));
    OK(fra_material_init(&glass, sizeof glass));
    OK(fra_engine_get_material(w->engine, w->material, &glass));
    glass.alpha_mode = FRA_ALPHA_MODE_BLEND, glass.base_color[3] = 0.9f;
    STEP(fra_engine_update_material(w->engine, w->material, &glass));
    STEP(fra_renderer_set_environment_from_file(w->renderer, "sky.hdr"));
    STEP(fra_renderer_append_stage(w->renderer, w->stage));
    for (int way = 0; way < 3; way++) {
        settings.renderer = way == 0 ? FRA_RENDERER_KIND_RAY_TRACED : FRA_RENDERER_KIND_RASTER;
        settings.lighting_quality = way == 2 ? FRA_QUALITY_OFF : FRA_QUALITY_HIGH;
        OK(fra_renderer_set_settings(w->renderer, &settings));
        for (int frame = 0; frame < 3; frame++) STEP(draw_extras(w));
    }
    OK(fra_renderer_remove_stage(w->renderer, "Custom1"));
    OK(fra_renderer_set_outline(w->renderer, NULL, 0, glass.base_color));
    OK(fra_placement_seek(w->placement, 0));
    settings.ssao_quality = settings.taa_quality = FRA_QUALITY_OFF;
    settings.auto_exposure = false;
    return fra_renderer_set_settings(w->renderer, &settings);
}

static FraStatus play(World *w, bool is_thorough, Picture *picture) {
    FraStatus status = fill_world(w);
    if (!status && is_thorough) status = use_everything(w);
    if (status) return status;
    for (int frame = 0; frame < 2; frame++) STEP(draw_frame(w->renderer, w->scene));
    if ((status = take_picture(w, picture)) || (status = remove_items(w))) return status;
    STEP(fra_engine_wait_idle(w->engine));
    return FRA_STATUS_OK;
}

static FraStatus play_in_window(World *w, FraWindow *window) {
    FraRenderSettings settings = plain_settings();
    FraRenderer *renderer = NULL;
    FraStatus status;
    do status = fra_renderer_create_for_window(w->engine, window, &settings, &renderer);
    while (status && should_retry(status));
    for (int frame = 0; frame < 6 && !status; frame++) {
        if (frame == 3) OK(fra_renderer_rebuild_swapchain(renderer));
        do status = draw_frame(renderer, w->scene);
        while (status && should_retry(status));
    }
    if (renderer && status) EXPECT(draw_frame(renderer, w->scene) == status);
    fra_renderer_destroy(renderer);
    return status;
}

/* Whatever was under way, each call gives a result, and what has an id can be destroyed. */
static void check_lost_world(World *w) {
    FraMaterial material;
    FraMaterialId id;
    OK(fra_material_init(&material, sizeof material));
    if (!fault.persists) arm(0, 0);
    EXPECT(fra_engine_wait_idle(w->engine) == FRA_STATUS_DEVICE_LOST);
    EXPECT(fra_engine_create_material(w->engine, &material, &id) == FRA_STATUS_DEVICE_LOST);
    if (w->renderer) EXPECT(fra_renderer_begin_frame(w->renderer) == FRA_STATUS_DEVICE_LOST);
    if (w->texture) EXPECT(fra_engine_destroy_texture(w->engine, w->texture) != FRA_STATUS_DEVICE_LOST);
    if (w->material) EXPECT(fra_engine_destroy_material(w->engine, w->material) != FRA_STATUS_DEVICE_LOST);
    if (w->mesh) EXPECT(fra_engine_destroy_mesh(w->engine, w->mesh) != FRA_STATUS_DEVICE_LOST);
}

static FraStatus start_and_play(World *w, bool is_thorough, FraWindow *window, Picture *picture) {
    FraStatus status = create_engine(true, &w->engine);
    if (status || !window) return status ? status : play(w, is_thorough, picture);
    /* The paths that need no window have tests of their own. */
    int ways = fault.ways;
    fault.ways = 0;
    OK(fill_world(w));
    OK(take_picture(w, picture));
    fault.ways = ways;
    while ((status = play_in_window(w, window)) == FRA_STATUS_SURFACE_LOST) fault.persists = false;
    return status;
}

/* Starts again with a new engine until one gets through, and that one must draw what it does without faults. */
static void survive(int ways, int32_t result, FraStatus status, bool is_thorough, FraWindow *window) {
    World world = {0};
    Picture expected, picture;
    arm(0, 0);
    OK(start_and_play(&world, is_thorough, window, &expected));
    destroy_world(&world);
    expected_status = status;
    for (int before = -1; before < fault.count;) {
        before = fault.count;
        arm(ways, result);
        status = start_and_play(&world, is_thorough, window, &picture);
        EXPECT(status ? status == FRA_STATUS_DEVICE_LOST : is_same_picture(&picture, &expected));
        if (status && world.engine) check_lost_world(&world);
        destroy_world(&world);
        expect_no_logged_errors();
        reported = fault.count;
        if (!status) return;
    }
    EXPECT(!"the device was lost without a fault");
}

/* A device whose memory is used up takes new things once old ones have been destroyed, with no other call. */
static void fill_memory(void) {
    static uint8_t texels[512 * 512 * 4];
    static FraTextureId textures[4096];
    World world = {0}, *w = &world;
    FraTextureDesc desc;
    Picture expected, picture;
    int count = 0;
    OK(create_engine(true, &w->engine));
    OK(fill_world(w));
    OK(take_picture(w, &expected));
    OK(fra_texture_desc_init(&desc, sizeof desc));
    desc.width = desc.height = 512, desc.mip_levels = 1;
    memory_left = 32 << 20;
    FraStatus status;
    while (!(status = fra_engine_create_texture(w->engine, &desc, texels, sizeof texels, &textures[count]))) count++;
    EXPECT(status == FRA_STATUS_OUT_OF_MEMORY && count > 0);
    while (count) OK(fra_engine_destroy_texture(w->engine, textures[--count]));
    OK(fra_engine_create_texture(w->engine, &desc, texels, sizeof texels, textures));

    /* The targets that did fit must not stand in the way of smaller ones. */
    OK(fra_renderer_resize(w->renderer, 2048, 2048));
    for (int frame = 0; frame < 3; frame++) EXPECT(draw_frame(w->renderer, w->scene) == FRA_STATUS_OUT_OF_MEMORY);
    OK(fra_renderer_resize(w->renderer, 256, 256));
    OK(draw_frame(w->renderer, w->scene));
    OK(fra_renderer_resize(w->renderer, SIZE, SIZE));
    OK(take_picture(w, &picture));
    EXPECT(is_same_picture(&picture, &expected));
    destroy_world(w);
    expect_no_logged_errors();
    fault.count = refused_allocations;
}

static void survive_in_window(void) {
    static const int32_t harmless[][2] = {
        {ACQUIRING | PRESENTING, VK_ERROR_OUT_OF_DATE_KHR},
        {ACQUIRING | PRESENTING, VK_SUBOPTIMAL_KHR},
        {ACQUIRING, VK_TIMEOUT},
        {ACQUIRING, VK_NOT_READY},
    };
    FraWindowDesc desc;
    FraWindow *window;
    OK(fra_window_desc_init(&desc, sizeof desc));
    desc.width = desc.height = SIZE;
    OK(fra_window_create(&desc, &window));
    survive(SURFACE, VK_ERROR_SURFACE_LOST_KHR, FRA_STATUS_SURFACE_LOST, false, window);
    printf("%d lost surfaces, ", fault.count);
    survive(DEVICE, VK_ERROR_DEVICE_LOST, FRA_STATUS_DEVICE_LOST, false, window);
    survive(MEMORY, VK_ERROR_OUT_OF_HOST_MEMORY, FRA_STATUS_OUT_OF_MEMORY, false, window);
    for (int at = 0; at < 4; at++) {
        int faults = fault.count, frames = presented_frames;
        survive(harmless[at][0], harmless[at][1], FRA_STATUS_OK, false, window);
        /* Six frames without the fault, and six of which it may cost two. */
        EXPECT(fault.count > faults && presented_frames - frames >= 10);
    }
    fra_window_destroy(window);
}

int main(int count, char **arguments) {
    const char *kind = arguments[count - 1];
    if (!strcmp(kind, "memory")) survive(MEMORY, VK_ERROR_OUT_OF_DEVICE_MEMORY, FRA_STATUS_OUT_OF_MEMORY, true, NULL);
    if (!strcmp(kind, "sending")) survive(SENDING, VK_ERROR_OUT_OF_HOST_MEMORY, FRA_STATUS_OUT_OF_MEMORY, false, NULL);
    if (!strcmp(kind, "device")) survive(DEVICE, VK_ERROR_DEVICE_LOST, FRA_STATUS_DEVICE_LOST, false, NULL);
    if (!strcmp(kind, "full")) fill_memory();
    if (!strcmp(kind, "window")) survive_in_window();
    printf("%d\n", fault.count);
    return 0;
}
