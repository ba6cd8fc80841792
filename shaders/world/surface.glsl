// From a point on a triangle to the properties of its surface. Every renderer shades through this.
#include "world/decals/apply.glsl"
#include "world/shading/hooks.glsl"

// The texels of a material's maps at a point, each in the field that it scales or bends, and 1 without a map. This comes
// before all else is loaded, since sampling needs many registers.
Surface sample_maps(TrianglePoint point, out vec2 grain) {
    point.instance = afresh(point.instance, 0);
    GpuPart part = part_of(point.instance);
    Surface it = plain_surface();
    it.base_color = it.emissive = it.specular_color = it.normal = it.clearcoat_normal = vec3(1);
    it.alpha = it.metallic = it.roughness = it.occlusion = it.specular = it.transmission = it.thickness = 1.0;
    it.clearcoat = it.clearcoat_roughness = 1.0;
    grain = vec2(1, 0);
    if (HAS_LAYERS) {
        it.sheen_color = it.diffuse_transmission_color = vec3(1);
        it.sheen_roughness = it.anisotropy = it.iridescence = it.iridescence_thickness = it.diffuse_transmission = 1.0;
    }

    // One loop, so that the sampling code is compiled once and only the maps that are present cost time.
    Coordinates at;
    uint loaded_set = ~0u, maps = part.material.value.present_maps;
    if (maps != 0) do {
        uint map = findLSB(maps), uv_set = uv_set_of(part.material, map);
        if (uv_set != loaded_set) at = coordinates_at(part.mesh, uv_set, corners_of(part.mesh, point.triangle), point);
        if (!IS_PLAIN && uv_set == UV_SET_PICTURE) {
            at.uv = point_of(placed(transform_of(point.instance), corner_positions(part.mesh, corners_of(part.mesh, point.triangle)) * shifted_weights(point))) / vec2(frame.size);
        }
        loaded_set = uv_set;
        vec4 texel = sample_map(part.material, map, at);
        if (map == MAP_BASE_COLOR) it.base_color = straightened(part.material, texel).rgb, it.alpha = texel.a;
        if (map == MAP_NORMAL) it.normal = texel.xyz;
        if (map == MAP_METALLIC_ROUGHNESS) it.roughness = texel.g, it.metallic = texel.b;
        if (map == MAP_OCCLUSION) it.occlusion = texel.r;
        if (map == MAP_EMISSIVE) it.emissive = texel.rgb;
        if (map == MAP_SPECULAR) it.specular = texel.a;
        if (map == MAP_SPECULAR_COLOR) it.specular_color = texel.rgb;
        if (map == MAP_TRANSMISSION) it.transmission = texel.r;
        if (map == MAP_THICKNESS) it.thickness = texel.g;
        if (map == MAP_CLEARCOAT) it.clearcoat = texel.r;
        if (map == MAP_CLEARCOAT_ROUGHNESS) it.clearcoat_roughness = texel.g;
        if (map == MAP_CLEARCOAT_NORMAL) it.clearcoat_normal = texel.xyz;
        if (HAS_LAYERS) {
            if (map == MAP_SHEEN_COLOR) it.sheen_color = texel.rgb;
            if (map == MAP_SHEEN_ROUGHNESS) it.sheen_roughness = texel.a;
            if (map == MAP_ANISOTROPY) grain = texel.rg * 2.0 - 1.0, it.anisotropy = texel.b;
            if (map == MAP_IRIDESCENCE) it.iridescence = texel.r;
            if (map == MAP_IRIDESCENCE_THICKNESS) it.iridescence_thickness = texel.g;
            if (map == MAP_DIFFUSE_TRANSMISSION) it.diffuse_transmission = texel.a;
            if (map == MAP_DIFFUSE_TRANSMISSION_COLOR) it.diffuse_transmission_color = texel.rgb;
        }
    } while ((maps &= maps - 1) != 0);
    return it;
}

// Scales texels by their material's factors, and fills in those that have no map.
void apply_factors(inout Surface it, MaterialPtr material) {
    it.metallic *= material.value.metallic;
    it.roughness *= material.value.roughness;
    it.specular *= material.value.specular;
    it.specular_color *= material.value.specular_color;
    it.emissive *= material.value.emissive;
    it.occlusion = mix(1.0, it.occlusion, material.value.occlusion_strength);
    it.ior = material.value.ior;
    it.transmission = IS_PLAIN ? 0.0 : it.transmission * material.value.transmission;
    it.thickness = IS_PLAIN ? 0.0 : it.thickness * material.value.thickness;
    it.absorption = IS_PLAIN ? vec3(0) : material.value.absorption;
    it.clearcoat = IS_PLAIN ? 0.0 : it.clearcoat * material.value.clearcoat;
    it.clearcoat_roughness = IS_PLAIN ? 0.0 : it.clearcoat_roughness * material.value.clearcoat_roughness;
    if (!HAS_LAYERS) return;
    it.sheen_color *= material.value.sheen_color;
    it.sheen_roughness *= material.value.sheen_roughness;
    it.anisotropy *= material.value.anisotropy;
    it.iridescence *= material.value.iridescence;
    it.iridescence_ior = material.value.iridescence_ior;
    it.iridescence_thickness = mix(material.value.iridescence_thickness_min, material.value.iridescence_thickness_max, it.iridescence_thickness);
    it.dispersion = material.value.dispersion;
    it.diffuse_transmission *= material.value.diffuse_transmission;
    it.diffuse_transmission_color *= material.value.diffuse_transmission_color;
}

