// A robot in an SDL2 window: W walks, Shift runs, A and D turn, Space aims and fires, and T lets the day pass.
//
//   c++ -std=c++20 examples/cpp/third_person.cpp -Iinclude -Ibindings/cpp -Ltarget/release -Wl,-rpath,target/release -lfra $(pkg-config --cflags --libs sdl2) -o third_person
//   ./third_person examples [--fast]
#include <Freya/Freya.hpp>
#include <cstdio>
#include <cstring>

#include "gem.hpp"
#include "sdl_window.hpp"

// Layers. Rays meet only the ground, and the map shows that and the robot's mark.
enum : uint32_t { kGround = 1, kRobot = 2, kMark = 4 };
enum : uint32_t { kLegs, kArm };
enum : uint32_t { kLeftStep, kRightStep };
constexpr glm::vec3 kFire{-2.5f, 0.3f, 5}, kUp{0, 1, 0};

static glm::mat4 Placed(glm::vec3 place, glm::vec3 size = glm::vec3(1)) {
    return glm::scale(glm::translate(glm::mat4(1), place), size);
}

static float HeightAt(float x, float z) { return 0.2f + 0.5f * std::sin(0.3f * x) * std::sin(0.23f * z); }

static void AddLand(fra::Engine& engine, fra::Scene& scene, const std::filesystem::path& examples) {
    constexpr uint32_t kSide = 100;
    std::vector<fra::Vertex> vertices;
    std::vector<uint32_t> indices;
    for (uint32_t at = 0; at < kSide * kSide; at++) {
        const float x = float(at % kSide) - 50, z = float(at / kSide) - 50, y = HeightAt(x, z);
        vertices.push_back({{x, y, z}, {y - HeightAt(x + 0.1f, z), 0.1f, y - HeightAt(x, z + 0.1f)}});
        if (x < 49 && z < 49) indices.insert(indices.end(), {at, at + kSide, at + kSide + 1, at, at + kSide + 1, at + 1});
    }
    auto& materials = engine.GetMaterialPool();
    const auto terrain = materials.Create({.shader = materials.CreateShaderFromFile(examples / "materials/terrain.glsl")});
    materials.SetParameter(terrain, "shore", -0.15f);
    scene.Add({.mesh = engine.GetMeshPool().CreateMesh(vertices, indices), .material = terrain});
    const auto gem = CreateGem(engine.GetMeshPool());
    const auto stone = materials.Create({.baseColor = {0.45f, 0.45f, 0.5f, 1}});
    for (float index = 0; index < 40; index++) {
        const glm::vec3 place = (7 + 0.6f * index) * glm::vec3(std::sin(2.4f * index), 0, std::cos(2.4f * index));
        scene.Add({.mesh = gem, .material = stone, .transform = Placed(place, {1, 5 + 2 * std::sin(index), 1})});
    }
}

static void AddFire(fra::Renderer& renderer) {
    const auto flames = renderer.AddEmitter({.transform = Placed(kFire, glm::vec3(0.5f)), .shape = fra::EmitterShape::Disc,
        .rate = 120, .warmUp = 1, .lifetime = {0.4f, 0.9f}, .turbulence = 3, .width = {0.3f, 0.5f}, .additive = true, .lit = false});
    renderer.SetEmitterCurve(flames, {{.color = {3, 1.2f, 0.2f, 0.5f}}, {.age = 1, .width = 0.3f, .color = {2, 0.2f, 0, 0}}});
    const auto smoke = renderer.AddEmitter({.transform = Placed(kFire + kUp), .rate = 12, .warmUp = 5, .lifetime = {4, 5},
        .drag = 0.4f, .wind = {-0.5f, 0.6f, 0}, .turbulence = 0.5f, .width = {0.6f, 0.9f}});
    renderer.SetEmitterCurve(smoke, {{.color = {1, 1, 1, 0}}, {.age = 0.1f, .color = {0.5f, 0.5f, 0.5f, 0.4f}},
                                     {.age = 1, .width = 3, .color = {1, 1, 1, 0}}});
    renderer.GetLightService().AddLight(fra::MakePointLight(kFire + 0.6f * kUp, {1, 0.5f, 0.15f}, 12, 4));
}

