// Shaders as stages of a frame.
#pragma once

#include <Skirnir/Skirnir.hpp>
#include <variant>

#include "Object.hpp"

namespace fra {

class PostProcess;

/// Passes under one name, as Renderer::InsertFrameStage takes them. Any number of renderers can run it.
class IFrameStage : public detail::Object<FraCustomStage> {
public:
    using Object::Object;
    virtual ~IFrameStage() = default;

protected:
    /// A derived class adds its passes before it is inserted. The stage has the name of the first.
    IFrameStage() : Object(nullptr) {}

    /// Returns the pass, for the changes of later frames.
    inline skr::Arc<PostProcess> AddPass(skr::Arc<PostProcess> pass);
};

/// Its changes reach every stage that was made from it. Any thread may call it.
class PostProcess : public detail::Object<FraCustomStage> {
public:
    using Object::Object;

    /// No post-process, until one is assigned.
    PostProcess() : Object(nullptr) {}

    void SetPushConstants(const void* bytes, size_t count) { Call(fra_custom_stage_set_push_constants, bytes, count); }

    template <class T>
        requires(!std::is_pointer_v<T> && std::is_trivially_destructible_v<T>)
    void SetPushConstants(const T& constants) {
        SetPushConstants(&constants, sizeof constants);
    }

    /// Limits it to the pixels of the materials that have been bound.
    void BindMaterial(MaterialHandle material) { Call(fra_custom_stage_bind_material, material); }
    void ClearMaterials() { Call(fra_custom_stage_clear_materials); }

    /// For a binding of the kind Texture.
    template <std::same_as<TextureHandle> Texture>
    void SetTexture(uint32_t binding, Texture texture) {
        Call(fra_custom_stage_set_texture, binding, texture);
    }

    void SetTexture(uint32_t binding, const TextureRef& texture) { Call(fra_custom_stage_set_texture_ref, binding, texture); }

    /// For a binding of the kind Buffer. The bytes are copied.
    void SetBuffer(uint32_t binding, const void* bytes, size_t count) { Call(fra_custom_stage_set_buffer, binding, bytes, count); }

    /// For a binding of the kind Image: what an earlier pass has handed on under this name.
    void SetImage(uint32_t binding, const std::string& name) { Call(fra_custom_stage_set_image, binding, name); }

    /// One that runs this one's passes and then those of `next`.
    PostProcess Join(const PostProcess& next) const {
        return PostProcess(detail::Make(fra_custom_stage_destroy, fra_custom_stage_join, *this, next));
    }

    skr::Arc<IFrameStage> MakeStage() const { return skr::MakeArc<IFrameStage>(mHandle); }

private:
    friend class IFrameStage;
};

skr::Arc<PostProcess> IFrameStage::AddPass(skr::Arc<PostProcess> pass) {
    if (!pass) throw Error(FRA_STATUS_INVALID_ARGUMENT, "AddPass: pass is null");
    mHandle = mHandle ? PostProcess(mHandle).Join(*pass).mHandle : pass->mHandle;
    return pass;
}

class PostProcessBuilder {
public:
    PostProcessBuilder& SetName(std::string name) { return Set(mName, std::move(name)); }

    /// GLSL, which is a compute shader if it has a local size.
    PostProcessBuilder& SetSource(std::string source) { return Set(mFragment, Source{std::move(source)}); }

    /// A file of GLSL or SPIR-V.
    PostProcessBuilder& SetFragment(std::filesystem::path path) { return Set(mFragment, std::move(path)); }

    /// The words of SPIR-V.
    PostProcessBuilder& SetFragment(Span<uint32_t> words) { return Set(mFragment, Words(words.begin(), words.end())); }

    /// What the shader finds at bindings 0, 1 and so on of set 0.
    PostProcessBuilder& SetInputs(Span<PostProcessInput> inputs) {
        mInputs.clear();
        for (const PostProcessInput input : inputs) mInputs.push_back(static_cast<FraStageInput>(input));
        return *this;
    }

    /// In bytes, up to 128.
    PostProcessBuilder& SetPushConstantSize(uint32_t size) { return Set(mPushConstantSize, size); }

    /// Hands the result on to later passes under a name, at a share of the picture's size, and leaves the picture alone.
    PostProcessBuilder& SetOutput(std::string name, float scale = 1.0f) {
        return Set(mOutputName, std::move(name)).Set(mOutputScale, scale);
    }

    /// Checks the shader against the inputs and the push constants.
    skr::Arc<PostProcess> Build() const {
        auto desc = detail::Defaults<FraCustomStageDesc>();
        desc.name = mName ? mName->c_str() : nullptr;
        desc.inputs = mInputs.data();
        desc.input_count = mInputs.size();
        desc.push_constant_size = mPushConstantSize;
        desc.output_name = mOutputName.c_str();
        desc.output_scale = mOutputScale;
        const auto make = [&](auto create, const auto&... fragment) {
            return skr::MakeArc<PostProcess>(detail::Make(fra_custom_stage_destroy, create, fragment..., &desc));
        };
        if (const auto* words = std::get_if<Words>(&mFragment))
            return make(fra_custom_stage_create, words->data(), words->size());
        if (const auto* source = std::get_if<Source>(&mFragment)) return make(fra_custom_stage_create_from_source, source->text);
        return make(fra_custom_stage_create_from_file, std::get<std::filesystem::path>(mFragment));
    }

private:
    using Words = std::vector<uint32_t>;

    struct Source {
        std::string text;
    };

    template <class Field, class T>
    PostProcessBuilder& Set(Field& field, T value) {
        field = std::move(value);
        return *this;
    }

    std::optional<std::string> mName;
    std::variant<Words, std::filesystem::path, Source> mFragment;
    std::string mOutputName;
    float mOutputScale = 1.0f;
    std::vector<FraStageInput> mInputs;
    uint32_t mPushConstantSize = 0;
};

}  // namespace fra
