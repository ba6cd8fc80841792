// Ground-truth ambient occlusion (Jimenez, Wu, Pesce and Jarabo, 2016): finds the two horizons in slices
// through the line of sight, and integrates the cosine between them.
#include "light/ssao.glsl"

PIXEL_GROUP;

layout(constant_id = 0) const uint SLICES = 1;
layout(constant_id = 1) const uint STEPS = 1;

PUSH(SsaoPush) {
    SampledId depth;
    SampledId normal;
    StorageId target;
    float radius;
    uint seed;
} push;

// Of the picture's height. Nearby surfaces would otherwise spread their samples over all of it.
const float MAX_REACH = 0.3;
// Occluders fade out over this last share of the radius.
const float FADE = 0.3;

// View space has X to the right, Y down and Z ahead.
vec3 view_position(vec2 point, float view_depth) {
    vec2 across = (point / vec2(frame.size) * 2.0 - 1.0) * frame.camera.half_extent;
    return vec3(across * (frame.camera.orthographic != 0 ? 1.0 : view_depth), view_depth);
}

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
    float depth = texelFetch(textures[push.depth], pixel, 0).x;
    if (depth == 0.0) {
        imageStore(r32ui_images[push.target], pixel, uvec4(0));
        return;
    }
    vec3 position = view_position(sample_point(pixel), view_depth_of(depth));
    vec3 to_viewer = frame.camera.orthographic != 0 ? vec3(0, 0, -1) : -normalize(position);
    vec3 normal = unpack_direction(texelFetch(uint_textures[push.normal], pixel, 0).x) * mat3(frame.camera.right, -frame.camera.up, frame.camera.forward);
    normal = normalize(normal + to_viewer * max(0.02 - dot(normal, to_viewer), 0.0));
    float pixel_size = pixel_size_at(position.z), reach = min(push.radius / pixel_size, MAX_REACH * frame.size.y);
    float radius = reach * pixel_size;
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
                ivec2 other = pixel + ivec2(round(heading * (side * mix(1.0, reach, share * share))));
                float other_depth = texelFetch(textures[push.depth], clamp(other, ivec2(0), ivec2(frame.size) - 1), 0).x;
                vec3 offset = view_position(sample_point(other), view_depth_of(other_depth)) - position;
                float inverse = inversesqrt(max(dot(offset, offset), 1e-30));
                // Rounding to pixels takes a sample out of its slice, so it must also rise from the surface.
                float weight = saturate((1.0 - 1.0 / (inverse * radius)) / FADE) * saturate(dot(offset, normal) * inverse * 10.0 - 0.7);
                if (other_depth > 0.0 && is_inside_picture(other)) {
                    horizon = max(horizon, mix(lowest, dot(offset, to_viewer) * inverse, weight));
                }
            }
            open += arc_integral(horizon, lean * vec2(side, 1));
            bare += arc_integral(lowest, lean * vec2(side, 1));
        }
    }
    imageStore(r32ui_images[push.target], pixel, uvec4(pack_occlusion(position.z, open / bare)));
}
