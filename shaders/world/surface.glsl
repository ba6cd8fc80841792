// From a point on a triangle to the properties of its surface. Every renderer shades through this.
#include "world/vast.glsl"

// A point of an instance's triangle. The gradients say how its barycentric weights change across a
// pixel, or across the footprint of a ray, and choose the textures' mip levels.
struct TrianglePoint {
    uint instance;
    uint triangle;
    vec3 weights;
    vec3 weights_dx;
    vec3 weights_dy;
    vec2 shift; // of the second and third weight, kept apart since on a vast triangle the sum is too coarse for textures
};

// The point without a footprint, whose textures are read at their finest.
TrianglePoint exact_point(uint instance, uint triangle, vec2 weights) {
    return TrianglePoint(instance, triangle, vec3(1.0 - weights.x - weights.y, weights), vec3(0), vec3(0), vec2(0));
}

vec3 shifted_weights(TrianglePoint point) {
    return point.weights + vec3(-point.shift.x - point.shift.y, point.shift);
}

// Normals point to the side that the surface is seen from.
struct Surface {
    vec3 position;
    vec3 geometric_normal;
    vec3 normal;
    vec3 base_color;
    float alpha; // 1 unless the material blends
    float metallic;
    float roughness; // perceptual, as in glTF
    vec3 dielectric_f0; // before `specular` scales it
    float specular;
    vec3 emissive; // an unlit surface has its colour here, and reflects nothing
    float occlusion;
    float transmission;
    float ior;
    float thickness; // in metres, 0 for a thin wall
    vec3 absorption;
    float clearcoat;
    float clearcoat_roughness;
    vec3 clearcoat_normal;
    bool front_facing;
    bool unlit;
    bool has_lods; // so that another view may see a slightly different shape
};

// One set of texture coordinates at a point, with their gradients and the triangle's edges in them.
struct Coordinates {
    vec2 uv;
    vec2 shift;
    mat2 gradients;
    mat2 edges;
};

uvec3 corners_of(MeshPtr mesh, uint triangle) {
    return mesh.value.triangles.items[triangle];
}

mat3 corner_positions(MeshPtr mesh, uvec3 corners) {
    Vec3sPtr positions = mesh.value.positions;
    return mat3(positions.items[corners.x], positions.items[corners.y], positions.items[corners.z]);
}

// In object space, with `flat_normal` where a vertex has none.
mat3 corner_normals(WordsPtr normals, uvec3 corners, vec3 flat_normal) {
    mat3 each;
    [[unroll]] for (uint i = 0; i < 3; i++) {
        uint bits = normals.items[corners[i]];
        each[i] = mix(unpack_direction(bits), flat_normal, bvec3(bits == NO_NORMAL));
    }
    return each;
}

Coordinates coordinates_at(MeshPtr mesh, uint uv_set, uvec3 corners, TrianglePoint point) {
    Vec2sPtr uvs = mesh.value.uvs;
    uint sets = mesh.value.uv_sets, set = 1u << (uv_set & 31u);
    if (uv_set == UV_SET_PICTURE || (sets & set) == 0) return Coordinates(vec2(0), vec2(0), mat2(0), mat2(0));
    corners += bitCount(sets & set - 1) * mesh.value.vertex_count;
    vec2 first = uvs.items[corners.x];
    mat2 edges = mat2(uvs.items[corners.y] - first, uvs.items[corners.z] - first);
    return Coordinates(first + edges * point.weights.yz, edges * point.shift, edges * mat2(point.weights_dx.yz, point.weights_dy.yz), edges);
}

bool has_map(MaterialPtr material, uint map) {
    return (material.value.present_maps & 1u << map) != 0;
}

uint uv_set_of(MaterialPtr material, uint map) {
    return material.value.maps[map].sampling & 255u;
}

#define MAP_SAMPLER(map) nonuniformEXT(sampler2D(textures[nonuniformEXT(map.image)], samplers[nonuniformEXT(map.sampling >> 8 & 255u)]))

