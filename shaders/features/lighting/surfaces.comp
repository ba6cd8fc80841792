// Lights the G-buffer, and fills in the background.
layout(constant_id = 0) const bool AREA_LIGHTS = false;
#define HAS_AREA_LIGHTS AREA_LIGHTS
#include "common/shading.glsl"
#include "common/gbuffer.glsl"

PIXEL_GROUP;

PUSH(LightingPush) {
    Lighting lighting;
    SampledId depth;
    SampledId normal;
    SampledId material;
    SampledId material_layers;
    SampledId ambient_occlusion; // may be none
    StorageId color;
} push;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside_picture(pixel)) return;
    vec3 origin, direction;
    line_of_sight(sample_point(pixel), origin, direction);
    float depth = texelFetch(textures[push.depth], pixel, 0).x;
    if (depth == 0.0) {
        if (IS_PLAIN) imageStore(rgba16f_images[push.color], pixel, background_along(normalize(direction)));
        return;
    }
    float view_depth = view_depth_of(depth), open = 1.0;
    if (push.ambient_occlusion != 0) open = texelFetch(textures[push.ambient_occlusion], pixel, 0).x;
    uvec4 material = texelFetch(uint_textures[push.material], pixel, 0);
    if (IS_PLAIN != ((material.w & (GBUFFER_HAS_COAT | GBUFFER_HAS_MORE)) == 0)) return;
    Surface surface = unpack_surface(material, texelFetch(uint_textures[push.normal], pixel, 0).x, position_at(pixel, depth));
    if (!IS_PLAIN && (material.w & GBUFFER_HAS_COAT) != 0) unpack_layers(texelFetch(uint_textures[push.material_layers], pixel, 0), surface);
    if ((HAS_LAYERS || HAS_SHADERS) && (material.w & GBUFFER_HAS_MORE) != 0) {
        uvec4 layers = texelFetch(uint_textures[push.material_layers], pixel, 0);
        vec3 position = surface.position;
        surface = surface_at(point_seen_at(pixel, layers.y, layers.z, depth), -normalize(direction));
        surface.position = position;
    }
    vec3 radiance = imageLoad(rgba16f_images[push.color], pixel).rgb;
    radiance += reflected_light(surface, -normalize(direction), pixel, view_depth, open, push.lighting);
    imageStore(rgba16f_images[push.color], pixel, vec4(storable(through_fog(storable(radiance), view_depth * length(direction))), 1));
}
