// Triangles so large that floats cannot place a point between their corners, such as a ground of one quad.
//
// Their plane is still exact around the frame's origin, so depths and positions are taken from that.
#include "common/frame.glsl"

// What a few roundings can lose, as a share of the largest number in them.
const float ROUNDING = 3e-7;

bool is_vast(mat3 corners) {
    return max_component(max(abs(corners[1] - corners[0]), abs(corners[2] - corners[0]))) > frame.vast_size;
}

// The largest coordinate along each axis.
vec3 magnitude_of(mat3 corners) {
    return max(abs(corners[0]), max(abs(corners[1]), abs(corners[2])));
}

// A unit normal and an offset, to the same bit in every shader.
vec4 plane_of(mat3 corners) {
    precise vec3 first = corners[1] - corners[0], second = corners[2] - corners[0];
    precise vec3 normal = normalize_or(first.yzx * second.zxy - first.zxy * second.yzx, vec3(0, 1, 0)), terms = normal * corners[0];
    precise float offset = -(terms.x + terms.y + terms.z);
    return vec4(normal, offset);
}

float height_above(vec4 plane, vec3 position) {
    return dot(plane.xyz, position) + plane.w;
}

// How far along a line the plane lies, in lengths of its direction.
float distance_to(vec4 plane, vec3 origin, vec3 direction) {
    return -height_above(plane, origin) / dot(plane.xyz, direction);
}

// Takes an offset within the plane to the change of the second and third barycentric weights.
mat3x2 weight_gradients(mat3 corners, vec3 normal) {
    vec3 first = corners[1] - corners[0], second = corners[2] - corners[0];
    mat2x3 across = mat2x3(cross(second, normal), cross(normal, first));
    return transpose(across) / dot(first, across[0]);
}
