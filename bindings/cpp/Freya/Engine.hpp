// The Vulkan device with its pools.
#pragma once

#include <mutex>

#include "Pools.hpp"

namespace fra {
namespace detail {

/// The program's engines, for a model that is placed without naming one.
class Engines {
public:
    static std::shared_ptr<FraEngine> Note(std::shared_ptr<FraEngine> engine) {
        const std::lock_guard lock(sMutex);
        std::erase_if(sAll, [](const auto& other) { return other.expired(); });
        sAll.push_back(engine);
        return engine;
    }

    static std::shared_ptr<FraEngine> Only() {
        const std::lock_guard lock(sMutex);
        std::vector<std::shared_ptr<FraEngine>> alive;
        for (const auto& each : sAll)
            if (auto engine = each.lock()) alive.push_back(std::move(engine));
        if (alive.size() == 1) return alive[0];
        throw Error(FRA_STATUS_INVALID_STATE, "Place: there are " + std::to_string(alive.size()) +
                                                  " engines, so name one: Place(engine, scene)");
    }

private:
    static inline std::mutex sMutex;
    static inline std::vector<std::weak_ptr<FraEngine>> sAll;
};

}  // namespace detail

/// Copies refer to the same engine, and any thread may call it. What it made keeps it alive.
class Engine : public detail::Object<FraEngine> {
public:
    Engine() : Engine(EngineDesc()) {}
    explicit Engine(const EngineDesc& desc)
        : Object(detail::Engines::Note(detail::Make(fra_engine_destroy, fra_engine_create, desc))) {}

    MeshPool& GetMeshPool() & noexcept { return mMeshes; }
    TexturePool& GetTexturePool() & noexcept { return mTextures; }
    MaterialPool& GetMaterialPool() & noexcept { return mMaterials; }

    /// A temporary gives a copy, which keeps it alive.
    MeshPool GetMeshPool() && { return mMeshes; }
    TexturePool GetTexturePool() && { return mTextures; }
    MaterialPool GetMaterialPool() && { return mMaterials; }

    /// What the device is and can do, and what the engine holds now.
    EngineInfo GetInfo() const { return Ask<EngineInfo>(fra_engine_get_info); }

    /// A TrueType or OpenType font. It also stands in for what other fonts lack.
    FontHandle CreateFontFromFile(const std::filesystem::path& path) {
        return Ask<FontHandle>(fra_engine_create_font_from_file, path);
    }

    FontHandle CreateFontFromMemory(const void* bytes, size_t count) {
        return Ask<FontHandle>(fra_engine_create_font_from_memory, bytes, count);
    }

    void DestroyFont(FontHandle font) { Call(fra_engine_destroy_font, font); }

    /// The width of its longest line, and the height of all.
    glm::vec2 MeasureParagraph(const TextStyle& style, const std::string& text) const {
        return AskTwo<glm::vec2>(fra_engine_measure_paragraph, style, text);
    }

    /// Waits until the GPU has done all that it was given, and frees what has been destroyed.
    void WaitIdle() { Call(fra_engine_wait_idle); }

private:
    MeshPool mMeshes{mHandle};
    TexturePool mTextures{mHandle};
    MaterialPool mMaterials{mHandle};
};

using Device = Engine;

}  // namespace fra
