// HDR, a model's look and a shared view from C++. displays.lua does the same.
#include <Freya/Freya.hpp>
#include <cstdio>
#include <fstream>

int main() {
    std::ofstream("look.gltf") << R"({"asset": {"version": "2.0"}, "extras": {"fra_look": {"exposure": 1, "tone_mapping": "none"}}})";
    fra::Engine engine({.validation = true});
    fra::RenderSettings settings;
    settings.displayColors = fra::DisplayColors::Scrgb, settings.lightingQuality = fra::Quality::Off;
    settings.background = fra::Background::Color, settings.backgroundColor = {1, 1, 1, 1};
    fra::Renderer renderer(engine, 16, 8, settings);
    renderer.ApplyLook(fra::Model::Load("look.gltf"));
    const fra::SharedImage image = renderer.ShareView(renderer.GetMainView());
    renderer.BeginFrame();
    renderer.EndFrame();
    renderer.CopyToShared(renderer.GetMainView());
    renderer.StopSharing(renderer.GetMainView());
    std::printf("%s %.2f\n", renderer.GetDisplayColors() == fra::DisplayColors::Scrgb ? "true" : "false", renderer.ReadSignal()[0]);
    std::printf("%u %u %u\n", image.width, image.height, image.format);
}
