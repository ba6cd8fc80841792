// The retained list of instances.
#pragma once

#include "Object.hpp"

namespace fra {

class Renderer;

/// It needs no engine, any number of renderers can show it, and any thread may call it.
class Scene : public detail::UniqueObject<FraScene> {
public:
    using Instance = SceneInstance;
    using InstanceId = InstanceHandle;

    Scene() : UniqueObject(detail::Make(fra_scene_destroy, fra_scene_create)) {}

    InstanceHandle Add(const Instance& instance) { return Ask<InstanceHandle>(fra_scene_add, instance); }

    /// Adds all of them, or none.
    std::vector<InstanceHandle> AddMany(Span<Instance> instances) {
        return AskEach<InstanceHandle>(fra_scene_add_many, instances);
    }

    void Remove(InstanceHandle id) { Call(fra_scene_remove, id); }
    /// Removes all of them, or none.
    void RemoveMany(Span<InstanceHandle> ids) { Call(fra_scene_remove_many, ids); }
    void Clear() { Call(fra_scene_clear); }

    size_t GetCount() const { return Ask<size_t>(fra_scene_get_count); }
    std::vector<InstanceHandle> GetIds() const { return List<InstanceHandle>(fra_scene_get_ids, GetCount()); }
    bool Contains(InstanceHandle id) const { return Ask<bool>(fra_scene_contains, id); }

    /// A copy, which Update puts back. It is const, so that assigning to a field of it does not compile.
    const Instance Get(InstanceHandle id) const { return Ask<Instance>(fra_scene_get, id); }
    void Update(InstanceHandle id, const Instance& instance) { Call(fra_scene_update, id, instance); }

    void SetTransform(InstanceHandle id, const glm::mat4& transform) { Call(fra_scene_set_transform, id, transform); }

    /// Moves all of them, or none.
    void SetTransforms(Span<InstanceHandle> ids, Span<glm::mat4> transforms) {
        Call(fra_scene_set_transforms, detail::Together(__func__, ids, transforms));
    }

    /// Shows or hides all of them, or none. It takes what Culler::TestBoxes writes.
    void SetVisibilities(Span<InstanceHandle> ids, Span<bool> visibilities) {
        Call(fra_scene_set_visibilities, detail::Together(__func__, ids, visibilities));
    }

    /// Colours and alphas that multiply those of their materials.
    void SetTints(Span<InstanceHandle> ids, Span<glm::vec4> tints) {
        Call(fra_scene_set_tints, detail::Together(__func__, ids, tints));
    }

    /// Factors for what their materials emit.
    void SetEmissions(Span<InstanceHandle> ids, Span<float> emissions) {
        Call(fra_scene_set_emissions, detail::Together(__func__, ids, emissions));
    }

    /// What their materials' shaders get.
    void SetData(Span<InstanceHandle> ids, Span<InstanceData> records) {
        Call(fra_scene_set_data, detail::Together(__func__, ids, records));
    }

    /// Puts all of them, or none, into these layers.
    void SetLayers(Span<InstanceHandle> ids, uint32_t layers) { Call(fra_scene_set_layers, ids, layers); }

    void SetVisible(InstanceHandle id, bool visible) { Call(fra_scene_set_visible, id, visible); }
    void SetMobility(InstanceHandle id, Mobility mobility) { Call(fra_scene_set_mobility, id, mobility); }
    void SetMesh(InstanceHandle id, MeshHandle mesh) { Call(fra_scene_set_mesh, id, mesh); }
    void SetMaterial(InstanceHandle id, MaterialHandle material) { Call(fra_scene_set_material, id, material); }

    /// Each matrix takes the mesh at rest to the instance's object space.
    void SetJointMatrices(InstanceHandle id, Span<glm::mat4> matrices) {
        Call(fra_scene_set_joint_matrices, id, matrices);
    }

    void SetMorphWeights(InstanceHandle id, Span<float> weights) { Call(fra_scene_set_morph_weights, id, weights); }

    /// Has the renderer show the scene as it is now. Only what changed since its last upload is sent.
    inline void Upload(Renderer& renderer) const;
    void Upload(const std::shared_ptr<Renderer>& renderer) const { Upload(*renderer); }
};

}  // namespace fra
