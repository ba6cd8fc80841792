// Burns an object away as its instance's first float goes from 0 to 1. Its material's alpha mode must be Mask.
uniform vec3 ember = vec3(9.0, 2.0, 0.3);
uniform float grain = 4.0; // Holes for each unit of length.

float random(vec3 cell) {
    uvec3 bits = uvec3(ivec3(cell)) * uvec3(1597334677u, 3812015801u, 2798796415u);
    return float((bits.x ^ bits.y ^ bits.z) * 1597334677u >> 8) / 16777216.0;
}

float noise(vec3 at) {
    vec3 cell = floor(at), share = smoothstep(0.0, 1.0, at - cell);
    float sum = 0.0;
    for (int index = 0; index < 8; index++) {
        vec3 corner = vec3(index & 1, index >> 1 & 1, index >> 2), weights = mix(1.0 - share, share, corner);
        sum += random(cell + corner) * weights.x * weights.y * weights.z;
    }
    return sum;
}

void surface(inout Surface it) {
    float left = noise(it.object_position * grain) - (it.data[0] * 1.1 - 0.1);
    it.alpha = step(0.0, left);
    it.emissive += ember * (1.0 - smoothstep(0.0, 0.08, left));
}
