#include "features/overlay/sprites.glsl"

layout(location = 0) out vec2 local; // 0 to 1 over the sprite
layout(location = 1) flat out vec4 uv;
layout(location = 2) flat out vec4 color;
layout(location = 3) flat out uvec3 flags_image_byte;

void main() {
    Sprite sprite = push.sprites.items[gl_VertexIndex / 6];
    int corner = gl_VertexIndex % 6;
    local = vec2(0x16 >> corner & 1, 0x34 >> corner & 1);
    bool in_world = (sprite.flags & SPRITE_IN_WORLD) != 0;
    if ((sprite.flags & SPRITE_SOFT_EDGES) != 0) {
        // A pixel more on each side, for the edge to fade in.
        float view_depth = dot(sprite.corner + (sprite.across + sprite.down) * 0.5, frame.camera.forward);
        vec2 size = in_world ? vec2(length(sprite.across), length(sprite.down)) / pixel_size_at(abs(view_depth))
                             : vec2(length(sprite.across.xy), length(sprite.down.xy));
        local += (local * 2.0 - 1.0) / max(size, 1e-3);
    }
    vec3 position = sprite.corner + sprite.across * local.x + sprite.down * local.y;
    gl_Position = in_world ? frame.camera.to_clip * vec4(position, 1)
                           : vec4(position.xy / vec2(frame.size) * 2.0 - 1.0, saturate(position.z), 1);
    uv = sprite.uv;
    color = unpackUnorm4x8(sprite.color);
    flags_image_byte = uvec3(sprite.flags, sprite.image, sprite.first_byte);
}
