// Where glass disperses, each pixel has followed one of red, green and blue. It takes the others from its neighbours.
#include "common/shown.glsl"
#include "world/surface.glsl"

PIXEL_GROUP;

PUSH(DispersionPush) {
    SampledId source;
    SampledId instance;
    StorageId target;
} push;

bool is_dispersed(ivec2 pixel) {
    uint slot;
    if (!is_inside_picture(pixel) || !find_shown(texelFetch(uint_textures[push.instance], pixel, 0).x, slot)) return false;
    return (part_of(slot).flags & PART_DISPERSIVE) != 0;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside_picture(pixel)) return;
    vec4 color = texelFetch(textures[push.source], pixel, 0);
    if (is_dispersed(pixel)) {
        vec3 sum = color.rgb * 1e-4, weights = vec3(1e-4);
        const ivec2 STEPS[5] = {{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}};
        for (uint i = 0; i < 5; i++) {
            if (!is_dispersed(pixel + STEPS[i])) continue;
            vec3 weight = vec3(equal(uvec3(channel_of(pixel + STEPS[i])), uvec3(0, 1, 2)));
            sum += weight * texelFetch(textures[push.source], pixel + STEPS[i], 0).rgb;
            weights += weight;
        }
        color.rgb = sum / weights;
    }
    imageStore(rgba16f_images[push.target], pixel, color);
}
