// Draws a scene into a window or into memory.
#pragma once

#include <Culling/CullingSystem.hpp>

#include "Draw.hpp"
#include "Engine.hpp"
#include "Lighting.hpp"
#include "Options.hpp"
#include "PostProcess.hpp"
#include "Scene.hpp"
#include "Window.hpp"

namespace fra {

class Renderer;

/// For tools that keep no Scene.
class RendererAdvanced : public detail::Object<FraRenderer> {
public:
    using Object::Object;
    inline explicit RendererAdvanced(Renderer& renderer);

    /// Shows these in place of a scene. An instance's place in the list is its identity from frame to frame.
    void UploadSceneInstances(Span<SceneInstance> instances) { Call(fra_renderer_upload_instances, instances); }
};

struct FrameStageInfo {
    std::string name;
    /// In the last frame that has finished.
    float gpuMs = 0.0f;
};

/// It has its own camera, lights, shadows and environment, and one thread at a time may use it. A frame is
/// BeginFrame, any changes, and EndFrame. Changes are kept, and can be made between frames too.
class Renderer : public detail::RendererObject {
public:
    /// No renderer, until one is assigned.
    Renderer() : RendererObject(nullptr) {}

    /// Without a window.
    Renderer(const Engine& engine, uint32_t width, uint32_t height, const RenderSettings& settings = {})
        : RendererObject(Make(fra_renderer_create_offscreen, engine, width, height, settings)) {}

    /// It follows the window's size.
    Renderer(const Engine& engine, Window& window, const RenderSettings& settings = {})
        : RendererObject(Make(fra_renderer_create_for_window, engine, window, settings)) {}

    /// In the host's window, which must outlive it and copies of its parts. Call Resize when the size changes.
    Renderer(const Engine& engine, const HostWindowDesc& window, uint32_t width, uint32_t height,
             const RenderSettings& settings = {})
        : RendererObject(Make(fra_renderer_create_for_host_window, engine, window, width, height, settings)) {}

    Renderer(Renderer&&) = default;
    Renderer& operator=(Renderer&&) = default;

    LightService& GetLightService() & noexcept { return mLights; }
    IBLService& GetIBLService() & noexcept { return mEnvironment; }
    BillboardDraw& GetBillboardDraw() & noexcept { return mBillboards; }
    OverlayDraw& GetOverlayDraw() & noexcept { return mOverlay; }
    RendererAdvanced& GetAdvanced() & noexcept { return mAdvanced; }

    /// A temporary gives a copy, which keeps it alive.
    LightService GetLightService() && { return mLights; }
    IBLService GetIBLService() && { return mEnvironment; }
    BillboardDraw GetBillboardDraw() && { return mBillboards; }
    OverlayDraw GetOverlayDraw() && { return mOverlay; }
    RendererAdvanced GetAdvanced() && { return mAdvanced; }

    void BeginFrame() { Call(fra_renderer_begin_frame); }
    /// Sends the frame to the GPU, without waiting for it.
    void EndScene() { Call(fra_renderer_end_scene); }
    void Present() { Call(fra_renderer_present); }
    /// EndScene, then Present.
    void EndFrame() { Call(fra_renderer_end_frame); }
    void WaitIdle() { Call(fra_renderer_wait_idle); }

    /// The same as scene.Upload(renderer).
    void UploadScene(const Scene& scene) { Call(fra_renderer_upload_scene, scene); }

    /// A copy, which UpdateCamera puts back.
    const Camera GetCamera() const { return Ask<Camera>(fra_renderer_get_camera); }
    void UpdateCamera(const Camera& camera) { Call(fra_renderer_set_camera, camera); }

    /// Moves the camera, and keeps its lens.
    void UpdateCamera(const glm::vec3& eye, const glm::vec3& target, const glm::vec3& up = {0, 1, 0}) {
        UpdateCamera(Camera(GetCamera()).LookAt(eye, target, up));
    }

    /// World to clip space, with Y up and depth from 0 at the near plane to 1.
    glm::mat4 GetViewProjection() const { return Ask<glm::mat4>(fra_renderer_get_view_projection); }

