// Cooks the model that it is given, and draws within a budget at a lower scale. loading.lua does the same.
#include <Freya/Freya.hpp>
#include <cstdio>

int main(int, char** arguments) {
    fra::Model::Load(arguments[1]).Cook();

    fra::Engine engine({.validation = true, .exactTextures = true, .cacheBytes = 1 << 20});
    engine.GetTexturePool().SetTextureBudget(123456);
    fra::RenderSettings settings;
    settings.renderScale = 0.75f;
    fra::Renderer renderer(engine, 16, 16, settings);
    renderer.BeginFrame();
    renderer.EndFrame();
    const auto stats = renderer.GetStats();
    std::printf("budget %d, scale %.2f\n", int(stats.textureBudget), stats.renderScale);
}
