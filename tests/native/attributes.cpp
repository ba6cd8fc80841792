// Prints the colour of a triangle that reads its fourth set of coordinates, at rest and morphed.
#include <Freya/Freya.hpp>
#include <cstdio>

int main() {
    const float positions[] = {-50, -50, -2, 50, -50, -2, 0, 50, -2};
    const float sets[] = {0.75f, 0, 0.75f, 0, 0.75f, 0, 0.25f, 0, 0.25f, 0, 0.25f, 0};
    const float shifts[] = {0, 0, 0, 0, 0, 0, 0.5f, 0, 0.5f, 0, 0.5f, 0};
    const float darker[] = {0, -0.5f, 0, 0, 0, -0.5f, 0, 0, 0, -0.5f, 0, 0};
    const std::vector<float> white(12, 1.0f);
    const uint8_t texels[] = {255, 0, 0, 255, 0, 255, 0, 255};
    const FraMorphTargetDesc target{};
    const FraMorphAttributesDesc attributes{.colors = darker, .uvs0 = nullptr, .uvs1 = nullptr, .more_uvs = shifts};

    fra::Engine engine;
    fra::Scene scene;
    const auto mesh = engine.GetMeshPool().CreateMesh(fra::MeshDesc{.vertexCount = 3,
                                                                    .positions = positions,
                                                                    .colors = white.data(),
                                                                    .morphTargets = &target,
                                                                    .morphTargetCount = 1,
                                                                    .moreUvs = sets,
                                                                    .morphAttributes = &attributes,
                                                                    .moreUvSets = 2});
    const auto texture = engine.GetTexturePool().CreateTexture({.width = 2, .height = 1}, texels, sizeof texels);
    const auto material =
        engine.GetMaterialPool().Create({.unlit = true, .baseColorTexture = {.texture = texture, .uvSet = 3}});
    const auto id = scene.Add({.mesh = mesh, .material = material});

    for (const float weight : {0.0f, 1.0f}) {
        fra::Renderer renderer(engine, 8, 8);
        scene.SetMorphWeights(id, std::vector{weight});
        renderer.BeginFrame();
        renderer.UploadScene(scene);
        renderer.EndFrame();
        const auto pixels = renderer.ReadRadiance();
        std::printf("%.2g %.2g %.2g\n", pixels[0], pixels[1], pixels[2]);
    }
}
