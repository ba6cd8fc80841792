// Views and layers from C++. views.lua does the same. It prints what each half shows, at each step.
#include <Freya/Freya.hpp>
#include <cassert>
#include <cstdio>

static void Show(fra::Renderer& renderer, fra::Scene& scene) {
    renderer.BeginFrame();
    scene.Upload(renderer);
    renderer.EndFrame();
    const auto pixels = renderer.ReadRadiance();
    for (const int x : {4, 12}) {
        const float* pixel = &pixels[(4 * 16 + x) * 4];
        std::printf("%.1f %.1f %.1f%s", pixel[0], pixel[1], pixel[2], x == 4 ? ", " : "\n");
    }
}

int main() {
    fra::Engine engine({.validation = true});
    fra::RenderSettings settings;
    settings.background = fra::Background::Color;
    settings.iblIntensity = 0, settings.ambient = glm::vec3(0);
    settings.ssaoQuality = settings.taaQuality = settings.bloomQuality = fra::Quality::Off;
    fra::Renderer renderer(engine, 16, 8, settings);
    renderer.UpdateCamera({0, 0, 2}, {0, 0, 0});

    fra::Scene scene;
    const auto mesh = engine.GetMeshPool().CreateMesh({{{-9, -9, 0}}, {{9, -9, 0}}, {{0, 9, 0}}});
    fra::MaterialPool& materials = engine.GetMaterialPool();
    scene.Add({.mesh = mesh, .material = materials.Create({.roughness = 1, .specular = 0}), .layers = 1 | 2});
    for (const uint32_t layers : {1, 2}) {
        fra::Light light = fra::MakeDirectionalLight({0, 0, -1}, {layers == 1, layers == 2, 0}, 3.14159f);
        light.layers = layers;
        renderer.GetLightService().AddLight(light);
    }

    renderer.UpdateView(renderer.GetMainView(), {.rectangle = {0, 0, 0.5f, 1}, .layers = 1 | 4});
    const auto right = renderer.AddView({.rectangle = {0.5f, 0, 0.5f, 1}, .layers = 2});
    assert(renderer.GetView(right).layers == 2 && !renderer.GetViewTexture(right));
    assert(renderer.GetViewProjectionOf(right) == renderer.GetViewProjection());
    Show(renderer, scene);

    // It looks away, at a background of its own.
    renderer.SetViewCamera(right, fra::Camera(renderer.GetViewCamera(right)).LookAt({0, 0, 2}, {0, 0, 9}));
    renderer.ResetViewHistory(right);
    settings.backgroundColor = {0, 0, 1, 1};
    renderer.SetViewSettings(right, settings);
    assert(renderer.GetViewSettings(right).backgroundColor.z == 1);
    Show(renderer, scene);

    // A screen in front of the wall shows that.
    renderer.UpdateView(right, {.target = fra::ViewTarget::Radiance, .textureWidth = 4, .textureHeight = 4});
    fra::MaterialCreateInfo screen{.unlit = true};
    screen.baseColorTexture.texture = renderer.GetViewTexture(right);
    glm::mat4 nearer(1.0f);
    nearer[3].z = 1;
    scene.SetLayers({scene.Add({.mesh = mesh, .material = materials.Create(screen), .transform = nearer})}, 4);
    Show(renderer, scene);

    renderer.SetViewSettings(right, std::nullopt);
    Show(renderer, scene);
    renderer.RemoveView(right);
    Show(renderer, scene);
    return engine.GetInfo().validationErrors > 0;
}
