// Enters each particle into its columns and rows, or adds a small additive one to its pixels.
#include "features/particles/drawing.glsl"

ITEM_GROUP;

const uint SMALL_PIXELS = 100;

void add_to_sums(Quad quad, uvec2 first, uvec2 last) {
    vec3 factor = surroundings_at(quad.batch, (quad.from + quad.to) / 2.0, quad.depths.y).passed * sum_scale();
    // Rounding by chance keeps the light of very many faint ones.
    float rounding = to_unit(hash(item_index()));
    for (uvec2 pixel = first; pixel.y <= last.y; pixel = pixel.x == last.x ? uvec2(first.x, pixel.y + 1) : pixel + uvec2(1, 0)) {
        Veil veil = veil_at(push.surfaces, ivec2(pixel), vec3(0));
        float depth;
        vec4 color = cover(quad, pixel, veil.end, depth);
        if (color.rgb == vec3(0)) continue;
        uvec3 light = uvec3(clamp(color.rgb * factor * passed_from(depth, veil, smoke_at(pixel)), 0.0, 1e9) + rounding), before = uvec3(0);
        uint at = 3 * (pixel.y * frame.size.x + pixel.x);
        [[unroll]] for (uint channel = 0; channel < 3; channel++) if (light[channel] > 0) before[channel] = atomicAdd(push.sums.items[at + channel], light[channel]);
        // A sum that overflows stays as bright as any.
        [[unroll]] for (uint channel = 0; channel < 3; channel++) if (before[channel] + light[channel] < before[channel]) atomicOr(push.sums.items[at + channel], 1u << 31);
    }
}

void main() {
    uint entry = item_index(), item = entry;
    if (entry >= push.count) return;
    if (!ARE_ADDITIVE) item = push.order.items[entry].z;
    Quad quad;
    uvec2 first, last;
    if (item >= push.count || !quad_of(item, quad) || !bounds_of(quad, first, last)) return;
    if (ARE_ADDITIVE) {
        if ((last.x - first.x + 1) * (last.y - first.y + 1) <= SMALL_PIXELS) {
            add_to_sums(quad, first, last);
            return;
        }
        entry = atomicAdd(push.listed.items[0], 1);
        push.listed.items[1 + entry] = item;
    }
    uvec2 from = slabs_of(first), to = slabs_of(last);
    for (uint axis = 0; axis < 2; axis++) {
        for (uint slab = from[axis]; slab <= to[axis]; slab += (push.count + 31) / 32) atomicOr(push.slabs.items[slab + entry / 32], 1u << entry % 32);
    }
}
