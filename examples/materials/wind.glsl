// Gusts that travel through grass. A blade's texture coordinate V is 1 at its root and 0 at its tip.
uniform float reach = 0.2; // How far a tip bends.
uniform vec2 wind = vec2(2.0, 0.6); // Along X and Z, in metres a second.

void vertex(inout Vertex it) {
    vec2 at = it.world_position.xz - wind * time;
    float gust = 0.5 + 0.3 * sin(dot(at, vec2(1.3, 0.4))) + 0.2 * sin(dot(at, vec2(3.1, -2.3)));
    float height = 1.0 - it.uv.y;
    vec3 push = inverse(mat3(it.to_world)) * vec3(wind.x, -0.4 * length(wind), wind.y);
    it.position += reach * gust * height * height * push / max(length(push), 1e-6);
}

void surface(inout Surface it) {
    it.base_color *= mix(1.3, 0.4, it.uv.y);
}
