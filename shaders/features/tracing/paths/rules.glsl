// How far a path goes, and by which lobes.
#include "features/tracing/facet.glsl"
#include "features/tracing/paths/record.glsl"
#include "features/tracing/scatter.glsl"

// After a diffuse bounce nothing is smoother than this, which keeps highlights from becoming specks.
const float DIFFUSED_ROUGHNESS = 0.35;
// A metal that is smoother shows clear images, and so goes on like a mirror.
const float SHINY_ALPHA = 0.125;
// Many paths between them cover a rough lobe, so each filters textures over only this share of it.
const float FILTERED_SHARE = 0.1;

struct Path {
    vec3 throughput;
    Cone cone;
    vec3 absorption; // of the body that it is in
    float curvature; // of the surface that it left
    float pdf; // of its last bounce
    uint media;
    float passed; // as in `PathState`
    uint lessons; // how many it has begun
    // Each bounce counts as one of these two.
    uint rough_bounces;
    uint specular_bounces;
    bool is_glossy; // it did not leave its start by the diffuse lobe
    bool is_blurred;
    bool is_diffused;
    bool is_refracted;
    bool is_reflected;
    bool is_mirrored; // its start is seen in a mirror
};

PathState pack_path(Path path) {
    uint flags = uint(path.is_glossy) | uint(path.is_blurred) << 1 | uint(path.is_diffused) << 2 | uint(path.is_refracted) << 3
               | uint(path.is_reflected) << 4 | uint(path.is_mirrored) << 5 | path.lessons << 6;
    return PathState(pack_halves(vec4(path.throughput, path.cone.spread)), path.cone.width, path.pdf, pack_halves(vec4(path.absorption, path.curvature)),
                     flags | path.rough_bounces << 8 | path.specular_bounces << 20, path.media, path.passed, 0.0);
}

Path unpack_path(PathState state) {
    vec4 first = unpack_halves(state.throughput_and_spread), second = unpack_halves(state.absorption_and_curvature);
    uint bits = state.counts_and_flags;
    return Path(first.rgb, Cone(state.width, first.a), second.rgb, second.a, state.pdf, state.media, state.passed, bits >> 6 & 3u, bits >> 8 & 0xfffu, bits >> 20,
                (bits & 1u) != 0, (bits & 2u) != 0, (bits & 4u) != 0, (bits & 8u) != 0, (bits & 16u) != 0, (bits & 32u) != 0);
}

// After a rough bounce, a path goes straight through glass. So it finds the same lights as that surface's shadow rays.
bool goes_unbent(Path path) {
    return frame.physical == 0 && path.pdf > 0.0;
}

uint bounces_of(Path path) {
    return path.rough_bounces + path.specular_bounces;
}

void roughen(inout Surface surface, Path path) {
    if (!path.is_diffused || frame.physical != 0) return;
    if (surface.transmission == 0.0) surface.roughness = max(surface.roughness, DIFFUSED_ROUGHNESS);
    surface.clearcoat_roughness = max(surface.clearcoat_roughness, DIFFUSED_ROUGHNESS);
}

// The first glossy reflection is followed even where `bounces` is 0.
bool may_follow(Lobe lobe, Path path) {
    bool may_mirror = path.specular_bounces < frame.trace.specular_bounces;
    if (is_smooth(lobe)) return may_mirror;
    if (path.rough_bounces < frame.trace.bounces) return true;
    bool is_shiny = lobe.alpha < SHINY_ALPHA && max_component(lobe.albedo) > 0.25;
    return !path.is_diffused && (!path.is_blurred || (is_shiny && may_mirror));
}

// False where all light is that of point, spot and directional lights, so that a last bounce would find none.
bool can_rays_find_light() {
    return frame.trace.has_glow != 0 || frame.environment.intensity > 0.0 || frame.trace.listed_lights > frame.trace.punctual_lights
        || frame.ambient != vec3(0) || frame.background_color.rgb != vec3(0) || frame.fog_density > 0.0;
}

// The lobes by which a path may go on. The others get direct light and the ambient term alone.
uint lobes_to_follow(Brdf brdf, Path path) {
    uint diffuse = frame.trace.gi_samples > 0 ? DIFFUSE : 0;
    if (frame.physical != 0 && bounces_of(path) == frame.trace.bounces && !can_rays_find_light()) return 0;
    if (frame.physical != 0) return ALL_LOBES & ~DIFFUSE | diffuse;
    return (path.rough_bounces < frame.trace.bounces ? diffuse : 0) | (may_follow(brdf.specular, path) ? SPECULAR : 0)
         | (may_follow(brdf.coat, path) ? COAT : 0) | (path.specular_bounces < frame.trace.specular_bounces || goes_unbent(path) ? TRANSMITTED : 0);
}

// They add up to less than 1 where a faint path may be ended (Russian roulette).
vec4 lobe_chances(Brdf brdf, uint lobes, Path path, bool is_first) {
    vec4 chances = vec4(max_component(albedo_of(brdf, lobes & DIFFUSE)), max_component(albedo_of(brdf, lobes & SPECULAR)),
                        max_component(albedo_of(brdf, lobes & COAT)), max_component(albedo_of(brdf, lobes & TRANSMITTED)));
    if (is_first) {
        // A clear reflection needs more samples than its brightness would get it, as it cannot be blurred.
        vec2 least = chances.x * mix(vec2(0.7), vec2(0.1), saturate(1.6 * sqrt(vec2(brdf.specular.alpha, brdf.coat.alpha))));
        chances.yz = max(chances.yz, min(least, chances.yz * 20.0));
    }
    float sum = dot(chances, vec4(1)), kept = frame.physical != 0 ? 32.0 : 4.0;
    if (sum <= 0.0) return vec4(0);
    return chances * ((is_first ? 1.0 : min(kept * sum * max_component(path.throughput), 1.0)) / sum);
}

// A faint path's shadow ray is sometimes saved, and counts for more when it is not.
float shadow_ray_chance(Path path) {
    return frame.physical != 0 ? 1.0 : clamp(max_component(path.throughput), 0.25, 1.0);
}

Path after_bounce(Path path, Bounce bounce, Surface surface, bool is_solid, float curvature) {
    bool crosses = dot(bounce.direction, surface.geometric_normal) < 0.0, is_rough = bounce.pdf > 0.0;
    if (is_solid) path.absorption = crosses == surface.front_facing ? surface.absorption : vec3(0);
    if (is_solid && crosses) path.media = media_beyond(path.media, surface);
    if (is_rough && path.rough_bounces < frame.trace.bounces) path.rough_bounces++; else path.specular_bounces++;
    path.is_blurred = path.is_blurred || is_rough;
    path.is_diffused = path.is_diffused || bounce.lobe == DIFFUSE;
    path.is_refracted = path.is_refracted || (crosses && is_solid);
    path.is_reflected = path.is_reflected || is_rough || (!crosses && !path.is_refracted);
    path.cone.spread += 2.0 * curvature * path.cone.width + bounce.alpha * (frame.physical != 0 ? 0.0 : FILTERED_SHARE);
    path.throughput *= bounce.weight;
    path.curvature = curvature;
    path.pdf = bounce.pdf;
    path.passed = 0.0;
    return path;
}