// Anisotropic filtering for a device that has none: taps along the footprint's longer side.
vec4 sample_in_taps(GpuMap map, vec2 uv, mat2 gradients) {
    vec2 size = vec2(textureSize(MAP_SAMPLER(map), 0)), lengths = vec2(length(gradients[0] * size), length(gradients[1] * size));
    if (lengths.x < lengths.y) gradients = mat2(gradients[1], gradients[0]), lengths = lengths.yx;
    uint taps = clamp(uint(min(lengths.x / max(lengths.y, 1.0), 16.0) + 0.5), 1, map.sampling >> 16);
    vec2 step = gradients[0] / taps;
    vec4 sum = vec4(0);
    for (uint tap = 0; tap < taps; tap++) sum += textureGrad(MAP_SAMPLER(map), uv + step * (tap + 0.5 - 0.5 * taps), step, gradients[1]);
    return sum / taps;
}

vec4 sample_map(MaterialPtr material, uint map, Coordinates at) {
    GpuMap it = material.value.maps[map];
    mat2 linear = mat2(it.linear), gradients = linear * at.gradients;
    vec2 uv = linear * at.uv + it.offset;
    if (at.shift != vec2(0)) {
        // Whole tiles are taken off first, unless the sampler clamps, to leave bits for the shift.
        bvec2 repeats = notEqual((it.sampling >> 8 & 255u) / uvec2(1, 3) % 3, uvec2(2));
        precise vec2 within_tiles = mix(uv, uv - 2.0 * round(uv / 2.0), repeats);
        uv = within_tiles + linear * at.shift;
    }
    if (it.sampling >> 16 > 1) return sample_in_taps(it, uv, gradients);
    return textureGrad(MAP_SAMPLER(it), uv, gradients[0], gradients[1]);
}

vec4 vertex_color(PairsPtr colors, uint vertex) {
    uvec2 halves = colors.items[vertex];
    return vec4(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y));
}

vec4 base_color_factor(GpuPart part, uvec3 corners, vec3 weights) {
    PairsPtr colors = part.mesh.value.colors;
    vec4 factor = part.material.value.base_color;
    if (IS_NULL(colors)) return factor;
    return factor * (mat3x4(vertex_color(colors, corners.x), vertex_color(colors, corners.y), vertex_color(colors, corners.z)) * weights);
}

// A texel of the base colour's map, with straight alpha.
vec4 straightened(MaterialPtr material, vec4 texel) {
    return material.value.is_premultiplied != 0 ? vec4(texel.rgb / max(texel.a, 1.0 / 512.0), texel.a) : texel;
}

// The material's alpha alone.
float alpha_at(GpuPart part, TrianglePoint point) {
    uvec3 corners = corners_of(part.mesh, point.triangle);
    float alpha = base_color_factor(part, corners, shifted_weights(point)).a;
    if (!has_map(part.material, MAP_BASE_COLOR)) return alpha;
    Coordinates at = coordinates_at(part.mesh, uv_set_of(part.material, MAP_BASE_COLOR), corners, point);
    return alpha * sample_map(part.material, MAP_BASE_COLOR, at).a;
}

// Whether the texture of a point has moved or changed since the last frame.
bool has_new_pattern(uint instance) {
    uint flags = frame.instances.items[instance].flags;
    bool has_new_part = (flags & INSTANCE_NEW_PART) != 0 && frame.instances.items[instance].moved_in_frame == frame.number;
    GpuPart part = part_of(instance);
    return has_new_part || part.mesh.value.has_new_pattern != 0 || int(part.material.value.pattern_revision - frame.seen_patterns) > 0;
}

