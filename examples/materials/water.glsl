// Waves, a colour that deepens with the ground's distance, and foam at the shore. It needs a fine grid in the XZ plane,
// and a material whose transmission is above 0.
uniform float reach = 0.06; // The height of the waves.
uniform vec3 deep_color = vec3(0.01, 0.12, 0.16);
uniform float murk = 0.8; // For each metre.
uniform float foam_width = 0.12;

// The height of some waves, from -1 to 1, and its slopes along X and Z.
vec3 waves(vec2 at, float wavelength) {
    vec3 sum = vec3(0);
    for (int index = 0; index < 4; index++) {
        vec2 across = vec2(cos(2.4 * index), sin(2.4 * index)) * 6.283 / wavelength * (1.0 + 0.37 * index);
        float phase = dot(across, at) - time * sqrt(9.81 * length(across)) * 0.4;
        sum += vec3(sin(phase), cos(phase) * across) / 4.0;
    }
    return sum;
}

void vertex(inout Vertex it) {
    it.position.y += reach * waves(it.world_position.xz, 2.5).x;
}

void surface(inout Surface it) {
    vec3 ripples = waves(it.position.xz, 0.45);
    vec2 slope = reach * (waves(it.position.xz, 2.5).yz + 0.12 * ripples.yz);
    float depth = depth_behind();
    float clear = exp(-murk * depth);
    float foam = 1.0 - smoothstep(0.5, 1.0, depth / foam_width + 0.4 * ripples.x);
    it.normal = vec3(-slope.x, 1, -slope.y);
    it.base_color = mix(pow(deep_color, vec3(1.0 - clear)), vec3(0.9), foam);
    it.transmission = sqrt(clear) * (1.0 - foam);
    it.roughness = mix(0.05, 0.7, foam);
    it.ior = 1.33;
}
