// Fills the two images of blurs.glsl. A workgroup takes a tile.
#include "common/focus.glsl"
#include "common/veil.glsl"

layout(local_size_x = 64) in;

PUSH(SurveyBlursPush) {
    VeiledSurfaces surfaces;
    SampledId motion;
    float shutter;
    StorageId blurs;
    StorageId tiles;
} push;

shared vec4 of_threads[64];

vec4 joined(vec4 a, vec4 b) {
    return vec4(min(a.x, b.x), max(a.y, b.y), dot(b.zw, b.zw) > dot(a.zw, a.zw) ? b.zw : a.zw);
}

void main() {
    uint side = widest_blur(), thread = gl_LocalInvocationID.x;
    vec4 all = vec4(side, 0, 0, 0);
    for (uint index = thread; index < side * side; index += 64) {
        ivec2 pixel = ivec2(gl_WorkGroupID.xy * side + uvec2(index % side, index / side));
        if (!is_inside_picture(pixel)) continue;
        Veil veil = veil_at(push.surfaces, pixel, vec3(0));
        float view_depth = luminance(veil.tint) < 0.5 ? veil.depth : veil.end, radius = blur_at(view_depth);
        vec2 way = texelFetch(textures[push.motion], pixel, 0).xy * (push.shutter / 2.0);
        way *= min(float(side) / max(length(way), 1e-9), 1.0);
        imageStore(rgba16f_images[push.blurs], pixel, vec4(radius, min(view_depth, MAX_RADIANCE), way));
        all = joined(all, vec4(radius, abs(radius), way));
    }
    of_threads[thread] = all;
    barrier();
    if (thread != 0) return;
    for (uint other = 1; other < 64; other++) all = joined(all, of_threads[other]);
    imageStore(rgba16f_images[push.tiles], ivec2(gl_WorkGroupID.xy), all);
}
