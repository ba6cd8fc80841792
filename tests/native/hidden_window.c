/* Draws into windows with vsync, while the first is minimised and then closed. It prints a word after each run of
 * frames, so a frame that hangs leaves the rest out. Argument: how many windows, 1 or 2. */
#include <fra.h>
#include <stdio.h>
#include <stdlib.h>

static void check(FraStatus status) {
    if (status == FRA_STATUS_OK) return;
    puts(fra_last_error());
    exit(1);
}

static FraRenderer *renderers[2];
static int count;

static void draw(const char *state) {
    for (int frame = 0; frame < 10; frame++) {
        check(fra_events_pump());
        for (int i = 0; i < count; i++) {
            check(fra_renderer_begin_frame(renderers[i]));
            check(fra_renderer_end_frame(renderers[i]));
        }
    }
    puts(state);
}

int main(int argc, char **argv) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    count = argc > 1 ? atoi(argv[1]) : 1;
    FraEngineDesc engine_desc;
    FraEngine *engine;
    check(fra_engine_desc_init(&engine_desc, sizeof engine_desc));
    engine_desc.validation = true;
    check(fra_engine_create(&engine_desc, &engine));

    FraWindowDesc desc;
    FraWindow *windows[2];
    FraRenderSettings settings;
    check(fra_window_desc_init(&desc, sizeof desc));
    check(fra_render_settings_init(&settings, sizeof settings));
    desc.width = desc.height = 48;
    settings.vsync = true;
    settings.ibl_intensity = 0;
    settings.background = FRA_BACKGROUND_COLOR;
    settings.ssao_quality = settings.taa_quality = settings.bloom_quality = FRA_QUALITY_OFF;
    for (int i = 0; i < count; i++) {
        check(fra_window_create(&desc, &windows[i]));
        check(fra_renderer_create_for_window(engine, windows[i], &settings, &renderers[i]));
    }

    draw("shown");
    check(fra_window_set_minimized(windows[0], true));
    draw("minimised");
    check(fra_renderer_rebuild_swapchain(renderers[0]));
    draw("rebuilt");
    for (int vsync = 0; vsync < 2; vsync++) {
        settings.vsync = vsync;
        check(fra_renderer_set_settings(renderers[0], &settings));
        draw(vsync ? "paced" : "unpaced");
    }
    check(fra_window_close(windows[0]));
    draw("closed");

    for (int i = 0; i < count; i++) {
        fra_window_destroy(windows[i]);
        fra_renderer_destroy(renderers[i]);
    }
    FraEngineInfo info;
    check(fra_engine_info_init(&info, sizeof info));
    check(fra_engine_get_info(engine, &info));
    fra_engine_destroy(engine);
    return info.validation_errors > 0;
}
