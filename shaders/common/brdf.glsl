// How a surface scatters light: glTF's metallic-roughness model with its extensions.
// Both renderers shade through this.
//
// A Lambert lobe lies under a GGX lobe, both under the sheen, and all under the coat. Each layer gets the light that those
// above it do not reflect, so a white surface reflects exactly what it is given. Directions are unit
// vectors in world space that point away from the surface, and every value includes the light's cosine.
#include "common/sheen.glsl"
#include "common/thin_film.glsl"
#include "world/surface.glsl"

const float MIN_ALPHA = 1e-4;
// A light without a size would be lost between the pixels of anything smoother.
const float MIN_PUNCTUAL_ALPHA = 0.004;
const float MIN_VIEW_COSINE = 1e-3;
const float COAT_F0 = 0.04;

// GGX with height-correlated Smith masking and Schlick's Fresnel.
struct Lobe {
    vec3 normal; // the shading normal, tilted if need be to face the viewer
    float view_cosine;
    float alpha;
    vec3 f0; // these two include the light that bounces between microfacets, and the layers above
    vec3 f90;
    vec3 albedo; // the share of uniform light that it reflects to the viewer
    vec3 grain; // the direction in which it is rougher, or 0
    vec2 alphas; // along that and across it, with `alpha` between them
};

// A surface as seen from one direction.
struct Brdf {
    vec3 to_viewer;
    vec3 normal;
    vec3 diffuse; // the albedo of all that is broad: the Lambert lobes in front and behind, and the sheen
    vec3 transmitted; // the share that passes through, tinted by the base colour
    Lobe specular;
    Lobe coat;
    bool has_coat;
    bool responds; // see `response_to`
    vec3 back_share; // of `diffuse`
    vec3 sheen_share;
    float sheen_alpha;
    float sheen_albedo; // of `sheen_value`
};

// Both tables run across by the root of the view's cosine and down by roughness, from centre to centre.
vec4 look_up(SampledId table, uint size, Lobe lobe) {
    vec2 at = sqrt(vec2(lobe.view_cosine, lobe.alpha));
    return textureLod(LINEAR(table), (at * (size - 1.0) + 0.5) / size, 0.0);
}

// A lobe that reflects nothing yet.
Lobe lobe_around(vec3 normal, float roughness, vec3 to_viewer) {
    vec3 facing = normalize_or(normal + to_viewer * max(MIN_VIEW_COSINE - dot(normal, to_viewer), 0.0), to_viewer);
    float cosine = clamp(dot(facing, to_viewer), MIN_VIEW_COSINE, 1.0);
    return Lobe(facing, cosine, clamp(roughness * roughness, MIN_ALPHA, 1.0), vec3(0), vec3(0), vec3(0), vec3(0), vec2(0));
}

bool has_grain(Lobe lobe) {
    return HAS_LAYERS && lobe.grain != vec3(0);
}

mat3 basis_of(Lobe lobe) {
    return has_grain(lobe) ? mat3(lobe.grain, cross(lobe.normal, lobe.grain), lobe.normal) : basis_around(lobe.normal);
}

// The density of microfacet normals. The cross product keeps the precision that 1 - cosine^2 would lose.
float ggx_distribution(Lobe lobe, vec3 half_vector) {
    if (has_grain(lobe)) {
        vec3 stretched = half_vector * basis_of(lobe) / vec3(lobe.alphas, 1);
        float square = max(dot(stretched, stretched), 1e-6);
        return 1.0 / (PI * lobe.alphas.x * lobe.alphas.y * square * square);
    }
    vec3 across = cross(lobe.normal, half_vector);
    float along = lobe.alpha * dot(lobe.normal, half_vector);
    float root = lobe.alpha / max(dot(across, across) + along * along, MIN_ALPHA * MIN_ALPHA);
    return root * root / PI;
}

