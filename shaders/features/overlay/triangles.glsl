// A host's own triangles in the overlay.
#include "common/frame.glsl"

// Dear ImGui's layout, which `OverlayVertex` has too.
struct Vertex {
    vec2 position;
    vec2 uv;
    uint color;
};

CONST_ARRAY_PTR(VerticesPtr, Vertex, 4);
CONST_ARRAY_PTR(IndicesPtr, uint, 4);

PUSH(TrianglesPush) {
    VerticesPtr vertices;
    IndicesPtr indices;
    vec2 origin;
    vec2 scale;
    SampledId image;
    uint is_premultiplied;
} push;
