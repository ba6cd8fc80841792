// The mean radiance that has been scattered before, by the sun's height and the point's. After Hillaire, each further
// order is taken to be the same share of the last.
#include "world/environment/atmosphere/model.glsl"

PIXEL_GROUP;

PUSH(AtmosphereTablePush) {
    AtmosphereModel model;
    StorageId table;
} push;

const uint DIRECTIONS = 32, STEPS = 12;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(rgba16f_images[push.table]);
    if (any(greaterThanEqual(texel, size))) return;
    vec2 place = (vec2(texel) + 0.5) / vec2(size);
    float cosine = (2.0 * place.x - 1.0) * abs(2.0 * place.x - 1.0);
    vec3 origin = vec3(0, GROUND_RADIUS + place.y * place.y * ATMOSPHERE_HEIGHT, 0), to_sun = vec3(sqrt(1.0 - cosine * cosine), cosine, 0);
    vec3 once = vec3(0), kept = vec3(0);
    for (uint index = 0; index < DIRECTIONS; index++) {
        float height = 1.0 - (2.0 * float(index) + 1.0) / DIRECTIONS, turn = 2.399963 * float(index);
        vec3 of_air, direction = vec3(cos(turn), 0, sin(turn)) * sqrt(1.0 - height * height) + vec3(0, height, 0);
        once += sky_along(push.model, 0, origin, direction, to_sun, STEPS, of_air) / DIRECTIONS;
        kept += of_air / DIRECTIONS;
    }
    imageStore(rgba16f_images[push.table], texel, vec4(once / max(1.0 - kept, 0.05) * SKY_SCALE, 1));
}
