// Fragment shaders as stages of a frame.
#pragma once

#include <Skirnir/Skirnir.hpp>
#include <variant>

#include "Object.hpp"

namespace fra {

/// A post-process, as Renderer::InsertFrameStage takes it. Any number of renderers can run it.
class IFrameStage : public detail::Object<FraCustomStage> {
public:
    using Object::Object;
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

    skr::Arc<IFrameStage> MakeStage() const { return skr::MakeArc<IFrameStage>(mHandle); }
};

class PostProcessBuilder {
public:
    PostProcessBuilder& SetName(std::string name) { return Set(mName, std::move(name)); }

    /// A SPIR-V file.
    PostProcessBuilder& SetFragment(std::filesystem::path path) { return Set(mFragment, std::move(path)); }

    /// The words of one.
    PostProcessBuilder& SetFragment(Span<uint32_t> words) { return Set(mFragment, Words(words.begin(), words.end())); }

    /// What the shader finds at bindings 0, 1 and so on of set 0.
    PostProcessBuilder& SetInputs(Span<PostProcessInput> inputs) {
        mInputs.clear();
        for (const PostProcessInput input : inputs) mInputs.push_back(static_cast<FraStageInput>(input));
        return *this;
    }

    /// In bytes, up to 128.
    PostProcessBuilder& SetPushConstantSize(uint32_t size) { return Set(mPushConstantSize, size); }

    /// Checks the shader against the inputs and the push constants.
    skr::Arc<PostProcess> Build() const {
        auto desc = detail::Defaults<FraCustomStageDesc>();
        desc.name = mName ? mName->c_str() : nullptr;
        desc.inputs = mInputs.data();
        desc.input_count = mInputs.size();
        desc.push_constant_size = mPushConstantSize;
        const auto make = [&](auto create, const auto&... fragment) {
            return skr::MakeArc<PostProcess>(detail::Make(fra_custom_stage_destroy, create, fragment..., &desc));
        };
        if (const auto* words = std::get_if<Words>(&mFragment))
            return make(fra_custom_stage_create, words->data(), words->size());
        return make(fra_custom_stage_create_from_file, std::get<std::filesystem::path>(mFragment));
    }

private:
    using Words = std::vector<uint32_t>;

    template <class Field, class T>
    PostProcessBuilder& Set(Field& field, T value) {
        field = std::move(value);
        return *this;
    }

    std::optional<std::string> mName;
    std::variant<Words, std::filesystem::path> mFragment;
    std::vector<FraStageInput> mInputs;
    uint32_t mPushConstantSize = 0;
};

}  // namespace fra
