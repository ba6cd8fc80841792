// What the short and the long lines of sight share.
#include "common/background.glsl"
#include "features/tracing/lights.glsl"
#include "features/tracing/scatter.glsl"
#include "features/tracing/camera_rays/first.glsl"
#include "world/cache/cells.glsl"

// A highlight on a mirror is cut off where it is this faint, which is 3% of a white surface.
const float FAINT_HIGHLIGHT = 0.01;

// Those beyond each pixel's first.
uint further_rays = 0;

// The lights that need no sampling. Mirrors seen directly show the highlights of all that are listed.
vec3 certain_light(Brdf brdf, ShadowStart start, uint depth, uvec2 first_shadows) {
    bool is_rough = has_rough_lobes(brdf);
    uint count = is_rough || depth > 0 ? frame.trace.key_lights : frame.trace.punctual_lights;
    vec3 sum = vec3(0);
    for (uint index = 0; index < count; index++) {
        LightSample light = sample_light(index, start.position, vec2(0));
        vec3 reflected = evaluate_brdf(for_punctual_lights(brdf), light.direction);
        reflected = light.irradiance * (is_rough ? reflected : max(reflected - FAINT_HIGHLIGHT, 0.0));
        if (reflected == vec3(0)) continue;
        if (light.casts_shadows && has_shadow_rays(depth, false)) {
#ifdef CAN_TRACE
            if (!can_see(start, light.direction)) continue;
            reflected *= cast_shadow_ray(origin_towards(start, light.direction), light.direction, light.distance * 0.999);
            further_rays++;
#else
            reflected *= unpack_shadow(index == 0 ? first_shadows.x : first_shadows.y);
#endif
        }
        sum += reflected;
    }
    return sum;
}

// The one lobe that the line of sight goes on by, or 0 at a rough surface.
uint leading_lobe(Brdf brdf) {
    float diffuse = max_component(brdf.diffuse);
    if (!is_smooth(brdf.specular)) return 0;
    if (max_component(brdf.transmitted) > diffuse) return TRANSMITTED;
    return max_component(brdf.specular.albedo) > 20.0 * diffuse ? SPECULAR : 0;
}

// The lobes whose reflection would be lost if it were filtered together with the rest.
uint clear_lobes(Brdf brdf) {
    return smooth_lobes(brdf) | (brdf.has_coat && 4.0 * brdf.coat.alpha < brdf.specular.alpha ? COAT : 0);
}

// A pixel's footprint at the start of its ray.
Cone cone_of(CameraRay ray) {
    float pixel_size = frame.camera.pixel_size * frame.texture_gradient_scale / ray.stretch;
    return frame.camera.orthographic != 0 ? Cone(pixel_size, 0.0) : Cone(pixel_size * ray.start / ray.stretch, pixel_size / ray.stretch);
}

// For some lobes of a surface that is seen straight.
Guide guide_of(Surface surface, Brdf brdf, float view_depth, uint lobes) {
    bool is_coat = brdf.has_coat && lobes == COAT;
    float roughness = (lobes & DIFFUSE) != 0 && brdf.diffuse != vec3(0) ? 1.0 : sqrt(is_coat ? brdf.coat.alpha : brdf.specular.alpha);
    return Guide(true, is_coat ? brdf.coat.normal : surface.normal, view_depth, dot(surface.geometric_normal, brdf.to_viewer), roughness, 0);
}

// Black unless the cache is what the view shows.
vec3 cache_shown_at(Surface surface, vec3 direction) {
    vec3 cached;
    bool is_shown = frame.trace.shown_light == SHOWN_CACHE && read_cell(find_cell(cache_key(surface.position, surface.geometric_normal, direction)), cached);
    return is_shown ? cached : vec3(0);
}

// An image is a guide and a motion, as two halves of texels.
void store_guides(ivec2 pixel, uvec4 main_image, uvec4 side_image, vec3 main_albedo, vec3 side_albedo) {
    if (push.guides == 0) return;
    imageStore(rgba32ui_images[push.guides], pixel, uvec4(main_image.xy, side_image.xy));
    imageStore(rgba32ui_images[push.guide_motions], pixel, uvec4(main_image.zw, side_image.zw));
    imageStore(rg32ui_images[push.albedos], pixel, uvec4(pack_albedo(main_albedo), pack_albedo(side_albedo), 0, 0));
}