// A direction's cosine times (1 + 2 lambda), where lambda is Smith's.
float smith_term(Lobe lobe, vec3 direction, float cosine) {
    if (has_grain(lobe)) return length(vec3((direction * basis_of(lobe)).xy * lobe.alphas, cosine));
    return sqrt(mix(cosine * cosine, 1.0, lobe.alpha * lobe.alpha));
}

// The share of the reflections off visible microfacets that leave in a direction unhindered.
float unshadowed_share(Lobe lobe, vec3 to_viewer, vec3 to_light) {
    float view = lobe.view_cosine, light = saturate(dot(lobe.normal, to_light)), view_term = smith_term(lobe, to_viewer, view);
    return light * (view + view_term) / (light * view_term + view * smith_term(lobe, to_light, light));
}

// The normal of a microfacet that the viewer sees, by Dupuy and Benyoub's spherical caps.
vec3 sample_visible_normal(Lobe lobe, vec3 to_viewer, vec2 random) {
    mat3 basis = basis_of(lobe);
    vec3 stretch = vec3(has_grain(lobe) ? lobe.alphas : vec2(lobe.alpha), 1);
    vec3 view = normalize(vec3((to_viewer * basis).xy, lobe.view_cosine) * stretch);
    float turn = 2.0 * PI * random.x, height = (1.0 - random.y) * (1.0 + view.z), z = height - view.z;
    vec3 sum = vec3(vec2(cos(turn), sin(turn)) * sqrt(saturate(1.0 - z * z)) + view.xy, height);
    return basis * normalize_or(sum * stretch, vec3(0, 0, 1));
}

// A lobe's albedo is `f0 * x + f90 * y`. With a grain it has too many dimensions for a table, and is summed on the spot.
vec2 albedo_terms(Lobe lobe, vec3 to_viewer) {
    if (!has_grain(lobe)) return look_up(frame.environment.albedo_table, ALBEDO_TABLE_SIZE, lobe).xy;
    const uint SAMPLES = 34;
    vec2 sum = vec2(1e-4, 0);
    [[dont_unroll]] for (uint i = 0; i < SAMPLES; i++) {
        vec3 normal = sample_visible_normal(lobe, to_viewer, vec2(fract(0.618034 * i), (i + 0.5) / SAMPLES));
        float weight = schlick_weight(dot(normal, to_viewer));
        sum += vec2(1.0 - weight, weight) * unshadowed_share(lobe, to_viewer, reflect(-to_viewer, normal));
    }
    return sum / SAMPLES;
}

// Adds `share` of a reflector to a lobe, and returns the albedo that the whole reflector would have.
vec3 add_reflector(inout Lobe lobe, vec2 terms, vec3 f0, vec3 f90, float share) {
    // Light that masking drops has really bounced on, and comes back tinted once more.
    vec3 regained = 1.0 + f0 * (1.0 / (terms.x + terms.y) - 1.0);
    vec3 albedo = (f0 * terms.x + f90 * terms.y) * regained;
    lobe.f0 += f0 * regained * share;
    lobe.f90 += f90 * regained * share;
    lobe.albedo += albedo * share;
    return albedo;
}

// What a surface's film makes of a reflectance, at the viewer's angle.
vec3 through_film(Surface surface, float cosine, vec3 f0, vec3 reflectance) {
    if (!HAS_LAYERS || surface.iridescence == 0.0 || surface.iridescence_thickness == 0.0) return reflectance;
    return mix(reflectance, film_reflectance(cosine, surface.iridescence_ior, surface.iridescence_thickness, f0), surface.iridescence);
}

