// Fra's failures as exceptions.
#pragma once

#include <fra.h>

#include <stdexcept>
#include <string>

namespace fra {

/// A call into Fra failed. what() is Fra's message, which names the call, the argument or file, and the cause.
class Error : public std::runtime_error {
public:
    Error(FraStatus status, const std::string& message) : std::runtime_error(message), mStatus(status) {}

    /// The kind of failure.
    FraStatus GetStatus() const noexcept { return mStatus; }

private:
    FraStatus mStatus;
};

namespace detail {

/// Throws unless a call succeeded. It must run on the call's thread, which holds the message.
inline void Check(FraStatus status) {
    if (status != FRA_STATUS_OK) [[unlikely]]
        throw Error(status, fra_last_error());
}

}  // namespace detail
}  // namespace fra
