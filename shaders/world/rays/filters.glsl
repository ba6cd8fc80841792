// What becomes of a ray at a triangle that is not simply opaque. A pipeline's any-hit shaders and Fra's own
// traversal both decide by this.
#include "common/random.glsl"
#include "world/rays/payload.glsl"

struct Crossing {
    Hit hit;
    vec3 origin;
    vec3 direction;
    bool is_front;
    bool may_be_vast;
};

bool is_false(Crossing it) {
    return it.may_be_vast && misses_vast_plane(it.hit.instance, it.hit.triangle, it.origin, it.direction);
}

// Whether a ray for the nearest surface stops here. `passed` and `seed` are as in `Hit`.
bool accepts(Crossing it, float passed, uint seed, bool is_from_camera) {
    if (is_false(it) || is_left_out(it.hit.instance, is_from_camera)) return false;
    GpuPart part = part_of(it.hit.instance);
    if ((part.flags & (PART_MASKED | PART_TRANSLUCENT)) != 0 && it.hit.distance <= passed) return false;
    float needed = seed == 0 ? 0.0 : to_unit(hash(hash(seed + it.hit.instance) + it.hit.triangle));
    return coverage_at(part, exact_point(it.hit.instance, it.hit.triangle, it.hit.weights)) > needed;
}

// What a shadow ray needs to know of glass.
Surface glass_at(GpuPart part, TrianglePoint point) {
    if (is_shaded(part)) return describe_unseen(point);
    Surface glass;
    glass.base_color = (base_color_factor(part, point.instance, corners_of(part.mesh, point.triangle), point.weights) * map_at(part, MAP_BASE_COLOR, point)).rgb;
    glass.metallic = part.material.value.metallic * map_at(part, MAP_METALLIC_ROUGHNESS, point).b;
    glass.transmission = part.material.value.transmission * map_at(part, MAP_TRANSMISSION, point).r;
    glass.ior = part.material.value.ior, glass.specular = part.material.value.specular;
    glass.thickness = part.material.value.thickness, glass.absorption = part.material.value.absorption;
    return glass;
}

// What one of its faces lets through, unbent.
vec3 transmittance_of(Surface glass, GpuPart part, TrianglePoint point, vec3 direction) {
    mat3 positions = mat3(transform_of(point.instance)) * corner_positions(part.mesh, corners_of(part.mesh, point.triangle));
    float cosine = abs(dot(normalize_or(cross(positions[1] - positions[0], positions[2] - positions[0]), direction), direction));
    float head_on = (glass.ior - 1.0) / (glass.ior + 1.0), rest = 1.0 - min(cosine, 1.0);
    float reflected = mix(head_on * head_on, 1.0, rest * rest * rest * rest * rest) * glass.specular;
    vec3 color = saturate(glass.base_color);
    return (glass.thickness > 0.0 ? sqrt(color) : color) * ((1.0 - reflected) * (1.0 - glass.metallic) * glass.transmission);
}

// Dims a shadow ray, and returns whether that stops it. With `physical`, light gets through glass only by refraction.
bool stops(Crossing it, inout vec3 transmittance, inout vec3 optical_depth) {
    if (is_false(it)) return false;
    GpuPart part = part_of(it.hit.instance);
    TrianglePoint point = exact_point(it.hit.instance, it.hit.triangle, it.hit.weights);
    vec3 passed = vec3(0);
    // As the light sees it, the ray's start lies behind the surface.
    float unknown = distance_behind;
    if (HAS_SHADERS) distance_behind = it.hit.distance;
    if ((part.flags & PART_TRANSMISSIVE) != 0 && frame.physical == 0) {
        Surface glass = glass_at(part, point);
        passed = transmittance_of(glass, part, point, it.direction);
        if (glass.thickness > 0.0) optical_depth += min(glass.absorption, 1e4) * (it.is_front ? -it.hit.distance : it.hit.distance);
    }
    transmittance *= mix(vec3(1), passed, coverage_at(part, point));
    distance_behind = unknown;
    return transmittance == vec3(0);
}
