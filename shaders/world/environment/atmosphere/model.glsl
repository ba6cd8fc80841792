// The Earth's atmosphere, in kilometres from its centre, with the coefficients of Bruneton and of Hillaire. Radiance is
// for a sun of irradiance 1.
#include "common/math.glsl"

SHARED const float GROUND_RADIUS = 6360.0;
SHARED const float ATMOSPHERE_HEIGHT = 100.0;
// From up here, the ground fades into the horizon.
SHARED const float VIEWER_HEIGHT = 0.2;
// Images hold so many times that radiance, which keeps dusk within the range of 16-bit floats.
SHARED const float SKY_SCALE = 1024.0;

SHARED struct AtmosphereModel {
    vec3 rayleigh; // per kilometre at the ground, as is the next
    float mie;
    vec3 ozone; // at its peak
    vec3 ground_color;
    vec2 scale_heights; // of the first two
    vec2 ozone_layer; // the height of its peak, and how far it reaches from there
};

const float MIE_ALBEDO = 0.9, MIE_ANISOTROPY = 0.8;

struct Medium {
    vec3 rayleigh;
    float mie; // what it scatters
    vec3 extinction;
};

Medium medium_at(AtmosphereModel model, vec3 position) {
    float height = max(length(position) - GROUND_RADIUS, 0.0);
    vec2 densities = exp(-height / model.scale_heights);
    vec3 ozone = model.ozone * saturate(1.0 - abs(height - model.ozone_layer.x) / model.ozone_layer.y);
    return Medium(model.rayleigh * densities.x, model.mie * densities.y * MIE_ALBEDO, model.rayleigh * densities.x + model.mie * densities.y + ozone);
}

// How far a ray goes before it leaves the atmosphere or meets the ground.
float reach_from(vec3 position, vec3 direction, out bool meets_ground) {
    float radius = length(position), along = dot(position, direction), top = GROUND_RADIUS + ATMOSPHERE_HEIGHT;
    float to_ground = along * along - (radius - GROUND_RADIUS) * (radius + GROUND_RADIUS);
    meets_ground = along < 0.0 && to_ground > 0.0;
    return max(meets_ground ? -along - sqrt(to_ground) : -along + sqrt(max(along * along + (top - radius) * (top + radius), 0.0)), 0.0);
}

// Where a step starts and ends. They lengthen as the air thins.
vec2 step_of(uint step, uint steps, float reach) {
    vec2 shares = vec2(step, step + 1) / float(steps);
    return shares * shares * reach;
}

vec3 sunlight_at(AtmosphereModel model, vec3 position, vec3 to_sun) {
    const uint STEPS = 12;
    bool is_hidden;
    float reach = reach_from(position, to_sun, is_hidden);
    vec3 depth = vec3(0);
    for (uint step = 0; step < STEPS; step++) {
        vec2 ends = step_of(step, STEPS, reach);
        depth += medium_at(model, position + to_sun * (ends.x + ends.y) / 2.0).extinction * (ends.y - ends.x);
    }
    return is_hidden ? vec3(0) : exp(-depth);
}

// In the table of light that has been scattered before.
vec2 place_in_table(vec3 position, vec3 to_sun) {
    float cosine = dot(normalize(position), to_sun);
    return vec2(0.5 + 0.5 * sign(cosine) * sqrt(abs(cosine)), sqrt(saturate((length(position) - GROUND_RADIUS) / ATMOSPHERE_HEIGHT)));
}

// The radiance along a ray, and the share of it that is air. Without a table, air scatters evenly and only once.
vec3 sky_along(AtmosphereModel model, SampledId table, vec3 origin, vec3 direction, vec3 to_sun, uint steps, out vec3 of_air) {
    bool meets_ground;
    float reach = reach_from(origin, direction, meets_ground), cosine = dot(direction, to_sun);
    float g = MIE_ANISOTROPY, base = 1.0 + g * g - 2.0 * g * cosine;
    vec2 phases = (table == 0 ? vec2(1) : vec2(0.75 * (1.0 + cosine * cosine), (1.0 - g * g) / (base * sqrt(base)))) / (4.0 * PI);
    vec3 sum = vec3(0), passed = vec3(1), earlier = vec3(0);
    of_air = vec3(0);
    for (uint step = 0; step < steps; step++) {
        vec2 ends = step_of(step, steps, reach);
        vec3 position = origin + direction * (ends.x + ends.y) / 2.0;
        Medium medium = medium_at(model, position);
        vec3 depth = medium.extinction * (ends.y - ends.x), left = exp(-depth);
        vec3 seen = passed * (ends.y - ends.x) * mix((1.0 - left) / max(depth, 1e-9), vec3(1), lessThan(depth, vec3(1e-3)));
        if (table != 0) earlier = textureLod(LINEAR(table), place_in_table(position, to_sun), 0.0).rgb / SKY_SCALE;
        sum += seen * (sunlight_at(model, position, to_sun) * (medium.rayleigh * phases.x + medium.mie * phases.y) + earlier * (medium.rayleigh + medium.mie));
        of_air += seen * (medium.rayleigh + medium.mie);
        passed *= left;
    }
    if (!meets_ground) return sum;
    vec3 up = normalize(origin + direction * reach);
    return sum + passed * model.ground_color * (sunlight_at(model, up * (GROUND_RADIUS + 0.01), to_sun) * saturate(dot(up, to_sun)) / PI + earlier);
}
