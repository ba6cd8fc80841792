// Sand, grass and rock by height and slope. One texture is projected along all three axes, so the mesh needs no
// coordinates, and cliffs are not stretched.
uniform sampler2D detail;
uniform float tiles = 0.5; // For each metre.
uniform float shore = 0.15; // The height up to which there is sand.
uniform vec3 sand = vec3(0.75, 0.62, 0.4);
uniform vec3 grass = vec3(0.14, 0.3, 0.05);
uniform vec3 rock = vec3(0.36, 0.33, 0.31);

void surface(inout Surface it) {
    vec3 at = it.position * tiles, dx = it.position_dx * tiles, dy = it.position_dy * tiles;
    vec3 weights = pow(abs(it.normal), vec3(4));
    weights /= weights.x + weights.y + weights.z;
    vec3 pattern = weights.x * textureGrad(detail, at.zy, dx.zy, dy.zy).rgb
        + weights.y * textureGrad(detail, at.xz, dx.xz, dy.xz).rgb
        + weights.z * textureGrad(detail, at.xy, dx.xy, dy.xy).rgb;
    float jitter = 0.15 * (pattern.r - 0.7);
    vec3 ground = mix(sand, grass, smoothstep(shore - 0.04, shore + 0.04, it.position.y + jitter));
    it.base_color = pattern * mix(rock, ground, smoothstep(0.68, 0.78, it.normal.y + jitter));
    it.roughness = 0.9;
}
