// Draws a window of Dear ImGui's into imgui.png.
#include <imgui_impl_fra.h>

#include <Freya/Freya.hpp>

int main() {
    fra::Engine engine({.validation = true});
    fra::Renderer renderer(engine, 160, 120, {.iblIntensity = 0});
    renderer.SetLightingQuality(fra::Quality::Off);
    const uint8_t red[] = {255, 0, 0, 255}, green[] = {0, 255, 0, 255};
    const auto image = [&](const uint8_t* texel) {
        return ImGui_ImplFra_TextureId(engine.GetTexturePool().CreateTexture({.width = 1, .height = 1}, texel, 4).value);
    };

    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr, io.DisplaySize = {80, 60}, io.DisplayFramebufferScale = {2, 2};
    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowPadding = style.ItemSpacing = {0, 0}, style.WindowBorderSize = 0;
    fra::detail::Check(ImGui_ImplFra_Init(engine.GetHandle(), renderer.GetHandle()));

    ImGui::NewFrame();
    ImGui::SetNextWindowPos({10, 10});
    ImGui::SetNextWindowSize({60, 45});
    ImGui::Begin("Fra", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground);
    ImGui::Image(image(red), {20, 20});
    const auto mark = [](const ImDrawList*, const ImDrawCmd* command) {
        static_cast<fra::Renderer*>(command->UserCallbackData)->GetOverlayDraw().Rect(20, 20, 10, 10, {0, 0, 1, 1});
    };
    ImGui::GetWindowDrawList()->AddCallback(mark, &renderer);
    ImGui::Image(image(green), {500, 10});
    ImGui::Text("Hello");
    ImGui::End();
    ImGui::Render();

    renderer.BeginFrame();
    fra::detail::Check(ImGui_ImplFra_RenderDrawData(ImGui::GetDrawData()));
    renderer.EndFrame();
    renderer.SavePng("imgui.png");
    ImGui_ImplFra_Shutdown();
    ImGui::DestroyContext();
}
