// Moves an emitter's particles on, and starts the new ones where they would be by now.
#include "common/frame.glsl"
#include "world/particles/types.glsl"

ITEM_GROUP;

// As `EmitterShape` numbers them.
const uint SHAPE_BALL = 1, SHAPE_BOX = 2, SHAPE_DISC = 3;

SHARED struct ParticleStep {
    mat4x3 transform;
    vec3 came_from; // where that was a step ago, from where it is
    uvec2 instance;
    vec3 gravity;
    vec3 wind;
    vec3 shift; // of positions, as the frame's origin has moved
    vec2 lifetime;
    vec2 speed;
    float drag;
    float turbulence;
    float turbulence_size;
    float spread_cosine;
    float seconds;
    float newest_age; // of those that the rate gives
    float interval; // between two of them
    uint shape;
};

CONST_PTR(ParticleStepPtr, ParticleStep);

PUSH(SimulateParticlesPush) {
    ParticleRing ring;
    SimulatedParticlesPtr earlier; // another ring if this one is new
    ParticleStepPtr step;
    uint earlier_mask;
    uint first_new;
    uint first_of_burst;
} push;

#define STEP push.step.value

float chance(uint use) {
    return chance_for(push.ring, item_index(), use);
}

vec3 direction_within(float least_cosine, uint use) {
    float cosine = mix(1.0, least_cosine, chance(use)), turn = 2.0 * PI * chance(use + 1);
    return vec3(cos(turn), 0, sin(turn)) * sqrt(max(1.0 - cosine * cosine, 0.0)) + vec3(0, cosine, 0);
}

SimulatedParticle born(float age) {
    mat4x3 transform = STEP.transform;
    vec3 came_from = STEP.came_from;
    if (STEP.instance == uvec2(0)) {
        transform[3] -= frame.origin;
    } else {
        uint slot = min(STEP.instance.x & SLOT_MASK, max(frame.instance_slots, 1) - 1);
        GpuInstance instance = frame.instances.items[slot];
        if (frame.instance_details.items[slot].id != STEP.instance || (instance.flags & INSTANCE_VISIBLE) == 0) return SimulatedParticle(vec3(0), 0.0, vec3(0), 0.0);
        came_from = mat3(instance.transform) * came_from;
        if (instance.moved_in_frame == frame.number) came_from += (frame.previous_transforms.items[slot] - instance.transform) * vec4(transform[3], 1);
        transform = transform_of(slot) * mat4(transform);
    }
    vec3 place = vec3(0);
    if (STEP.shape == SHAPE_BALL) place = direction_within(-1.0, 10) * pow(chance(12), 1.0 / 3.0) / 2.0;
    if (STEP.shape == SHAPE_BOX) place = vec3(chance(10), chance(11), chance(12)) - 0.5;
    if (STEP.shape == SHAPE_DISC) place = vec3(cos(2.0 * PI * chance(10)), 0, sin(2.0 * PI * chance(10))) * sqrt(chance(12)) / 2.0;
    vec3 up = normalize_or(transform[1], normalize_or(cross(transform[2], transform[0]), vec3(0, 1, 0)));
    vec3 velocity = basis_around(up) * direction_within(STEP.spread_cosine, 13).xzy * mix(STEP.speed.x, STEP.speed.y, chance(15));
    vec3 position = transform * vec4(place, 1) + came_from * saturate(age / max(STEP.seconds, 1e-9));
    return SimulatedParticle(position, 0.0, velocity, mix(STEP.lifetime.x, STEP.lifetime.y, chance(16)));
}

// No component depends on its own coordinate, so nothing gathers or thins out.
vec3 eddies_at(vec3 place, float time) {
    return sin(place.yzx + time) + cos(1.31 * place.zxy - 0.7 * time);
}

vec3 turbulence_at(vec3 position) {
    const mat3 TURN = mat3(0.36, 0.48, -0.8, -0.8, 0.6, 0.0, 0.48, 0.64, 0.6);
    vec3 place = (position + frame.origin) * (PI / STEP.turbulence_size);
    return (eddies_at(place, frame.time) + 0.6 * eddies_at(2.17 * (TURN * place), 1.6 * frame.time) * TURN) * (STEP.turbulence / 2.0);
}

// Exact for gravity and drag, so that the frame rate does not change a path.
void fly(inout SimulatedParticle it, float seconds) {
    float steps = STEP.turbulence > 0.0 ? clamp(ceil(seconds * 30.0), 1.0, 64.0) : 1.0, time = seconds / steps;
    float slowing = STEP.drag * time, kept = exp(-slowing);
    float first = slowing < 0.03 ? 1.0 - slowing / 2.0 + slowing * slowing / 6.0 : (1.0 - kept) / slowing;
    float second = slowing < 0.03 ? 0.5 - slowing / 6.0 : (1.0 - first) / slowing;
    for (float step = 0.0; step < steps; step++) {
        vec3 pull = STEP.gravity + STEP.wind * STEP.drag;
        if (STEP.turbulence > 0.0) pull += turbulence_at(it.position);
        it.position += (it.velocity * first + pull * (time * second)) * time;
        it.velocity = it.velocity * kept + pull * (time * first);
    }
    it.age += seconds;
}

void main() {
    uint index = item_index();
    if (index >= push.ring.count) return;
    SimulatedParticle it;
    float seconds = STEP.seconds;
    if (index < push.first_new) {
        it = push.earlier.items[push.ring.oldest + index & push.earlier_mask];
        it.position += STEP.shift;
    } else {
        seconds = index < push.first_of_burst ? STEP.newest_age + float(push.first_of_burst - 1 - index) * STEP.interval : 0.0;
        it = born(seconds);
    }
    if (it.age < it.lifetime) fly(it, seconds);
    push.ring.particles.items[slot_in(push.ring, index)] = it;
}
