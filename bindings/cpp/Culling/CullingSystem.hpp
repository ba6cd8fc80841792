// The all-static visibility system: one Sleak::Culler for the whole program.
#pragma once

#include "Culler.hpp"

namespace Sleak {

/// Each frame: BeginFrame, submit occluders, FinalizeOccluders, and then query, from any number of threads.
/// Queries answer "visible" when they cannot know. Other calls throw fra::Error for bad arguments or order.
class CullingSystem {
public:
    using Stats = Culler::Stats;

    CullingSystem() = delete;

    /// The culler behind these calls, which also has the batch calls and retained meshes.
    static Culler& Get() {
        static Culler culler;
        return culler;
    }

    static void BeginFrame(const ViewFrustum& frustum, const Math::Matrix4& viewProj, const Math::Vector3D& cameraPos) {
        Get().BeginFrame(frustum, viewProj, cameraPos);
    }

    static void SubmitOccluderBox(const Math::AABB& box) { Get().SubmitOccluderBox(box); }

    static void SubmitOccluderTriangles(const Math::Vector3D* vertices, uint32_t vertexCount, const uint32_t* indices,
                                        uint32_t indexCount) {
        Get().SubmitOccluderTriangles(vertices, vertexCount, indices, indexCount);
    }

    static void FinalizeOccluders() { Get().FinalizeOccluders(); }

    static bool IsVisible(const Math::AABB& box) { return Get().IsVisible(box); }
    static bool IsVisibleFrustumOnly(const Math::AABB& box) { return Get().IsVisibleFrustumOnly(box); }

    static void SetFrustumCullingEnabled(bool enabled) { Get().SetFrustumCullingEnabled(enabled); }
    static void SetOcclusionCullingEnabled(bool enabled) { Get().SetOcclusionCullingEnabled(enabled); }
    static void SetOcclusionBufferSize(uint32_t width, uint32_t height) { Get().SetOcclusionBufferSize(width, height); }
    static void SetMaxOccluders(uint32_t count) { Get().SetMaxOccluders(count); }

    static void SetAdaptiveOcclusion(bool enabled, uint32_t probeInterval = 20) {
        Get().SetAdaptiveOcclusion(enabled, probeInterval);
    }

    /// The counters as they are now. The reference is to the calling thread's copy, which the next call refreshes.
    static const Stats& GetStats() {
        thread_local Stats stats;
        return stats = Get().GetStats();
    }

    static const float* GetDepthBuffer(uint32_t& width, uint32_t& height) { return Get().GetDepthBuffer(width, height); }

    /// Frees the buffers and retained meshes, and restores the defaults. The system can be used again.
    static void Shutdown() { Get() = Culler(); }
};

}  // namespace Sleak
