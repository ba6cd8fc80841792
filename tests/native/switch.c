/* Switches a running renderer to the ray tracer and back. */
#include <assert.h>
#include <fra.h>
#include <string.h>

#define OK(call) assert((call) == FRA_STATUS_OK)

enum { SIZE = 8 };

int main(void) {
    FraEngine *engine;
    FraRenderer *renderer;
    FraRenderSettings settings;
    FraFrameStats stats;
    uint8_t pixels[3][SIZE * SIZE * 4];
    OK(fra_engine_create(NULL, &engine));
    OK(fra_render_settings_init(&settings, sizeof settings));
    settings.background = FRA_BACKGROUND_COLOR;
    settings.background_color[0] = 0.5f;
    settings.ibl_intensity = 0;
    OK(fra_renderer_create_offscreen(engine, SIZE, SIZE, &settings, &renderer));
    OK(fra_frame_stats_init(&stats, sizeof stats));

    for (int turn = 0; turn < 3; turn++) {
        OK(fra_renderer_set_kind(renderer, turn == 1 ? FRA_RENDERER_KIND_RAY_TRACED : FRA_RENDERER_KIND_RASTER));
        for (int frame = 0; frame < 3; frame++) {
            OK(fra_renderer_begin_frame(renderer));
            OK(fra_renderer_end_frame(renderer));
        }
        OK(fra_renderer_read_rgba8(renderer, pixels[turn], sizeof pixels[turn]));
        OK(fra_renderer_get_stats(renderer, &stats));
        assert(stats.rays == (turn == 1 ? SIZE * SIZE : 0));
        assert(pixels[turn][0] > 100 && memcmp(pixels[turn], pixels[0], sizeof pixels[0]) == 0);
    }
    fra_renderer_destroy(renderer);
    fra_engine_destroy(engine);
    return 0;
}
