// How a surface scatters light: glTF's metallic-roughness model with specular, transmission and clearcoat.
// Both renderers shade through this.
//
// A Lambert lobe lies under a GGX lobe, and both under the coat's. Each layer gets the light that those
// above it do not reflect, so a white surface reflects exactly what it is given. Directions are unit
// vectors in world space that point away from the surface, and every value includes the light's cosine.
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
};

// A surface as seen from one direction.
struct Brdf {
    vec3 to_viewer;
    vec3 normal;
    vec3 diffuse; // the Lambert lobe's albedo
    vec3 transmitted; // the share that passes through, tinted by the base colour
    Lobe specular;
    Lobe coat;
    bool has_coat;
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
    return Lobe(facing, cosine, clamp(roughness * roughness, MIN_ALPHA, 1.0), vec3(0), vec3(0), vec3(0));
}

// A lobe's albedo is `f0 * x + f90 * y`.
vec2 albedo_terms(Lobe lobe) {
    return look_up(frame.environment.albedo_table, ALBEDO_TABLE_SIZE, lobe).xy;
}

// Adds `share` of a reflector to a lobe, and returns the albedo that the whole reflector would have.
vec3 add_reflector(inout Lobe lobe, vec2 terms, vec3 f0, float f90, float share) {
    // Light that masking drops has really bounced on, and comes back tinted once more.
    vec3 regained = 1.0 + f0 * (1.0 / (terms.x + terms.y) - 1.0);
    vec3 albedo = (f0 * terms.x + f90 * terms.y) * regained;
    lobe.f0 += f0 * regained * share;
    lobe.f90 += f90 * regained * share;
    lobe.albedo += albedo * share;
    return albedo;
}

Brdf prepare_brdf(Surface surface, vec3 to_viewer) {
    Brdf brdf;
    brdf.to_viewer = to_viewer;
    brdf.normal = surface.normal;
    brdf.specular = lobe_around(surface.normal, surface.roughness, to_viewer);
    brdf.coat = brdf.specular;
    brdf.has_coat = surface.clearcoat > 0.0;
    float under_coat = 1.0;
    if (brdf.has_coat) {
        brdf.coat = lobe_around(surface.clearcoat_normal, surface.clearcoat_roughness, to_viewer);
        add_reflector(brdf.coat, albedo_terms(brdf.coat), vec3(COAT_F0), 1.0, surface.clearcoat);
        under_coat = saturate(1.0 - brdf.coat.albedo.x);
    }

    vec2 terms = albedo_terms(brdf.specular);
    float metal = under_coat * surface.metallic, dielectric = under_coat - metal;
    add_reflector(brdf.specular, terms, surface.base_color, 1.0, metal);
    vec3 gloss = add_reflector(brdf.specular, terms, surface.dielectric_f0 * surface.specular, surface.specular, dielectric);
    vec3 entering = surface.base_color * (dielectric * saturate(1.0 - max_component(gloss)));
    brdf.transmitted = entering * surface.transmission;
    brdf.diffuse = entering - brdf.transmitted;
    return brdf;
}

// The density of microfacet normals. The cross product keeps the precision that 1 - cosine^2 would lose.
float ggx_distribution(vec3 normal, vec3 half_vector, float alpha) {
    vec3 across = cross(normal, half_vector);
    float along = alpha * dot(normal, half_vector);
    float root = alpha / max(dot(across, across) + along * along, MIN_ALPHA * MIN_ALPHA);
    return root * root / PI;
}

// The cosine times (1 + 2 lambda), where lambda is Smith's.
float smith_term(float cosine, float alpha) {
    return sqrt(mix(cosine * cosine, 1.0, alpha * alpha));
}

float schlick_weight(float cosine) {
    float rest = saturate(1.0 - cosine), square = rest * rest;
    return square * square * rest;
}

vec3 half_vector_of(vec3 to_viewer, vec3 to_light) {
    vec3 sum = to_viewer + to_light;
    return sum * inversesqrt(max(dot(sum, sum), 1e-20));
}

