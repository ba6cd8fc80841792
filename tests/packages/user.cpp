// As user.c.
#include <Freya/Freya.hpp>
#include <cstdio>

int main() {
    fra::Renderer renderer(fra::Engine(), 8, 8,
                           {.toneMapping = fra::ToneMapping::None,
                            .iblIntensity = 0,
                            .background = fra::Background::Color,
                            .backgroundColor = {0, 100, 0, 1}});
    renderer.BeginFrame();
    renderer.EndFrame();
    const auto pixels = renderer.ReadRgba8();
    std::printf("%s %d %d %d\n", fra::GetVersionString().c_str(), pixels[0], pixels[1], pixels[2]);
}