// As its material and that one's shader have it. `is_lit` keeps what `response_to` needs.
Surface describe(TrianglePoint point, vec3 to_viewer, bool is_lit) {
    vec2 grain;
    Surface surface = sample_maps(point, grain);

    point.instance = afresh(point.instance, 1);
    GpuPart part = part_of(point.instance);
    MeshPtr mesh = part.mesh;
    MaterialPtr material = part.material;
    uvec3 corners = corners_of(mesh, point.triangle);
    vec3 weights = shifted_weights(point);
    mat3 positions = corner_positions(mesh, corners);
    mat2x3 edges = mat2x3(positions[1] - positions[0], positions[2] - positions[0]);
    vec3 flat_normal = normalize_or(cross(edges[0], edges[1]), vec3(0)), own_normal = flat_normal;
    WordsPtr normals = mesh.value.normals;
    if (!IS_NULL(normals)) own_normal = corner_normals(normals, corners, flat_normal) * weights;
    #define TANGENT_FOR(map) tangent_at(mesh, corners, weights, edges, \
        mat2(material.value.maps[map].linear) * coordinates_at(mesh, uv_set_of(material, map), corners, point).edges, own_normal)
    bool is_bent = has_map(material, MAP_NORMAL), is_coat_bent = !IS_PLAIN && has_map(material, MAP_CLEARCOAT_NORMAL);
    vec4 tangent = vec4(0), coat_tangent = vec4(0);
    if (is_bent) tangent = TANGENT_FOR(MAP_NORMAL);
    if (is_coat_bent) coat_tangent = TANGENT_FOR(MAP_CLEARCOAT_NORMAL);

    mat4x3 transform = transform_of(point.instance);
    mat3 linear = mat3(transform), to_world_normal = normal_matrix(linear);
    surface.position = placed(transform, positions[0]) + linear * (edges * weights.yz);
    vec3 face_normal = normalize_or(to_world_normal * flat_normal, to_viewer), normal = normalize_or(to_world_normal * own_normal, face_normal);
    surface.normal = is_bent ? bend_normal(normal, placed_tangent(linear, tangent), surface.normal, material.value.normal_scale) : normal;
    surface.clearcoat_normal =
        is_coat_bent ? bend_normal(normal, placed_tangent(linear, coat_tangent), surface.clearcoat_normal, material.value.clearcoat_normal_scale) : normal;

    apply_factors(surface, material);
    surface.thickness *= pow(abs(determinant(linear)), 1.0 / 3.0);
    surface.emissive *= values_of(point.instance).emission;
    vec4 base_color = base_color_factor(part, point.instance, corners, weights);
    surface.base_color *= base_color.rgb;
    surface.alpha *= base_color.a;
    surface.has_lods = mesh.value.has_levels != 0;
    surface.front_facing = dot(face_normal, to_viewer) >= 0.0;
    float side = surface.front_facing ? 1.0 : -1.0;
    surface.geometric_normal = face_normal * side;
    surface.normal *= side;
    surface.clearcoat_normal *= side;

    bool is_shaded = HAS_SHADERS && (part.flags & PART_SHADED) != 0;
    if (!is_shaded && !(HAS_LAYERS && surface.anisotropy > 0.0)) return surface;
    Coordinates at = coordinates_at(mesh, 0, corners, point);
    tangent = placed_tangent(linear, tangent_at(mesh, corners, weights, edges, at.edges, own_normal));
    vec3 along = normalize_or(tangent.xyz - normal * dot(normal, tangent.xyz), basis_around(normal)[0]), across = cross(normal, along) * tangent.w;
    vec2 turn = vec2(cos(material.value.anisotropy_rotation), sin(material.value.anisotropy_rotation));
    surface.anisotropy_direction = mat2x3(along, across) * (mat2(turn, -turn.y, turn.x) * grain);
    if (!is_shaded) return surface;

    ShaderSurface it;
    #define GIVE_FIELD(Type, name, low, high) it.name = surface.name;
    SURFACE_FIELDS(GIVE_FIELD)
    it.position = surface.position + frame.origin;
    it.position_dx = linear * (edges * point.weights_dx.yz), it.position_dy = linear * (edges * point.weights_dy.yz);
    it.object_position = positions * weights;
    it.geometric_normal = surface.geometric_normal, it.tangent = along * side, it.bitangent = across * side;
    it.to_viewer = to_viewer, it.front_facing = surface.front_facing;
    it.uv = at.uv + at.shift, it.uv_dx = at.gradients[0], it.uv_dy = at.gradients[1];
    at = coordinates_at(mesh, 1, corners, point);
    it.uv1 = at.uv + at.shift;
    it.color = color_at(mesh, corners, weights);
    it.data = data_of(point.instance);
    running_parameters = material.value.parameters;
    export_surface(material.value.shader, it);
    it.normal = normalize_or(it.normal, surface.normal), it.clearcoat_normal = normalize_or(it.clearcoat_normal, surface.clearcoat_normal);
    #define TAKE_FIELD(Type, name, low, high) surface.name = tamed(it.name, low, high);
    SURFACE_FIELDS(TAKE_FIELD)
    if ((part.flags & PART_TRANSMISSIVE) == 0) surface.transmission = 0.0;
    surface.responds = (part.flags & PART_RESPONDS) != 0;
    if (is_lit) responding_surface = it, responding_material = material;
    return surface;
}

