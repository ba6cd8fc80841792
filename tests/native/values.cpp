// What the C++ binding copies, owns and batches. Argument: a glTF file.
#include <Freya/Freya.hpp>
#include <cassert>

// Assigning to a field of a getter's copy would change nothing, so it must not compile.
template <class Field>
constexpr bool kIsReadOnly = !std::is_assignable_v<Field, std::remove_cvref_t<Field>>;

static_assert(kIsReadOnly<decltype((std::declval<fra::Scene&>().Get({}).transform))>);
static_assert(kIsReadOnly<decltype((std::declval<fra::MaterialPool&>().Get({}).baseColor))>);
static_assert(kIsReadOnly<decltype((std::declval<fra::Renderer&>().GetSettings().ambient))>);
static_assert(kIsReadOnly<decltype((std::declval<fra::Renderer&>().GetCamera().view))>);

// Ids that would go stale with a temporary model can be had only from one that is kept.
template <class Model>
constexpr bool kGivesMeshes = requires(fra::Engine engine) { std::declval<Model>().GetPrimitiveIds(engine, 0, 0); };
template <class Model>
constexpr bool kGivesMaterials = requires(fra::Engine engine) { std::declval<Model>().GetMaterialId(engine, 0); };

static_assert(kGivesMeshes<fra::Model&> && !kGivesMeshes<fra::Model>);
static_assert(kGivesMaterials<fra::Model&> && !kGivesMaterials<fra::Model>);

static void BorrowFromTemporaries(fra::Engine& engine, const char* path) {
    const fra::Model kept = fra::Model::Load(path);
    const auto json = fra::Model::Load(path).GetJson();
    const auto buffer = fra::Model::Load(path).GetBuffer(0);
    const auto node = fra::Model::Load(path).GetNodeInfo(0);
    const auto primitive = fra::Model::Load(path).GetPrimitiveInfo(0, 0);
    assert(json == kept.GetJson() && std::ranges::equal(buffer, kept.GetBuffer(0)));
    assert(node.copies[0] == 1 && primitive.positions[0] == -1);

    fra::Scene scene;
    for (const auto id : kept.Place(engine, scene).GetNodeInstances(0)) assert(scene.Contains(id));
    scene.Clear();
    for (const auto id : kept.Place(engine, scene).GetInstances()) scene.Remove(id);
    assert(scene.GetCount() == 0);
}

static void UseTemporaries(fra::Engine& engine, const char* path) {
    fra::Scene scene;
    fra::Model::Load(path).Place(scene);
    auto&& lights = fra::Renderer(engine, 8, 8).GetLightService();
    assert(lights.AddLight({}));
    {
        auto&& otherMeshes = fra::Engine().GetMeshPool();
        fra::Scene otherScene;
        otherMeshes.CreateModelFromFile(path).Place(otherScene);
        try {
            fra::Model::Load(path).Place(scene);
            assert(false);
        } catch (const fra::Error& error) {
            assert(std::string(error.what()).find("there are 2 engines") != std::string::npos);
        }
    }
    fra::Model::Load(path).Place(scene);
    assert(scene.GetCount() == 4);
    // It throws for a mesh or a material that is gone, or another engine's.
    fra::Renderer(engine, 8, 8).UploadScene(scene);
}

struct Game {
    fra::Engine engine;
    fra::Scene scene;
    fra::Renderer renderer;
    fra::Model model;
    fra::Placement placement;
    fra::PostProcess effect;
};

int main(int, char** argv) {
    Game game;
    UseTemporaries(game.engine, argv[1]);
    BorrowFromTemporaries(game.engine, argv[1]);
    try {
        game.placement.Remove();
        return 1;
    } catch (const fra::Error&) {
    }
    game.renderer = fra::Renderer(game.engine, 8, 8);
    game.model = fra::Model::Load(argv[1]);
    game.placement = game.model.Place(game.engine, game.scene);

    const std::vector<fra::InstanceHandle> ids = game.scene.GetIds();
    bool visible[] = {true, false};
    game.scene.SetVisibilities(ids, std::span<bool>(visible));
    assert(game.scene.Get(ids[0]).visible && !game.scene.Get(ids[1]).visible);
    game.scene.RemoveMany(ids);
    assert(game.scene.GetCount() == 0);

    fra::LightService& lights = game.renderer.GetLightService();
    const auto panel = lights.AddLight({.type = fra::LightType::Area}), lamp = lights.AddLight({});
    const fra::Light* kept = lights.GetLight(lamp);
    lights.UpdateLightPositions({panel, lamp}, {glm::vec3(1), glm::vec3(2)});
    assert(kept->position == glm::vec3(2) && lights.GetLight(panel)->position == glm::vec3(1));
    assert(lights.GetLight(panel)->outerCutoff == 0.5f && kept->outerCutoff > 0.7f);

    const uint8_t texels[24] = {};
    fra::TexturePool& textures = game.engine.GetTexturePool();
    assert(textures.GetTextureSize(textures.CreateTexture({.width = 3, .height = 2}, texels, 24)) == glm::uvec2(3, 2));
}
