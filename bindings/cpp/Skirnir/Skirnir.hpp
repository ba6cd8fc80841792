// The few names that an application is put together with: shared pointers, services by type, and a builder.
#pragma once

#include <Freya/Error.hpp>
#include <concepts>
#include <functional>
#include <memory>
#include <typeindex>
#include <unordered_map>
#include <utility>
#include <vector>

namespace skr {

template <class T>
using Arc = std::shared_ptr<T>;

template <class T, class... Arguments>
Arc<T> MakeArc(Arguments&&... arguments) {
    return std::make_shared<T>(std::forward<Arguments>(arguments)...);
}

/// Objects by their type. What a scope lacks, it asks its parent for.
class ServiceProvider {
public:
    explicit ServiceProvider(Arc<ServiceProvider> parent = nullptr) : mParent(std::move(parent)) {}

    /// Every request for a T gets this object.
    template <class T>
    void Add(Arc<T> service) {
        mFactories[typeid(T)] = [service = std::move(service)] { return service; };
    }

    /// Every request for a T gets a new one.
    template <class T>
    void AddTransient() {
        mFactories[typeid(T)] = [] { return MakeArc<T>(); };
    }

    /// Throws fra::Error if there is none.
    template <class T>
    Arc<T> GetService() const {
        if (const auto found = mFactories.find(typeid(T)); found != mFactories.end())
            return std::static_pointer_cast<T>(found->second());
        if (mParent) return mParent->GetService<T>();
        throw fra::Error(FRA_STATUS_INVALID_STATE, std::string("GetService: there is no service ") + typeid(T).name());
    }

private:
    Arc<ServiceProvider> mParent;
    std::unordered_map<std::type_index, std::function<Arc<void>()>> mFactories;
};

class IApplication {
public:
    explicit IApplication(const Arc<ServiceProvider>& services) : mRootServiceProvider(services) {}
    IApplication(const IApplication&) = delete;
    IApplication& operator=(const IApplication&) = delete;
    virtual ~IApplication() = default;

    virtual void Run() = 0;

    const Arc<ServiceProvider>& GetRootServiceProvider() const noexcept { return mRootServiceProvider; }

protected:
    Arc<ServiceProvider> mRootServiceProvider;
};

class ApplicationBuilder {
public:
    /// An extension has `void ConfigureServices(ServiceProvider&)`, which Build calls. `configure` gets the
    /// extension now, as a reference or as an Arc.
    template <class Extension, class Configure>
    ApplicationBuilder& WithExtension(Configure&& configure) {
        const auto extension = MakeArc<Extension>();
        if constexpr (std::invocable<Configure, Extension&>)
            configure(*extension);
        else
            configure(extension);
        mExtensions.push_back([extension](ServiceProvider& services) { extension->ConfigureServices(services); });
        return *this;
    }

    template <class Extension>
    ApplicationBuilder& WithExtension() {
        return WithExtension<Extension>([](Extension&) {});
    }

    /// Makes the services, and an App from them.
    template <class App>
    Arc<App> Build() const {
        const auto services = MakeArc<ServiceProvider>();
        for (const auto& configure : mExtensions) configure(*services);
        return MakeArc<App>(services);
    }

private:
    std::vector<std::function<void(ServiceProvider&)>> mExtensions;
};

}  // namespace skr
