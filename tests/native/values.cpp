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
