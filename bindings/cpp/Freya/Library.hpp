// What belongs to no object: the version and the log.
#pragma once

#include <mutex>
#include <utility>

#include "Object.hpp"

namespace fra {

/// The library's version as `major * 1000000 + minor * 1000 + patch`. FRA_VERSION is the headers'.
inline uint32_t GetVersion() { return fra_version(); }
inline std::string GetVersionString() { return fra_version_string(); }

struct LogMessage {
    LogLevel level;
    std::string text;
};

/// Takes the oldest message of the log, which keeps the last 1,024.
inline std::optional<LogMessage> PollLog() {
    FraLogLevel level{};
    const char* text = detail::Ask<const char*>(fra_log_poll, &level);
    if (!text) return std::nullopt;
    return LogMessage{static_cast<LogLevel>(level), text};
}

/// Sends the log to `callback`, or back to polling if that is empty. It runs as a call into Fra returns, on
/// that thread. It must not throw, nor replace itself.
inline void SetLogCallback(std::function<void(const LogMessage&)> callback) {
    using Callback = decltype(callback);
    // Never freed at exit, since the destructors of other statics may still log.
    static Callback* current = nullptr;
    static std::mutex mutex;
    const FraLogCallback forward = [](void* user, FraLogLevel level, const char* text) noexcept {
        (*static_cast<Callback*>(user))({static_cast<LogLevel>(level), text});
    };
    const std::lock_guard lock(mutex);
    const std::unique_ptr<Callback> old(std::exchange(current, callback ? new Callback(std::move(callback)) : nullptr));
    detail::Call(fra_log_set_callback, current ? forward : nullptr, current);
}

}  // namespace fra
