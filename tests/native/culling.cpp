// The static culling system and the culler object, as a game uses them.
#include <Culling/CullingSystem.hpp>
#include <cassert>
#include <cmath>
#include <cstdio>
#include <string_view>
#include <thread>

using namespace Sleak;
using Math::AABB, Math::Matrix4, Math::Vector3D;

namespace {

const float kProjection[16] = {1, 0, 0, 0, 0, 16.0f / 9, 0, 0, 0, 0, -1.001f, -1, 0, 0, -0.1001f, 0};
const Matrix4 kCamera = Matrix4() * Matrix4(kProjection);
const AABB kWall({-4, -4, -11}, {4, 4, -10}), kHidden({-1, -1, -22}, {1, 1, -20});
const AABB kInFront({-1, -1, -6}, {1, 1, -5}), kOutside({50, 0, -6}, {51, 1, -5}), kNan({NAN, 0, -22}, {1, 1, -20});
const Vector3D kCorners[] = {{-4, -4, -10}, {4, -4, -10}, {4, 4, -10}, {-4, 4, -10}};
const uint32_t kIndices[] = {0, 1, 2, 0, 2, 3};

bool Throws(FraStatus status, std::string_view words, auto call) {
    try {
        call();
    } catch (const fra::Error& error) {
        return error.GetStatus() == status && std::string_view(error.what()).find(words) != std::string_view::npos;
    }
    return false;
}

void Begin() {
    ViewFrustum frustum;
    frustum.ExtractFromVP(kCamera);
    assert(frustum.IsVisible(kHidden) && frustum.IsVisible(kNan) && !frustum.IsVisible(kOutside));
    CullingSystem::BeginFrame(frustum, kCamera, Vector3D(0, 0, 0));
}

void StaticSystem() {
    assert(CullingSystem::IsVisible(kOutside));
    assert(Throws(FRA_STATUS_INVALID_STATE, "no frame", [] { CullingSystem::SubmitOccluderBox(kWall); }));

    Begin();
    assert(Throws(FRA_STATUS_INVALID_ARGUMENT, "NaN", [] { CullingSystem::SubmitOccluderBox(kNan); }));
    assert(Throws(FRA_STATUS_INVALID_ARGUMENT, "indices[5] is 3",
                  [] { CullingSystem::SubmitOccluderTriangles(kCorners, 3, kIndices, 6); }));
    CullingSystem::SubmitOccluderBox(kOutside);
    CullingSystem::SubmitOccluderTriangles(kCorners, 4, kIndices, 6);
    CullingSystem::FinalizeOccluders();
    auto query = [] { assert(CullingSystem::IsVisible(kInFront) && !CullingSystem::IsVisible(kHidden)); };
    std::thread other(query);
    query();
    other.join();
    assert(CullingSystem::IsVisible(kNan) && CullingSystem::IsVisibleFrustumOnly(kHidden));
    assert(!CullingSystem::IsVisibleFrustumOnly(kOutside));
    const CullingSystem::Stats& stats = CullingSystem::GetStats();
    assert(stats.occludersSubmitted == 1 && stats.occludersRejected == 1 && stats.occludersRasterized == 1);
    assert(stats.tested == 7 && stats.frustumCulled == 1 && stats.occlusionCulled == 2 && stats.rasterizeMs > 0);

    uint32_t width = 0, height = 0;
    const float* depths = CullingSystem::GetDepthBuffer(width, height);
    assert(width == 256 && height == 144 && depths[0] == 1 && std::abs(depths[72 * 256 + 128] - 0.99099f) < 1e-5f);

    CullingSystem::SetOcclusionCullingEnabled(false);
    CullingSystem::SetFrustumCullingEnabled(false);
    assert(CullingSystem::IsVisible(kHidden) && CullingSystem::IsVisible(kOutside));
    assert(Throws(FRA_STATUS_INVALID_ARGUMENT, "0x9", [] { CullingSystem::SetOcclusionBufferSize(0, 9); }));
    CullingSystem::SetOcclusionBufferSize(33, 17);
    CullingSystem::SetMaxOccluders(5);
    CullingSystem::SetAdaptiveOcclusion(false, 7);
    FraCullerSettings set = CullingSystem::Get().GetSettings();
    assert(set.width == 33 && set.height == 17 && set.max_occluders == 5 && !set.adaptive && set.probe_interval == 7);

    // Shutting down restores the defaults, the pause of twenty frames among them.
    CullingSystem::Shutdown();
    assert(CullingSystem::Get().GetSettings().max_occluders == 192 && CullingSystem::IsVisible(kOutside));
    for (int frame = 0; frame < 44; frame++) {
        Begin();
        CullingSystem::SubmitOccluderBox(kWall);
        CullingSystem::FinalizeOccluders();
        assert(CullingSystem::GetStats().occlusionSkipped == (frame % 21 != 0));
    }
    CullingSystem::Shutdown();
}

void CullerObject() {
    Culler culler, other;
    FraOccluderId mesh = culler.AddMesh(kCorners, kIndices);
    const FraOccluderId meshes[] = {mesh, mesh};
    Matrix4 transforms[2];
    transforms[0].m[12] = 500;

    culler.BeginFrame(kCamera, {});
    other.BeginFrame(kCamera, {});
    assert(Throws(FRA_STATUS_INVALID_ID, "another owner", [&] { other.SubmitOccluderMesh(mesh); }));
    culler.SubmitOccluderBoxes({&kOutside, 1});
    culler.SubmitOccluderMeshes(meshes, transforms);
    culler.RemoveMesh(mesh);
    assert(Throws(FRA_STATUS_INVALID_ID, "stale", [&] { culler.SubmitOccluderMeshes(meshes); }));
    culler.FinalizeOccluders();
    assert(culler.GetStats().occludersSubmitted == 1);

    const AABB boxes[] = {kInFront, kHidden, kOutside};
    bool visible[3];
    culler.TestBoxes(boxes, visible);
    assert(visible[0] && !visible[1] && !visible[2]);
    culler.TestBoxesFrustumOnly(boxes, visible);
    assert(visible[0] && visible[1] && !visible[2]);
    assert(Throws(FRA_STATUS_INVALID_ARGUMENT, "3 and 2", [&] { culler.TestBoxes(boxes, {visible, 2}); }));

    // A refused camera must not leave the last one culling.
    assert(Throws(FRA_STATUS_INVALID_ARGUMENT, "camera_position[0]", [&] { culler.BeginFrame(kCamera, {NAN, 0, 0}); }));
    assert(culler.IsVisible(kHidden));

    FraCullerSettings settings = culler.GetSettings();
    settings.simd = settings.simd == FRA_SIMD_NEON ? FRA_SIMD_AVX2 : FRA_SIMD_NEON;
    bool native = culler.GetSettings().simd != FRA_SIMD_PORTABLE;
    assert(!native || Throws(FRA_STATUS_UNSUPPORTED, "cannot run", [&] { culler.SetSettings(settings); }));
}

}  // namespace

int main() {
    StaticSystem();
    CullerObject();
    std::puts("done");
}
