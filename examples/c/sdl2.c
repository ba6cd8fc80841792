/* Draws into a window of SDL2's. SDL keeps the input and the loop, and Fra is told of each new size.
 *
 *   cc examples/c/sdl2.c -Iinclude -Ltarget/release -Wl,-rpath,target/release -lfra -lm $(pkg-config --cflags --libs sdl2) -o sdl2
 *   ./sdl2
 */
#include <SDL.h>
#include <SDL_syswm.h>
#include <fra.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void fail(const char *message) {
    fprintf(stderr, "%s\n", message);
    exit(1);
}

static void check(FraStatus status) {
    if (status != FRA_STATUS_OK) fail(fra_last_error());
}

static FraHostWindowDesc describe(SDL_Window *window) {
    FraHostWindowDesc host;
    SDL_SysWMinfo info;
    check(fra_host_window_desc_init(&host, sizeof host));
    SDL_VERSION(&info.version);
    if (!SDL_GetWindowWMInfo(window, &info)) fail(SDL_GetError());
    switch (info.subsystem) {
#ifdef SDL_VIDEO_DRIVER_X11
    case SDL_SYSWM_X11:
        host.system = FRA_WINDOW_SYSTEM_XLIB;
        host.display = info.info.x11.display;
        host.window_id = info.info.x11.window;
        break;
#endif
#ifdef SDL_VIDEO_DRIVER_WAYLAND
    case SDL_SYSWM_WAYLAND:
        host.system = FRA_WINDOW_SYSTEM_WAYLAND;
        host.display = info.info.wl.display;
        host.window = info.info.wl.surface;
        break;
#endif
#ifdef SDL_VIDEO_DRIVER_WINDOWS
    case SDL_SYSWM_WINDOWS:
        host.system = FRA_WINDOW_SYSTEM_WIN32;
        host.display = info.info.win.hinstance;
        host.window = info.info.win.window;
        break;
#endif
    default: fail("SDL uses a window system that Fra does not know");
    }
    return host;
}

static FraInstanceId add_gem(FraEngine *engine, FraScene *scene) {
    static const float corners[] = {1, 0, 0, 0, 0, -1, -1, 0, 0, 0, 0, 1, 0, 1, 0, 0, -1, 0};
    static const uint32_t triangles[] = {0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4, 1, 0, 5, 2, 1, 5, 3, 2, 5, 0, 3, 5};
    FraMeshDesc mesh;
    FraMaterial green;
    FraInstance gem;
    FraInstanceId id;
    check(fra_mesh_desc_init(&mesh, sizeof mesh));
    mesh.positions = corners, mesh.vertex_count = 6;
    mesh.indices = triangles, mesh.index_count = 24;
    check(fra_material_init(&green, sizeof green));
    green.base_color[0] = green.base_color[2] = 0.02f;
    check(fra_instance_init(&gem, sizeof gem));
    check(fra_engine_create_mesh(engine, &mesh, &gem.mesh));
    check(fra_engine_create_material(engine, &green, &gem.material));
    check(fra_scene_add(scene, &gem, &id));
    return id;
}

int main(void) {
    int width = 480, height = 320;
    if (SDL_Init(SDL_INIT_VIDEO)) fail(SDL_GetError());
    SDL_Window *window = SDL_CreateWindow("Fra in SDL2", 0, 0, width, height, SDL_WINDOW_RESIZABLE | SDL_WINDOW_VULKAN);
    if (!window) fail(SDL_GetError());

    FraEngine *engine;
    FraRenderer *renderer;
    FraScene *scene;
    const FraHostWindowDesc host = describe(window);
    check(fra_engine_create(NULL, &engine));
    check(fra_renderer_create_for_host_window(engine, &host, (uint32_t)width, (uint32_t)height, NULL, &renderer));
    check(fra_scene_create(&scene));
    const FraInstanceId gem = add_gem(engine, scene);

    for (bool running = true; running;) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            if (event.type == SDL_QUIT || (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE))
                running = false;
        }
        /* The same size as before costs nothing. */
        SDL_GetWindowSize(window, &width, &height);
        check(fra_renderer_resize(renderer, (uint32_t)width, (uint32_t)height));

        const float angle = (float)SDL_GetTicks() / 1000, c = cosf(angle), s = sinf(angle);
        const float turned[16] = {c, 0, -s, 0, 0, 1, 0, 0, s, 0, c, 0, 0, 0, -3, 1};
        check(fra_scene_set_transform(scene, gem, turned));
        check(fra_renderer_begin_frame(renderer));
        check(fra_renderer_upload_scene(renderer, scene));
        check(fra_renderer_end_frame(renderer));
    }

    fra_renderer_destroy(renderer); /* before its window */
    fra_scene_destroy(scene);
    fra_engine_destroy(engine);
    SDL_DestroyWindow(window);
    SDL_Quit();
    return 0;
}
