// One culler as an object, with the batch calls and retained meshes. Failures throw fra::Error.
#pragma once

#include <Freya/Error.hpp>
#include <cstdint>
#include <memory>
#include <span>

#include "Math.hpp"

namespace Sleak {

namespace detail {

template <class T>
const float* Floats(const T* values) {
    return reinterpret_cast<const float*>(values);
}

}  // namespace detail

/// Six planes around what a camera sees. Until it is filled, it holds everything.
struct ViewFrustum {
    /// a, b, c and d for left, right, bottom, top, lowest depth and highest depth.
    /// Inside is where ax + by + cz + d >= 0.
    float planes[6][4] = {};

    void ExtractFromVP(const Math::Matrix4& viewProj, FraDepthRange range = FRA_DEPTH_RANGE_ZERO_TO_ONE) {
        fra::detail::Check(fra_frustum_extract(viewProj.m, range, planes[0]));
    }

    /// Whether the box reaches inside every plane. A box that is not valid is visible.
    bool IsVisible(const Math::AABB& box) const {
        bool visible = true;
        fra::detail::Check(fra_frustum_test_box(planes[0], detail::Floats(&box), &visible));
        return visible;
    }
};

/// A frustum and occlusion culler for one camera. Each frame: BeginFrame, submit occluders,
/// FinalizeOccluders, and then query. Const members may run on many threads at once; any other runs alone.
class Culler {
public:
    struct Stats {
        /// Occluders that passed the frustum test and joined the queue.
        uint32_t occludersSubmitted = 0;
        uint32_t occludersRasterized = 0;
        uint32_t tested = 0;
        uint32_t frustumCulled = 0;
        uint32_t occlusionCulled = 0;
        /// Whether the adaptive pause covers this frame.
        bool occlusionSkipped = false;
        float rasterizeMs = 0.0f;
        /// Occluders that were outside the frustum.
        uint32_t occludersRejected = 0;
    };

    Culler() {
        FraCuller* culler = nullptr;
        Check(fra_culler_create(&culler));
        mCuller.reset(culler);
    }

    /// The C object, which this one still owns.
    FraCuller* GetHandle() const noexcept { return mCuller.get(); }

    /// Begins a frame. If this throws there is none, and everything is visible.
    void BeginFrame(const ViewFrustum& frustum, const Math::Matrix4& viewProj, const Math::Vector3D& cameraPos) {
        Check(fra_culler_begin_frame(GetHandle(), viewProj.m, detail::Floats(&cameraPos), frustum.planes[0]));
    }

    /// Begins a frame with the matrix's own frustum.
    void BeginFrame(const Math::Matrix4& viewProj, const Math::Vector3D& cameraPos) {
        Check(fra_culler_begin_frame(GetHandle(), viewProj.m, detail::Floats(&cameraPos), nullptr));
    }

    /// Forgets the frame, so that everything is visible until the next begins. It is optional.
    void EndFrame() { Check(fra_culler_end_frame(GetHandle())); }

    /// The box is in world space, and must be solid throughout.
    void SubmitOccluderBox(const Math::AABB& box) { Check(fra_culler_submit_box(GetHandle(), detail::Floats(&box))); }

    void SubmitOccluderBoxes(std::span<const Math::AABB> boxes) {
        Check(fra_culler_submit_boxes(GetHandle(), detail::Floats(boxes.data()), boxes.size()));
    }

    /// Opaque triangles in world space, counter-clockwise from outside, as one occluder.
    void SubmitOccluderTriangles(const Math::Vector3D* vertices, uint32_t vertexCount, const uint32_t* indices,
                                 uint32_t indexCount) {
        Check(fra_culler_submit_triangles(GetHandle(), detail::Floats(vertices), vertexCount, indices, indexCount));
    }

    /// Prepares triangles once, to be submitted in any frame with a transform.
    FraOccluderId AddMesh(std::span<const Math::Vector3D> vertices, std::span<const uint32_t> indices) {
        FraOccluderId mesh = 0;
        Check(fra_culler_add_mesh(GetHandle(), detail::Floats(vertices.data()), vertices.size(), indices.data(),
                                  indices.size(), &mesh));
        return mesh;
    }

    void RemoveMesh(FraOccluderId mesh) { Check(fra_culler_remove_mesh(GetHandle(), mesh)); }

    void SubmitOccluderMesh(FraOccluderId mesh, const Math::Matrix4& transform = {}) {
        Check(fra_culler_submit_mesh(GetHandle(), mesh, transform.m));
    }

