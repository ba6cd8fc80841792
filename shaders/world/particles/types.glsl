// Particles as they lie in GPU memory.
#include "common/random.glsl"

// An emitter's lie in a ring, by the number of their birth. All else about one follows from that number.
SHARED struct SimulatedParticle {
    vec3 position; // from the frame's origin
    float age; // in seconds; it is gone from its lifetime on
    vec3 velocity;
    float lifetime;
};

layout(buffer_reference, scalar, buffer_reference_align = 16) buffer SimulatedParticlesPtr { SimulatedParticle items[]; };

// The part of a ring that may be alive.
SHARED struct ParticleRing {
    SimulatedParticlesPtr particles;
    uint oldest;
    uint count;
    uint mask;
    uint seed;
};

// As `Particle`.
SHARED struct GivenParticle {
    vec3 position;
    float width;
    vec3 velocity;
    float rotation;
    vec4 color;
    float age;
};

CONST_ARRAY_PTR(GivenParticlesPtr, GivenParticle, 4);

SHARED const uint PARTICLE_KEYS = 16;

SHARED struct GpuParticleKey {
    vec4 color;
    float age;
    float width;
};

SHARED const uint PARTICLES_GIVEN = 1;
SHARED const uint PARTICLES_LIT = 2;
SHARED const uint PARTICLES_RIBBON = 4;
SHARED const uint PARTICLES_PREMULTIPLIED = 8;
SHARED const uint PARTICLES_TURNED = 16; // each starts at an angle of its own

// Particles that look alike.
SHARED struct ParticleBatch {
    ParticleRing ring; // only its count, if they are given
    GivenParticlesPtr given;
    uint first; // how many the batches before it have
    uint flags;
    vec4 color;
    vec2 width;
    vec2 spin;
    SampledId image; // may be none
    float flipbook_cycles;
    uvec2 flipbook;
    float stretch;
    float softness;
    uint key_count;
    uint padding;
    GpuParticleKey keys[PARTICLE_KEYS];
};

CONST_ARRAY_PTR(ParticleBatchesPtr, ParticleBatch, 8);

uint slot_in(ParticleRing ring, uint index) {
    return ring.oldest + index & ring.mask;
}

// From 0 to 1. Each `use` gives another.
float chance_for(ParticleRing ring, uint index, uint use) {
    return to_unit(hash(hash(ring.oldest + index + ring.seed) + use));
}
