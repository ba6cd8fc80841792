// A renderer back end for Dear ImGui, from 1.86 on. Use it beside one of ImGui's platform back ends:
//
//     ImGui_ImplFra_Init(engine, renderer);                    // once, after the fonts have been added
//     ImGui_ImplFra_RenderDrawData(ImGui::GetDrawData());      // after ImGui::Render, before the frame ends
//     ImGui_ImplFra_Shutdown();                                // before the context is destroyed
#pragma once

#include <fra.h>
#include <imgui.h>

#include <cstddef>
#include <cstdint>
#include <vector>

static_assert(sizeof(ImDrawVert) == sizeof(FraOverlayVertex) && offsetof(ImDrawVert, col) == offsetof(FraOverlayVertex, color),
              "ImDrawVert must have its default layout");
static_assert(sizeof(ImTextureID) >= sizeof(FraTextureId), "ImTextureID must have 64 bits");

struct ImGui_ImplFra_Data {
    FraEngine* engine;
    FraRenderer* renderer;
    FraTextureId atlas;
    std::vector<FraTriangleBatch> batches;
};

inline ImGui_ImplFra_Data* ImGui_ImplFra_GetData() {
    auto* data = static_cast<ImGui_ImplFra_Data*>(ImGui::GetIO().BackendRendererUserData);
    IM_ASSERT(data && "call ImGui_ImplFra_Init first");
    return data;
}

/// For ImGui::Image. It may be a view's texture.
inline ImTextureID ImGui_ImplFra_TextureId(FraTextureId texture) { return (ImTextureID)(uintptr_t)texture; }

/// Uploads the font atlas again, after fonts have changed.
inline FraStatus ImGui_ImplFra_CreateFontsTexture() {
    ImGui_ImplFra_Data* data = ImGui_ImplFra_GetData();
    unsigned char* texels;
    int width, height;
    ImGui::GetIO().Fonts->GetTexDataAsRGBA32(&texels, &width, &height);
    FraTextureDesc desc;
    fra_texture_desc_init(&desc, sizeof desc);
    desc.width = uint32_t(width), desc.height = uint32_t(height);
    const FraTextureId old = data->atlas;
    const FraStatus status = fra_engine_create_texture(data->engine, &desc, texels, size_t{4} * desc.width * desc.height, &data->atlas);
    if (status != FRA_STATUS_OK) return status;
    ImGui::GetIO().Fonts->SetTexID(ImGui_ImplFra_TextureId(data->atlas));
    return old ? fra_engine_destroy_texture(data->engine, old) : status;
}

/// Both must outlive the back end. From C++, pass their GetHandle().
inline FraStatus ImGui_ImplFra_Init(FraEngine* engine, FraRenderer* renderer) {
    ImGuiIO& io = ImGui::GetIO();
    IM_ASSERT(!io.BackendRendererUserData && "this context has a renderer back end already");
    io.BackendRendererUserData = new ImGui_ImplFra_Data{engine, renderer, 0, {}};
    io.BackendRendererName = "imgui_impl_fra";
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    return ImGui_ImplFra_CreateFontsTexture();
}

inline void ImGui_ImplFra_Shutdown() {
    ImGui_ImplFra_Data* data = ImGui_ImplFra_GetData();
    if (data->atlas) fra_engine_destroy_texture(data->engine, data->atlas);
    delete data;
    ImGuiIO& io = ImGui::GetIO();
    io.BackendRendererUserData = nullptr, io.BackendRendererName = nullptr;
    io.BackendFlags &= ~ImGuiBackendFlags_RendererHasVtxOffset;
}

/// Sends the batches that have been collected.
inline FraStatus ImGui_ImplFra_Flush(ImGui_ImplFra_Data* data, const ImDrawList* list) {
    const auto* vertices = reinterpret_cast<const FraOverlayVertex*>(list->VtxBuffer.Data);
    const size_t vertexCount = size_t(list->VtxBuffer.Size), indexCount = size_t(list->IdxBuffer.Size), count = data->batches.size();
    const void* indices = list->IdxBuffer.Data;
    FraStatus status = FRA_STATUS_OK;
    if (count && sizeof(ImDrawIdx) == 2)
        status = fra_renderer_draw_triangles16(data->renderer, vertices, vertexCount, static_cast<const uint16_t*>(indices), indexCount,
                                               data->batches.data(), count);
    else if (count)
        status = fra_renderer_draw_triangles(data->renderer, vertices, vertexCount, static_cast<const uint32_t*>(indices), indexCount,
                                             data->batches.data(), count);
    data->batches.clear();
    return status;
}

/// Adds it to the renderer's overlay. A draw callback runs in its turn, and may add to the overlay too.
inline FraStatus ImGui_ImplFra_RenderDrawData(const ImDrawData* drawn) {
    ImGui_ImplFra_Data* data = ImGui_ImplFra_GetData();
    FraTriangleBatch batch;
    fra_triangle_batch_init(&batch, sizeof batch);
    batch.origin[0] = drawn->DisplayPos.x, batch.origin[1] = drawn->DisplayPos.y;
    batch.scale[0] = drawn->FramebufferScale.x, batch.scale[1] = drawn->FramebufferScale.y;
    if (drawn->DisplaySize.x * batch.scale[0] <= 0 || drawn->DisplaySize.y * batch.scale[1] <= 0) return FRA_STATUS_OK;
    for (int index = 0; index < drawn->CmdListsCount; index++) {
        const ImDrawList* list = drawn->CmdLists[index];
        for (const ImDrawCmd& command : list->CmdBuffer) {
            if (command.UserCallback == ImDrawCallback_ResetRenderState) continue;
            if (command.UserCallback) {
                if (const FraStatus status = ImGui_ImplFra_Flush(data, list)) return status;
                command.UserCallback(list, &command);
                continue;
            }
            batch.first_index = command.IdxOffset, batch.index_count = command.ElemCount, batch.vertex_offset = command.VtxOffset;
            batch.texture = (FraTextureId)(uintptr_t)command.GetTexID();
            batch.clip[0] = command.ClipRect.x, batch.clip[1] = command.ClipRect.y;
            batch.clip[2] = command.ClipRect.z, batch.clip[3] = command.ClipRect.w;
            data->batches.push_back(batch);
        }
        if (const FraStatus status = ImGui_ImplFra_Flush(data, list)) return status;
    }
    return FRA_STATUS_OK;
}
