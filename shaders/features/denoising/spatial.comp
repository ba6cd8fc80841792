// One pass of an a-trous filter that stops at edges, and at differences larger than the noise. The last pass
// puts the picture together again.
#include "features/denoising/likeness.glsl"

PIXEL_GROUP;

PUSH(DenoiseSpatialPush) {
    SampledId source;
    SampledId guides;
    StorageId target; // 0 in the last pass, which has the rest
    SampledId albedos;
    StorageId color;
    int stride;
} push;

// Differences up to about this many deviations count as noise.
const float NOISE_DEVIATIONS = 2.0;

// One signal's filter at a pixel.
struct Filter {
    Guide guide;
    vec4 own;
    float reach; // in strides
    vec4 sum; // RGB, and variance
    float total;
};

Filter begin_filter(uvec2 guide_bits, uvec2 own_bits) {
    Guide guide = unpack_guide(guide_bits);
    vec4 own = unpack_halves(own_bits);
    // A reflection is blurred by no more than its lobe would blur it.
    float alpha = guide.roughness * guide.roughness;
    float pixels = 1.5 + 0.5 * alpha * float(frame.size.y) + (guide.roughness == 1.0 ? 1e3 : 0.0);
    return Filter(guide, own, pixels / float(push.stride), vec4(own.rgb, own.a * own.a), 1.0);
}

void add_tap(inout Filter it, uvec2 guide_bits, uvec2 bits, float strides) {
    if (!it.guide.exists || guide_bits.y == 0) return;
    Guide guide = unpack_guide(guide_bits);
    vec4 other = unpack_halves(bits);
    // Both deviations count, so that two pixels weigh each other alike and no light is lost.
    float noise = NOISE_DEVIATIONS * length(vec2(it.own.a, other.a)) + 1e-9;
    float weight = exp(-magnitude(other.rgb - it.own.rgb) / noise - unlikeness(it.guide, guide, strides * float(push.stride))
                       - strides * strides * (0.35 + 1.0 / (it.reach * it.reach)));
    it.sum += vec4(other.rgb, other.a * other.a * weight) * weight;
    it.total += weight;
}

vec4 end_filter(Filter it) {
    return vec4(it.sum.rgb, sqrt(it.sum.a)) / it.total;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside_picture(pixel)) return;
    uvec4 guides = fetch(push.guides, pixel), values = fetch(push.source, pixel);
    Filter diffuse = begin_filter(guides.xy, values.xy), glossy = begin_filter(guides.zw, values.zw);
    for (int tap = 0; tap < 9 && (diffuse.guide.exists || glossy.guide.exists); tap++) {
        ivec2 step = ivec2(tap % 3, tap / 3) - 1, at = pixel + step * push.stride;
        if (tap == 4 || !is_inside_picture(at)) continue;
        guides = fetch(push.guides, at), values = fetch(push.source, at);
        add_tap(diffuse, guides.xy, values.xy, length(vec2(step)));
        add_tap(glossy, guides.zw, values.zw, length(vec2(step)));
    }
    if (push.target != 0) {
        imageStore(rgba32ui_images[push.target], pixel, uvec4(pack_halves(end_filter(diffuse)), pack_halves(end_filter(glossy))));
        return;
    }
    uvec2 albedos = fetch(push.albedos, pixel).xy;
    vec4 certain = imageLoad(rgba16f_images[push.color], pixel);
    vec3 color = certain.rgb + end_filter(diffuse).rgb * unpack_albedo(albedos.x) + end_filter(glossy).rgb * unpack_albedo(albedos.y);
    imageStore(rgba16f_images[push.color], pixel, vec4(storable(color), certain.a));
}