    /// Begins a frame of the culler with what the camera sees.
    void BeginCullingFrame(Sleak::Culler& culler = Sleak::CullingSystem::Get()) const {
        const glm::vec3 eye = GetCamera().GetPosition();
        const glm::mat4 viewProjection = GetViewProjection();
        culler.BeginFrame(Sleak::Math::Matrix4(glm::value_ptr(viewProjection)), {eye.x, eye.y, eye.z});
    }

    /// After a cut to another place: the next frame uses nothing of earlier ones.
    void ResetHistory() { Call(fra_renderer_reset_history); }

    /// The view that a renderer starts with, which has its camera and its settings.
    ViewHandle GetMainView() const { return Ask<ViewHandle>(fra_renderer_get_main_view); }
    /// It starts with the main view's camera, and follows the renderer's settings until it is given its own.
    ViewHandle AddView(const View& view) { return Ask<ViewHandle>(fra_renderer_add_view, view); }
    /// Also destroys its texture.
    void RemoveView(ViewHandle id) { Call(fra_renderer_remove_view, id); }

    /// A copy, which UpdateView puts back.
    const View GetView(ViewHandle id) const { return Ask<View>(fra_renderer_get_view, id); }
    void UpdateView(ViewHandle id, const View& view) { Call(fra_renderer_update_view, id, view); }

    const Camera GetViewCamera(ViewHandle id) const { return Ask<Camera>(fra_renderer_get_view_camera, id); }
    void SetViewCamera(ViewHandle id, const Camera& camera) { Call(fra_renderer_set_view_camera, id, camera); }
    glm::mat4 GetViewProjectionOf(ViewHandle id) const { return Ask<glm::mat4>(fra_renderer_get_view_projection_of, id); }
    /// Has the view be drawn in the next frame, and use nothing of earlier ones.
    void ResetViewHistory(ViewHandle id) { Call(fra_renderer_reset_view_history, id); }

    const RenderSettings GetViewSettings(ViewHandle id) const {
        return Ask<RenderSettings>(fra_renderer_get_view_settings, id);
    }

    void SetViewSettings(ViewHandle id, const RenderSettings& own) { Call(fra_renderer_set_view_settings, id, own); }
    /// Has it follow the renderer's settings again.
    void SetViewSettings(ViewHandle id, std::nullopt_t) { Call(fra_renderer_set_view_settings, id, nullptr); }

    /// For materials and the overlay. It is null for a rectangle.
    TextureHandle GetViewTexture(ViewHandle id) const { return Ask<TextureHandle>(fra_renderer_get_view_texture, id); }

    /// For a renderer without a window, or in the host's.
    void Resize(uint32_t width, uint32_t height) { Call(fra_renderer_resize, width, height); }
    void RebuildSwapChain() { Call(fra_renderer_rebuild_swapchain); }

    glm::uvec2 GetSize() const { return AskTwo<glm::uvec2>(fra_renderer_get_size); }

    /// A copy, which SetSettings puts back.
    const RenderSettings GetSettings() const { return Settings(); }
    void SetSettings(const RenderSettings& settings) { Call(fra_renderer_set_settings, settings); }

    /// Switches between the rasterizer and the ray tracer.
    void SetKind(RendererKind kind) { Call(fra_renderer_set_kind, kind); }
    void SetVSync(bool vsync) { Change(&RenderSettings::vsync, vsync); }
    void SetDrawDistance(float distance) { Change(&RenderSettings::drawDistance, distance); }
    void SetExposure(float exposure) { Change(&RenderSettings::exposure, exposure); }
    void SetSsaoQuality(SsaoQuality quality) { Change(&RenderSettings::ssaoQuality, quality); }
    void SetTaaQuality(TaaQuality quality) { Change(&RenderSettings::taaQuality, quality); }
    void SetBloomQuality(BloomQuality quality) { Change(&RenderSettings::bloomQuality, quality); }

    void SetLightingQuality(Quality quality) {
        RenderSettings settings = GetSettings();
        ApplyLightingQuality(settings, quality);
        SetSettings(settings);
    }

