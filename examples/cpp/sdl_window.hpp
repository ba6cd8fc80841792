// A window of SDL2's for Fra to draw into.
#pragma once

#include <SDL.h>
#include <SDL_syswm.h>

#include <Freya/Freya.hpp>
#include <stdexcept>

inline SDL_Window* OpenWindow(const char* title, int width, int height) {
    const Uint32 flags = SDL_WINDOW_RESIZABLE | SDL_WINDOW_VULKAN;
    SDL_Window* window = SDL_Init(SDL_INIT_VIDEO) ? nullptr : SDL_CreateWindow(title, 0, 0, width, height, flags);
    return window ? window : throw std::runtime_error(SDL_GetError());
}

inline fra::HostWindowDesc DescribeWindow(SDL_Window* window) {
    SDL_SysWMinfo info;
    SDL_VERSION(&info.version);
    if (!SDL_GetWindowWMInfo(window, &info)) throw std::runtime_error(SDL_GetError());
    switch (info.subsystem) {
#ifdef SDL_VIDEO_DRIVER_X11
    case SDL_SYSWM_X11:
        return {.system = fra::WindowSystem::Xlib, .display = info.info.x11.display, .windowId = info.info.x11.window};
#endif
#ifdef SDL_VIDEO_DRIVER_WAYLAND
    case SDL_SYSWM_WAYLAND:
        return {.system = fra::WindowSystem::Wayland, .display = info.info.wl.display, .window = info.info.wl.surface};
#endif
#ifdef SDL_VIDEO_DRIVER_WINDOWS
    case SDL_SYSWM_WINDOWS:
        return {.system = fra::WindowSystem::Win32, .display = info.info.win.hinstance, .window = info.info.win.window};
#endif
    default: throw std::runtime_error("SDL uses a window system that Fra does not know");
    }
}

/// Takes the events that have come. Escape closes it too.
inline bool IsStillOpen() {
    for (SDL_Event event; SDL_PollEvent(&event);)
        if (event.type == SDL_QUIT || (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE)) return false;
    return true;
}