Brdf prepare_brdf(Surface surface, vec3 to_viewer) {
    Brdf brdf;
    brdf.to_viewer = to_viewer;
    brdf.normal = surface.normal;
    brdf.specular = lobe_around(surface.normal, surface.roughness, to_viewer);
    brdf.coat = brdf.specular;
    brdf.has_coat = surface.clearcoat > 0.0;
    brdf.responds = HAS_SHADERS && surface.responds;
    float under = 1.0, cosine = brdf.specular.view_cosine;
    if (brdf.has_coat) {
        brdf.coat = lobe_around(surface.clearcoat_normal, surface.clearcoat_roughness, to_viewer);
        add_reflector(brdf.coat, albedo_terms(brdf.coat, to_viewer), vec3(COAT_F0), vec3(1), surface.clearcoat);
        under = saturate(1.0 - brdf.coat.albedo.x);
    }

    vec3 sheen = vec3(0);
    brdf.sheen_alpha = brdf.sheen_albedo = 1.0;
    if (HAS_LAYERS && surface.sheen_color != vec3(0)) {
        Lobe lobe = brdf.specular;
        brdf.sheen_alpha = lobe.alpha = max(surface.sheen_roughness * surface.sheen_roughness, MIN_SHEEN_ALPHA);
        brdf.sheen_albedo = max(look_up(frame.environment.sheen_table, SHEEN_TABLE_SIZE, lobe).x, 1e-4);
        // At grazing angles the fit gives back more than it gets.
        sheen = surface.sheen_color * (under * min(brdf.sheen_albedo, 1.0));
        under -= max_component(sheen);
    }
    if (HAS_LAYERS && surface.anisotropy > 0.0) {
        vec3 normal = brdf.specular.normal;
        brdf.specular.grain = normalize_or(cross(cross(normal, surface.anisotropy_direction), normal), basis_around(normal)[0]);
        brdf.specular.alphas = max(vec2(mix(brdf.specular.alpha, 1.0, surface.anisotropy * surface.anisotropy), brdf.specular.alpha), MIN_PUNCTUAL_ALPHA);
        brdf.specular.alpha = max(sqrt(brdf.specular.alphas.x * brdf.specular.alphas.y), MIN_PUNCTUAL_ALPHA);
    }

    vec2 terms = albedo_terms(brdf.specular, to_viewer);
    float metal = under * surface.metallic, dielectric = under - metal;
    mat2x3 of_metal = mat2x3(surface.base_color, vec3(1)), of_dielectric = mat2x3(surface.dielectric_f0, vec3(1)) * surface.specular;
    if (HAS_LAYERS && surface.iridescence > 0.0) {
        // A film's colours hold at both ends of Schlick's curve.
        [[unroll]] for (int end = 0; end < 2; end++) {
            of_metal[end] = through_film(surface, cosine, surface.base_color, of_metal[end]);
            if (surface.specular > 0.0) of_dielectric[end] = through_film(surface, cosine, surface.dielectric_f0, of_dielectric[end]);
        }
    }
    add_reflector(brdf.specular, terms, of_metal[0], of_metal[1], metal);
    float entering = dielectric * saturate(1.0 - max_component(add_reflector(brdf.specular, terms, of_dielectric[0], of_dielectric[1], dielectric)));
    brdf.transmitted = surface.base_color * entering * surface.transmission;
    brdf.diffuse = surface.base_color * entering - brdf.transmitted;
    brdf.back_share = brdf.sheen_share = vec3(0);
    if (HAS_LAYERS) {
        vec3 back = surface.diffuse_transmission_color * (entering * (1.0 - surface.transmission) * surface.diffuse_transmission);
        brdf.diffuse = brdf.diffuse * (1.0 - surface.diffuse_transmission) + back + sheen;
        brdf.back_share = back / max(brdf.diffuse, 1e-20), brdf.sheen_share = sheen / max(brdf.diffuse, 1e-20);
    }
    return brdf;
}

vec3 half_vector_of(vec3 to_viewer, vec3 to_light) {
    vec3 sum = to_viewer + to_light;
    return sum * inversesqrt(max(dot(sum, sum), 1e-20));
}

