#include "features/overlay/triangles.glsl"
#include "common/srgb.glsl"

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 color;
layout(location = 0) out vec4 result;

void main() {
    vec4 value = color;
    if (push.image != 0) {
        vec4 texel = texture(LINEAR(push.image), uv);
        value *= straight_srgb_of(texel, push.is_premultiplied != 0);
    }
    result = vec4(value.rgb * value.a, value.a);
}
