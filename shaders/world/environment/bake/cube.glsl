// Writing a level of a cube, with one workgroup layer for each face.

layout(set = 0, binding = 1, rgba16f) uniform image2DArray cube_images[];

// The direction of this invocation's texel.
vec3 cube_direction(uint size) {
    vec2 at = (gl_GlobalInvocationID.xy + 0.5) / size * 2.0 - 1.0;
    uint axis = gl_GlobalInvocationID.z / 2;
    float side = gl_GlobalInvocationID.z % 2 == 0 ? 1.0 : -1.0;
    return normalize(axis == 0 ? vec3(side, -at.y, -side * at.x) : axis == 1 ? vec3(at.x, side, side * at.y) : vec3(side * at.x, -at.y, side));
}
