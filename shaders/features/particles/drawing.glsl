// What the passes that draw particles share. They run twice: for the blended ones, sorted from near to far, and then
// for the additive ones, which need no order.
//
// Small additive ones add themselves to their pixels. The rest are listed. Each column and each row of the picture has
// a bit for every entry of the list that reaches into it, so a tile finds its own in order, and nothing can overflow.
#include "common/air.glsl"
#include "common/exposure.glsl"
#include "common/focus.glsl"
#include "common/veil.glsl"
#include "world/particles/types.glsl"
#include "world/sort.glsl"

SHARED const uint PARTICLE_TILE = 16;
// The most columns, and the most rows.
SHARED const uint PARTICLE_SLABS = 64;
// Sums of light are whole numbers, of which this is white on the screen.
const float WHITE_SUM = 16384.0;

layout(constant_id = 0) const bool ARE_ADDITIVE = false;

PUSH(DrawParticlesPush) {
    Exposure exposure;
    ParticleBatchesPtr batches;
    SortKeysPtr order; // the list of the blended ones
    WordsPtr listed; // that of the additive ones, after its length
    WordsPtr slabs;
    WordsPtr sums; // three for each pixel
    Air air;
    VeiledSurfaces surfaces;
    StorageId color;
    StorageId smoke; // what the blended ones let through, and the depths between which they lie; may be none
    uint batch_count;
    uint count;
    vec2 jitter;
} push;

#define BATCH(index) push.batches.items[index]

uint slab_shift() {
    return max(findMSB(max(frame.size.x, frame.size.y) - 1) + 1 - findMSB(PARTICLE_SLABS), findMSB(PARTICLE_TILE));
}

// Where the words of a pixel's column start, and those of its row.
uvec2 slabs_of(uvec2 pixel) {
    return ((pixel >> slab_shift()) + uvec2(0, (frame.size.x - 1 >> slab_shift()) + 1)) * ((push.count + 31) / 32);
}

float sum_scale() {
    return WHITE_SUM * clamp(exposure_factor(push.exposure), 1e-20, 1e20);
}

// A particle with its emitter's look.
struct Shown {
    vec3 position;
    vec3 velocity;
    vec4 color; // premultiplied
    float width;
    float rotation;
    float age;
    float depth;
    vec2 point;
    bool is_there;
};

float depth_at(vec3 position) {
    return dot(position - frame.camera.eye, frame.camera.forward);
}

Shown shown_of(uint batch, uint index) {
    Shown it;
    ParticleRing ring = BATCH(batch).ring;
    it.is_there = index < ring.count;
    index = min(index, ring.count - 1);
    if ((BATCH(batch).flags & PARTICLES_GIVEN) != 0) {
        GivenParticle given = BATCH(batch).given.items[index];
        it.position = given.position - frame.origin, it.velocity = given.velocity, it.color = max(given.color, 0.0);
        it.width = given.width, it.rotation = given.rotation, it.age = saturate(given.age);
    } else {
        SimulatedParticle own = ring.particles.items[slot_in(ring, index)];
        it.is_there = it.is_there && own.age < own.lifetime;
        it.position = own.position, it.velocity = own.velocity, it.color = vec4(1), it.age = own.age / max(own.lifetime, 1e-30);
        it.width = mix(BATCH(batch).width.x, BATCH(batch).width.y, chance_for(ring, index, 0));
        it.rotation = mix(BATCH(batch).spin.x, BATCH(batch).spin.y, chance_for(ring, index, 1)) * own.age;
        if ((BATCH(batch).flags & PARTICLES_TURNED) != 0) it.rotation += 2.0 * PI * chance_for(ring, index, 2);
    }
    uint next = 0;
    while (next + 1 < BATCH(batch).key_count && BATCH(batch).keys[next].age < it.age) next++;
    GpuParticleKey before = BATCH(batch).keys[max(next, 1) - 1], after = BATCH(batch).keys[next];
    float between = saturate((it.age - before.age) / max(after.age - before.age, 1e-9));
    it.width *= mix(before.width, after.width, between);
    it.color *= mix(before.color, after.color, between) * BATCH(batch).color;
    it.color = vec4(storable(it.color.rgb), 1) * saturate(it.color.a);
    it.depth = depth_at(it.position), it.point = point_of(it.position) - push.jitter;
    it.is_there = it.is_there && it.depth > frame.camera.z_near && it.depth < frame.camera.z_far;
    return it;
}

