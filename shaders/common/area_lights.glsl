// Rectangular lights by linearly transformed cosines (Heitz, Dupuy, Hill and Neubelt, 2016): a matrix takes
// each lobe to Lambert's, whose integral over a polygon has a closed form.
#include "common/brdf.glsl"
#include "world/lights.glsl"

// An edge's term of Lambert's formula.
float edge_integral(vec3 from, vec3 to) {
    vec3 across = cross(from, to - from);
    float sine = length(across);
    return sine > 1e-30 ? across.z / sine * atan(sine, dot(from, to)) : 0.0;
}

// The share of a cosine lobe around +Z that a parallelogram covers.
float covered_share(vec3 center, vec3 half_u, vec3 half_v) {
    vec3 corners[4] = {center - half_u - half_v, center + half_u - half_v, center + half_u + half_v, center - half_u + half_v};
    vec3 sets = vec3(0), rises = vec3(0);
    float sum = 0.0;
    [[unroll]] for (int i = 0; i < 4; i++) {
        vec3 from = corners[i], to = corners[(i + 1) % 4];
        if ((from.z > 0.0) != (to.z > 0.0)) {
            vec3 crossing = mix(from, to, from.z / (from.z - to.z));
            if (from.z > 0.0) to = sets = crossing; else from = rises = crossing;
        }
        if (max(from.z, to.z) > 0.0) sum += edge_integral(from, to);
    }
    // The horizon closes what it has cut.
    return abs(sum + edge_integral(sets, rises)) / (2.0 * PI);
}

// Takes directions in the world to those of the cosine lobe that stands for a GGX lobe.
mat3 to_cosine_lobe(Lobe lobe, vec3 to_viewer) {
    // The lobe's widths over alpha, its skew, and the angle by which it leans from the mirror direction.
    vec4 fit = look_up(frame.environment.ltc_table, LTC_TABLE_SIZE, lobe);
    vec3 side = cross(lobe.normal, to_viewer);
    side = dot(side, side) > 1e-10 ? normalize(side) : basis_around(lobe.normal)[0];
    vec3 mirrored = reflect(-to_viewer, lobe.normal);
    vec3 axis = mirrored * cos(fit.w) + cross(side, mirrored) * sin(fit.w);
    vec3 along = cross(side, axis) - axis * (fit.z * lobe.alpha);
    return transpose(mat3(along / fit.x, side / fit.y, axis * lobe.alpha));
}

// The radiance that a surface reflects of an area light.
vec3 reflected_area_light(GpuLight light, Brdf brdf, vec3 position) {
    vec3 center = light.position - position;
    if (dot(center, light.direction) >= 0.0) return vec3(0);
    mat3 shape = mat3(center, light.tangent * light.half_size.x, cross(light.direction, light.tangent) * light.half_size.y);
    vec3 sum = vec3(0);
    // A loop, so that the integral is compiled once.
    [[dont_unroll]] for (int layer = HAS_LAYERS && brdf.back_share != vec3(0) ? -1 : 0; layer < (brdf.has_coat ? 3 : 2); layer++) {
        Lobe lobe = layer == 2 ? brdf.coat : brdf.specular;
        vec3 albedo = layer > 0 ? lobe.albedo : brdf.diffuse * (layer < 0 ? brdf.back_share : 1.0 - brdf.back_share);
        vec3 normal = layer > 0 ? lobe.normal : layer < 0 ? -brdf.normal : brdf.normal;
        // A transformed lobe leaks below the surface, where no light can come from.
        vec3 heights = normal * shape;
        if (albedo == vec3(0) || heights.x + abs(heights.y) + abs(heights.z) <= 0.0) continue;
        mat3 seen = (layer <= 0 ? transpose(basis_around(normal)) : to_cosine_lobe(lobe, brdf.to_viewer)) * shape;
        sum += albedo * covered_share(seen[0], seen[1], seen[2]);
    }
    return sum * light.intensity * range_window(light, dot(center, center));
}
