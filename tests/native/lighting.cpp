// Traced light from C++. lighting.lua does the same. It prints the light on a floor under the edge of a roof.
#include <Freya/Freya.hpp>
#include <cstdio>

static void Show(fra::Renderer& renderer, fra::Scene& scene) {
    for (int frame = 0; frame < 16; frame++) {
        renderer.BeginFrame();
        scene.Upload(renderer);
        renderer.EndFrame();
    }
    const auto pixels = renderer.ReadRadiance();
    float sum = 0;
    for (size_t index = 0; index < pixels.size(); index += 4) sum += pixels[index];
    const float mean = sum * 4 / pixels.size();
    std::puts(mean < 0.01f ? "dark" : mean < 0.9f ? "dim" : "lit");
}

int main() {
    fra::Engine engine({.validation = true});
    fra::RenderSettings settings;
    settings.iblIntensity = 0, settings.giSamples = 0;
    fra::Renderer renderer(engine, 16, 16, settings);
    renderer.UpdateCamera({0, 0, 0.5f}, {0, 0, 0});

    fra::Scene scene;
    const auto material = engine.GetMaterialPool().Create({.roughness = 1, .specular = 0});
    scene.Add({.mesh = engine.GetMeshPool().CreateMesh({{{-9, -9, 0}}, {{9, -9, 0}}, {{0, 9, 0}}}), .material = material});
    scene.Add({.mesh = engine.GetMeshPool().CreateMesh({{{1, -99, 9}}, {{1, 99, 9}}, {{-99, 0, 9}}}), .material = material});
    fra::Light sun = fra::MakeDirectionalLight({0, 0, -1}, {1, 1, 1}, 3.14159f);
    sun.castShadows = true;
    const auto id = renderer.GetLightService().AddLight(sun);
    Show(renderer, scene);

    sun.sourceRadius = 0.5f;
    renderer.GetLightService().UpdateLight(id, sun);
    Show(renderer, scene);

    renderer.SetLightingQuality(fra::Quality::Off);
    std::printf("%.2f\n", renderer.GetSettings().ambient.x);
}