// A particle in the picture, or a ribbon's piece: what lies between two lines, within a width of the way between them.
struct Quad {
    vec2 from;
    vec2 to;
    vec2 from_axis; // across the first line
    vec2 to_axis;
    vec2 radii; // this and the next two are at each end
    vec2 depths;
    vec2 ages;
    vec4 from_color;
    vec4 to_color;
    float softness; // in metres
    uint batch;
};

vec2 axis_or(vec2 way, vec2 fallback) {
    return dot(way, way) > 1e-8 ? normalize(way) : fallback;
}

// In pixels, and what that becomes so as to cover a pixel and its circle of confusion.
vec2 radii_of(Shown it) {
    float radius = max(it.width, 0.0) / 2.0 / pixel_size_at(it.depth), blur = frame.aperture > 0.0 ? blur_at(it.depth) : 0.0;
    return vec2(radius, sqrt(max(radius * radius, 1.0) + 2.0 * blur * blur));
}

// False if there is nothing to draw.
bool quad_of(uint item, out Quad quad) {
    uint batch = 0;
    for (uint span = push.batch_count; span > 1; span -= span / 2) batch += BATCH(batch + span / 2).first <= item ? span / 2 : 0;
    uint index = item - BATCH(batch).first;
    Shown it = shown_of(batch, index);
    vec2 radii = radii_of(it);
    float softness = BATCH(batch).softness * it.width;
    if ((BATCH(batch).flags & PARTICLES_RIBBON) != 0) {
        Shown next = shown_of(batch, index + 1), before = shown_of(batch, index - 1), after = shown_of(batch, index + 2);
        vec2 axis = axis_or(next.point - it.point, vec2(1, 0)), next_radii = radii_of(next);
        // Neighbours share the line between them, so there is neither a gap nor an overlap.
        vec2 from_axis = before.is_there ? axis_or(axis + axis_or(it.point - before.point, axis), axis) : axis;
        vec2 to_axis = after.is_there ? axis_or(axis + axis_or(after.point - next.point, axis), axis) : axis;
        quad = Quad(it.point, next.point, from_axis, to_axis, vec2(radii.y, next_radii.y), vec2(it.depth, next.depth), vec2(it.age, next.age),
                    it.color * (radii.x / radii.y), next.color * (next_radii.x / next_radii.y), softness, batch);
        return it.is_there && next.is_there;
    }
    vec3 behind = it.position - it.velocity * BATCH(batch).stretch;
    bool is_stretched = BATCH(batch).stretch > 0.0 && depth_at(behind) > frame.camera.z_near;
    vec2 tail = is_stretched ? point_of(behind) - push.jitter : it.point, axis = axis_or(it.point - tail, vec2(cos(it.rotation), -sin(it.rotation)));
    vec2 lengths = distance(tail, it.point) + 2.0 * radii;
    // One that comes close fades out, where it would pop at the near plane.
    vec4 color = it.color * (radii.x * lengths.x / (radii.y * lengths.y) * saturate((it.depth - frame.camera.z_near) / max(softness, 1e-9)));
    quad = Quad(tail - axis * radii.y, it.point + axis * radii.y, axis, axis, radii.yy, vec2(is_stretched ? depth_at(behind) : it.depth, it.depth),
                vec2(it.age), color, color, softness, batch);
    return it.is_there && color.a > 0.0 && (!has_clip_plane() || dot(frame.clip_plane, vec4(it.position, 1)) >= 0.0);
}

// The first and the last pixel that it may cover. False if there is none.
bool bounds_of(Quad quad, out uvec2 first, out uvec2 last) {
    vec2 margin = max(abs(quad.from_axis.yx), abs(quad.to_axis.yx)) * max(quad.radii.x, quad.radii.y);
    if (quad.from_axis != quad.to_axis) margin = vec2(max(quad.radii.x, quad.radii.y));
    vec2 low = max(ceil(min(quad.from, quad.to) - margin - 0.5), 0.0), high = min(floor(max(quad.from, quad.to) + margin - 0.5), vec2(frame.size) - 1.0);
    first = uvec2(low), last = uvec2(high);
    return all(lessThanEqual(low, high)) && dot(abs(quad.from) + abs(quad.to) + margin, vec2(1)) < 1e30;
}