// -1 while red light is followed, and 1 for blue.
float spectral_place = 0.0;

// Which of red, green and blue a pixel's rays stand for where glass disperses. Its neighbours have the other two.
uint channel_of(ivec2 pixel) {
    return (pixel.x + 2 * pixel.y + frame.trace.step % 3) % 3;
}

// `to_viewer` is a unit vector.
Surface surface_at(TrianglePoint point, vec3 to_viewer) {
    Surface surface = describe(point, to_viewer, true);
    point.instance = afresh(point.instance, 1);
    GpuPart part = part_of(point.instance);
    if (HAS_DECALS && frame.decals.count > 0) {
        mat3 corners = mat3(transform_of(point.instance)) * corner_positions(part.mesh, corners_of(part.mesh, point.triangle));
        apply_decals(surface, point.instance, mat2x3(corners[1] - corners[0], corners[2] - corners[0]) * mat2(point.weights_dx.yz, point.weights_dy.yz));
    }
    float reflectance = (surface.ior - 1.0) / (surface.ior + 1.0);
    surface.dielectric_f0 = min(reflectance * reflectance * surface.specular_color, 1.0);
    if (HAS_LAYERS) surface.ior = max(surface.ior + spectral_place * ior_spread(surface), 1.0);
    surface.alpha = (part.flags & PART_BLENDED) != 0 ? saturate(surface.alpha) : 1.0;
    surface.unlit = (part.flags & PART_UNLIT) != 0;
    if (surface.unlit && (part.flags & PART_FILTER) == 0) surface.emissive += max(surface.base_color, 0.0);
    surface.responds = surface.responds && !surface.unlit;
    // One that responds in its own way is a Lambert surface to all other light, and never so black that it gets none.
    surface.base_color = surface.unlit ? vec3(0) : clamp(surface.base_color, surface.responds ? 0.002 : 0.0, 1.0);
    if (surface.unlit || surface.responds) {
        surface.metallic = surface.specular = surface.transmission = surface.clearcoat = 0.0;
        surface.iridescence = surface.diffuse_transmission = 0.0, surface.sheen_color = vec3(0);
    }
    return surface;
}

// For what no viewer looks at, such as a shadow's shape, a shader gets the camera as its viewer.
Surface describe_unseen(TrianglePoint point) {
    MeshPtr mesh = part_of(point.instance).mesh;
    vec3 position = placed(transform_of(point.instance), corner_positions(mesh, corners_of(mesh, point.triangle)) * point.weights);
    return describe(point, frame.camera.orthographic != 0 ? -frame.camera.forward : normalize_or(frame.camera.eye - position, vec3(0, 1, 0)), false);
}

bool is_shaded(GpuPart part) {
    return HAS_SHADERS && (part.flags & PART_SHADED) != 0;
}

// The material's alpha alone.
float alpha_at(GpuPart part, TrianglePoint point) {
    if (is_shaded(part)) return describe_unseen(point).alpha;
    uvec3 corners = corners_of(part.mesh, point.triangle);
    float alpha = base_color_factor(part, point.instance, corners, shifted_weights(point)).a;
    if (!has_map(part.material, MAP_BASE_COLOR)) return alpha;
    Coordinates at = coordinates_at(part.mesh, uv_set_of(part.material, MAP_BASE_COLOR), corners, point);
    return alpha * sample_map(part.material, MAP_BASE_COLOR, at).a;
}
