/* Draws a red picture into a window of its own, makes that larger, and checks what the screen shows of it. */
#include <fra.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

static void check(FraStatus status) {
    if (status == FRA_STATUS_OK) return;
    puts(fra_last_error());
    exit(1);
}

int main(void) {
    HWND window = CreateWindowA("STATIC", "host", WS_POPUP | WS_VISIBLE, 0, 0, 64, 64, NULL, NULL, GetModuleHandleA(NULL), NULL);
    FraHostWindowDesc desc;
    FraRenderSettings settings;
    FraEngine *engine;
    FraRenderer *renderer;
    check(fra_host_window_desc_init(&desc, sizeof desc));
    desc.system = FRA_WINDOW_SYSTEM_WIN32, desc.display = GetModuleHandleA(NULL), desc.window = window;
    check(fra_render_settings_init(&settings, sizeof settings));
    settings.background = FRA_BACKGROUND_COLOR, settings.background_color[0] = 9, settings.tone_mapping = FRA_TONE_MAPPING_NONE;
    settings.lighting_quality = FRA_QUALITY_OFF;
    check(fra_engine_create(NULL, &engine));
    check(fra_renderer_create_for_host_window(engine, &desc, 64, 64, &settings, &renderer));

    bool is_red = false;
    for (int frame = 0; frame < 600 && !is_red; frame++) {
        if (frame == 2) {
            SetWindowPos(window, NULL, 0, 0, 200, 120, 0);
            check(fra_renderer_resize(renderer, 200, 120));
        }
        for (MSG message; PeekMessageA(&message, NULL, 0, 0, PM_REMOVE);) DispatchMessageA(&message);
        check(fra_renderer_begin_frame(renderer));
        check(fra_renderer_end_frame(renderer));
        is_red = GetPixel(GetDC(NULL), 180, 100) == RGB(255, 0, 0);
    }
    fra_renderer_destroy(renderer);
    fra_engine_destroy(engine);
    return !is_red;
}
