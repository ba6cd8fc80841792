// A loaded glTF file.
#pragma once

#include <exception>
#include <string_view>

#include "Engine.hpp"
#include "Placement.hpp"
#include "Scene.hpp"

namespace fra {
namespace detail {

/// Runs the host's functions for C, and keeps their exceptions until the call has returned.
struct LoadCallbacks {
    const LoadDesc& desc;
    std::optional<std::vector<uint8_t>> file = {};
    std::exception_ptr failure = {};

    static void Progress(void* user, float share) noexcept {
        Guard(user, [&](LoadCallbacks& self) { self.desc.progress(share); });
    }

    static void ReadFile(void* user, const char* path, const uint8_t** outBytes, size_t* outCount) noexcept {
        Guard(user, [&](LoadCallbacks& self) {
            if (!(self.file = self.desc.readFile(path))) return;
            // An empty file needs a pointer too.
            self.file->reserve(1);
            *outBytes = self.file->data();
            *outCount = self.file->size();
        });
    }

    static void Guard(void* user, auto body) noexcept {
        auto& self = *static_cast<LoadCallbacks*>(user);
        try {
            if (!self.failure) body(self);
        } catch (...) {
            self.failure = std::current_exception();
        }
    }

    /// Runs `call` with the C struct. The host's exception comes before Fra's, which it may have caused.
    void Run(auto call) {
        FraLoadDesc c = ToC(desc);
        c.progress = desc.progress ? Progress : nullptr;
        c.read_file = desc.readFile ? ReadFile : nullptr;
        c.user = this;
        try {
            call(c);
        } catch (const Error&) {
            if (!failure) throw;
        }
        if (failure) std::rethrow_exception(failure);
    }
};

}  // namespace detail

struct PrimitiveIds {
    /// Null for a primitive with nothing to draw.
    MeshHandle mesh;
    MaterialHandle material;
};

struct Joint {
    uint32_t node = 0;
    /// Mesh to joint.
    glm::mat4 inverseBind{1.0f};
};

/// Copies refer to the same model, and any thread may call it. Nodes, meshes, materials, skins and clips have the
/// indices that they have in the file. Arrays that it lends are valid until the last copy is gone.
class Model : public detail::Object<FraModel> {
public:
    /// No model, until one is assigned.
    Model() : Object(nullptr) {}

    /// Reads a .gltf or .glb file, without an engine.
    static Model Load(const std::filesystem::path& path, const LoadDesc& desc = {}) {
        return LoadWith(desc, fra_model_load, path);
    }

    /// `name` stands for the file in messages.
    static Model LoadFromMemory(const std::string& name, const void* bytes, size_t count, const LoadDesc& desc = {}) {
        return LoadWith(desc, fra_model_load_from_memory, name, bytes, count);
    }

    /// Makes its meshes, textures and materials, unless the engine has them. It may run while another thread renders.
    void Upload(const Engine& engine, std::function<void(float)> progress = {}) const {
        const LoadDesc desc{.progress = std::move(progress)};
        detail::LoadCallbacks{desc}.Run([&](const FraLoadDesc& c) { Call(fra_model_upload, engine, c.progress, c.user); });
    }

    void Cook() const { Call(fra_model_cook); }
    float GetUploadProgress() const { return Ask<float>(fra_model_get_upload_progress); }

    /// Lets go of what it has in an engine. Instances that were placed keep what they need.
    void Unload(const Engine& engine) const { Call(fra_model_unload, engine); }

    /// Adds its instances to a scene, and uploads it first if need be. Its lights need LightService::SyncLights.
    Placement Place(const Engine& engine, Scene& scene, const glm::mat4& transform = glm::mat4(1.0f)) const {
        return PlaceIn(engine.GetHandle(), scene, transform);
    }

    /// With the engine whose MeshPool::CreateModelFromFile made it, or else with the program's only engine.
    Placement Place(Scene& scene, const glm::mat4& transform = glm::mat4(1.0f)) const {
        return PlaceIn((mEngine ? mEngine : detail::Engines::Only()).get(), scene, transform);
    }

    PrimitiveIds GetPrimitiveIds(const Engine& engine, uint32_t mesh, uint32_t primitive) const& {
        return AskTwo<PrimitiveIds>(fra_model_get_primitive_ids, engine, mesh, primitive);
    }

    MaterialHandle GetMaterialId(const Engine& engine, uint32_t material) const& {
        return Ask<MaterialHandle>(fra_model_get_material_id, engine, material);
    }

    /// The lengths of its lists.
    ModelInfo GetInfo() const { return Ask<ModelInfo>(fra_model_get_info); }
    ModelStats GetStats() const { return Ask<ModelStats>(fra_model_get_stats); }

    Bounds GetBounds() const { return AskTwo<Bounds>(fra_model_get_bounds); }

