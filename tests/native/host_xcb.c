/* Draws into an XCB window with the validation layer on, while the window's size runs ahead of the renderer's.
 * Then it shows green at 200x100 until its input ends. */
#include <fra.h>
#include <stdio.h>
#include <stdlib.h>
#include <xcb/xcb.h>

static void check(FraStatus status) {
    if (status != FRA_STATUS_OK) puts(fra_last_error()), exit(1);
}

int main(void) {
    xcb_connection_t *connection = xcb_connect(NULL, NULL);
    const xcb_window_t root = xcb_setup_roots_iterator(xcb_get_setup(connection)).data->root;
    const xcb_window_t window = xcb_generate_id(connection);
    xcb_create_window(connection, XCB_COPY_FROM_PARENT, window, root, 0, 0, 64, 64, 0, XCB_WINDOW_CLASS_INPUT_OUTPUT,
                      XCB_COPY_FROM_PARENT, 0, NULL);
    xcb_map_window(connection, window);

    FraEngineDesc desc;
    FraHostWindowDesc host;
    FraEngine *engine;
    FraRenderer *renderer;
    check(fra_engine_desc_init(&desc, sizeof desc));
    desc.validation = true;
    check(fra_host_window_desc_init(&host, sizeof host));
    host.system = FRA_WINDOW_SYSTEM_XCB, host.display = connection, host.window_id = window;
    check(fra_engine_create(&desc, &engine));
    check(fra_renderer_create_for_host_window(engine, &host, 64, 64, NULL, &renderer));

    const float green[4] = {0, 1, 0, 1};
    for (uint32_t frame = 0; frame < 24; frame++) {
        const uint32_t size[2] = {frame < 20 ? 1 + frame * 37 % 90 : 200, frame < 20 ? 1 + frame * 53 % 70 : 100};
        /* Some frames have the last size, and some have none, as a minimised window's do. */
        if (frame % 3) check(fra_renderer_resize(renderer, frame % 7 ? size[0] : 0, size[1]));
        check(fra_renderer_begin_frame(renderer));
        check(fra_renderer_draw_rect(renderer, 0, 0, 200, 100, green));
        check(fra_renderer_end_scene(renderer));
        xcb_configure_window(connection, window, XCB_CONFIG_WINDOW_WIDTH | XCB_CONFIG_WINDOW_HEIGHT, size);
        xcb_flush(connection);
        check(fra_renderer_present(renderer));
    }
    while (getchar() != EOF) continue;

    FraEngineInfo info;
    fra_renderer_destroy(renderer);
    xcb_disconnect(connection);
    check(fra_engine_info_init(&info, sizeof info));
    check(fra_engine_get_info(engine, &info));
    fra_engine_destroy(engine);
    return info.validation_errors != 0;
}