// From where a point is to where it was in the last frame. It is exactly 0 for one at rest.
vec3 displacement_of(TrianglePoint point) {
    GpuInstance instance = frame.instances.items[point.instance];
    MeshPtr mesh = part_of(point.instance).mesh;
    bool has_moved = instance.moved_in_frame == frame.number, has_deformed = !IS_NULL(mesh.value.previous_positions);
    if (!has_moved && !has_deformed) return vec3(0);
    uvec3 corners = corners_of(mesh, point.triangle);
    Vec3sPtr earlier = has_deformed ? mesh.value.previous_positions : mesh.value.positions;
    mat3 now = corner_positions(mesh, corners), before = mat3(earlier.items[corners.x], earlier.items[corners.y], earlier.items[corners.z]);
    precise vec3 displacement = mat3(instance.transform) * ((before - now) * shifted_weights(point));
    if (has_moved) displacement += (frame.previous_transforms.items[point.instance] - instance.transform) * vec4(before * shifted_weights(point), 1);
    // A view that skips frames takes the motion of the last one to have gone on throughout.
    return displacement * frame.frames_since;
}

// Bends `normal` by a normal map's texel. `tangent` has the bitangent's sign in W.
vec3 bend_normal(vec3 normal, vec4 tangent, vec3 texel, float scale) {
    vec3 along = normalize_or(tangent.xyz - normal * dot(normal, tangent.xyz), vec3(0));
    vec3 bent = texel * 2.0 - 1.0;
    // A map of two channels has no blue.
    if (texel.z == 0.0) bent.z = sqrt(saturate(1.0 - dot(bent.xy, bent.xy)));
    bent.xy *= scale;
    return normalize_or(mat3(along, cross(normal, along) * tangent.w, normal) * bent, normal);
}

// The tangent of a mesh that has none: the way that U grows on this triangle.
vec4 triangle_tangent(mat2x3 edges, mat2 uv_edges, vec3 normal) {
    float flip = determinant(uv_edges) < 0.0 ? -1.0 : 1.0;
    vec3 along_u = normalize_or(edges * vec2(uv_edges[1].y, -uv_edges[0].y) * flip, vec3(0));
    vec3 along_v = normalize_or(edges * vec2(-uv_edges[1].x, uv_edges[0].x) * flip, vec3(0));
    // Green points up the picture, against V.
    return vec4(along_u, dot(cross(normal, along_u), along_v) < 0.0 ? 1.0 : -1.0);
}

