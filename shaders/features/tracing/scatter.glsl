// The shared BRDF as four lobes that a path can take, with what only rays need: refraction and mirrors.
#include "common/brdf.glsl"
#include "features/tracing/media.glsl"

const uint DIFFUSE = 1, SPECULAR = 2, COAT = 4, TRANSMITTED = 8, ALL_LOBES = 15;
// A lobe this narrow is a perfect mirror.
const float SMOOTH_ALPHA = 0.003;

struct Scatter {
    Brdf brdf;
    vec3 tint; // the part of `brdf.transmitted` that is the glass's colour
    float eta; // the index of refraction on the viewer's side over that beyond; 1 for a thin wall
    bool is_solid;
    bool reflects_inside; // rough glass from within, where each microfacet reflects or refracts
};

bool is_smooth(Lobe lobe) {
    return lobe.alpha < SMOOTH_ALPHA;
}

// The share that an interface reflects: 1 past the critical angle.
float fresnel(float cosine, float eta) {
    float beyond_squared = 1.0 - eta * eta * (1.0 - cosine * cosine);
    if (beyond_squared <= 0.0) return 1.0;
    float beyond = sqrt(beyond_squared);
    vec2 amplitudes = vec2(eta * cosine - beyond, cosine - eta * beyond) / vec2(eta * cosine + beyond, cosine + eta * beyond);
    return dot(amplitudes, amplitudes) / 2.0;
}

// Without `glass_reflects`, smooth glass passes all that it can. With `is_unbent`, a solid's faces act as thin walls.
Scatter prepare_scatter(Surface surface, vec3 to_viewer, uint media, bool glass_reflects, bool is_unbent) {
    Scatter scatter;
    bool is_glass = surface.transmission > 0.0, is_polished = surface.roughness * surface.roughness < SMOOTH_ALPHA;
    bool is_body = is_glass && surface.thickness > 0.0;
    scatter.is_solid = is_body && !is_unbent;
    bool is_inside = scatter.is_solid && !surface.front_facing;
    float eta = scatter.is_solid ? eta_at(media, surface) : 1.0 / surface.ior, specular = surface.specular;
    if (scatter.is_solid && media != 0) surface.dielectric_f0 *= fresnel(1.0, eta) / max(fresnel(1.0, surface.ior), 1e-9);
    scatter.eta = scatter.is_solid ? eta : 1.0;
    scatter.reflects_inside = is_inside && !is_polished;
    if (is_inside || (is_glass && is_polished)) surface.specular = 0.0;
    scatter.brdf = prepare_brdf(surface, to_viewer);

    // A body tints light once, which is by the root at each of its two faces.
    scatter.tint = is_body ? sqrt(surface.base_color) : surface.base_color;
    if (is_body) scatter.brdf.transmitted /= max(scatter.tint, 1e-6);
    if (is_glass && is_polished) {
        // Fresnel's own formula, which Schlick's misses near the critical angle, under the material's tint.
        float exact = fresnel(scatter.brdf.specular.view_cosine, eta), head_on = fresnel(1.0, eta);
        vec3 reflected = mix(surface.dielectric_f0, vec3(1), saturate((exact - head_on) / (1.0 - head_on))) * specular;
        reflected = through_film(surface, scatter.brdf.specular.view_cosine, surface.dielectric_f0, reflected) * float(glass_reflects);
        if (exact >= 1.0) reflected = vec3(1);
        float entering = 1.0 - max_component(reflected);
        reflected *= (1.0 - surface.metallic) * (scatter.brdf.has_coat ? saturate(1.0 - scatter.brdf.coat.albedo.x) : 1.0);
        scatter.brdf.specular.albedo += reflected;
        scatter.brdf.specular.f0 += reflected;
        scatter.brdf.specular.f90 += reflected;
        scatter.brdf.diffuse *= entering;
        scatter.brdf.transmitted *= entering;
    }
    return scatter;
}

// The share of uniform light that some of the lobes scatter.
vec3 albedo_of(Brdf brdf, uint lobes) {
    vec3 sum = vec3(0);
    if ((lobes & DIFFUSE) != 0) sum += brdf.diffuse;
    if ((lobes & SPECULAR) != 0) sum += brdf.specular.albedo;
    if ((lobes & COAT) != 0 && brdf.has_coat) sum += brdf.coat.albedo;
    if ((lobes & TRANSMITTED) != 0) sum += brdf.transmitted;
    return sum;
}

// Of the lobes that reflect, those that are mirrors.
uint smooth_lobes(Brdf brdf) {
    return (is_smooth(brdf.specular) ? SPECULAR : 0) | (brdf.has_coat && is_smooth(brdf.coat) ? COAT : 0);
}

// Whether more than mirrors and glass is there for a light to shine on.
bool has_rough_lobes(Brdf brdf) {
    return albedo_of(brdf, (DIFFUSE | SPECULAR | COAT) & ~smooth_lobes(brdf)) != vec3(0);
}