    /// There is a transform for each mesh, or none at all.
    void SubmitOccluderMeshes(std::span<const FraOccluderId> meshes, std::span<const Math::Matrix4> transforms = {}) {
        if (!transforms.empty()) CheckLengths("SubmitOccluderMeshes", meshes.size(), transforms.size());
        const float* matrices = transforms.empty() ? nullptr : detail::Floats(transforms.data());
        Check(fra_culler_submit_meshes(GetHandle(), meshes.data(), matrices, meshes.size()));
    }

    /// Draws the nearest occluders, up to the budget.
    void FinalizeOccluders() { Check(fra_culler_finalize(GetHandle())); }

    /// Whether any of the box may be seen. A box that is not valid is visible, as is any without a frame.
    bool IsVisible(const Math::AABB& box) const {
        bool visible = true;
        Check(fra_culler_is_visible(GetHandle(), detail::Floats(&box), &visible));
        return visible;
    }

    bool IsVisibleFrustumOnly(const Math::AABB& box) const {
        bool visible = true;
        Check(fra_culler_is_visible_frustum_only(GetHandle(), detail::Floats(&box), &visible));
        return visible;
    }

    /// IsVisible for each box, many times faster. The two spans must be as long.
    void TestBoxes(std::span<const Math::AABB> boxes, std::span<bool> visible) const {
        CheckLengths("TestBoxes", boxes.size(), visible.size());
        Check(fra_culler_test_boxes(GetHandle(), detail::Floats(boxes.data()), boxes.size(), visible.data()));
    }

    void TestBoxesFrustumOnly(std::span<const Math::AABB> boxes, std::span<bool> visible) const {
        CheckLengths("TestBoxesFrustumOnly", boxes.size(), visible.size());
        Check(fra_culler_test_boxes_frustum_only(GetHandle(), detail::Floats(boxes.data()), boxes.size(), visible.data()));
    }

    void SetFrustumCullingEnabled(bool enabled) { Check(fra_culler_set_frustum_culling(GetHandle(), enabled)); }
    void SetOcclusionCullingEnabled(bool enabled) { Check(fra_culler_set_occlusion_culling(GetHandle(), enabled)); }
    void SetMaxOccluders(uint32_t count) { Check(fra_culler_set_max_occluders(GetHandle(), count)); }

    void SetOcclusionBufferSize(uint32_t width, uint32_t height) {
        Check(fra_culler_set_buffer_size(GetHandle(), width, height));
    }

    void SetAdaptiveOcclusion(bool enabled, uint32_t probeInterval = 20) {
        Check(fra_culler_set_adaptive(GetHandle(), enabled, probeInterval));
    }

    /// Every setting, the depth conventions and the instruction set among them.
    FraCullerSettings GetSettings() const {
        FraCullerSettings settings;
        Check(fra_culler_settings_init(&settings, sizeof settings));
        Check(fra_culler_get_settings(GetHandle(), &settings));
        return settings;
    }

    void SetSettings(const FraCullerSettings& settings) { Check(fra_culler_set_settings(GetHandle(), &settings)); }

    Stats GetStats() const {
        FraCullerStats stats;
        Check(fra_culler_stats_init(&stats, sizeof stats));
        Check(fra_culler_get_stats(GetHandle(), &stats));
        return {stats.occluders_submitted, stats.occluders_rasterized, stats.tested,       stats.frustum_culled,
                stats.occlusion_culled,    stats.occlusion_skipped,    stats.rasterize_ms, stats.occluders_rejected};
    }

    /// Clip depths for debugging, the top row first. They are valid until this is called again.
    const float* GetDepthBuffer(uint32_t& width, uint32_t& height) {
        const float* depths = nullptr;
        Check(fra_culler_get_depth_buffer(GetHandle(), &depths, &width, &height));
        return depths;
    }

private:
    struct Destroy {
        void operator()(FraCuller* culler) const noexcept { fra_culler_destroy(culler); }
    };

    static void Check(FraStatus status) { fra::detail::Check(status); }

    static void CheckLengths(const char* call, size_t first, size_t second) {
        if (first != second)
            throw fra::Error(FRA_STATUS_INVALID_ARGUMENT, std::string(call) + ": the spans have " + std::to_string(first) +
                                                              " and " + std::to_string(second) + " entries");
    }

    std::unique_ptr<FraCuller, Destroy> mCuller;
};

}  // namespace Sleak
