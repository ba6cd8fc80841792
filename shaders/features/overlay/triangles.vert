#include "features/overlay/triangles.glsl"

layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 color;

void main() {
    Vertex vertex = push.vertices.items[push.indices.items[gl_VertexIndex]];
    gl_Position = vec4((vertex.position - push.origin) * push.scale / vec2(frame.size) * 2.0 - 1.0, 0, 1);
    uv = vertex.uv;
    color = unpackUnorm4x8(vertex.color);
}
