// The Vulkan device with its pools.
#pragma once

#include "Pools.hpp"

namespace fra {

/// Copies refer to the same engine, and any thread may call it. What it made keeps it alive.
class Engine : public detail::Object<FraEngine> {
public:
    Engine() : Engine(EngineDesc()) {}
    explicit Engine(const EngineDesc& desc) : Object(detail::Make(fra_engine_destroy, fra_engine_create, desc)) {}

    MeshPool& GetMeshPool() noexcept { return mMeshes; }
    TexturePool& GetTexturePool() noexcept { return mTextures; }
    MaterialPool& GetMaterialPool() noexcept { return mMaterials; }

    /// What the device is and can do, and what the engine holds now.
    EngineInfo GetInfo() const { return Ask<EngineInfo>(fra_engine_get_info); }

    /// Waits until the GPU has done all that it was given, and frees what has been destroyed.
    void WaitIdle() { Call(fra_engine_wait_idle); }

private:
    MeshPool mMeshes{mHandle};
    TexturePool mTextures{mHandle};
    MaterialPool mMaterials{mHandle};
};

using Device = Engine;

}  // namespace fra
