// How values pass between C++ and C.
#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstdint>
#include <functional>
#include <glm/glm.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "Error.hpp"

namespace fra {

/// One of Fra's ids. It owns nothing, and using it after its object is gone throws.
template <class Tag>
struct Handle {
    uint64_t value = 0;

    /// Whether it is not null.
    constexpr bool IsValid() const noexcept { return value != 0; }
    constexpr explicit operator bool() const noexcept { return IsValid(); }
    friend constexpr auto operator<=>(Handle, Handle) = default;
};

/// An array argument: a vector, an array, a span or a braced list.
template <class T>
struct Span : std::span<const T> {
    using std::span<const T>::span;
    constexpr Span() = default;
    constexpr Span(std::span<const T> values) : std::span<const T>(values) {}
    constexpr Span(std::initializer_list<T> values) : std::span<const T>(values.begin(), values.size()) {}
};

/// The floats that an instance has for its material's shader.
using InstanceData = std::array<float, 8>;

namespace detail {

/// For a struct that mirrors one of C: that one as `C`, and `Pair`, which calls `copy` with each two fields.
template <class T>
struct Mirror {};

template <class T>
concept Mirrored = requires { typename Mirror<T>::C; };

template <class T>
concept Glm = requires { typename T::length_type; };

template <class T>
inline constexpr bool kIsHandle = false;
template <class Tag>
inline constexpr bool kIsHandle<Handle<Tag>> = true;

/// A C struct's init function.
template <class C>
inline constexpr auto kInit = nullptr;

/// A C struct as the library fills it.
template <class C>
const C& Defaults() {
    static const C defaults = [] {
        C c;
        if constexpr (std::is_same_v<C, FraTextureRef>)
            c = Defaults<std::conditional_t<true, FraMaterial, C>>().base_color_texture;
        else
            Check(kInit<C>(&c, sizeof c));
        return c;
    }();
    return defaults;
}

template <class T, class C>
void Read(T& value, const C& c) {
    if constexpr (Mirrored<T>)
        Mirror<T>::Pair(value, c, [](auto& to, const auto& from) { Read(to, from); });
    else if constexpr (Glm<T>)
        std::copy(std::begin(c), std::end(c), glm::value_ptr(value));
    else if constexpr (std::is_array_v<C> && !std::is_same_v<T, std::string>)
        std::copy(std::begin(c), std::end(c), value.begin());
    else if constexpr (kIsHandle<T>)
        value.value = c;
    else if constexpr (std::is_same_v<C, const char*>)
        value = c ? T(c) : T();
    else
        value = static_cast<T>(c);
}

/// Text is not copied, so `value` must outlive `c`.
template <class T, class C>
void Write(const T& value, C& c) {
    if constexpr (Mirrored<T>)
        Mirror<T>::Pair(value, c, [](const auto& from, auto& to) { Write(from, to); });
    else if constexpr (Glm<T>)
        std::copy_n(glm::value_ptr(value), std::size(c), c);
    else if constexpr (std::is_array_v<C> && !std::is_same_v<T, std::string>)
        std::copy(value.begin(), value.end(), c);
    else if constexpr (kIsHandle<T>)
        c = value.value;
    else if constexpr (std::is_same_v<C, const char*>)
        c = value ? value->c_str() : nullptr;
    else
        c = static_cast<C>(value);
}

template <class T, class C>
T FromC(const C& c) {
    T value{};
    Read(value, c);
    return value;
}

template <Mirrored T>
auto ToC(const T& value) {
    auto c = Defaults<typename Mirror<T>::C>();
    Write(value, c);
    return c;
}

template <Mirrored T>
auto ToC(Span<T> values) {
    std::vector<typename Mirror<T>::C> all;
    all.reserve(values.size());
    for (const T& value : values) all.push_back(ToC(value));
    return all;
}

/// What the library puts into a field, so that no default is written twice.
template <class T, class C, class Field>
T Default(Field C::*field) {
    return FromC<T>(Defaults<C>().*field);
}

}  // namespace detail
}  // namespace fra

template <class Tag>
struct std::hash<fra::Handle<Tag>> {
    size_t operator()(fra::Handle<Tag> handle) const noexcept { return std::hash<uint64_t>()(handle.value); }
};