    void SetShadowQuality(ShadowQuality quality) {
        RenderSettings settings = GetSettings();
        ApplyShadowQuality(settings, quality);
        SetSettings(settings);
    }

    /// Makes every frame count as so many seconds, or with 0 as the time that it really took.
    void SetTimeStep(float seconds) { Call(fra_renderer_set_time_step, seconds); }

    /// Sets the time that materials' shaders get in the next frame.
    void SetTime(float seconds) { Call(fra_renderer_set_time, seconds); }

    DecalHandle AddDecal(const Decal& decal) { return Ask<DecalHandle>(fra_renderer_add_decal, decal); }
    /// A copy, which UpdateDecal puts back.
    const Decal GetDecal(DecalHandle id) const { return Ask<Decal>(fra_renderer_get_decal, id); }
    void UpdateDecal(DecalHandle id, const Decal& decal) { Call(fra_renderer_update_decal, id, decal); }
    void RemoveDecal(DecalHandle id) { Call(fra_renderer_remove_decal, id); }

    EmitterHandle AddEmitter(const Emitter& emitter) { return Ask<EmitterHandle>(fra_renderer_add_emitter, emitter); }
    /// A copy, which UpdateEmitter puts back.
    const Emitter GetEmitter(EmitterHandle id) const { return Ask<Emitter>(fra_renderer_get_emitter, id); }
    void UpdateEmitter(EmitterHandle id, const Emitter& emitter) { Call(fra_renderer_update_emitter, id, emitter); }
    void RemoveEmitter(EmitterHandle id) { Call(fra_renderer_remove_emitter, id); }
    /// How width and colour change over a particle's life.
    void SetEmitterCurve(EmitterHandle id, Span<ParticleKey> keys) { Call(fra_renderer_set_emitter_curve, id, keys); }
    /// A burst, in the next frame.
    void EmitParticles(EmitterHandle id, uint32_t amount) { Call(fra_renderer_emit_particles, id, amount); }
    /// Shows the host's own with an emitter's look, until it is called again.
    void SetParticles(EmitterHandle id, Span<FraParticle> particles) { Call(fra_renderer_set_particles, id, particles); }
    uint32_t GetParticleCount(EmitterHandle id) const { return Ask<uint32_t>(fra_renderer_get_particle_count, id); }

    FogVolumeHandle AddFogVolume(const FogVolume& fog) { return Ask<FogVolumeHandle>(fra_renderer_add_fog_volume, fog); }
    /// A copy, which UpdateFogVolume puts back.
    const FogVolume GetFogVolume(FogVolumeHandle id) const { return Ask<FogVolume>(fra_renderer_get_fog_volume, id); }
    void UpdateFogVolume(FogVolumeHandle id, const FogVolume& fog) { Call(fra_renderer_update_fog_volume, id, fog); }
    void RemoveFogVolume(FogVolumeHandle id) { Call(fra_renderer_remove_fog_volume, id); }

    FrameStats GetStats() const { return Ask<FrameStats>(fra_renderer_get_stats); }
    /// Which of the two frames in flight is being made, or is next.
    uint32_t GetCurrentFrameIndex() const { return GetStats().frameIndex; }
    /// The frames that have been ended.
    uint64_t GetFrameCount() const { return GetStats().frameCount; }

    /// Puts a stage before the one that is named, such as "Bloom".
    void InsertFrameStage(const std::string& before, const skr::Arc<IFrameStage>& stage) {
        Call(fra_renderer_insert_stage, before, HandleOf(stage));
    }

    void ReplaceFrameStage(const std::string& name, const skr::Arc<IFrameStage>& stage) {
        Call(fra_renderer_replace_stage, name, HandleOf(stage));
    }

    void AppendFrameStage(const skr::Arc<IFrameStage>& stage) { Call(fra_renderer_append_stage, HandleOf(stage)); }
    void RemoveFrameStage(const std::string& name) { Call(fra_renderer_remove_stage, name); }
    void ResetFrameStages() { Call(fra_renderer_reset_stages); }

