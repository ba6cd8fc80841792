// One scene in two windows, each with its own camera, light and input. Each prints what is typed into it.
// Escape closes a window, and F10 in the main one opens the other again.
//
//   g++ -std=c++20 examples/cpp/two_windows.cpp -Iinclude -Ibindings/cpp -Ltarget/release -Wl,-rpath,target/release -lfra -o two_windows
//   ./two_windows
#include <iostream>

#include "gem.hpp"

class TwoWindows final : public fra::AbstractApplication {
public:
    using AbstractApplication::AbstractApplication;

private:
    void StartUp() override {
        mGem = mScene.Add({.mesh = CreateGem(*GetMainServiceProvider()->GetService<fra::MeshPool>())});
        Furnish(*mWindow, "near", {0, 0, 2.5f}, {1, 0, 0});
        OpenOther();
        mEventManager->Subscribe<fra::KeyPressedEvent>([this](const fra::KeyPressedEvent& event) {
            if (event.key == fra::Key::F10 && !mOther->IsRunning()) OpenOther();
        });
    }

    void OpenOther() {
        mOther = CreateWindow([](fra::FreyaOptionsBuilder& options) { options.SetTitle("Far view"); });
        Furnish(*mOther, "far", {0, 3, 4}, {0, 1, 0});
    }

    void Furnish(fra::Window& window, std::string name, glm::vec3 eye, glm::vec3 color) {
        const auto services = GetWindowServices(window);
        services->GetService<fra::LightService>()->AddLight(fra::MakeDirectionalLight(-eye, color, 3.0f));
        GetRenderer(window)->UpdateCamera(eye, {0, 0, 0});

        const auto events = services->GetService<fra::EventManager>();
        events->Subscribe<fra::TextInputEvent>(
            [name](const fra::TextInputEvent& event) { std::cout << name << ": " << event.text << std::endl; });
        events->Subscribe<fra::KeyPressedEvent>([&window](const fra::KeyPressedEvent& event) {
            if (event.key == fra::Key::Escape) window.Close();
        });
    }

    void Update() override {
        mAngle += mDeltaTime;
        mScene.SetTransform(mGem, glm::rotate(glm::mat4(1.0f), mAngle, {0, 1, 0}));
        Draw(*mRenderer);
    }

    void UpdateSecondaryWindow(const skr::Arc<fra::Window>& window) override { Draw(*GetRenderer(*window)); }

    void Draw(fra::Renderer& renderer) {
        renderer.BeginFrame();
        mScene.Upload(renderer);
        renderer.EndFrame();
    }

    fra::Scene mScene;
    fra::InstanceHandle mGem;
    skr::Arc<fra::Window> mOther;
    float mAngle = 0.0f;
};

int main() try {
    skr::ApplicationBuilder()
        .WithExtension<fra::FreyaExtension>([](fra::FreyaExtension& freya) {
            freya.WithOptions([](fra::FreyaOptionsBuilder& options) {
                options.SetTitle("Near view").SetWidth(320).SetHeight(240).SetIblIntensity(0.0f);
            });
        })
        .Build<TwoWindows>()
        ->Run();
} catch (const fra::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
