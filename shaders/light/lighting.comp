// Lights the G-buffer, and fills in the background.
layout(constant_id = 0) const bool AREA_LIGHTS = false;
#define HAS_AREA_LIGHTS AREA_LIGHTS
#include "light/shading.glsl"
#include "raster/gbuffer.glsl"

PIXEL_GROUP;

PUSH(LightingPush) {
    WordsPtr light_cells;
    SampledId depth;
    SampledId normal;
    SampledId material;
    StorageId color;
} push;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside_picture(pixel)) return;
    vec3 origin, direction;
    line_of_sight(sample_point(pixel), origin, direction);
    float depth = texelFetch(textures[push.depth], pixel, 0).x;
    if (depth == 0.0) {
        imageStore(rgba16f_images[push.color], pixel, background_along(normalize(direction)));
        return;
    }
    float view_depth = view_depth_of(depth), open = 1.0;
    if (frame.ambient_occlusion != 0) open = texelFetch(textures[frame.ambient_occlusion], pixel, 0).x;
    uvec4 material = texelFetch(uint_textures[push.material], pixel, 0);
    Surface surface = unpack_surface(material, texelFetch(uint_textures[push.normal], pixel, 0).x, position_at(pixel, depth));
    vec3 radiance = imageLoad(rgba16f_images[push.color], pixel).rgb;
    radiance += reflected_light(surface, -normalize(direction), pixel, view_depth, open, push.light_cells);
    imageStore(rgba16f_images[push.color], pixel, vec4(storable(through_fog(storable(radiance), view_depth * length(direction))), 1));
}