    std::vector<FrameStageInfo> GetFrameStages() const {
        std::vector<FrameStageInfo> stages(Ask<size_t>(fra_renderer_get_stage_count));
        for (size_t index = 0; index < stages.size(); index++) {
            const char* name = nullptr;
            const auto gpuMs = Ask<float>(fra_renderer_get_stage, index, &name);
            stages[index] = {name, gpuMs};
        }
        return stages;
    }

    /// Asks what a pixel, counted from the top left, shows in the next frame.
    void RequestPick(uint32_t x, uint32_t y) { Call(fra_renderer_request_pick, x, y); }

    /// Takes the oldest answer, which arrives within two frames. It never waits.
    std::optional<PickResult> PollPick() {
        const auto result = Ask<PickResult>(fra_renderer_poll_pick);
        return result.ready ? std::optional(result) : std::nullopt;
    }

    /// Outlines these instances, until it is called again.
    void SetOutline(Span<InstanceHandle> ids, const glm::vec4& color) { Call(fra_renderer_set_outline, ids, color); }

    void SetCrosshair(bool visible) { Call(fra_renderer_set_crosshair, visible); }

    /// Pixels for each unit of the overlay and of text. With 0, that follows the display.
    void SetOverlayScale(float scale) { Call(fra_renderer_set_overlay_scale, scale); }
    float GetOverlayScale() const { return Ask<float>(fra_renderer_get_overlay_scale); }

    /// Forgets this frame's billboards and overlay.
    void ClearDraws() { Call(fra_renderer_draw_clear); }

    /// The last frame's finished picture: RGBA in sRGB, the top row first. These three wait for it.
    std::vector<uint8_t> ReadRgba8() { return ReadBack<uint8_t>(fra_renderer_read_rgba8); }
    /// Its linear radiance, before bloom, exposure and tone mapping.
    std::vector<float> ReadRadiance() { return ReadBack<float>(fra_renderer_read_radiance); }
    /// The finished picture in the colours of GetDisplayColors.
    std::vector<float> ReadSignal() { return ReadBack<float>(fra_renderer_read_signal); }
    DisplayColors GetDisplayColors() const {
        return static_cast<DisplayColors>(Ask<FraDisplayColors>(fra_renderer_get_display_colors));
    }
    /// Takes on the sky, environment, fog, exposure and grading that a model was saved with.
    void ApplyLook(const Model& model) { Call(fra_renderer_apply_look, model); }

    /// For OpenGL or another Vulkan device to import.
    SharedImage ShareView(ViewHandle view) { return Ask<SharedImage>(fra_renderer_share_view, view); }
    void CopyToShared(ViewHandle view) { Call(fra_renderer_copy_to_shared, view); }
    void StopSharing(ViewHandle view) { Call(fra_renderer_stop_sharing, view); }
    void SavePng(const std::filesystem::path& path) { Call(fra_renderer_save_png, path); }

private:
    friend class RendererAdvanced;

    template <class... Arguments>
    static std::shared_ptr<FraRenderer> Make(auto create, const Arguments&... arguments) {
        return detail::Make(fra_renderer_destroy, create, arguments...);
    }

    static FraCustomStage* HandleOf(const skr::Arc<IFrameStage>& stage) { return stage ? stage->GetHandle() : nullptr; }

    template <class T>
    std::vector<T> ReadBack(auto read) {
        const glm::uvec2 size = GetSize();
        std::vector<T> pixels(size_t{4} * size.x * size.y);
        Call(read, pixels.data(), pixels.size());
        return pixels;
    }

    LightService mLights{mHandle};
    IBLService mEnvironment{mHandle};
    BillboardDraw mBillboards{mHandle};
    OverlayDraw mOverlay{mHandle};
    RendererAdvanced mAdvanced{mHandle};
};

RendererAdvanced::RendererAdvanced(Renderer& renderer) : Object(renderer.mHandle) {}

void Scene::Upload(Renderer& renderer) const { renderer.UploadScene(*this); }

void Camera::Apply(Renderer& renderer) const { renderer.UpdateCamera(*this); }

void Camera::Apply(Renderer& renderer, Sleak::Culler& culler) const {
    Apply(renderer);
    renderer.BeginCullingFrame(culler);
}

}  // namespace fra
