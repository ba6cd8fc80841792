// A ready main loop, with any number of windows.
#pragma once

#include <Skirnir/Skirnir.hpp>

#include "Renderer.hpp"

// <windows.h> defines this.
#undef CreateWindow

namespace fra {

/// The window system, as a service.
class IPlatform {
public:
    static void PumpEvents() { fra::PumpEvents(); }
};

/// Gives an application the services that its windows share: the engine, its three pools, IPlatform and
/// PostProcessBuilder.
class FreyaExtension {
public:
    /// `configure` gets a FreyaOptionsBuilder&.
    template <class Configure>
    FreyaExtension& WithOptions(Configure&& configure) {
        configure(mBuilder);
        return *this;
    }

    void ConfigureServices(skr::ServiceProvider& services) const {
        const auto options = skr::MakeArc<FreyaOptions>(mBuilder.Build());
        const auto engine = skr::MakeArc<Engine>(options->engine);
        services.Add(options);
        services.Add(engine);
        services.Add(skr::Arc<MeshPool>(engine, &engine->GetMeshPool()));
        services.Add(skr::Arc<TexturePool>(engine, &engine->GetTexturePool()));
        services.Add(skr::Arc<MaterialPool>(engine, &engine->GetMaterialPool()));
        services.Add(skr::MakeArc<IPlatform>());
        services.AddTransient<PostProcessBuilder>();
    }

private:
    FreyaOptionsBuilder mBuilder;
};

/// Each window is a scope with its own Window, EventManager, FreyaOptions, Renderer, RendererAdvanced,
/// LightService, IBLService, BillboardDraw and OverlayDraw. The root provider answers for the main window.
class AbstractApplication : public skr::IApplication {
public:
    /// Opens the main window.
    explicit AbstractApplication(const skr::Arc<skr::ServiceProvider>& services)
        : IApplication(services), mMain(Open(*services->GetService<FreyaOptions>())) {
        mMain.AddTo(*services);
        mWindow = mMain.window;
        mRenderer = mMain.renderer;
        mEventManager = mMain.events;
    }

    /// Returns when the main window has closed.
    void Run() override {
        StartUp();
        while (mMain.window->IsRunning()) RunFrame();
        ShutDown();
        for (const Scope& scope : std::exchange(mSecondaries, {})) scope.window->Close();
    }

    virtual void StartUp() {}
    /// Draws the main window's frame, from BeginFrame to EndFrame.
    virtual void Update() = 0;
    virtual void ShutDown() {}

    /// Draws the frame of another window, from BeginFrame to EndFrame. It runs after Update.
    virtual void UpdateSecondaryWindow(const skr::Arc<Window>& window) {
        const auto renderer = GetRenderer(*window);
        renderer->BeginFrame();
        renderer->EndFrame();
    }

    /// Opens another window. `configure` gets a FreyaOptionsBuilder& with the main window's options.
    skr::Arc<Window> CreateWindow(const std::function<void(FreyaOptionsBuilder&)>& configure = {}) {
        FreyaOptionsBuilder builder(*mMain.options);
        if (configure) configure(builder);
        return mSecondaries.emplace_back(Open(builder.Build())).window;
    }

    skr::Arc<skr::ServiceProvider> GetMainServiceProvider() const { return mMain.services; }

    /// These two throw from the frame after the window closed, when its scope is gone.
    skr::Arc<skr::ServiceProvider> GetWindowServices(const Window& window) const { return ScopeOf(window).services; }
    skr::Arc<Renderer> GetRenderer(const Window& window) const { return ScopeOf(window).renderer; }

protected:
    skr::Arc<Window> mWindow;
    skr::Arc<Renderer> mRenderer;
    skr::Arc<EventManager> mEventManager;
    /// Seconds since the last frame.
    float mDeltaTime = 0.0f;

private:
    struct Scope {
        skr::Arc<FreyaOptions> options;
        skr::Arc<Window> window;
        skr::Arc<Renderer> renderer;
        skr::Arc<EventManager> events;
        skr::Arc<skr::ServiceProvider> services;

        void AddTo(skr::ServiceProvider& provider) const {
            provider.Add(options);
            provider.Add(window);
            provider.Add(renderer);
            provider.Add(events);
            provider.Add(skr::Arc<RendererAdvanced>(renderer, &renderer->GetAdvanced()));
            provider.Add(skr::Arc<LightService>(renderer, &renderer->GetLightService()));
            provider.Add(skr::Arc<IBLService>(renderer, &renderer->GetIBLService()));
            provider.Add(skr::Arc<BillboardDraw>(renderer, &renderer->GetBillboardDraw()));
            provider.Add(skr::Arc<OverlayDraw>(renderer, &renderer->GetOverlayDraw()));
        }
    };

    Scope Open(const FreyaOptions& options) const {
        const auto window = skr::MakeArc<Window>(WindowDesc{.width = options.width,
                                                            .height = options.height,
                                                            .fullscreen = options.fullscreen,
                                                            .resizable = options.resizable,
                                                            .closeOnRequest = options.closeOnRequest,
                                                            .fpsInTitle = options.fpsInTitle,
                                                            .title = options.title});
        const auto renderer = skr::MakeArc<Renderer>(*mRootServiceProvider->GetService<Engine>(), *window, options);
        if (const std::string& path = options.environmentMapPath; !path.empty())
            renderer->GetIBLService().SetEnvironmentFromFile(std::u8string(path.begin(), path.end()));
        Scope scope{skr::MakeArc<FreyaOptions>(options), window, renderer, skr::MakeArc<EventManager>(),
                    skr::MakeArc<skr::ServiceProvider>(mRootServiceProvider)};
        scope.AddTo(*scope.services);
        return scope;
    }

    const Scope& ScopeOf(const Window& window) const {
        if (&window == mMain.window.get()) return mMain;
        for (const Scope& scope : mSecondaries)
            if (&window == scope.window.get()) return scope;
        throw Error(FRA_STATUS_INVALID_STATE, "the window has closed, or is not one of this application's");
    }

    void RunFrame() {
        // Nothing paces the loop while no window is shown, so it sleeps then.
        const auto isHidden = [](const Scope& scope) { return scope.window->IsMinimized(); };
        const bool idle = isHidden(mMain) && std::all_of(mSecondaries.begin(), mSecondaries.end(), isHidden);
        WaitEvents(idle ? 1.0f / 60.0f : 0.0f);

        // Handlers and updates may open windows, so these loops go over copies.
        mMain.window->DispatchEvents(*mMain.events);
        for (const Scope& scope : std::vector(mSecondaries)) scope.window->DispatchEvents(*scope.events);
        std::erase_if(mSecondaries, [](const Scope& scope) { return !scope.window->IsRunning(); });
        if (!mMain.window->IsRunning()) return;

        mMain.window->Update();
        mDeltaTime = mMain.window->GetDeltaTime();
        Update();
        for (const Scope& scope : std::vector(mSecondaries)) {
            if (!scope.window->IsRunning()) continue;
            scope.window->Update();
            UpdateSecondaryWindow(scope.window);
        }
    }

    Scope mMain;
    std::vector<Scope> mSecondaries;
};

}  // namespace fra
