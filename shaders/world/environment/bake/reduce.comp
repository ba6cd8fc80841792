// Makes a panorama's next mip level. It averages by solid angle, so no light is lost at any size.
#include "common/math.glsl"

PIXEL_GROUP;

PUSH(ReducePanoramaPush) {
    StorageId source;
    StorageId target;
    uvec2 source_size;
    uvec2 size;
} push;

void main() {
    uvec2 texel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(texel, push.size))) return;
    vec2 ratio = vec2(push.source_size) / vec2(push.size);
    vec2 low = texel * ratio, high = min((texel + 1) * ratio, vec2(push.source_size));
    vec4 sum = vec4(0);
    for (float y = floor(low.y); y < high.y; y++) {
        float height = (min(y + 1.0, high.y) - max(y, low.y)) * max(sin((y + 0.5) * PI / push.source_size.y), 1e-6);
        for (float x = floor(low.x); x < high.x; x++) {
            sum += vec4(imageLoad(rgba16f_images[push.source], ivec2(x, y)).rgb, 1) * (height * (min(x + 1.0, high.x) - max(x, low.x)));
        }
    }
    imageStore(rgba16f_images[push.target], ivec2(texel), sum / sum.a);
}
