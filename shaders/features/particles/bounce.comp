// Throws back the particles that have just gone through a surface of the picture.
#include "common/frame.glsl"
#include "world/particles/types.glsl"

ITEM_GROUP;

PUSH(BounceParticlesPush) {
    ParticleRing ring;
    SampledId depth;
    SampledId normal;
    vec3 gravity;
    float bounciness;
    float friction;
    float seconds;
} push;

// A surface that is seen this much aslant still counts.
const float LEAST_COSINE = 0.08;

void main() {
    if (item_index() >= push.ring.count) return;
    uint slot = slot_in(push.ring, item_index());
    SimulatedParticle it = push.ring.particles.items[slot];
    ivec2 pixel = ivec2(floor(point_of(it.position)));
    float view_depth = dot(it.position - frame.camera.eye, frame.camera.forward);
    if (!(it.age < it.lifetime && view_depth > frame.camera.z_near) || !is_inside_picture(pixel)) return;
    float depth = texelFetch(textures[push.depth], pixel, 0).x;
    if (depth == 0.0) return;
    vec3 normal = unpack_direction(texelFetch(uint_textures[push.normal], pixel, 0).x), offset = it.position - position_at(pixel, depth);
    float height = dot(offset, normal), rising = dot(it.velocity, normal);
    // One that lies farther behind is only hidden.
    float thickness = 1.5 * length(it.velocity) * push.seconds + 2.0 * pixel_size_at(view_depth);
    if (height >= 0.0 || rising >= 0.0 || height < -thickness || length(offset) * LEAST_COSINE > thickness) return;
    // From the moment of contact, so that a long frame adds no energy.
    float pull = dot(push.gravity, normal), impact = sqrt(max(rising * rising - 2.0 * pull * height, 0.0));
    float since = 2.0 * height / (rising - impact), leaving = impact * push.bounciness, risen = max((leaving + pull * since / 2.0) * since, 0.0);
    it.position += normal * (risen - height);
    it.velocity = (it.velocity - normal * rising) * (1.0 - push.friction) + normal * (risen > 0.0 ? leaving + pull * since : 0.0);
    push.ring.particles.items[slot] = it;
}
