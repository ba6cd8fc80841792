// Flat bands of light, a hard highlight and a dark rim.
uniform float bands = 3.0;
uniform float rim = 0.25;

void surface(inout Surface it) {
    it.base_color *= step(rim, dot(it.normal, it.to_viewer));
}

vec3 light(Surface it, vec3 to_light) {
    float facing = max(dot(it.normal, to_light), 0.0);
    float highlight = step(0.985, dot(it.normal, normalize(to_light + it.to_viewer)));
    return it.base_color * ceil(facing * bands) / bands + highlight;
}
