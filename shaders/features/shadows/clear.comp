// Empties a rectangle of the atlas that the compute rasterizer draws into.
PIXEL_GROUP;

PUSH(ShadowClearPush) {
    uvec2 corner;
    uvec2 size;
    StorageId atlas;
} push;

void main() {
    uvec2 texel = gl_GlobalInvocationID.xy;
    if (all(lessThan(texel, push.size))) imageStore(r32ui_images[push.atlas], ivec2(push.corner + texel), uvec4(0));
}
