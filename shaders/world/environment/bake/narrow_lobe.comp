// Averages the environment over a narrow GGX lobe, as a sum of blurred copies.
//
// GGX's slopes follow Student's t distribution, which is a mixture of Gaussians whose precisions are
// distributed exponentially. Each copy stands for an octave of their widths.
#include "world/environment/bake/cube.glsl"
#include "world/environment/panorama.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

PUSH(NarrowLobePush) {
    SampledId blurs[5]; // the first as wide as the lobe's core, and each next one twice as wide
    uint blur_count;
    StorageId target;
    uint size; // a multiple of 8
    float alpha;
} push;

// Bilinear, across the poles too.
vec3 tap(SampledId image, vec2 point, vec2 size) {
    vec3 radiance = textureLod(PANORAMA(image), point / size, 0.0).rgb;
    float beyond = saturate(0.5 - min(point.y, size.y - point.y));
    return beyond > 0.0 ? mix(radiance, textureLod(PANORAMA(image), point / size + vec2(0.5, 0), 0.0).rgb, beyond) : radiance;
}

// A cubic B-spline from four bilinear taps.
vec3 smoothly(SampledId image, vec2 uv) {
    vec2 size = vec2(textureSize(textures[image], 0)), base = floor(uv * size - 0.5) + 0.5, t = uv * size - base, s = 1.0 - t;
    vec2 outer_low = s * s * s / 6.0, outer_high = t * t * t / 6.0;
    vec2 low_weight = outer_low + (2.0 / 3.0 - t * t * (1.0 - t / 2.0)), high_weight = 1.0 - low_weight;
    vec2 low = base - outer_low / low_weight, high = base + 1.0 + outer_high / high_weight;
    vec3 sum = vec3(0);
    [[dont_unroll]] for (int corner = 0; corner < 4; corner++) {
        bvec2 is_high = bvec2(corner & 1, corner & 2);
        vec2 weight = mix(low_weight, high_weight, is_high);
        sum += tap(image, mix(low, high, is_high), size) * (weight.x * weight.y);
    }
    return sum;
}

void main() {
    vec2 uv = panorama_uv(cube_direction(push.size));
    vec4 sum = vec4(0);
    float narrower = 0.0, width = push.alpha;
    for (uint octave = 0; octave < push.blur_count; octave++, width *= 2.0) {
        // The share of the lobe in this octave and those before it. The light's cosine trims wide ones.
        float share = exp(-0.753 * (push.alpha / width) * (push.alpha / width));
        sum += vec4(smoothly(push.blurs[octave], uv), 1) * ((share - narrower) * exp(-1.2 * width * width));
        narrower = share;
    }
    imageStore(cube_images[push.target], ivec3(gl_GlobalInvocationID), sum / sum.a);
}
