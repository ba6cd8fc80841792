// A program of release 0.1, which uses every class. It needs a display.
// Arguments: a glTF file with a red card left of a green one, a cel shader in SPIR-V, and a PNG file.
#include <Culling/CullingSystem.hpp>
#include <Freya/Freya.hpp>
#include <cstdio>
#include <fstream>
#include <iterator>

#define EXPECT(...) \
    if (!(__VA_ARGS__)) std::fprintf(stderr, "line %d: %s\n", __LINE__, #__VA_ARGS__), std::exit(1)
#define REFUSED(text, ...) EXPECT(Failure([&] { __VA_ARGS__; }).find(text) != std::string::npos)

namespace {

const char *gModel, *gShader, *gPicture;
const glm::vec4 kBlue(0, 0, 1, 1);

std::string Failure(const std::function<void()>& call) try {
    call();
    return "no failure";
} catch (const std::exception& error) {
    return error.what();
}

std::vector<uint8_t> Bytes(const char* path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

glm::mat4 At(float x, float y, float z) { return glm::translate(glm::mat4(1.0f), {x, y, z}); }

fra::MeshHandle Quad(fra::MeshPool& meshes) {
    const std::vector<fra::Vertex> corners = {{.position = {-1, -1, 0}, .texCoord = {0, 1}},
                                              {.position = {1, -1, 0}, .texCoord = {1, 1}},
                                              {.position = {1, 1, 0}, .texCoord = {1, 0}},
                                              {.position = {-1, 1, 0}}};
    return meshes.CreateMesh(corners, {0, 1, 2, 0, 2, 3});
}

/// The strongest channel of a pixel of the last frame, or '-' if it is dark.
char Hue(fra::Renderer& renderer, uint32_t x, uint32_t y) {
    const auto pixels = renderer.ReadRgba8();
    const auto pixel = pixels.begin() + (y * renderer.GetSize().x + x) * 4, strongest = std::max_element(pixel, pixel + 3);
    return *strongest < 50 ? '-' : "rgb"[strongest - pixel];
}

void Frame(fra::Renderer& renderer, const fra::Scene& scene) {
    renderer.BeginFrame();
    scene.Upload(renderer);
    renderer.EndFrame();
}

void CheckPools(fra::Engine& engine) {
    auto& meshes = engine.GetMeshPool();
    const float positions[] = {0, 0, 0, 2, 0, 0, 0, 4, 0};
    const auto mesh = meshes.CreateMesh({.vertexCount = 3, .positions = positions});
    EXPECT(meshes.GetMeshBounds(mesh).max == glm::vec3(2, 4, 0) && meshes.GetMeshBounds(mesh).min == glm::vec3(0));
    meshes.DestroyMesh(mesh);
    REFUSED("fra_engine_destroy_mesh", meshes.DestroyMesh(mesh));

    auto& textures = engine.GetTexturePool();
    auto& materials = engine.GetMaterialPool();
    const auto texture = textures.CreateTextureFromFile(gPicture);
    EXPECT(textures.CreateTextureFromMemory(Bytes(gPicture), fra::ColorSpace::Linear) != texture);
    REFUSED("absent.png", textures.CreateTextureFromFile("absent.png"));
    const auto material = materials.Create({.roughness = 0.0f, .normalTexture = {texture}});
    auto info = materials.Get(material);
    EXPECT(info.roughness == 0 && info.ior == 1.5f && info.normalTexture.texture == texture);
    EXPECT(info.normalTexture.scale == glm::vec2(1));
    info.alphaMode = fra::AlphaMode::Mask;
    materials.Update(material, info);
    textures.DestroyTexture(texture);
    EXPECT(materials.Get(material).alphaMode == fra::AlphaMode::Mask && !materials.Get(material).normalTexture.texture);
    materials.Destroy(material);
}

void CheckScene(fra::MeshHandle mesh) {
    fra::Scene scene;
    fra::Scene::Instance floor{};
    floor.mesh = mesh;
    floor.mobility = fra::Mobility::Static;
    const auto ids = scene.AddMany({floor, {.mesh = mesh}});
    EXPECT(scene.GetIds() == ids && scene.Get(ids[1]).mobility == fra::Mobility::Dynamic);
    scene.SetTransforms(ids, {At(1, 0, 0), At(2, 0, 0)});
    REFUSED("2 and 1", scene.SetTransforms(ids, {At(1, 0, 0)}));
    scene.SetVisible(ids[1], false);
    scene.SetMobility(ids[1], fra::Mobility::Static);
    scene.SetMesh(ids[1], mesh);
    scene.SetMaterial(ids[1], {});
    scene.SetJointMatrices(ids[1], {At(0, 0, 0)});
    scene.SetMorphWeights(ids[1], {0.5f});
    scene.Update(ids[0], scene.Get(ids[1]));
    EXPECT(scene.Get(ids[0]).transform == At(2, 0, 0) && !scene.Get(ids[0]).visible);
    scene.Remove(ids[0]);
    EXPECT(!scene.Contains(ids[0]) && scene.GetCount() == 1);
    try {
        scene.SetTransform(ids[0], At(0, 0, 0));
        EXPECT(false);
    } catch (const fra::Error& error) {
        EXPECT(error.GetStatus() == FRA_STATUS_INVALID_ID);
    }
    fra::Scene moved = std::move(scene);
    REFUSED("scene is null", scene.Clear());
    EXPECT(moved.GetCount() == 1);
}

void CheckLights(fra::LightService& lights) {
    const glm::vec3 white(1), down(0, -1, 0);
    const fra::LightHandle point = lights.AddLight(fra::MakePointLight({1, 2, 3}, white, 9.0f, 4.0f));
    const auto spot = lights.AddLight(fra::MakeSpotLight({}, down, white, 5.0f, 0.25f, 0.5f, 2.0f));
    const auto area = lights.AddLight(fra::MakeAreaLight({}, down, {1, 0, 0}, 3.0f, 2.0f, white, 1.0f));
    EXPECT(!lights.AddLight(fra::MakeDirectionalLight(down, white, 1.0f)).IsValid());
    const fra::Light *first = lights.GetLight(point), *cone = lights.GetLight(spot), *panel = lights.GetLight(area);
    EXPECT(first->radius == 9 && first->intensity == 4 && first->type == fra::LightType::Point && !first->castShadows);
    EXPECT(cone->innerCutoff == std::cos(0.25f) && cone->outerCutoff == std::cos(0.5f));
    EXPECT(panel->outerCutoff == 3 && panel->halfHeight == 2);
    FraLight inC;
    fra_light_init(&inC, sizeof inC);
    EXPECT(!fra_renderer_get_light(lights.GetHandle(), area.value, &inC) && inC.half_width == 3);

    fra::Light changed = *cone;
    changed.castShadows = true;
    lights.UpdateLight(spot, changed);
    lights.UpdateLightPosition(spot, {0, 8, 0});
    EXPECT(lights.GetLight(spot)->castShadows && lights.GetLight(spot)->position.y == 8);
    lights.RemoveLight(point);
    EXPECT(!lights.GetLight(point) && !lights.GetLight({}) && lights.GetLightIds() == std::vector{spot, area});
    REFUSED("intensity", lights.AddLight({.intensity = -1}));
    lights.ClearLights();
}

void CheckModel(fra::Engine& engine, fra::Renderer& renderer) {
    const auto file = Bytes(gModel);
    float share = 0;
    fra::Model model = fra::Model::LoadFromMemory("cards", file.data(), file.size(), {.progress = [&](float now) { share = now; }});
    EXPECT(share == 1 && model.GetInfo().name == "cards" && !model.GetInfo().generator && model.GetJson().size() == file.size());
    REFUSED("mine", fra::Model::Load(gModel, {.progress = [](float) { throw std::runtime_error("mine"); }}));
    const std::string outside = R"({"asset":{"version":"2.0"},"buffers":[{"uri":"a%20b.bin","byteLength":2}]})";
    const auto supply = [](const std::string& path) { return std::vector<uint8_t>(2, path == "a b.bin"); };
    EXPECT(fra::Model::LoadFromMemory("x", outside.data(), outside.size(), {.readFile = supply}).GetBuffer(0)[1] == 1);
    model.Upload(engine);
    EXPECT(model.GetUploadProgress() == 1 && model.GetPrimitiveIds(engine, 1, 0).material == model.GetMaterialId(engine, 1));
    model.Unload(engine);

    model = engine.GetMeshPool().CreateModelFromFile(gModel);
    EXPECT(model.GetStats().triangleCount == 4 && model.GetBounds().min == glm::vec3(-2, -1, 0));
    EXPECT(model.FindClip("green") == 1u && !model.FindNode("absent") && model.FindCamera("close") == 1u);
    EXPECT(model.GetClipInfo(0).name == "red" && model.GetNodeInfo(1).transform == At(1, 0, 0));
    EXPECT(model.GetCameraInfo(1).node == 4 && model.GetLightInfo(0).node == 2 && model.GetMaterialName(0).empty());
    EXPECT(model.GetMeshInfo(0).primitiveCount == 1 && model.GetPrimitiveInfo(0, 0).positions[0] == -1);
    EXPECT(model.GetExtensionUsed(0) == "KHR_lights_punctual" && model.GetLight(0).type == fra::LightType::Directional);
    REFUSED("fra_model_get_joint", model.GetJoint(0, 0));

    fra::Scene scene;
    fra::Placement placement = model.Place(scene);
    model.GetCamera(0).Apply(renderer);
    renderer.GetLightService().SyncLights(placement);
    renderer.RequestPick(20, 8);
    Frame(renderer, scene);
    EXPECT(Hue(renderer, 12, 8) == 'r' && Hue(renderer, 20, 8) == 'g');
    const auto pick = renderer.PollPick();
    EXPECT(pick && placement.FindNode(pick->instance) == 1u && !renderer.PollPick());
    EXPECT(placement.GetInstances().size() == 2 && placement.GetNodeInstances(1)[0] == pick->instance);

    for (const auto kind : {fra::RendererKind::RayTraced, fra::RendererKind::Raster}) {
        renderer.SetKind(kind);
        for (int frame = 0; frame < 3; frame++) Frame(renderer, scene);
        EXPECT((renderer.GetStats().rays > 0) == (kind == fra::RendererKind::RayTraced));
        EXPECT(Hue(renderer, 12, 8) == 'r' && Hue(renderer, 20, 8) == 'g');
    }

    placement.Play(0, false);
    placement.Update(0.5f);
    EXPECT(placement.GetNodeWorldTransform(0) == At(-1, 2.5f, 0) && placement.GetPlaybackInfo().time == 0.5f);
    placement.Stop();
    placement.SetNodeTransforms({0, 1}, {At(1, 0, 0), At(-1, 0, 0)});
    Frame(renderer, scene);
    EXPECT(Hue(renderer, 12, 8) == 'g' && Hue(renderer, 20, 8) == 'r');
    placement.Remove();
    EXPECT(scene.GetCount() == 0);
    Frame(renderer, scene);
}

void CheckDrawing(fra::Engine& engine, fra::Renderer& renderer, fra::MeshHandle quad) {
    const uint8_t texel[] = {0, 255, 0, 255};
    const auto texture = engine.GetTexturePool().CreateTexture({.width = 1, .height = 1}, texel, sizeof texel);
    const auto material = engine.GetMaterialPool().Create({.unlit = true, .baseColorTexture = {texture}});
    auto& billboards = renderer.GetBillboardDraw();
    auto& overlay = renderer.GetOverlayDraw();
    const std::vector<FraOverlayVertex> corners = {
        {{0, 0}, {}, {255, 0, 0, 255}}, {{0, 6}, {}, {255, 0, 0, 255}}, {{6, 0}, {}, {255, 0, 0, 255}}};

    renderer.BeginFrame();
    fra::RendererAdvanced(renderer).UploadSceneInstances({{.mesh = quad, .material = material}});
    billboards.HealthBar({-3, -1, 0}, 2.0f, 1.0f, 0.5f, kBlue, {1, 0, 0, 1});
    billboards.Quads({{.position = {3, -1, 0}, .color = kBlue}});
    billboards.Text({0, 9, 0}, "out of view");
    billboards.Lines({{0, 9, 0}, {1, 9, 0}});
    overlay.Rect(28, 0, 4, 4, kBlue);
    overlay.Images({{.texture = texture, .position = {22, 0}, .width = 3, .height = 3}});
    overlay.Triangles(corners, {0, 1, 2}, {{.indexCount = 3}});
    overlay.Triangles(corners, std::vector<uint16_t>{0, 1, 2}, {{.indexCount = 3, .origin = {-8, 0}}});
    renderer.EndScene();
    renderer.Present();
    std::string hues;
    for (const glm::uvec2 at : {glm::uvec2(16, 8), {2, 12}, {6, 12}, {28, 12}, {30, 1}, {23, 1}, {1, 1}, {9, 1}, {16, 15}})
        hues += Hue(renderer, at.x, at.y);
    EXPECT(hues == "grbbbgrr-");
    EXPECT(renderer.ReadRadiance()[(8 * 32 + 16) * 4 + 1] > 0.9f);
    EXPECT(fra::GetTextSize(20, "ab").x == 2 * fra::GetTextCellSize(20).x);

    using Input = fra::PostProcessInput;
    auto cel = fra::PostProcessBuilder()
                   .SetName("Cel")
                   .SetFragment(gShader)
                   .SetInputs({Input::SceneColor, Input::Depth, Input::Normal})
                   .SetPushConstantSize(20)
                   .Build();
    cel->SetPushConstants(std::array<float, 5>{0, 0, 0, 0, 1});
    cel->BindMaterial(material);
    renderer.InsertFrameStage("Bloom", cel->MakeStage());
    cel.reset();
    std::string stages;
    for (const auto& stage : renderer.GetFrameStages()) stages += stage.name + " ";
    EXPECT(stages.find("Cel Bloom") != std::string::npos);
    REFUSED("Absent", renderer.RemoveFrameStage("Absent"));
    REFUSED("fra_custom_stage_create", fra::PostProcessBuilder().SetFragment(std::vector<uint32_t>{1, 2}).Build());
    renderer.BeginFrame();
    renderer.EndFrame();
    renderer.ResetFrameStages();
}

void CheckCulling(fra::Renderer& renderer) {
    using Sleak::CullingSystem;
    fra::Camera camera;
    camera.LookAt({0, 0, 10}, {0, 0, 0}).Apply(renderer, CullingSystem::Get());
    CullingSystem::SubmitOccluderBox({{-5, -5, 0}, {5, 5, 1}});
    CullingSystem::FinalizeOccluders();
    EXPECT(CullingSystem::IsVisible({{-1, -1, 3}, {1, 1, 4}}) && !CullingSystem::IsVisible({{-1, -1, -4}, {1, 1, -3}}));
    EXPECT(!CullingSystem::IsVisibleFrustumOnly({{0, 0, 20}, {1, 1, 21}}) && CullingSystem::GetStats().tested == 3);
    CullingSystem::Shutdown();
}

void CheckEvents() {
    fra::EventManager events;
    std::string order;
    fra::EventManager::Subscription once = events.Subscribe<fra::KeyPressedEvent>([&](const auto& event) {
        events.Unsubscribe(once);
        events.Subscribe<fra::KeyPressedEvent>([&](const auto&) { order += "later "; });
        order += event.key == fra::FindKey("w") && event.modifiers.shift ? "once " : "wrong ";
    });
    for (int press = 0; press < 2; press++) events.Dispatch({.kind = fra::EventKind::KeyDown, .key = fra::Key::W, .shift = true});
    EXPECT(order == "once later ");
}

void CheckWithoutApplication(fra::Engine engine) {
    CheckPools(engine);
    const auto quad = Quad(engine.GetMeshPool());
    CheckScene(quad);
    CheckEvents();
    fra::Renderer renderer(engine, 32, 16, {.maxLights = 3});
    renderer.SetTaaQuality(fra::TaaQuality::Off);
    renderer.SetSsaoQuality(fra::SsaoQuality::Off);
    renderer.SetBloomQuality(fra::BloomQuality::Off);
    renderer.SetShadowQuality(fra::ShadowQuality::Low);
    renderer.GetIBLService().SetIntensity(0);
    EXPECT(renderer.GetSettings().shadowMapResolution == 512 && renderer.GetSettings().maxLights == 3);
    REFUSED("draw_distance", renderer.SetDrawDistance(-1));

    std::string logged;
    fra::SetLogCallback([&](const fra::LogMessage& message) { logged += message.text; });
    renderer.GetIBLService().SetEnvironmentFromFile("absent.hdr");
    fra::SetLogCallback({});
    EXPECT(logged.find("absent.hdr") != std::string::npos && !fra::PollLog());

    CheckLights(renderer.GetLightService());
    CheckModel(engine, renderer);
    CheckDrawing(engine, renderer, quad);
    CheckCulling(renderer);
    EXPECT(renderer.GetFrameCount() == 11 && renderer.GetCurrentFrameIndex() == 1);
}

/// Opens four more windows, and closes each at another moment of a frame.
class Application final : public fra::AbstractApplication {
public:
    explicit Application(const skr::Arc<skr::ServiceProvider>& services) : AbstractApplication(services) {
        EXPECT(services->GetService<fra::LightService>() == GetMainServiceProvider()->GetService<fra::LightService>());
    }

    std::string steps;

private:
    void StartUp() override {
        const auto options = GetMainServiceProvider()->GetService<fra::FreyaOptions>();
        EXPECT(options->maxLights == fra::kMaxLights && options->exposure == 0.7f && options->maxPointShadows == 1);
        EXPECT(mRenderer->GetSettings().shadowCascadeCount == 3 && mWindow->GetSize() == glm::uvec2(48, 32));
        for (auto& window : mOthers) {
            window = CreateWindow([](fra::FreyaOptionsBuilder& builder) { builder.SetWidth(40); });
            const auto own = GetWindowServices(*window), main = GetMainServiceProvider();
            EXPECT(own->GetService<fra::MeshPool>() == main->GetService<fra::MeshPool>());
            EXPECT(own->GetService<fra::LightService>()->AddLight({}) && window->GetSize() == glm::uvec2(40, 32));
            EXPECT(main->GetService<fra::LightService>()->GetLightCount() == 0);
        }
        steps += "up ";
    }

    void Update() override {
        const uint64_t frame = mRenderer->GetFrameCount();
        EXPECT((frame == 0) == (mDeltaTime == 0));
        mRenderer->BeginFrame();
        if (frame == 2) {
            REFUSED("has closed", GetRenderer(*mOthers[0]));
            mWindow->Close();
        }
        mRenderer->EndFrame();
        steps += "main ";
    }

    void UpdateSecondaryWindow(const skr::Arc<fra::Window>& window) override {
        const auto renderer = GetRenderer(*window);
        const auto closeAt = [&](int moment) {
            if (window == mOthers[moment] && renderer->GetFrameCount() >= (moment == 3 ? 2u : 1u)) window->Close();
        };
        closeAt(0);
        renderer->BeginFrame();
        closeAt(1);
        renderer->EndScene();
        closeAt(2);
        renderer->Present();
        closeAt(3);
        steps += window->IsRunning() ? "o" : "x";
    }

    void ShutDown() override { steps += "down"; }

    skr::Arc<fra::Window> mOthers[4];
};

}  // namespace

int main(int argc, char** argv) {
    EXPECT(argc == 4 && fra::GetVersion() == FRA_VERSION);
    gModel = argv[1], gShader = argv[2], gPicture = argv[3];
    const fra::FreyaOptions defaults;
    EXPECT(defaults.width == 800 && defaults.height == 600 && defaults.vsync && defaults.drawDistance == 1000);

    auto application = skr::ApplicationBuilder()
                           .WithExtension<fra::FreyaExtension>([](auto& freya) {
                               freya.WithOptions([](auto& options) {
                                   options.SetWidth(48).SetHeight(32).SetVSync(false).SetValidation(true);
                                   options.SetShadowQuality(fra::ShadowQuality::Medium).SetMaxPointShadows(1);
                                   options.SetIblIntensity(0).SetEnvironmentMapPath("absent.hdr");
                               });
                           })
                           .Build<Application>();
    application->Run();
    EXPECT(application->steps == "up main oooomain xxxxmain down");
    const fra::Engine engine = *application->GetRootServiceProvider()->GetService<fra::Engine>();
    application.reset();
    CheckWithoutApplication(engine);
    EXPECT(engine.GetInfo().validationErrors == 0);
}
