// Telling a change of the light from noise.

// From the sums of some new samples, of what was expected for each, and of the squares of both: the natural logarithm of
// the factor by which the light seems to have changed, and the variance of that.
vec2 ratio_of(vec4 sums) {
    vec2 totals = sums.xy + 0.002 * max(sums.x, sums.y);
    if (!(totals.x > 0.0)) return vec2(0, 1e6);
    vec2 variances = sums.zw / totals / totals;
    return vec2(log(totals.x / totals.y), variances.x + variances.y);
}

// The size of such a logarithm, or 0 as far as noise explains it.
float change_in(vec2 ratio) {
    const float DEVIATIONS = 3.0, LEAST_CHANGE = 0.1;
    float size = abs(ratio.x), noise = DEVIATIONS * sqrt(ratio.y) + LEAST_CHANGE;
    return clamp(2.0 * (size - noise), 0.0, size);
}
