// The first input, scaled and shifted.
#version 450

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;
layout(binding = 0) uniform sampler2D source;
layout(push_constant) uniform Push {
    vec4 scale;
    vec4 shift;
};

void main() {
    result = texture(source, uv) * scale + shift;
}
