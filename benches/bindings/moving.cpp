// As moving.c.
#include <Freya/Freya.hpp>
#include <cstdio>
#include <cstring>
#include <ctime>

constexpr int kCount = 10000, kFrames = 300;
constexpr glm::mat4 kIdentity(1.0f);

static void Place(glm::mat4& transform, int index, int frame) {
    // As in C, so that what differs is the binding, and not how the compiler copies a GLM matrix.
    std::memcpy(glm::value_ptr(transform), glm::value_ptr(kIdentity), sizeof transform);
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
    static fra::InstanceHandle ids[kCount];
    static glm::mat4 transforms[kCount];
    for (auto& id : ids) id = scene.Add({.mesh = mesh});

    const double each = Fastest([&](int frame) {
        for (int index = 0; index < kCount; index++) {
            glm::mat4 transform;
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
