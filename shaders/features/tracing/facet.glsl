// What is known where a ray lands, and where the next one starts.
#include "world/rays/payload.glsl"

// A ray's footprint, which chooses mip levels.
struct Cone {
    float width;
    float spread; // in radians
};

// The shape of the triangle around a hit.
struct Facet {
    TrianglePoint point;
    vec3 position;
    vec3 normal; // to either side
    float clearance; // how far off it a ray must start, for rounding not to bring it back
    float curvature; // per metre, without a sign
    float area; // in the world
    float bulge; // how far along `normal` the smooth shape that it stands for lies
    bool is_vast;
};

// After Hanika: the mean height of the corners' tangent planes above a point. Normals that lean far, as on a box
// that was smoothed by mistake, stand for no round shape.
float bulge_of(Facet facet, mat3 corners, mat3 normals) {
    vec3 heights, position = corners * facet.point.weights;
    [[unroll]] for (int i = 0; i < 3; i++) {
        vec3 normal = normalize_or(normals[i], facet.normal);
        float cosine = dot(normal, facet.normal);
        heights[i] = abs(cosine) > 0.75 ? dot(corners[i] - position, normal) * sign(cosine) : 0.0;
    }
    return dot(heights, facet.point.weights);
}

Facet facet_at(Hit hit, vec3 direction, float width) {
    mat4x3 transform = transform_of(hit.instance);
    GpuPart part = part_of(hit.instance);
    uvec3 corners = corners_of(part.mesh, hit.triangle);
    mat3 positions = corner_positions(part.mesh, corners), linear = mat3(transform);
    vec3 first = linear * (positions[1] - positions[0]), second = linear * (positions[2] - positions[0]);
    vec3 flat_normal = normalize_or(cross(positions[1] - positions[0], positions[2] - positions[0]), vec3(0));
    mat3 placed_corners = placed(transform, positions);
    vec3 across = cross(first, second), position = placed_corners[0] + mat2x3(first, second) * hit.weights;
    Facet facet = Facet(exact_point(hit.instance, hit.triangle, hit.weights), position, normalize_or(across, -direction),
                        0.0, 0.0, length(across) / 2.0, 0.0, is_vast(placed_corners));
    if (facet.is_vast) {
        vec4 plane = plane_of(placed_corners);
        facet.position -= plane.xyz * height_above(plane, position);
        facet.clearance = max_component(abs(position)) * 2e-6;
    } else {
        // Where a mesh's own coordinates are large, only their rounding across the surface counts.
        vec3 magnitude = mat3(abs(linear[0]), abs(linear[1]), abs(linear[2])) * magnitude_of(positions) + abs(transform[3]);
        float size = min(max_component(magnitude), max(frame.vast_size, max_component(abs(position))));
        facet.clearance = max(size * 2e-6, ROUNDING * dot(abs(facet.normal), magnitude));
    }
    // Rays may meet another level of detail than the one that was rasterized.
    if (hit.triangle >= part.mesh.value.full_triangles) {
        facet.clearance += 1.25 * frame.lod_error * abs(pixel_size_at(dot(position - frame.camera.eye, frame.camera.forward)));
    }
    if (part.mesh.value.has_ray_levels != 0) {
        facet.clearance += 1.25 * frame.trace.level_error * max(distance(position, frame.trace.eyes_center) - frame.trace.eyes_radius, 0.0);
    }

    if (part.material.value.present_maps != 0 || is_shaded(part) || HAS_DECALS) {
        // The axes of the ellipse in which the cone meets the triangle.
        vec3 narrow = normalize_or(cross(direction, across), basis_around(direction)[0]) * width;
        mat3 shape = mat3(vec3(0), first, second);
        facet.point.weights_dx = weights_along(shape, narrow, direction) - vec3(1, 0, 0);
        facet.point.weights_dy = weights_along(shape, cross(direction, narrow), direction) - vec3(1, 0, 0);
    }
    WordsPtr normals = part.mesh.value.normals;
    if (!IS_NULL(normals)) {
        mat3 each = corner_normals(normals, corners, flat_normal);
        float turn = distance(each[0], each[1]) + distance(each[0], each[2]);
        facet.curvature = turn / max(length(first) + length(second), 1e-20);
        if (turn > 0.0 && frame.physical == 0) facet.bulge = bulge_of(facet, mat3(vec3(0), first, second), normal_matrix(linear) * each);
    }
    return facet;
}

// Places a hit on a vast triangle by its ray, which is finer than its weights.
void place_on_ray(inout Facet facet, vec3 origin, vec3 direction) {
    uint instance = afresh(facet.point.instance, 3);
    MeshPtr mesh = part_of(instance).mesh;
    vec4 plane = plane_of(placed(transform_of(instance), corner_positions(mesh, corners_of(mesh, facet.point.triangle))));
    float distance = distance_to(plane, origin, direction);
    if (!(distance > 0.0 && distance < frame.vast_size)) return;
    facet.position = origin + direction * distance;
    facet.position -= plane.xyz * height_above(plane, facet.position);
}

Surface surface_at(Facet facet, vec3 to_viewer) {
    Surface surface = surface_at(facet.point, to_viewer);
    surface.position = facet.position;
    return surface;
}

// Where a ray starts that leaves a surface in a direction.
vec3 ray_start(Surface surface, Facet facet, vec3 direction) {
    return surface.position + surface.geometric_normal * (dot(direction, surface.geometric_normal) < 0.0 ? -facet.clearance : facet.clearance);
}

// Where shadow rays leave a facet, on the side that it is seen from.
struct ShadowStart {
    vec3 position;
    vec3 normal;
    float bulge;
    float to_back; // how far against the normal those leave that go behind a surface which lets light through, or 0
};

bool is_thin(ShadowStart start) {
    return HAS_LAYERS && start.to_back > 0.0;
}

ShadowStart shadow_start_of(Facet facet, vec3 to_viewer) {
    float side = dot(facet.normal, to_viewer) < 0.0 ? -1.0 : 1.0;
    return ShadowStart(facet.position + facet.normal * (side * facet.clearance), facet.normal * side, max(facet.bulge * side, 0.0),
                       HAS_LAYERS && (part_of(facet.point.instance).flags & PART_THIN) != 0 ? max(2.0 * facet.clearance, 1e-30) : 0.0);
}

// A smooth shape is still lit a little past the edge of its facets' own shadow.
bool can_see(ShadowStart start, vec3 to_light) {
    return is_thin(start) || dot(to_light, start.normal) > (start.bulge > 0.0 ? -0.5 : 0.0);
}

// Only grazing rays start on the smooth shape, so that what lies close on it keeps its shadow.
vec3 origin_towards(ShadowStart start, vec3 to_light) {
    if (is_thin(start) && dot(to_light, start.normal) < 0.0) return start.position - start.normal * start.to_back;
    return start.position + start.normal * (start.bulge * saturate(1.0 - 5.0 * dot(to_light, start.normal)));
}

// How far behind a curved mirror or lens the image of something at `distance` lies.
float image_distance(float distance, float curvature) {
    return distance / (1.0 + 2.0 * curvature * distance);
}