// `to_viewer` is a unit vector.
Surface surface_at(TrianglePoint point, vec3 to_viewer) {
    mat4x3 transform = transform_of(point.instance);
    vec3 weights = shifted_weights(point);
    GpuPart part = part_of(point.instance);
    MeshPtr mesh = part.mesh;
    MaterialPtr material = part.material;
    uvec3 corners = corners_of(mesh, point.triangle);
    mat3 positions = corner_positions(mesh, corners);
    mat2x3 edges = mat2x3(positions[1] - positions[0], positions[2] - positions[0]);
    mat3 linear = mat3(transform), to_world_normal = normal_matrix(linear);

    Surface surface;
    surface.position = placed(transform, positions[0]) + linear * (edges * weights.yz);
    vec3 flat_normal = normalize_or(cross(edges[0], edges[1]), vec3(0));
    vec3 face_normal = normalize_or(to_world_normal * flat_normal, to_viewer);
    vec3 normal = face_normal;
    WordsPtr normals = mesh.value.normals;
    if (!IS_NULL(normals)) {
        normal = normalize_or(to_world_normal * (corner_normals(normals, corners, flat_normal) * weights), face_normal);
    }

    vec4 base_color = base_color_factor(part, corners, weights);
    surface.normal = surface.clearcoat_normal = normal;
    surface.metallic = material.value.metallic;
    surface.roughness = material.value.roughness;
    surface.specular = material.value.specular;
    surface.emissive = material.value.emissive;
    surface.occlusion = 1.0;
    surface.transmission = material.value.transmission;
    surface.ior = material.value.ior;
    surface.thickness = material.value.thickness * pow(abs(determinant(linear)), 1.0 / 3.0);
    surface.absorption = material.value.absorption;
    surface.clearcoat = material.value.clearcoat;
    surface.clearcoat_roughness = material.value.clearcoat_roughness;
    vec3 specular_color = material.value.specular_color;

    // One loop, so that the sampling code is compiled once and only the maps that are present cost time.
    Coordinates at;
    uint loaded_set = ~0u, maps = material.value.present_maps;
    if (maps != 0) do {
        uint map = findLSB(maps), uv_set = uv_set_of(material, map);
        if (uv_set != loaded_set) at = coordinates_at(mesh, uv_set, corners, point);
        if (uv_set == UV_SET_PICTURE) at.uv = point_of(surface.position) / vec2(frame.size);
        loaded_set = uv_set;
        vec4 texel = sample_map(material, map, at);
        if (map == MAP_NORMAL || map == MAP_CLEARCOAT_NORMAL) {
            WordsPtr tangents = mesh.value.tangents;
            vec4 tangent;
            if (IS_NULL(tangents)) {
                tangent = triangle_tangent(linear * edges, mat2(material.value.maps[map].linear) * at.edges, normal);
            } else {
                tangent = mat3x4(unpack_tangent(tangents.items[corners.x]), unpack_tangent(tangents.items[corners.y]),
                                 unpack_tangent(tangents.items[corners.z])) * weights;
                tangent = vec4(linear * tangent.xyz, (tangent.w < 0.0) != (determinant(linear) < 0.0) ? -1.0 : 1.0);
            }
            float scale = map == MAP_NORMAL ? material.value.normal_scale : material.value.clearcoat_normal_scale;
            vec3 bent = bend_normal(normal, tangent, texel.xyz, scale);
            if (map == MAP_NORMAL) surface.normal = bent; else surface.clearcoat_normal = bent;
        }
        if (map == MAP_BASE_COLOR) base_color *= straightened(material, texel);
        if (map == MAP_METALLIC_ROUGHNESS) surface.roughness *= texel.g, surface.metallic *= texel.b;
        if (map == MAP_OCCLUSION) surface.occlusion = mix(1.0, texel.r, material.value.occlusion_strength);
        if (map == MAP_EMISSIVE) surface.emissive *= texel.rgb;
        if (map == MAP_SPECULAR) surface.specular *= texel.a;
        if (map == MAP_SPECULAR_COLOR) specular_color *= texel.rgb;
        if (map == MAP_TRANSMISSION) surface.transmission *= texel.r;
        if (map == MAP_THICKNESS) surface.thickness *= texel.g;
        if (map == MAP_CLEARCOAT) surface.clearcoat *= texel.r;
        if (map == MAP_CLEARCOAT_ROUGHNESS) surface.clearcoat_roughness *= texel.g;
    } while ((maps &= maps - 1) != 0);

    float reflectance = (surface.ior - 1.0) / (surface.ior + 1.0);
    surface.dielectric_f0 = min(reflectance * reflectance * specular_color, 1.0);
    surface.base_color = saturate(base_color.rgb);
    surface.alpha = (part.flags & PART_BLENDED) != 0 ? saturate(base_color.a) : 1.0;
    surface.unlit = (part.flags & PART_UNLIT) != 0;
    if (surface.unlit) {
        surface.emissive = max(base_color.rgb, 0.0) + surface.emissive;
        surface.base_color = vec3(0);
        surface.metallic = surface.specular = surface.transmission = surface.clearcoat = 0.0;
    }
    surface.has_lods = mesh.value.has_levels != 0;
    surface.front_facing = dot(face_normal, to_viewer) >= 0.0;
    float side = surface.front_facing ? 1.0 : -1.0;
    surface.geometric_normal = face_normal * side;
    surface.normal *= side;
    surface.clearcoat_normal *= side;
    return surface;
}

