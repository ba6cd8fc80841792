// Needs a kind of binding that custom stages lack.
#version 450

layout(location = 0) out vec4 result;
layout(binding = 0) uniform Settings { vec4 color; };

void main() {
    result = color;
}