class Robot {
public:
    Robot(const fra::Model& model, fra::Scene& scene, fra::RayCaster& caster, fra::Renderer& renderer)
        : mModel(model), mBody(model.Place(scene)), mCaster(caster), mRenderer(renderer) {
        const uint32_t idle = *model.FindClip("Idle"), walk = *model.FindClip("Walk"), run = *model.FindClip("Run");
        scene.SetLayers(mBody.GetInstances(), kRobot);
        mBody.SetLayer(kLegs, {});
        mBody.SetBlendSpace(kLegs, {{.clip = idle}, {.clip = walk, .position = {1.5f, 0}}, {.clip = run, .position = {4, 0}}});
        mBody.SetLayer(kArm, {.clip = *model.FindClip("Aim"), .weight = 0});
        mBody.SetLayerMask(kArm, Node("RightArm"));
        mBody.SetRootMotion(Node("Hips"));
        for (const auto& [clip, seconds] : {std::pair(walk, 1.0f), std::pair(run, 0.625f)}) {
            mBody.AddEvent(clip, 0.75f * seconds, kLeftStep);
            mBody.AddEvent(clip, 0.25f * seconds, kRightStep);
        }
        mDust = renderer.AddEmitter({.speed = {0.2f, 0.6f}, .spread = 1.4f, .width = {0.2f, 0.4f}, .color = {0.8f, 0.7f, 0.5f, 0.3f}});
        mSparks = renderer.AddEmitter({.speed = {1, 6}, .spread = 3.14f, .gravity = {0, -9.8f, 0}, .width = {0.02f, 0.04f},
            .color = {20, 8, 1, 1}, .stretch = 0.03f, .additive = true, .lit = false, .bounces = true});
    }

    glm::mat4 GetTransform() const { return mBody.GetTransform(); }

    void Update(const Uint8* keys, float seconds) {
        const float wanted = keys[SDL_SCANCODE_W] ? keys[SDL_SCANCODE_LSHIFT] ? 4.0f : 1.5f : 0.0f;
        mSpeed += glm::clamp(wanted - mSpeed, -6 * seconds, 6 * seconds);
        mBody.SetLayer(kLegs, {.blend = {mSpeed, 0}});
        mBody.SetLayer(kArm, {.clip = mBody.GetLayer(kArm).clip, .weight = float(keys[SDL_SCANCODE_SPACE]), .fadeSeconds = 0.2f});
        mBody.Update(seconds);
        Move(2.5f * seconds * float(keys[SDL_SCANCODE_A] - keys[SDL_SCANCODE_D]));

        // Each foot keeps its height over the ground that is under it.
        const uint32_t feet[] = {Node("LeftFoot"), Node("RightFoot")};
        const glm::mat4 body = GetTransform();
        for (const uint32_t foot : feet)
            mBody.Reach({.node = foot, .target = At(foot) + kUp * (GroundAt(At(foot)) - body[3].y), .bend = body[2]});
        mBody.LookAt({.node = Node("Head"), .target = kFire, .maxAngle = 1});
        for (const uint32_t step : mBody.GetEvents()) Burst(mDust, At(feet[step]), 6);
        if (!keys[SDL_SCANCODE_SPACE]) return;
        const auto hit = mCaster.Cast({.layers = kGround, .origin = At(Node("RightHand")), .direction = glm::vec3(body[2]) - 0.1f * kUp});
        if (hit) Burst(mSparks, hit->position + 0.05f * hit->normal, 20);
    }

private:
    uint32_t Node(const std::string& name) const { return *mModel.FindNode(name); }
    glm::vec3 At(uint32_t node) const { return mBody.GetNodeWorldTransform(node)[3]; }

    float GroundAt(glm::vec3 place) {
        const auto hit = mCaster.Cast({.layers = kGround, .origin = place + kUp, .direction = -kUp});
        return hit ? hit->position.y : place.y;
    }

    // By the clips' own stride, unless a stone is in the way.
    void Move(float turn) {
        glm::mat4 body = glm::rotate(GetTransform(), turn, kUp);
        const glm::mat4 stride = mBody.TakeRootMotion();
        if (!mCaster.Cast({.layers = kGround, .origin = glm::vec3(body[3]) + 0.5f * kUp, .direction = body[2], .maxDistance = 0.5f}))
            body *= stride;
        body[3].y = GroundAt(body[3]);
        mBody.SetTransform(body);
    }

    void Burst(fra::EmitterHandle id, glm::vec3 place, uint32_t amount) {
        fra::Emitter emitter = mRenderer.GetEmitter(id);
        emitter.transform = Placed(place);
        mRenderer.UpdateEmitter(id, emitter);
        mRenderer.EmitParticles(id, amount);
    }

