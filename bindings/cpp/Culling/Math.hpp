// The plain data that the culler speaks in.
#pragma once

#include <algorithm>

namespace Sleak::Math {

struct Vector3D {
    float x = 0.0f, y = 0.0f, z = 0.0f;

    constexpr Vector3D() = default;
    constexpr Vector3D(float xValue, float yValue, float zValue) : x(xValue), y(yValue), z(zValue) {}

    friend constexpr Vector3D operator+(const Vector3D& a, const Vector3D& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend constexpr Vector3D operator-(const Vector3D& a, const Vector3D& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend constexpr Vector3D operator*(const Vector3D& a, float scale) { return {a.x * scale, a.y * scale, a.z * scale}; }
    friend constexpr bool operator==(const Vector3D&, const Vector3D&) = default;
};

/// An axis-aligned box. It is valid when min <= max, so it may be flat or endless, but holds no NaN.
struct AABB {
    Vector3D min, max;

    constexpr AABB() = default;
    // With braces, since windows.h makes macros of `min(` and `max(`.
    constexpr AABB(const Vector3D& lowest, const Vector3D& highest) : min{lowest}, max{highest} {}
};

/// Sixteen floats: row-major for row vectors, which is the same memory as column-major for column
/// vectors, as in GLM.
struct Matrix4 {
    float m[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

    constexpr Matrix4() = default;
    constexpr explicit Matrix4(const float* values) { std::copy_n(values, 16, m); }

    /// Applies `first` and then `second`, so a view-projection is `View * Projection`.
    friend constexpr Matrix4 operator*(const Matrix4& first, const Matrix4& second) {
        Matrix4 product;
        for (int index = 0; index < 16; index++) {
            const float* row = first.m + index / 4 * 4;
            const float* column = second.m + index % 4;
            product.m[index] = row[0] * column[0] + row[1] * column[4] + row[2] * column[8] + row[3] * column[12];
        }
        return product;
    }
};

// Arrays of these go to C as arrays of floats.
static_assert(sizeof(Vector3D) == 3 * sizeof(float) && sizeof(AABB) == 6 * sizeof(float));
static_assert(sizeof(Matrix4) == 16 * sizeof(float));

}  // namespace Sleak::Math
