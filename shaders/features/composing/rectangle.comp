// Lays a view's finished picture over a rectangle of the renderer's. Both have straight alpha.
PIXEL_GROUP;

PUSH(RectanglePush) {
    uvec2 corner;
    uvec2 size;
    SampledId source;
    StorageId target;
} push;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), at = pixel + ivec2(push.corner);
    if (any(greaterThanEqual(uvec2(pixel), push.size))) return;
    vec4 over = texelFetch(textures[push.source], pixel, 0), below = imageLoad(rgba8_images[push.target], at);
    float alpha = mix(below.a, 1.0, over.a);
    imageStore(rgba8_images[push.target], at, vec4(mix(below.rgb, over.rgb, over.a / max(alpha, 1e-6)), alpha));
}