    NodeInfo GetNodeInfo(uint32_t node) const& { return Ask<NodeInfo>(fra_model_get_node_info, node); }
    std::optional<uint32_t> FindNode(const std::string& name) const { return Find(fra_model_find_node, name); }

    ClipInfo GetClipInfo(uint32_t clip) const { return Ask<ClipInfo>(fra_model_get_clip_info, clip); }
    std::optional<uint32_t> FindClip(const std::string& name) const { return Find(fra_model_find_clip, name); }

    Camera GetCamera(uint32_t camera) const { return Ask<Camera>(fra_model_get_camera, camera); }
    ModelCameraInfo GetCameraInfo(uint32_t index) const { return Ask<ModelCameraInfo>(fra_model_get_camera_info, index); }
    std::optional<uint32_t> FindCamera(const std::string& name) const { return Find(fra_model_find_camera, name); }

    Light GetLight(uint32_t light) const { return Ask<Light>(fra_model_get_light, light); }
    ModelLightInfo GetLightInfo(uint32_t light) const { return Ask<ModelLightInfo>(fra_model_get_light_info, light); }

    ModelMeshInfo GetMeshInfo(uint32_t mesh) const { return Ask<ModelMeshInfo>(fra_model_get_mesh_info, mesh); }
    std::string GetMaterialName(uint32_t index) const { return Ask<std::string>(fra_model_get_material_name, index); }

    std::string GetVariantName(uint32_t index) const { return Ask<std::string>(fra_model_get_variant_name, index); }

    PrimitiveInfo GetPrimitiveInfo(uint32_t mesh, uint32_t primitive) const& {
        return Ask<PrimitiveInfo>(fra_model_get_primitive_info, mesh, primitive);
    }

    SkinInfo GetSkinInfo(uint32_t skin) const { return Ask<SkinInfo>(fra_model_get_skin_info, skin); }

    Joint GetJoint(uint32_t skin, uint32_t index) const { return AskTwo<Joint>(fra_model_get_joint, skin, index); }

    std::string GetExtensionUsed(uint32_t index) const { return Ask<std::string>(fra_model_get_extension_used, index); }

    std::string GetExtensionRequired(uint32_t index) const {
        return Ask<std::string>(fra_model_get_extension_required, index);
    }

    /// Something that was left out or replaced.
    std::string GetWarning(uint32_t index) const { return Ask<std::string>(fra_model_get_warning, index); }

    std::string_view GetJson() const& {
        const auto text = Borrow<char, uint8_t>(fra_model_get_json);
        return {text.data(), text.size()};
    }

    std::span<const uint8_t> GetBuffer(uint32_t buffer) const& {
        return Borrow<uint8_t, uint8_t>(fra_model_get_buffer, buffer);
    }

    /// What a temporary model lends keeps it alive.
    detail::Kept<NodeInfo> GetNodeInfo(uint32_t node) const&& { return {GetNodeInfo(node), mHandle}; }
    detail::Kept<std::string_view> GetJson() const&& { return {GetJson(), mHandle}; }
    detail::Kept<std::span<const uint8_t>> GetBuffer(uint32_t buffer) const&& { return {GetBuffer(buffer), mHandle}; }

    detail::Kept<PrimitiveInfo> GetPrimitiveInfo(uint32_t mesh, uint32_t primitive) const&& {
        return {GetPrimitiveInfo(mesh, primitive), mHandle};
    }

    /// An id owns nothing, so it would go stale with a temporary model. Keep the model in a variable.
    PrimitiveIds GetPrimitiveIds(const Engine&, uint32_t, uint32_t) const&& = delete;
    MaterialHandle GetMaterialId(const Engine&, uint32_t) const&& = delete;

private:
    friend class MeshPool;

    template <class Function, class... Arguments>
    static Model LoadWith(const LoadDesc& desc, Function load, const Arguments&... arguments) {
        Model model;
        detail::LoadCallbacks{desc}.Run(
            [&](const FraLoadDesc& c) { model.mHandle = detail::Make(fra_model_destroy, load, arguments..., &c); });
        return model;
    }

    Placement PlaceIn(const FraEngine* engine, Scene& scene, const glm::mat4& transform) const {
        return Placement(detail::Make(fra_placement_destroy, fra_model_place, *this, engine, scene, transform));
    }

    std::shared_ptr<FraEngine> mEngine;
};

Model MeshPool::CreateModelFromFile(const std::filesystem::path& path, const LoadDesc& desc) {
    Model model = Model::Load(path, desc);
    detail::Call(fra_model_upload, model, *this, nullptr, nullptr);
    model.mEngine = mHandle;
    return model;
}

uint32_t Placement::AddClip(const Model& source, uint32_t clip) {
    return Ask<uint32_t>(fra_placement_add_clip, source, clip);
}

}  // namespace fra
