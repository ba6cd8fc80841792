// The finished picture holds sRGB, and things are blended over it as they are there, as UI toolkits expect.

vec3 srgb_of(vec3 linear) {
    vec3 value = clamp(linear, 0.0, 1.0);
    return mix(1.055 * pow(value, vec3(1.0 / 2.4)) - 0.055, value * 12.92, lessThanEqual(value, vec3(0.0031308)));
}

// A filtered texel as the overlay blends it.
vec4 straight_srgb_of(vec4 texel, bool is_premultiplied) {
    return vec4(srgb_of(is_premultiplied ? texel.rgb / max(texel.a, 1.0 / 512.0) : texel.rgb), clamp(texel.a, 0.0, 1.0));
}

vec3 linear_of(vec3 srgb) {
    return mix(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, lessThanEqual(srgb, vec3(0.04045)));
}