void keep_lobes(inout Brdf brdf, uint lobes) {
    if ((lobes & DIFFUSE) == 0) brdf.diffuse = vec3(0);
    if ((lobes & SPECULAR) == 0) brdf.specular.f0 = brdf.specular.f90 = brdf.specular.albedo = vec3(0);
    if ((lobes & COAT) == 0) brdf.has_coat = false;
    if ((lobes & TRANSMITTED) == 0) brdf.transmitted = vec3(0);
}

// A bent normal can send a ray to the wrong side of its triangle. This mirrors it back.
vec3 on_side(vec3 direction, vec3 side) {
    return dot(direction, side) > 0.0 ? direction : reflect(direction, side);
}

vec3 mirrored(Lobe lobe, vec3 to_viewer, vec3 geometric_normal) {
    return on_side(reflect(-to_viewer, lobe.normal), geometric_normal);
}

vec3 refracted(Scatter scatter, vec3 normal, vec3 geometric_normal) {
    return on_side(normalize_or(refract(-scatter.brdf.to_viewer, normal, scatter.eta), -normal), -geometric_normal);
}

// What the body that a ray has just crossed absorbs per metre. A back face of glass tells for itself, which
// also serves a ray that began inside.
vec3 absorption_before(Surface surface, vec3 entered) {
    return surface.transmission > 0.0 && surface.thickness > 0.0 && !surface.front_facing ? surface.absorption : entered;
}

// What a surface emits towards a ray. A single-sided one emits from its front alone.
vec3 emission_of(Surface surface, uint instance) {
    return surface.front_facing || (part_of(instance).flags & PART_DOUBLE_SIDED) != 0 ? surface.emissive : vec3(0);
}

struct Bounce {
    uint lobe; // 0 when the path ends
    vec3 direction;
    vec3 weight;
    float pdf; // per solid angle, the lobe's chance included; 0 where no light sample could find the way
    float alpha;
};

// `chances` are those of the four lobes in order, and `choice` picks among them.
Bounce sample_bounce(Scatter scatter, vec3 geometric_normal, vec4 chances, vec2 choice, vec2 random) {
    Brdf brdf = scatter.brdf;
    float at = min(choice.x, 0.999999), second = chances.x + chances.y;
    uint index = uint(at >= chances.x) + uint(at >= second) + uint(at >= second + chances.z);
    float chance = index == 0 ? chances.x : index == 1 ? chances.y : index == 2 ? chances.z : chances.w;
    if (chance <= 0.0) return Bounce(0, vec3(0), vec3(0), 0.0, 0.0);

    Lobe lobe = brdf.specular;
    if (index == 2) lobe = brdf.coat;
    Bounce bounce = Bounce(1u << index, vec3(0), vec3(0), 0.0, lobe.alpha);
    vec3 normal = index == 0 || is_smooth(lobe) ? lobe.normal : sample_visible_normal(lobe, brdf.to_viewer, random);
    vec3 reflection = reflect(-brdf.to_viewer, normal);
    if (bounce.lobe == DIFFUSE) {
        float side = choice.y < back_chance(brdf) ? -1.0 : 1.0;
        bounce = Bounce(DIFFUSE, sample_diffuse(brdf.normal * side, random), brdf.diffuse, 0.0, 1.0);
        bounce.pdf = max(diffuse_pdf(brdf, bounce.direction), 1e-9);
        if (HAS_LAYERS) bounce.weight = evaluate_diffuse(brdf, bounce.direction) / bounce.pdf, geometric_normal *= side;
    } else if (bounce.lobe == TRANSMITTED) {
        bounce.weight = brdf.transmitted;
        if (scatter.reflects_inside && choice.y < fresnel(saturate(dot(normal, brdf.to_viewer)), scatter.eta)) {
            bounce.direction = on_side(reflection, geometric_normal);
            bounce.weight /= max(scatter.tint, 1e-6);
        } else {
            // A thin wall spreads light as it does its reflection, mirrored to the far side.
            bounce.direction = scatter.is_solid ? refracted(scatter, normal, geometric_normal)
                                                : on_side(reflect(reflection, lobe.normal), -geometric_normal);
        }
    } else if (is_smooth(lobe)) {
        bounce.direction = on_side(reflection, geometric_normal);
        bounce.weight = lobe.albedo;
    } else {
        bounce.direction = reflection;
        bounce.weight = lobe_weight(lobe, brdf.to_viewer, reflection);
        bounce.pdf = lobe_pdf(lobe, brdf.to_viewer, reflection);
    }
    bounce.weight /= chance;
    bounce.pdf *= chance;
    if (bounce.pdf > 0.0 && dot(bounce.direction, geometric_normal) <= 0.0) bounce.lobe = 0;
    return bounce;
}