// Where the line through `origin` meets a triangle's plane, as barycentric weights. `corners` and
// `origin` must be relative to the same point.
vec3 weights_along(mat3 corners, vec3 origin, vec3 direction) {
    vec3 first = corners[1] - corners[0], second = corners[2] - corners[0], offset = origin - corners[0];
    vec3 across = cross(direction, second);
    float area = dot(first, across);
    vec2 weights = vec2(dot(offset, across), dot(direction, cross(offset, first))) / area;
    return abs(area) > 1e-30 ? vec3(1.0 - weights.x - weights.y, weights) : vec3(1, 0, 0);
}

// The point of a vast triangle that the camera sees at a pixel. The weights are those of the frame's origin, and the shift leads from there.
TrianglePoint point_seen_on_plane(ivec2 pixel, uint instance, uint triangle, mat3 corners, inout float depth) {
    vec4 plane = plane_of(corners);
    mat3 seen;
    [[unroll]] for (int i = 0; i < 3; i++) {
        vec3 origin, direction;
        line_of_sight(sample_point(pixel + ivec2(i == 1, i == 2)), origin, direction);
        float view_depth = distance_to(plane, frame.camera.eye + origin, direction);
        // At the horizon, a rasterizer may give it a pixel whose line of sight passes above.
        view_depth = view_depth > frame.camera.z_near && view_depth < frame.camera.z_far ? view_depth : view_depth_of(depth);
        if (i == 0) depth = max(depth_of(view_depth), 1e-30);
        seen[i] = origin + direction * view_depth;
    }
    mat3x2 gradients = weight_gradients(corners, plane.xyz);
    TrianglePoint point = exact_point(instance, triangle, gradients * -corners[0]);
    point.shift = gradients * (frame.camera.eye + seen[0]);
    point.weights_dx.yz = gradients * (seen[1] - seen[0]);
    point.weights_dy.yz = gradients * (seen[2] - seen[0]);
    return point;
}

// The point of a triangle, line or dot that the camera sees at a pixel. `depth` is made exact where it is not.
TrianglePoint point_seen_at(ivec2 pixel, uint instance, uint triangle, inout float depth) {
    MeshPtr mesh = part_of(instance).mesh;
    mat3 corners = placed(transform_of(instance), corner_positions(mesh, corners_of(mesh, triangle)));
    mat3 from_eye = corners - mat3(frame.camera.eye, frame.camera.eye, frame.camera.eye);
    vec3 origin, direction;
    line_of_sight(sample_point(pixel), origin, direction);

    TrianglePoint point = exact_point(instance, triangle, vec2(0));
    if (mesh.value.corners == 2) {
        vec3 across = cross(from_eye[1] - from_eye[0], direction);
        float along = saturate(dot(cross(origin - from_eye[0], direction), across) / max(dot(across, across), 1e-30));
        point.weights = vec3(1.0 - along, along, 0);
    }
    if (mesh.value.corners != 3) return point;

    if (is_vast(corners)) {
        point = point_seen_on_plane(pixel, instance, triangle, corners, depth);
    } else {
        vec3 weights = weights_along(from_eye, origin, direction);
        line_of_sight(sample_point(pixel + ivec2(1, 0)), origin, direction);
        point.weights_dx = weights_along(from_eye, origin, direction) - weights;
        line_of_sight(sample_point(pixel + ivec2(0, 1)), origin, direction);
        point.weights_dy = weights_along(from_eye, origin, direction) - weights;
        // Rasterizers round their corners, so a sliver can own a pixel that lies far outside it.
        weights = max(weights, 0.0);
        point.weights = weights / (weights.x + weights.y + weights.z);
    }
    if (has_new_pattern(instance)) {
        // No history will average this sample, so it is taken as without TAA, at the pixel's centre.
        point.shift -= mat2(point.weights_dx.yz, point.weights_dy.yz) * frame.camera.jitter;
    } else {
        point.weights_dx *= frame.texture_gradient_scale;
        point.weights_dy *= frame.texture_gradient_scale;
    }
    return point;
}
