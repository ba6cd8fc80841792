// Rays against a scene, on the CPU.
#pragma once

#include "Engine.hpp"
#include "Scene.hpp"

namespace fra {

/// It follows the scene by itself, and needs no renderer. One thread at a time may use it.
class RayCaster : public detail::UniqueObject<FraRayCaster> {
public:
    RayCaster(const Engine& engine, const Scene& scene)
        : UniqueObject(detail::Make(fra_ray_caster_destroy, fra_ray_caster_create, engine, scene)) {}

    /// The nearest triangle that it meets, from either side.
    std::optional<RayHit> Cast(const Ray& ray) { return IfHit(Ask<RayHit>(fra_ray_caster_cast, ray)); }

    std::vector<std::optional<RayHit>> CastMany(Span<Ray> rays) {
        std::vector<FraRayHit> found(rays.size(), detail::Defaults<FraRayHit>());
        Call(fra_ray_caster_cast_many, rays, found.data());
        std::vector<std::optional<RayHit>> hits;
        for (const FraRayHit& hit : found) hits.push_back(IfHit(detail::FromC<RayHit>(hit)));
        return hits;
    }

private:
    static std::optional<RayHit> IfHit(const RayHit& hit) { return hit.instance ? std::optional(hit) : std::nullopt; }
};

}  // namespace fra
