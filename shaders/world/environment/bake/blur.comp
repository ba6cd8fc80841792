// Blurs a panorama on the sphere. Every texel under the bell is taken, so a sun leaves no speckles.
#include "world/environment/panorama.glsl"

PIXEL_GROUP;

PUSH(BlurPanoramaPush) {
    SampledId source;
    float level;
    uvec2 grid; // where the source is sampled: at its own texels, unless it is too coarse
    StorageId target;
    uvec2 size;
    float deviation; // in radians
} push;

void main() {
    uvec2 texel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(texel, push.size))) return;
    // The bell is (1 - (chord / reach)^2)^3, whose variance along an axis is a tenth of reach^2.
    float reach_squared = 10.0 * push.deviation * push.deviation, angle = 2.0 * asin(min(sqrt(reach_squared) / 2.0, 1.0));
    vec2 grid = vec2(push.grid), center = (texel + 0.5) / push.size, spacing = vec2(2.0 * PI, PI) / grid;
    float polar = center.y * PI;
    vec4 sum = vec4(0);
    for (float y = max(floor((polar - angle) / spacing.y), 0.0); y < min((polar + angle) / spacing.y, grid.y); y++) {
        float row = (y + 0.5) * spacing.y, between_rows = 2.0 * sin((row - polar) / 2.0);
        // By the haversine formula, the bell is `peak - falloff * sin^2(azimuth / 2)` along a row.
        float peak = 1.0 - between_rows * between_rows / reach_squared, area = max(sin(row), 1e-6);
        float falloff = 4.0 * area * max(sin(polar), 1e-6) / reach_squared;
        if (peak <= 0.0) continue;
        float half_width = 2.0 * asin(sqrt(min(peak / falloff, 1.0))) / spacing.x;
        float first = floor(center.x * grid.x - half_width);
        for (float x = first; x < first + min(2.0 * half_width + 1.0, grid.x); x++) {
            vec2 uv = (vec2(x, y) + 0.5) / grid;
            float sine = sin(PI * (uv.x - center.x)), bell = max(peak - falloff * sine * sine, 0.0);
            sum += vec4(textureLod(PANORAMA(push.source), uv, push.level).rgb, 1) * (bell * bell * bell * area);
        }
    }
    imageStore(rgba16f_images[push.target], ivec2(texel), sum / sum.a);
}
