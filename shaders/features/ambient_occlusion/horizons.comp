// Ground-truth ambient occlusion (Jimenez, Wu, Pesce and Jarabo, 2016): finds the two horizons in slices
// through the line of sight, and integrates the cosine between them.
#include "features/ambient_occlusion/packing.glsl"

PIXEL_GROUP;

layout(constant_id = 0) const uint SLICES = 1;
layout(constant_id = 1) const uint STEPS = 1;

PUSH(SsaoPush) {
    FloatsPtr depths;
    WordsPtr target;
    SampledId normal;
    float radius;
    uint seed;
} push;

// Of the picture's height. Nearby surfaces would otherwise spread their samples over all of it.
const float MAX_REACH = 0.3;
// Occluders fade out over this last share of the radius.
const float FADE = 0.3;

// The cosine-weighted measure from the line of sight to a horizon, on the side that the normal leans to by
// `lean`, a sine and a cosine.
float arc_integral(float horizon_cosine, vec2 lean) {
    float sine_squared = saturate(1.0 - horizon_cosine * horizon_cosine);
    return lean.y * sine_squared + lean.x * (acos(clamp(horizon_cosine, -1.0, 1.0)) - sqrt(sine_squared) * horizon_cosine);
}

// A turn of the slices and an offset of the steps, both spread evenly over each tile.
vec2 pattern_at(ivec2 pixel) {
    uvec2 cell = uvec2(pixel) % SSAO_TILE;
    uint mixed = cell.x ^ cell.y, order = (mixed & 1) << 3 | (cell.y & 1) << 2 | mixed & 2 | cell.y >> 1;
    return fract((vec2(order, order * 7 % 16) + 0.5) / 16.0 + vec2(0.7548777, 0.5698403) * push.seed);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside_picture(pixel)) return;
    FloatsPtr depths = push.depths;
    uvec2 size = frame.size;
    float view_depth = depths.items[index_of(pixel)];
    if (view_depth == NO_SURFACE) {
        push.target.items[index_of(pixel)] = 0;
        return;
    }
    // View space has X to the right, Y down and Z ahead. `across` is X and Y at a view depth of 1.
    vec2 per_pixel = 2.0 * frame.camera.half_extent / vec2(size), across = sample_point(pixel) * per_pixel - frame.camera.half_extent;
    vec2 spread = frame.camera.orthographic != 0 ? vec2(0, 1) : vec2(1, 0);
    vec3 position = vec3(across * (spread.x * view_depth + spread.y), view_depth);
    vec3 to_viewer = frame.camera.orthographic != 0 ? vec3(0, 0, -1) : -normalize(position);
    vec3 normal = unpack_direction(texelFetch(uint_textures[push.normal], pixel, 0).x) * mat3(frame.camera.right, -frame.camera.up, frame.camera.forward);
    normal = normalize(normal + to_viewer * max(0.02 - dot(normal, to_viewer), 0.0));
    float pixel_size = pixel_size_at(position.z), reach = min(push.radius / pixel_size, MAX_REACH * frame.size.y);
    float fade_rate = 1.0 / (reach * pixel_size * FADE);
    vec2 pattern = pattern_at(pixel);

    // The sums of what is open, and of what would be on a bare plane. Their ratio is exact there.
    float open = 1e-6, bare = 1e-6;
    mat2x3 axes;
    axes[0] = normalize(cross(to_viewer, vec3(0, 1, 0)));
    axes[1] = cross(axes[0], to_viewer);
    for (uint slice = 0; slice < SLICES; slice++) {
        // Slices are spread evenly around the line of sight, which is uneven in the picture.
        float turn = (slice + pattern.x) * (PI / SLICES);
        vec3 along = axes * vec2(cos(turn), sin(turn));
        vec2 heading = normalize(along.xy - to_viewer.xy * (along.z / to_viewer.z));
        vec2 lean = vec2(dot(normal, along), dot(normal, to_viewer));
        float sine = lean.x * inversesqrt(dot(lean, lean));
        [[unroll]] for (int side = -1; side <= 1; side += 2) {
            float lowest = -sine * side, horizon = lowest;
            for (uint step = 0; step < STEPS; step++) {
                float share = (step + fract(pattern.y + 0.618034 * (2 * slice + max(side, 0)))) / STEPS;
                ivec2 apart = nearest_integers(heading * (side * mix(1.0, reach, share * share)));
                uvec2 other = uvec2(pixel + apart);
                bool is_inside = all(lessThan(other, size));
                float other_depth = depths.items[is_inside ? other.y * size.x + other.x : 0];
                vec3 offset = vec3((across + apart * per_pixel) * (spread.x * other_depth + spread.y), other_depth) - position;
                float square = max(dot(offset, offset), 1e-30), inverse = inversesqrt(square);
                // Rounding to pixels takes a sample out of its slice, so it must also rise from the surface.
                float weight = saturate(1.0 / FADE - square * inverse * fade_rate) * saturate(dot(offset, normal) * inverse * 10.0 - 0.7);
                horizon = max(horizon, mix(lowest, dot(offset, to_viewer) * inverse, is_inside ? weight : 0.0));
            }
            open += arc_integral(horizon, lean * vec2(side, 1));
            bare += arc_integral(lowest, lean * vec2(side, 1));
        }
    }
    push.target.items[index_of(pixel)] = pack_occlusion(view_depth, open / bare);
}
