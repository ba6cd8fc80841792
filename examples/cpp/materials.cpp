// An island with five material shaders. It takes the folder examples/materials, and writes materials.png.
#include <Freya/Freya.hpp>
#include <cmath>
#include <cstdio>

static glm::vec3 Island(float u, float v) {
    const float x = 12 * u - 6, z = 12 * v - 6, hill = std::exp(-(x + 1.6f) * (x + 1.6f) - (z + 1) * (z + 1));
    return {x, 1.3f * std::exp(-std::pow((x * x + z * z) / 12, 2.0f)) + 1.6f * hill - 0.9f, z};
}

static glm::vec3 Sea(float u, float v) { return {12 * u - 6, 0, 12 * v - 6}; }

static glm::vec3 Ball(float u, float v) {
    const float ring = std::sin(3.1415927f * v);
    return 0.6f * glm::vec3(ring * std::sin(6.2831853f * u), std::cos(3.1415927f * v), ring * std::cos(6.2831853f * u));
}

constexpr uint32_t kSide = 48;

// A zigzag, whose teeth are blades.
static glm::vec3 Grass(float u, float v) {
    const int blade = static_cast<int>(std::lround(u * kSide));
    return {2.4f * u - 1.2f, (1 - v) * (blade % 2 ? 0.6f : 0), 0.1f * std::sin(blade * 2.1f)};
}

static fra::MeshHandle Grid(fra::Engine& engine, glm::vec3 (*shape)(float, float)) {
    std::vector<fra::Vertex> vertices;
    std::vector<uint32_t> indices;
    for (uint32_t at = 0; at < (kSide + 1) * (kSide + 1); at++) {
        const float u = float(at % (kSide + 1)) / kSide, v = float(at / (kSide + 1)) / kSide;
        const glm::vec3 point = shape(u, v);
        vertices.push_back({point, glm::cross(shape(u, v + 0.005f) - point, shape(u + 0.005f, v + 0.001f) - point), {u, v}});
        if (u < 1 && v < 1) indices.insert(indices.end(), {at, at + kSide + 1, at + kSide + 2, at, at + kSide + 2, at + 1});
    }
    return engine.GetMeshPool().CreateMesh(vertices, indices);
}

int main(int argc, char** argv) try {
    if (argc != 2) return std::fputs("usage: materials FOLDER\n", stderr), 2;
    fra::Engine engine;
    fra::Scene scene;
    auto materials = engine.GetMaterialPool();
    const auto shaded = [&](const std::string& name, fra::MaterialCreateInfo info) {
        info.shader = materials.CreateShaderFromFile(std::filesystem::path(argv[1]) / (name + ".glsl"));
        info.doubleSided = true;
        return materials.Create(info);
    };
    const auto add = [&](auto shape, fra::MaterialHandle material, glm::vec3 place) {
        glm::mat4 transform(1.0f);
        transform[3] = glm::vec4(place, 1);
        return scene.Add({.mesh = Grid(engine, shape), .material = material, .transform = transform});
    };

    std::vector<uint8_t> texels(32 * 32 * 4);
    for (size_t at = 0; at < texels.size(); at++) texels[at] = at % 4 == 3 ? 255 : uint8_t(190 + (at / 4) * (at / 4) % 61);
    const auto speckles = engine.GetTexturePool().CreateTexture({.width = 32, .height = 32}, texels.data(), texels.size());
    const auto ground = shaded("terrain", {}), toon = shaded("toon", {.baseColor = {0.9f, 0.1f, 0.05f, 1}});
    materials.SetTexture(ground, "detail", speckles);
    materials.SetParameter(toon, "bands", 2);
    add(Island, ground, {});
    add(Sea, shaded("water", {.transmission = 1}), {});
    add(Grass, shaded("wind", {.baseColor = {0.3f, 0.6f, 0.05f, 1}}), {-0.4f, 0.25f, 1.7f});
    add(Ball, toon, {0.2f, 1, 0});
    const auto burning = shaded("dissolve", {.alphaMode = fra::AlphaMode::Mask, .baseColor = {0.1f, 0.1f, 0.6f, 1}});
    const auto ember = add(Ball, burning, {1.6f, 1, 0.2f});

    fra::Renderer renderer(engine, 320, 180);
    renderer.UpdateCamera({0, 3, 5}, {0, 0.3f, 0.5f});
    fra::Light sun = fra::MakeDirectionalLight({0.7f, -1, -0.4f}, {1, 1, 1}, 3);
    sun.castShadows = true;
    renderer.GetLightService().AddLight(sun);
    renderer.SetTimeStep(1.0f / 60);

    for (int frame = 0; frame < 12; frame++) {
        scene.SetData({ember}, {fra::InstanceData{0.4f + 0.005f * float(frame)}});
        renderer.BeginFrame();
        scene.Upload(renderer);
        renderer.EndFrame();
    }
    renderer.SavePng("materials.png");
} catch (const fra::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
