// One appearance of a model in a scene.
#pragma once

#include "Camera.hpp"
#include "Light.hpp"

namespace fra {

class Model;

/// Each change reaches the scene before its call returns. Its instances outlive it, unless it is removed.
class Placement : public detail::UniqueObject<FraPlacement> {
public:
    using UniqueObject::UniqueObject;

    /// No placement, until one is assigned.
    Placement() : UniqueObject(nullptr) {}

    /// Takes its instances out of the scene, for good. Each renderer drops its lights at its next frame.
    void Remove() { Call(fra_placement_remove); }

    /// Model to world.
    glm::mat4 GetTransform() const { return Ask<glm::mat4>(fra_placement_get_transform); }
    void SetTransform(const glm::mat4& transform) { Call(fra_placement_set_transform, transform); }

    /// Node to parent.
    glm::mat4 GetNodeTransform(uint32_t node) const { return Ask<glm::mat4>(fra_placement_get_node_transform, node); }

    glm::mat4 GetNodeWorldTransform(uint32_t node) const {
        return Ask<glm::mat4>(fra_placement_get_node_world_transform, node);
    }

    void SetNodeTransform(uint32_t node, const glm::mat4& transform) {
        Call(fra_placement_set_node_transform, node, transform);
    }

    void SetNodeTransforms(Span<uint32_t> nodes, Span<glm::mat4> transforms) {
        Call(fra_placement_set_node_transforms, detail::Together(__func__, nodes, transforms));
    }

    float GetNodeWeight(uint32_t node, uint32_t target) const { return Ask<float>(fra_placement_get_node_weight, node, target); }
    void SetNodeWeights(uint32_t node, Span<float> weights) { Call(fra_placement_set_node_weights, node, weights); }

    bool IsNodeVisible(uint32_t node) const { return Ask<bool>(fra_placement_get_node_visible, node); }
    void SetNodeVisible(uint32_t node, bool visible) { Call(fra_placement_set_node_visible, node, visible); }

    /// These two are valid until the placement is removed or destroyed.
    std::span<const InstanceHandle> GetInstances() const& {
        return Borrow<InstanceHandle, uint64_t>(fra_placement_get_instances);
    }

    std::span<const InstanceHandle> GetNodeInstances(uint32_t node) const& {
        return Borrow<InstanceHandle, uint64_t>(fra_placement_get_node_instances, node);
    }

    /// What a temporary placement lends keeps it alive.
    detail::Kept<std::span<const InstanceHandle>> GetInstances() const&& { return {GetInstances(), mHandle}; }

    detail::Kept<std::span<const InstanceHandle>> GetNodeInstances(uint32_t node) const&& {
        return {GetNodeInstances(node), mHandle};
    }

    /// The node that an instance was made for, as after a pick.
    std::optional<uint32_t> FindNode(InstanceHandle id) const { return Find(fra_placement_find_node, id); }

    /// The model's lights and cameras, in the world as they are now.
    Light GetLight(uint32_t light) const { return Ask<Light>(fra_placement_get_light, light); }
    Camera GetCamera(uint32_t camera) const { return Ask<Camera>(fra_placement_get_camera, camera); }

    /// Shows one of the model's variants, or without a name what the file has without one.
    void SetVariant(const std::optional<std::string>& name = {}) {
        Call(fra_placement_set_variant, name ? name->c_str() : nullptr);
    }

    /// The model's, or the placement's own copy of a material that its clips animate.
    MaterialHandle GetMaterialId(uint32_t material) const {
        return Ask<MaterialHandle>(fra_placement_get_material_id, material);
    }

    void Play(uint32_t clip, bool looping = true) { Call(fra_placement_play, clip, looping); }
    void CrossFade(uint32_t clip, bool looping, float seconds) { Call(fra_placement_cross_fade, clip, looping, seconds); }
    void Seek(float seconds) { Call(fra_placement_seek, seconds); }
    void SetSpeed(float speed) { Call(fra_placement_set_speed, speed); }
    void Stop() { Call(fra_placement_stop); }

    /// Advances the animation.
    void Update(float seconds) { Call(fra_placement_update, seconds); }
    PlaybackInfo GetPlaybackInfo() const { return Ask<PlaybackInfo>(fra_placement_get_playback_info); }

    /// Makes a layer over the clip, or replaces one. A higher index lies over a lower one.
    void SetLayer(uint32_t index, const AnimationLayer& layer) { Call(fra_placement_set_layer, index, layer); }
    /// A copy, which SetLayer puts back.
    const AnimationLayer GetLayer(uint32_t index) const { return Ask<AnimationLayer>(fra_placement_get_layer, index); }
    void RemoveLayer(uint32_t index) { Call(fra_placement_remove_layer, index); }

    /// For a node and its descendants. The first call for a layer gives all other nodes 0.
    void SetLayerMask(uint32_t index, uint32_t node, float weight = 1) {
        Call(fra_placement_set_layer_mask, index, node, weight);
    }

    void SetBlendSpace(uint32_t index, Span<BlendPoint> points) { Call(fra_placement_set_blend_space, index, points); }
    float GetLayerPhase(uint32_t index) const { return Ask<float>(fra_placement_get_layer_phase, index); }
    void SetLayerPhase(uint32_t index, float phase) { Call(fra_placement_set_layer_phase, index, phase); }

    /// Takes over another model's clip by the names of its nodes, and gives its index here.
    inline uint32_t AddClip(const Model& source, uint32_t clip);

    void AddEvent(uint32_t clip, float seconds, uint32_t event) { Call(fra_placement_add_event, clip, seconds, event); }
    void ClearEvents() { Call(fra_placement_clear_events); }

    /// Those that the last update passed.
    std::vector<uint32_t> GetEvents() const {
        const auto events = Borrow<uint32_t, uint32_t>(fra_placement_get_events);
        return {events.begin(), events.end()};
    }

    /// Has clips leave a node over the spot where it starts. Without one, they move every node again.
    void SetRootMotion(std::optional<uint32_t> node, bool turns = false) {
        Call(fra_placement_set_root_motion, node ? static_cast<int32_t>(*node) : -1, turns);
    }

    /// That node's way since the last call. Multiply the placement's transform by it, from the right.
    glm::mat4 TakeRootMotion() { return Ask<glm::mat4>(fra_placement_take_root_motion); }

    /// These two hold until the next update.
    void Reach(const fra::Reach& reach) { Call(fra_placement_reach, reach); }
    void LookAt(const fra::LookAt& look) { Call(fra_placement_look_at, look); }
};

/// Advances many at once. With 0 threads, there is one for each core.
inline void UpdatePlacements(std::span<Placement> placements, float seconds, uint32_t threads = 1) {
    std::vector<FraPlacement*> all;
    for (const Placement& placement : placements) all.push_back(placement.GetHandle());
    detail::Call(fra_placements_update, all.data(), all.size(), seconds, threads);
}

}  // namespace fra
