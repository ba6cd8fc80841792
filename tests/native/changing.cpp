// Data that changes, from C++. changing.lua does the same. It prints the colour in the middle after each change.
#include <Freya/Freya.hpp>
#include <cstdio>

using Input = fra::PostProcessInput;

constexpr auto kFirst = R"(
    layout(location = 0) out vec4 color; layout(binding = 0) readonly buffer B { float value; };
    void main() { color = vec4(value); })";
constexpr auto kSecond = R"(
    layout(location = 0) in vec2 uv; layout(location = 0) out vec4 color;
    layout(binding = 0) uniform sampler2D first; layout(binding = 1) uniform sampler2D own;
    layout(binding = 2) uniform sampler2D scene;
    void main() { color = vec4(texture(first, uv).r, texture(own, uv).g, texture(scene, uv).b, 1); })";

class TwoPasses : public fra::IFrameStage {
public:
    TwoPasses(float value, fra::TextureHandle texture) {
        AddPass(fra::PostProcessBuilder().SetSource(kFirst).SetInputs({Input::Buffer}).SetOutput("first", 0.5f).Build())
            ->SetBuffer(0, &value, sizeof value);
        const auto second = AddPass(
            fra::PostProcessBuilder().SetSource(kSecond).SetInputs({Input::Image, Input::Texture, Input::SceneColor}).Build());
        second->SetImage(0, "first");
        second->SetTexture(1, {.texture = texture, .wrapU = fra::Wrap::Clamp});
    }
};

int main() {
    fra::Engine engine({.validation = true});
    fra::Scene scene;
    fra::Renderer renderer(engine, 16, 16, {.iblIntensity = 0});
    renderer.SetLightingQuality(fra::Quality::Off);
    renderer.SetTaaQuality(fra::Quality::Off);
    renderer.UpdateCamera({0, 0, 1}, {0, 0, 0});
    const auto show = [&] {
        renderer.BeginFrame();
        scene.Upload(renderer);
        renderer.EndFrame();
        const auto pixels = renderer.ReadRadiance();
        std::printf("%.1f %.1f %.1f\n", pixels[4 * 136], pixels[4 * 136 + 1], pixels[4 * 136 + 2]);
    };

    const uint8_t red[] = {255, 0, 0, 255}, green[] = {0, 255, 0, 255};
    const float corners[] = {-9, -9, 0, 9, -9, 0, 0, 9, 0}, away[] = {0, -5, 0};
    auto materials = engine.GetMaterialPool();
    const auto texture = engine.GetTexturePool().CreateTexture({.width = 1, .height = 1}, red, 4);
    const auto mesh = engine.GetMeshPool().CreateMesh({.vertexCount = 3, .positions = corners, .dynamic = true});
    const auto shader = materials.CreateShader("glow", R"(uniform sampler2D map; uniform vec2 share;
        void surface(inout Surface it) { it.emissive = texture(map, it.uv).rgb * share.y * it.data[7]; })");
    const auto material = materials.Create({.baseColor = {0, 0, 0, 1}, .specular = 0, .shader = shader});
    materials.SetTexture(material, "map", {.texture = texture});
    materials.SetParameter(material, "share", glm::vec2(0, 0.25f));
    const auto id = scene.Add({.mesh = mesh, .material = materials.Copy(material), .data = {0, 0, 0, 0, 0, 0, 0, 2}});
    if (scene.Get(id).data[7] != 2 || materials.GetParameter(material, "share").y != 0.25f) return 1;
    scene.SetTints({id}, {glm::vec4(1)});
    scene.SetEmissions({id}, {1.0f});
    show();

    engine.GetTexturePool().UpdateTexture(texture, {}, green, 4);
    show();
    engine.GetMeshPool().UpdateMesh(mesh, {.firstVertex = 2, .vertexCount = 1, .positions = away});
    show();
    engine.GetMeshPool().UpdateMesh(mesh, {.vertexCount = 3, .positions = corners});
    renderer.AddDecal({.material = materials.Create({.baseColor = {0, 0, 0, 1}, .emissive = {0, 0, 2}}), .instance = id});
    show();
    renderer.InsertFrameStage("Bloom", skr::MakeArc<TwoPasses>(3.0f, texture));
    show();
}
