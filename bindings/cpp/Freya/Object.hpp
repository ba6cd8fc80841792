// Calls into C, and the lifetime of what they make.
#pragma once

#include <filesystem>
#include <memory>
#include <tuple>

#include "Types.hpp"

namespace fra::detail {

/// Becomes whichever C enum the parameter has.
struct AnyEnum {
    uint32_t value;

    template <class C>
        requires std::is_enum_v<C>
    operator C() const {
        return static_cast<C>(value);
    }
};

/// Holds a struct for the length of a call.
template <class C>
struct Converted {
    C c;
    operator const C*() const { return &c; }
};

struct Utf8Path {
    std::u8string text;
    operator const char*() const { return reinterpret_cast<const char*>(text.c_str()); }
};

/// An argument as C takes it.
template <class T>
auto Argument(const T& value) {
    if constexpr (Mirrored<T>)
        return Converted<typename Mirror<T>::C>{ToC(value)};
    else if constexpr (Glm<T>)
        return glm::value_ptr(value);
    else if constexpr (kIsHandle<T>)
        return value.value;
    else if constexpr (std::is_enum_v<T>)
        return AnyEnum{static_cast<uint32_t>(value)};
    else if constexpr (std::is_same_v<T, std::string>)
        return value.c_str();
    else if constexpr (std::is_same_v<T, std::filesystem::path>)
        return Utf8Path{value.u8string()};
    else if constexpr (requires { value.GetHandle(); })
        return value.GetHandle();
    else
        return value;
}

/// Holds an array of structs for the length of a call.
template <class C>
struct ConvertedArray {
    std::vector<C> all;
    operator const C*() const { return all.data(); }
};

/// An array as C takes it.
template <class T>
auto Array(Span<T> values) {
    if constexpr (Mirrored<T>) {
        return ConvertedArray<typename Mirror<T>::C>{ToC(values)};
    } else if constexpr (kIsHandle<T>) {
        return reinterpret_cast<const uint64_t*>(values.data());
    } else if constexpr (Glm<T> || std::is_same_v<T, InstanceData>) {
        static_assert(!std::is_same_v<T, glm::vec3> || sizeof(T) == 12, "arrays of aligned vec3 are not supported");
        return reinterpret_cast<const float*>(values.data());
    } else {
        return values.data();
    }
}

inline void CheckLengths(const char* call, size_t first, size_t second) {
    if (first != second)
        throw Error(FRA_STATUS_INVALID_ARGUMENT, std::string(call) + ": the arrays have " + std::to_string(first) +
                                                     " and " + std::to_string(second) + " entries");
}

/// Two arrays that share their count. `call` is for the message.
template <class A, class B>
auto Together(const char* call, Span<A> first, Span<B> second) {
    CheckLengths(call, first.size(), second.size());
    return std::tuple(Array(first), Array(second), first.size());
}

/// The C parameters that one argument stands for. An array is followed by its count.
template <class T>
auto Parameters(const T& value) {
    return std::make_tuple(Argument(value));
}

template <class T>
auto Parameters(const Span<T>& values) {
    return std::tuple(Array(values), values.size());
}

template <class... T>
auto Parameters(const std::tuple<T...>& converted) {
    return converted;
}

template <class Function, class... Arguments>
void Call(Function function, const Arguments&... arguments) {
    Check(std::apply(function, std::tuple_cat(Parameters(arguments)...)));
}

/// Where C writes a result that needs no converting.
template <class T>
auto Output(T& value) {
    if constexpr (Glm<T>)
        return glm::value_ptr(value);
    else if constexpr (kIsHandle<T>)
        return &value.value;
    else
        return &value;
}

/// Calls a function whose last parameter is its result.
template <class T, class Function, class... Arguments>
T Ask(Function function, const Arguments&... arguments) {
    T value{};
    if constexpr (Mirrored<T>) {
        auto c = Defaults<typename Mirror<T>::C>();
        Call(function, arguments..., &c);
        Read(value, c);
    } else if constexpr (std::is_same_v<T, std::string>) {
        value = Ask<const char*>(function, arguments...);
    } else {
        Call(function, arguments..., Output(value));
    }
    return value;
}

/// Calls a function whose last two parameters are the two members of its result, as for a size or a box.
template <class T, class Function, class... Arguments>
T AskTwo(Function function, const Arguments&... arguments) {
    T value{};
    if constexpr (Glm<T>) {
        Call(function, arguments..., &value.x, &value.y);
    } else {
        auto& [first, second] = value;
        Call(function, arguments..., Output(first), Output(second));
    }
    return value;
}

/// Calls a function that makes an object.
template <class C, class Function, class... Arguments>
std::shared_ptr<C> Make(void (*destroy)(C*), Function create, const Arguments&... arguments) {
    return {Ask<C*>(create, arguments...), destroy};
}

/// What a temporary object lends, with a share of that object.
template <class T>
struct Kept : T {
    std::shared_ptr<const void> owner;
};

/// A share of a C object, which is destroyed with the last share. One that was moved from throws when used.
template <class C>
class Object {
public:
    explicit Object(std::shared_ptr<C> handle) : mHandle(std::move(handle)) {}

    /// For calls into fra.h. This object still owns it.
    C* GetHandle() const noexcept { return mHandle.get(); }

protected:
    template <class Function, class... Arguments>
    void Call(Function function, const Arguments&... arguments) const {
        detail::Call(function, GetHandle(), arguments...);
    }

    template <class T, class Function, class... Arguments>
    T Ask(Function function, const Arguments&... arguments) const {
        return detail::Ask<T>(function, GetHandle(), arguments...);
    }

    template <class T, class Function, class... Arguments>
    T AskTwo(Function function, const Arguments&... arguments) const {
        return detail::AskTwo<T>(function, GetHandle(), arguments...);
    }

    /// For a function that gives an id for each of `values`.
    template <class T, class Function, class Value>
    std::vector<T> AskEach(Function function, Span<Value> values) const {
        std::vector<T> ids(values.size());
        Call(function, values, reinterpret_cast<uint64_t*>(ids.data()));
        return ids;
    }

    /// For a function that gives an index, or -1.
    template <class Function, class Key>
    std::optional<uint32_t> Find(Function function, const Key& key) const {
        const auto index = Ask<int32_t>(function, key);
        return index < 0 ? std::nullopt : std::optional<uint32_t>(index);
    }

    /// For a function that lends an array of `Element`, which is laid out as T.
    template <class T, class Element, class Function, class... Arguments>
    std::span<const T> Borrow(Function function, const Arguments&... arguments) const {
        const Element* values = nullptr;
        const auto count = Ask<size_t>(function, arguments..., &values);
        return {reinterpret_cast<const T*>(values), count};
    }

    /// For a function that writes up to `room` ids.
    template <class T, class Function>
    std::vector<T> List(Function function, size_t room) const {
        std::vector<T> ids(room);
        ids.resize(Ask<size_t>(function, reinterpret_cast<uint64_t*>(ids.data()), room));
        return ids;
    }

    std::shared_ptr<C> mHandle;
};

/// An Object that is moved and never copied, since a copy would look like a second one.
template <class C>
class UniqueObject : public Object<C> {
public:
    using Object<C>::Object;
    UniqueObject(UniqueObject&&) = default;
    UniqueObject& operator=(UniqueObject&&) = default;
};

}  // namespace fra::detail
