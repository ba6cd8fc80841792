/* Prints the library's version, and a pixel of a frame with a green background. */
#include <fra.h>
#include <stdio.h>

int main(void) {
    FraEngine *engine = NULL;
    FraRenderer *renderer = NULL;
    FraRenderSettings settings;
    uint8_t pixels[8 * 8 * 4];
    fra_render_settings_init(&settings, sizeof settings);
    settings.background = FRA_BACKGROUND_COLOR;
    settings.background_color[1] = 100;
    settings.tone_mapping = FRA_TONE_MAPPING_NONE;
    settings.ibl_intensity = 0;
    if (fra_version() != FRA_VERSION || fra_engine_create(NULL, &engine) ||
        fra_renderer_create_offscreen(engine, 8, 8, &settings, &renderer) || fra_renderer_begin_frame(renderer) ||
        fra_renderer_end_frame(renderer) || fra_renderer_read_rgba8(renderer, pixels, sizeof pixels))
        return puts(fra_last_error()), 1;
    printf("%s %d %d %d\n", fra_version_string(), pixels[0], pixels[1], pixels[2]);
    fra_renderer_destroy(renderer);
    fra_engine_destroy(engine);
    return 0;
}