// A lobe's value over the pdf of `sample_lobe`.
vec3 lobe_weight(Lobe lobe, vec3 to_viewer, vec3 to_light) {
    return mix(lobe.f0, lobe.f90, schlick_weight(dot(to_viewer, half_vector_of(to_viewer, to_light)))) * unshadowed_share(lobe, to_viewer, to_light);
}

// The density, per solid angle, with which `sample_lobe` gives a direction.
float lobe_pdf(Lobe lobe, vec3 to_viewer, vec3 to_light) {
    float density = ggx_distribution(lobe, half_vector_of(to_viewer, to_light));
    return density / (2.0 * (lobe.view_cosine + smith_term(lobe, to_viewer, lobe.view_cosine)));
}

vec3 evaluate_lobe(Lobe lobe, vec3 to_viewer, vec3 to_light) {
    return lobe_weight(lobe, to_viewer, to_light) * lobe_pdf(lobe, to_viewer, to_light);
}

// Also the pdf of `sample_diffuse`.
float lambert(vec3 normal, vec3 to_light) {
    return max(dot(normal, to_light), 0.0) / PI;
}

// The chance that a diffuse bounce leaves by the back.
float back_chance(Brdf brdf) {
    return HAS_LAYERS ? dot(brdf.back_share, brdf.diffuse) / max(dot(brdf.diffuse, vec3(1)), 1e-20) : 0.0;
}

float diffuse_pdf(Brdf brdf, vec3 to_light) {
    return mix(lambert(brdf.normal, to_light), lambert(-brdf.normal, to_light), back_chance(brdf));
}

vec3 evaluate_diffuse(Brdf brdf, vec3 to_light) {
    if (!HAS_LAYERS) return brdf.diffuse * lambert(brdf.normal, to_light);
    vec3 shape = max(1.0 - brdf.back_share - brdf.sheen_share, 0.0) * lambert(brdf.normal, to_light) + brdf.back_share * lambert(-brdf.normal, to_light);
    if (brdf.sheen_share != vec3(0)) {
        vec2 cosines = brdf.specular.normal * mat2x3(to_light, half_vector_of(brdf.to_viewer, to_light));
        shape += brdf.sheen_share * (sheen_value(brdf.sheen_alpha, brdf.specular.view_cosine, cosines.x, cosines.y) / brdf.sheen_albedo);
    }
    return brdf.diffuse * shape;
}

// The specular lobe and the coat's.
vec3 evaluate_glossy(Brdf brdf, vec3 to_light) {
    vec3 sum = evaluate_lobe(brdf.specular, brdf.to_viewer, to_light);
    if (brdf.has_coat) sum += evaluate_lobe(brdf.coat, brdf.to_viewer, to_light);
    return sum;
}

// The radiance towards the viewer for each unit of irradiance that faces a point, spot or directional light.
vec3 evaluate_brdf(Brdf brdf, vec3 to_light) {
    if (brdf.responds) return response_to(to_light);
    return evaluate_diffuse(brdf, to_light) + evaluate_glossy(brdf, to_light);
}

// The BRDF to evaluate for point, spot and directional lights.
Brdf for_punctual_lights(Brdf brdf) {
    brdf.specular.alpha = max(brdf.specular.alpha, MIN_PUNCTUAL_ALPHA);
    brdf.coat.alpha = max(brdf.coat.alpha, MIN_PUNCTUAL_ALPHA);
    return brdf;
}

// A cosine-weighted direction from two numbers in 0..1.
vec3 sample_diffuse(vec3 normal, vec2 random) {
    float turn = 2.0 * PI * random.x;
    return basis_around(normal) * vec3(vec2(cos(turn), sin(turn)) * sqrt(random.y), sqrt(1.0 - random.y));
}

// A reflected direction. One that falls below the surface has no weight.
vec3 sample_lobe(Lobe lobe, vec3 to_viewer, vec2 random) {
    return reflect(-to_viewer, sample_visible_normal(lobe, to_viewer, random));
}
