// Draws into a window of GLFW's. GLFW keeps the input and the loop, and Fra is told of each new size.
//
//   g++ -std=c++20 examples/cpp/glfw.cpp -Iinclude -Ibindings/cpp -Ltarget/release -Wl,-rpath,target/release -lfra -lglfw -o glfw
//   ./glfw
#define GLFW_INCLUDE_NONE
#define GLFW_EXPOSE_NATIVE_X11
#include <GLFW/glfw3.h>
#include <GLFW/glfw3native.h>

#include <cstdio>

#include "gem.hpp"

// The renderer ends with this function, before its window does.
static void Show(GLFWwindow* window) {
    fra::Engine engine;
    // On Wayland: WindowSystem::Wayland, glfwGetWaylandDisplay(), and `.window = glfwGetWaylandWindow(window)`.
    const fra::HostWindowDesc host{
        .system = fra::WindowSystem::Xlib, .display = glfwGetX11Display(), .windowId = glfwGetX11Window(window)};
    int width = 0, height = 0;
    glfwGetFramebufferSize(window, &width, &height);
    fra::Renderer renderer(engine, host, width, height);
    renderer.UpdateCamera({0, 0, 3}, {0, 0, 0});

    fra::Scene scene;
    const auto green = engine.GetMaterialPool().Create({.baseColor = {0.02f, 1.0f, 0.02f, 1.0f}});
    const auto gem = scene.Add({.mesh = CreateGem(engine.GetMeshPool()), .material = green});

    glfwSetInputMode(window, GLFW_STICKY_KEYS, GLFW_TRUE);
    while (!glfwWindowShouldClose(window) && glfwGetKey(window, GLFW_KEY_ESCAPE) != GLFW_PRESS) {
        glfwPollEvents();
        // The same size as before costs nothing.
        glfwGetFramebufferSize(window, &width, &height);
        renderer.Resize(width, height);

        scene.SetTransform(gem, glm::rotate(glm::mat4(1.0f), static_cast<float>(glfwGetTime()), {0, 1, 0}));
        renderer.BeginFrame();
        scene.Upload(renderer);
        renderer.EndFrame();
    }
}

int main() {
    glfwSetErrorCallback([](int, const char* message) { std::fprintf(stderr, "%s\n", message); });
#ifdef GLFW_PLATFORM_X11
    glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
    if (!glfwInit()) return 1;
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    GLFWwindow* window = glfwCreateWindow(480, 320, "Fra in GLFW", nullptr, nullptr);
    int status = window ? 0 : 1;
    try {
        if (window) Show(window);
    } catch (const fra::Error& error) {
        std::fprintf(stderr, "%s\n", error.what());
        status = 1;
    }
    glfwTerminate();
    return status;
}
