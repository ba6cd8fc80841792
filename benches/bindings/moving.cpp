// As moving.c.
#include <Freya/Freya.hpp>
#include <cstdio>
#include <ctime>

constexpr int kCount = 10000, kFrames = 300;

static void Place(glm::mat4& transform, int index, int frame) {
    transform[3].x = static_cast<float>(index), transform[3].y = static_cast<float>(frame);
}

static double Fastest(auto move) {
    double least = 1e9;
    for (int frame = 1; frame <= kFrames; frame++) {
        const std::clock_t start = std::clock();
        move(frame);
        least = std::min(least, static_cast<double>(std::clock() - start) * 1e6 / CLOCKS_PER_SEC);
    }
    return least;
}

int main() {
    fra::Engine engine;
    fra::Scene scene;
    const auto mesh = engine.GetMeshPool().CreateMesh({{{0, 0, 0}}, {{1, 0, 0}}, {{0, 1, 0}}}, {0, 1, 2});
    std::vector<fra::InstanceHandle> ids(kCount);
    std::vector<glm::mat4> transforms(kCount, glm::mat4(1.0f));
    for (auto& id : ids) id = scene.Add({.mesh = mesh});

    const double each = Fastest([&](int frame) {
        for (int index = 0; index < kCount; index++) {
            glm::mat4 transform(1.0f);
            Place(transform, index, frame);
            scene.SetTransform(ids[index], transform);
        }
    });
    const double all = Fastest([&](int frame) {
        for (int index = 0; index < kCount; index++) Place(transforms[index], index, frame);
        scene.SetTransforms(ids, transforms);
    });
    std::printf("%.0f %.0f\n", each, all);
}