// A lobe's value over the pdf of `sample_lobe`.
vec3 lobe_weight(Lobe lobe, vec3 to_viewer, vec3 to_light) {
    float view = lobe.view_cosine, light = saturate(dot(lobe.normal, to_light));
    float view_term = smith_term(view, lobe.alpha);
    float unshadowed = light * (view + view_term) / (light * view_term + view * smith_term(light, lobe.alpha));
    return mix(lobe.f0, lobe.f90, schlick_weight(dot(to_viewer, half_vector_of(to_viewer, to_light)))) * unshadowed;
}

// The density, per solid angle, with which `sample_lobe` gives a direction.
float lobe_pdf(Lobe lobe, vec3 to_viewer, vec3 to_light) {
    float density = ggx_distribution(lobe.normal, half_vector_of(to_viewer, to_light), lobe.alpha);
    return density / (2.0 * (lobe.view_cosine + smith_term(lobe.view_cosine, lobe.alpha)));
}

vec3 evaluate_lobe(Lobe lobe, vec3 to_viewer, vec3 to_light) {
    return lobe_weight(lobe, to_viewer, to_light) * lobe_pdf(lobe, to_viewer, to_light);
}

// Also the pdf of `sample_diffuse`.
float lambert(vec3 normal, vec3 to_light) {
    return max(dot(normal, to_light), 0.0) / PI;
}

vec3 evaluate_diffuse(Brdf brdf, vec3 to_light) {
    return brdf.diffuse * lambert(brdf.normal, to_light);
}

// The specular lobe and the coat's.
vec3 evaluate_glossy(Brdf brdf, vec3 to_light) {
    vec3 sum = evaluate_lobe(brdf.specular, brdf.to_viewer, to_light);
    if (brdf.has_coat) sum += evaluate_lobe(brdf.coat, brdf.to_viewer, to_light);
    return sum;
}

// The radiance towards the viewer for each unit of irradiance that faces the light.
vec3 evaluate_brdf(Brdf brdf, vec3 to_light) {
    return evaluate_diffuse(brdf, to_light) + evaluate_glossy(brdf, to_light);
}

// The BRDF to evaluate for point, spot and directional lights.
Brdf for_punctual_lights(Brdf brdf) {
    brdf.specular.alpha = max(brdf.specular.alpha, MIN_PUNCTUAL_ALPHA);
    brdf.coat.alpha = max(brdf.coat.alpha, MIN_PUNCTUAL_ALPHA);
    return brdf;
}

// A cosine-weighted direction from two numbers in 0..1. Its weight is `Brdf.diffuse`.
vec3 sample_diffuse(vec3 normal, vec2 random) {
    float turn = 2.0 * PI * random.x;
    return basis_around(normal) * vec3(vec2(cos(turn), sin(turn)) * sqrt(random.y), sqrt(1.0 - random.y));
}

// The normal of a microfacet that the viewer sees, by Dupuy and Benyoub's spherical caps.
vec3 sample_visible_normal(Lobe lobe, vec3 to_viewer, vec2 random) {
    mat3 basis = basis_around(lobe.normal);
    vec3 stretch = vec3(lobe.alpha, lobe.alpha, 1);
    vec3 view = normalize(vec3((to_viewer * basis).xy, lobe.view_cosine) * stretch);
    float turn = 2.0 * PI * random.x, height = (1.0 - random.y) * (1.0 + view.z), z = height - view.z;
    vec3 sum = vec3(vec2(cos(turn), sin(turn)) * sqrt(saturate(1.0 - z * z)) + view.xy, height);
    return basis * normalize_or(sum * stretch, vec3(0, 0, 1));
}

// A reflected direction. One that falls below the surface has no weight.
vec3 sample_lobe(Lobe lobe, vec3 to_viewer, vec2 random) {
    return reflect(-to_viewer, sample_visible_normal(lobe, to_viewer, random));
}
