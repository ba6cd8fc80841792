// What an HDR display shows of a view beyond its sRGB picture, which all overlays and stages are drawn into.

// Nothing up to an exposed value of 1, and from there a slow climb to `headroom` times white.
uvec4 pack_highlight(vec3 exposed, float headroom, vec3 encoded) {
    float peak = max(max(exposed.r, exposed.g), max(exposed.b, 1.0)), over = (peak - 1.0) * (1.0 - 1.0 / peak);
    vec3 light = exposed / peak * (headroom * over / max(over + headroom, 1e-6));
    return uvec4(packHalf2x16(light.rg), packHalf2x16(light.bb), packUnorm4x8(vec4(encoded, 0)), 0);
}

// Where the picture is no longer what tone mapping left, something has been drawn over it, and hides the highlight.
vec3 unpack_highlight(uvec4 bits, vec3 encoded) {
    vec3 change = abs(encoded - unpackUnorm4x8(bits.z).rgb);
    float kept = clamp(1.05 - 8.0 * max(max(change.r, change.g), change.b), 0.0, 1.0);
    return kept * vec3(unpackHalf2x16(bits.x), unpackHalf2x16(bits.y).x);
}
