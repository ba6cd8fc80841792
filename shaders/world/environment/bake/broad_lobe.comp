// Averages the environment's patches over a broad GGX lobe, seen along its normal, or over Lambert's.
#include "common/math.glsl"
#include "world/environment/bake/cube.glsl"
#include "world/environment/bake/patches.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

PUSH(BroadLobePush) {
    PatchesPtr patches;
    StorageId target;
    uint size; // a multiple of 8
    float alpha; // 0 for Lambert's lobe
} push;

void main() {
    vec3 normal = cube_direction(push.size);
    vec4 sum = vec4(0);
    for (uint index = 0; index < PATCH_COUNT; index++) {
        Patch light = push.patches.items[index];
        float cosine = max(dot(normal, light.direction), 0.0);
        float spread = mix(1.0, push.alpha * push.alpha, 0.5 + 0.5 * cosine);
        float unmasked = cosine / (cosine + sqrt(mix(cosine * cosine, 1.0, push.alpha * push.alpha)));
        sum += vec4(light.radiance, 1) * (light.solid_angle * (push.alpha > 0.0 ? unmasked / (spread * spread) : cosine));
    }
    imageStore(cube_images[push.target], ivec3(gl_GlobalInvocationID), sum / sum.a);
}
