// What a game needs besides meshes, from C++. game.lua does the same. It takes the checkout's folder.
#include <Freya/Freya.hpp>
#include <cstdio>

int main(int, char** argv) {
    const std::filesystem::path root = argv[1];
    fra::Engine engine({.validation = true});
    fra::Renderer renderer(engine, 16, 16, {.iblIntensity = 0});
    renderer.SetLightingQuality(fra::Quality::Off);
    renderer.SetTaaQuality(fra::Quality::Off);
    const auto show = [&] {
        renderer.BeginFrame();
        renderer.EndFrame();
        return glm::make_vec3(&renderer.ReadRadiance()[4 * 120]);
    };

    const auto emitter = renderer.AddEmitter({.drag = 2, .softness = 0, .additive = true, .lit = false});
    renderer.SetEmitterCurve(emitter, {{.color = {3, 0, 0, 1}}});
    renderer.SetParticles(emitter, {{{0, 0, -5}, 200, {}, 0, {1, 1, 1, 1}, 0}});
    glm::vec3 seen = show();
    std::printf("particles %.1f %.1f %.1f, %u of %.1f\n", seen.r, seen.g, seen.b, renderer.GetParticleCount(emitter),
                renderer.GetEmitter(emitter).drag);
    renderer.RemoveEmitter(emitter);

    const auto fog = renderer.AddFogVolume({.density = 99, .emission = {0, 2, 0}, .softness = 0});
    seen = show();
    std::printf("fog %.1f %.1f %.1f\n", seen.r, seen.g, seen.b);
    renderer.RemoveFogVolume(fog);

    renderer.GetIBLService().SetEnvironmentAtmosphere({.toSun = {0, 1, 0}});
    renderer.GetIBLService().SetIntensity(1);
    renderer.UpdateCamera(fra::Camera{.aperture = 0.1f}.LookAt({0, 0, 0}, {0, 1, 1}));
    seen = show();
    std::printf("sky is %s\n", seen.b > 1.5f * seen.r ? "blue" : "grey");

    const auto font = engine.CreateFontFromFile(root / "tests/fonts/bars.ttf");
    const fra::TextStyle style{.font = font, .fontSize = 20, .lineHeight = 1};
    renderer.GetOverlayDraw().Paragraph(0, 0, style, "VAV");
    const glm::vec2 size = engine.MeasureParagraph(style, "VAV");
    std::printf("text %.0f %.0f\n", size.x, size.y);

    fra::Scene scene;
    const auto model = fra::Model::Load(root / "examples/models/robot.gltf");
    std::vector<fra::Placement> robots;
    fra::Placement& robot = robots.emplace_back(model.Place(scene));
    const uint32_t walk = robot.AddClip(model, *model.FindClip("Walk"));
    robot.SetLayer(0, {});
    robot.SetBlendSpace(0, {{.clip = walk}});
    robot.SetRootMotion(model.FindNode("Hips"));
    robot.AddEvent(walk, 0.25f, 7);
    fra::UpdatePlacements(robots, 0.5f, 2);
    robot.LookAt({.node = *model.FindNode("Head"), .target = {0, 1.55f, 9}});
    std::printf("walked %.2f, event %u, phase %.1f\n", robot.TakeRootMotion()[3].z, robot.GetEvents().at(0), robot.GetLayerPhase(0));

    fra::RayCaster caster(engine, scene);
    const auto hits = caster.CastMany({{.origin = {0, 1.7f, 5}}, {.origin = {0, 9, 5}}});
    std::printf("head at %.1f, %d of 2 rays\n", caster.Cast({.origin = {0, 3, 0}, .direction = {0, -1, 0}})->distance,
                hits[0].has_value() + hits[1].has_value());
}