// `place` runs from -1 to 1.
vec4 texel_of(Quad quad, vec2 place, float radius) {
    uint flags = BATCH(quad.batch).flags, image = BATCH(quad.batch).image;
    bool is_ribbon = (flags & PARTICLES_RIBBON) != 0;
    if (image == 0) {
        float inside = saturate(1.0 - (is_ribbon ? place.y * place.y : dot(place, place)));
        return vec4(inside * inside);
    }
    uvec2 grid = BATCH(quad.batch).flipbook;
    vec2 uv = place * 0.5 + 0.5, texels = vec2(textureSize(textures[nonuniformEXT(image)], 0)) / vec2(grid);
    if (is_ribbon) uv.x = mix(quad.ages.x, quad.ages.y, uv.x);
    uint pages = grid.x * grid.y, page = uint(min(quad.ages.x, 0.999999) * BATCH(quad.batch).flipbook_cycles * float(pages)) % pages;
    // A page must not be filtered with its neighbours.
    float level = clamp(log2(texels.y / (2.0 * radius)), 0.0, floor(log2(max(min(texels.x, texels.y), 1.0))));
    vec2 margin = min(exp2(ceil(level)) / texels, 1.0) / 2.0;
    uv = (clamp(uv, margin, 1.0 - margin) + vec2(page % grid.x, page / grid.x)) / vec2(grid);
    vec4 texel = textureLod(nonuniformEXT(sampler2D(textures[nonuniformEXT(image)], samplers[SAMPLER_LINEAR])), uv, level);
    return (flags & PARTICLES_PREMULTIPLIED) != 0 ? texel : vec4(texel.rgb, 1) * texel.a;
}

// Its premultiplied colour at a pixel whose surface lies at `surface_depth`, before light and fog.
vec4 cover(Quad quad, uvec2 pixel, float surface_depth, out float depth) {
    vec2 point = vec2(pixel) + 0.5;
    float since = dot(point - quad.from, quad.from_axis), until = dot(quad.to - point, quad.to_axis), along = since / (since + until);
    depth = mix(quad.depths.x, quad.depths.y, along);
    if (since < 0.0 || until <= 0.0 || depth >= surface_depth) return vec4(0);
    vec2 axis = mix(quad.from_axis, quad.to_axis, along), offset = point - mix(quad.from, quad.to, along);
    float radius = mix(quad.radii.x, quad.radii.y, along), across = (axis.x * offset.y - axis.y * offset.x) / (length(axis) * radius);
    if (!(abs(across) < 1.0)) return vec4(0);
    float clear = saturate((surface_depth - depth) / max(quad.softness, 1e-6));
    return mix(quad.from_color, quad.to_color, along) * texel_of(quad, vec2(2.0 * along - 1.0, across), radius) * clear;
}

// What multiplies a particle's colour, and the fog's light, which it hides if it is blended.
Passage surroundings_at(uint batch, vec2 point, float depth) {
    Passage air = air_before(push.air.fog, point, depth);
    if (frame.fog_density > 0.0) {
        vec3 origin, direction;
        line_of_sight(point, origin, direction);
        float passed = fog_transmittance(depth * length(direction));
        air = Passage(air.light + air.passed * frame.fog_color * (1.0 - passed), air.passed * passed);
    }
    // A host may have taken out the stage that lights the air.
    if ((BATCH(batch).flags & PARTICLES_LIT) != 0 && push.air.lamp_light != 0) air.passed *= light_in_air(push.air, point / vec2(frame.size), share_of_slices(depth));
    return air;
}

vec4 smoke_at(uvec2 pixel) {
    if (push.smoke == 0) return vec4(1, 0, 1, 0);
    return imageLoad(rgba32f_images[push.smoke], ivec2(pixel));
}

// What reaches the camera of an additive particle's light.
vec3 passed_from(float depth, Veil veil, vec4 smoke) {
    return (depth > veil.depth ? veil.tint : vec3(1)) * mix(1.0, smoke.x, saturate((depth - smoke.y) / (smoke.z - smoke.y)));
}