    fra::Model mModel;
    fra::Placement mBody;
    fra::RayCaster& mCaster;
    fra::Renderer& mRenderer;
    fra::EmitterHandle mDust, mSparks;
    float mSpeed = 0;
};

static void Play(SDL_Window* window, const std::filesystem::path& examples, bool isFast) {
    fra::Engine engine;
    fra::Scene scene;
    fra::RenderSettings settings{.exposure = 1.5f, .toneMapping = fra::ToneMapping::Agx};
    if (isFast) fra::ApplyLightingQuality(settings, fra::Quality::Off), settings.shadowMapResolution = 512;
    fra::Renderer renderer(engine, DescribeWindow(window), 1, 1, settings);

    const auto map = renderer.AddView({.target = fra::ViewTarget::Picture, .textureWidth = 128, .textureHeight = 128, .layers = kGround | kMark});
    renderer.SetViewSettings(map, settings);
    renderer.SetViewCamera(map, fra::Camera{.projection = fra::Projection::Orthographic, .halfHeight = 30}.LookAt(40.0f * kUp, {0, 0, 0}, {0, 0, 1}));
    fra::View main = renderer.GetView(renderer.GetMainView());
    main.layers = kGround | kRobot;
    renderer.UpdateView(renderer.GetMainView(), main);
    settings.volumetricDensity = 0.012f, settings.volumetricFalloff = 0.15f, settings.motionBlur = 0.5f, settings.saturation = 1.3f;
    renderer.SetSettings(settings);

    AddLand(engine, scene, examples);
    AddFire(renderer);
    const auto red = engine.GetMaterialPool().Create({.baseColor = {0.5f, 0, 0, 1}, .unlit = true});
    const auto mark = scene.Add({.mesh = CreateGem(engine.GetMeshPool()), .material = red, .layers = kMark});
    fra::RayCaster caster(engine, scene);
    Robot robot(fra::Model::Load(examples / "models/robot.gltf"), scene, caster, renderer);

    float sunAngle = 0.5f;
    for (Uint32 last = SDL_GetTicks(); IsStillOpen();) {
        const float seconds = std::min(float(SDL_GetTicks() - last) / 1000, 0.1f);
        last = SDL_GetTicks();
        const Uint8* keys = SDL_GetKeyboardState(nullptr);
        robot.Update(keys, seconds);
        const glm::mat4 body = robot.GetTransform();
        scene.SetTransform(mark, glm::scale(glm::translate(body, 10.0f * kUp), {1.5f, 1, 2.5f}));
        sunAngle += 0.3f * seconds * keys[SDL_SCANCODE_T];
        renderer.GetIBLService().SetEnvironmentAtmosphere({.toSun = {std::cos(sunAngle), std::sin(sunAngle), -0.5f}});
        renderer.UpdateCamera(fra::Camera{.aperture = 0.02f, .focusDistance = 4}.LookAt(body * glm::vec4(0, 2.2f, -3.6f, 1), body * glm::vec4(0, 1.2f, 0, 1)));

        int width, height;
        SDL_GetWindowSize(window, &width, &height);
        renderer.Resize(uint32_t(width), uint32_t(height));
        renderer.BeginFrame();
        scene.Upload(renderer);
        // The overlay is laid out for a height of 270.
        renderer.SetOverlayScale(float(std::max(height, 1)) / 270);
        const float right = float(width) / renderer.GetOverlayScale();
        renderer.GetOverlayDraw().Image({.texture = renderer.GetViewTexture(map), .position = {right - 86, 6}, .width = 80, .height = 80});
        renderer.GetOverlayDraw().Paragraph(8, 6, {.fontSize = 9, .maxWidth = 150}, "W walks, Shift runs, A and D turn, Space fires, and T lets the day pass.");
        renderer.EndFrame();
    }
}

int main(int argc, char** argv) try {
    if (argc < 2) return std::fputs("usage: third_person EXAMPLES [--fast]\n", stderr), 2;
    // For software Vulkan: a small window, and no traced light.
    const bool isFast = argc > 2 && !std::strcmp(argv[2], "--fast");
    SDL_Window* window = OpenWindow("Fra, third person", isFast ? 480 : 1280, isFast ? 270 : 720);
    Play(window, argv[1], isFast);
    SDL_DestroyWindow(window);
    SDL_Quit();
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
