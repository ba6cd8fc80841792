// Casting rays from ray generation, and what is known where they land.
#include "trace/payload.glsl"

SHARED const uint RAY_COUNTERS = 256;
const float ENDLESS = 1e20;

// False when no material of the scene can be seen through, and the pipeline has no any-hit shaders.
layout(constant_id = 0) const bool HAS_ANY_HIT = false;
const uint RAY_FLAGS = HAS_ANY_HIT ? 0 : gl_RayFlagsOpaqueEXT;

layout(location = 0) rayPayloadEXT Hit found;
layout(location = 1) rayPayloadEXT Shadow shadow;

uint ray_count = 0;

// Many counters, so that neighbours seldom wait for each other.
void report_rays(WordsPtr counters) {
    if (ray_count > 0) atomicAdd(counters.items[(gl_LaunchIDEXT.x / 8 + gl_LaunchIDEXT.y / 4 * 17) % RAY_COUNTERS], ray_count);
}

// Tracing any other is undefined.
bool is_valid_ray(vec3 origin, vec3 direction) {
    return dot(abs(origin), vec3(1)) < ENDLESS && dot(direction, direction) < 2.0;
}

// The nearest surface. `passed` and `seed` are as in `Hit`. An opaque surface in the very plane of one
// that has been passed is still found.
Hit cast_ray(vec3 origin, vec3 direction, float passed, float reach, bool culls_back_faces, uint seed) {
    found = Hit(NO_INSTANCE, seed, vec2(0), passed);
    if (!is_valid_ray(origin, direction)) return found;
    uint flags = RAY_FLAGS | (culls_back_faces ? gl_RayFlagsCullBackFacingTrianglesEXT : 0);
    traceRayEXT(accelerationStructureEXT(frame.trace.structure), flags, MASK_SEEN, 0, 0, 0, origin, passed * 0.9999, direction, reach, 0);
    ray_count++;
    return found;
}

// The share of a light that arrives.
vec3 cast_shadow_ray(vec3 origin, vec3 direction, float reach, bool passes_thin_glass) {
    if (!is_valid_ray(origin, direction) || !(reach > 0.0)) return vec3(0);
    shadow = Shadow(vec3(1), passes_thin_glass && frame.physical == 0, false);
    uint flags = RAY_FLAGS | gl_RayFlagsTerminateOnFirstHitEXT | gl_RayFlagsSkipClosestHitShaderEXT;
    traceRayEXT(accelerationStructureEXT(frame.trace.structure), flags, MASK_CASTS_SHADOWS, 1, 0, 1, origin, 0.0, direction, reach, 1);
    ray_count++;
    return shadow.has_arrived ? (HAS_ANY_HIT ? shadow.transmittance : vec3(1)) : vec3(0);
}

// A ray's footprint, which chooses mip levels.
struct Cone {
    float width;
    float spread; // in radians
};

// The shape of the triangle around a hit.
struct Facet {
    TrianglePoint point;
    float clearance; // how far off it a ray must start, for rounding not to bring it back
    float curvature; // per metre, without a sign
    float area; // in the world
};

Facet facet_at(Hit hit, vec3 direction, float width) {
    mat4x3 transform = frame.instances.items[hit.instance].transform;
    GpuPart part = part_of(hit.instance);
    uvec3 corners = corners_of(part.mesh, hit.triangle);
    mat3 positions = corner_positions(part.mesh, corners), linear = mat3(transform);
    vec3 first = linear * (positions[1] - positions[0]), second = linear * (positions[2] - positions[0]);
    vec3 across = cross(first, second), largest = max(abs(positions[0]), max(abs(positions[1]), abs(positions[2])));
    vec3 magnitude = mat3(abs(linear[0]), abs(linear[1]), abs(linear[2])) * largest + abs(transform[3]);
    Facet facet = Facet(exact_point(hit.instance, hit.triangle, hit.weights), max_component(magnitude) * 2e-6, 0.0, length(across) / 2.0);

    if (part.material.value.present_maps != 0) {
        // The axes of the ellipse in which the cone meets the triangle.
        vec3 narrow = normalize_or(cross(direction, across), basis_around(direction)[0]) * width;
        mat3 shape = mat3(vec3(0), first, second);
        facet.point.weights_dx = weights_along(shape, narrow, direction) - vec3(1, 0, 0);
        facet.point.weights_dy = weights_along(shape, cross(direction, narrow), direction) - vec3(1, 0, 0);
    }
    WordsPtr normals = part.mesh.value.normals;
    if (!IS_NULL(normals)) {
        vec3 normal = unpack_direction(normals.items[corners.x]);
        float turn = distance(normal, unpack_direction(normals.items[corners.y])) + distance(normal, unpack_direction(normals.items[corners.z]));
        facet.curvature = turn / max(length(first) + length(second), 1e-20);
    }
    return facet;
}

// Where a ray starts that leaves a surface in a direction.
vec3 ray_start(Surface surface, Facet facet, vec3 direction) {
    return surface.position + surface.geometric_normal * (dot(direction, surface.geometric_normal) < 0.0 ? -facet.clearance : facet.clearance);
}

// How far behind a curved mirror or lens the image of something at `distance` lies.
float image_distance(float distance, float curvature) {
    return distance / (1.0 + 2.0 * curvature * distance);
}
