// Numbers that cover the unit square evenly: Sobol's first two dimensions, shuffled and scrambled anew for
// each pair, after Burley's "Practical Hash-based Owen Scrambling".

struct Random {
    uint index;
    uint seed; // of the sequence
};

uint hash(uint value) {
    value = (value ^ value >> 16) * 0x7feb352du;
    value = (value ^ value >> 15) * 0x846ca68bu;
    return value ^ value >> 16;
}

uint hash(uvec2 place, uint seed) {
    return hash(hash(place.x | place.y << 16) + seed);
}

float to_unit(uint bits) {
    return float(bits >> 8) / 16777216.0;
}

// Each bit is flipped by a hash of those above it.
uint scramble(uint value, uint seed) {
    uint bits = bitfieldReverse(value) + seed;
    bits ^= bits * 0x6c50b47cu;
    bits ^= bits * 0xb82f1e52u;
    bits ^= bits * 0xc7afe638u;
    bits ^= bits * 0x8d22f6e6u;
    return bitfieldReverse(bits);
}

vec2 next_pair(inout Random random) {
    random.seed = hash(random.seed + 0x9e3779b9u);
    uint first = bitfieldReverse(scramble(random.index, random.seed)), second = first;
    // The second dimension's matrix is Pascal's triangle modulo 2.
    second ^= second << 16;
    second ^= (second & 0x00ff00ffu) << 8;
    second ^= (second & 0x0f0f0f0fu) << 4;
    second ^= (second & 0x33333333u) << 2;
    second ^= (second & 0x55555555u) << 1;
    uint seed = hash(random.seed);
    return vec2(to_unit(scramble(first, seed)), to_unit(scramble(second, hash(seed))));
}
