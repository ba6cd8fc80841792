// Small functions that many shaders use.

const float PI = 3.14159265358979;
// The largest 16-bit float, and so the most radiance that a picture holds.
const float MAX_RADIANCE = 65504.0;

#define saturate(x) clamp(x, 0.0, 1.0)

float max_component(vec3 v) {
    return max(v.x, max(v.y, v.z));
}

float min_component(vec3 v) {
    return min(v.x, min(v.y, v.z));
}

float luminance(vec3 color) {
    return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

// Adding this leaves a small number's nearest integer in the low bits of the sum, which is quicker than converting.
const float INTEGER_BIAS = 12582912.0;
#define nearest_integers(x) (floatBitsToInt((x) + INTEGER_BIAS) - floatBitsToInt(INTEGER_BIAS))

// Scaled first, so that the square of a tiny or huge vector stays in range.
vec3 normalize_or(vec3 v, vec3 fallback) {
    float largest = max_component(abs(v));
    return largest > 1e-36 && largest < 1e36 ? normalize(v / largest) : fallback;
}

// Two tangents and the normal.
mat3 basis_around(vec3 normal) {
    vec3 tangent = normalize(cross(abs(normal.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0), normal));
    return mat3(tangent, cross(normal, tangent), normal);
}

// Radiance that a 16-bit image can take, with any NaN made black.
vec3 storable(vec3 radiance) {
    return any(isnan(radiance)) ? vec3(0) : clamp(radiance, 0.0, MAX_RADIANCE);
}

// Directions on the unfolded octahedron, in -1..1.
vec2 to_octahedron(vec3 direction) {
    vec3 v = direction / dot(abs(direction), vec3(1));
    return v.z >= 0.0 ? v.xy : (1.0 - abs(v.yx)) * mix(vec2(-1), vec2(1), greaterThanEqual(v.xy, vec2(0)));
}

vec3 from_octahedron(vec2 point) {
    vec3 v = vec3(point, 1.0 - abs(point.x) - abs(point.y));
    v.xy += mix(vec2(1), vec2(-1), greaterThanEqual(v.xy, vec2(0))) * max(-v.z, 0.0);
    return normalize(v);
}

uint pack_direction(vec3 direction) {
    return packSnorm2x16(to_octahedron(direction));
}

vec3 unpack_direction(uint bits) {
    return from_octahedron(unpackSnorm2x16(bits));
}

// The lowest bit holds the bitangent's sign.
uint pack_tangent(vec4 tangent) {
    return pack_direction(tangent.xyz) & ~1u | uint(tangent.w < 0.0);
}

vec4 unpack_tangent(uint bits) {
    return vec4(unpack_direction(bits & ~1u), (bits & 1u) != 0 ? -1.0 : 1.0);
}

// What takes normals where `m` takes points, up to a positive scale. It exists for a flattened `m` too.
mat3 normal_matrix(mat3 m) {
    mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return dot(m[0], cofactors[0]) < 0.0 ? -cofactors : cofactors;
}
