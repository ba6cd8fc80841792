// Temporal anti-aliasing at the size that was rendered.
#include "features/anti_aliasing/blending.glsl"

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside_picture(pixel)) return;
    vec4 color = texelFetch(textures[push.color], pixel, 0);
    blend(pixel, pixel, color, 1.0, color);
}
