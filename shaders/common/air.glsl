// The air in a view is cut into cells: tiles of the picture, and slices that thicken with depth. Some volumes hold the
// light that a cell scatters towards the camera, and one holds the fog from the camera to each cell's far side.
#include "common/random.glsl"
#include "world/environment/lookup.glsl"

SHARED const uint AIR_SLICES = 64;
// Nothing shadows the atmosphere's haze, so it starts beyond the size of any room.
const float HAZE_START = 100.0;

#define VOLUME(id) sampler3D(volume_textures[id], samplers[SAMPLER_LINEAR])

// Each may be none.
SHARED struct Air {
    SampledId lamp_light;
    SampledId soft_light; // from emitters, the environment and other surfaces, in larger cells
    SampledId fog; // the mean radiance of what is seen of it, and its optical depth
};

float share_of_slices(float view_depth) {
    vec2 depths = max(vec2(view_depth, frame.camera.z_far) - frame.camera.z_near, 0.0), shares = depths / (depths + frame.air.detail);
    return min(shares.x / shares.y, 1.0);
}

float depth_of_slices(float share) {
    float all = frame.camera.z_far - frame.camera.z_near, part = share * all / (all + frame.air.detail);
    return frame.camera.z_near + min(frame.air.detail * part / max(1.0 - part, 1e-7), all);
}

// Henyey and Greenstein's. `cosine` is 1 when looking into the light.
float phase_at(float cosine) {
    float g = frame.air.anisotropy, base = 1.0 + g * g - 2.0 * g * cosine;
    return (1.0 - g * g) / (4.0 * PI * base * sqrt(base));
}

// The optical depth of the height fog along a straight way between two heights.
float fog_between(float from, float to, float length) {
    float low = min(from, to) - frame.air.height, high = max(from, to) - frame.air.height;
    float below = high > low ? saturate(-low / (high - low)) : float(low < 0.0);
    float fall = frame.air.falloff * (max(high, 0.0) - max(low, 0.0));
    float above = exp(-frame.air.falloff * max(low, 0.0)) * (fall < 1e-2 ? 1.0 - fall / 2.0 : (1.0 - exp(-fall)) / fall);
    return frame.air.density * length * mix(above, 1.0, below);
}

// Where a cell's light is sampled in this frame.
struct AirPoint {
    vec3 position;
    vec3 direction; // from the camera
    float width; // of the cell
    ivec2 pixel;
    float view_depth;
};

// It is always one that the camera sees, so no light comes through a wall when cells are blended.
AirPoint point_in_cell(ivec3 cell, ivec3 cells, SampledId depths, vec2 across, float along) {
    float view_depth = depth_of_slices((float(cell.z) + along) / float(cells.z)), farthest = -1e30;
    ivec2 pixel;
    for (uint attempt = 0; attempt < 4 && farthest <= view_depth; attempt++) {
        vec2 place = (vec2(cell.xy) + fract(across + vec2(0.5, 0.25) * float(attempt))) / vec2(cells.xy);
        ivec2 tried = min(ivec2(place * vec2(frame.size)), ivec2(frame.size) - 1);
        float surface = view_depth_of(texelFetch(textures[depths], tried, 0).x);
        if (surface > farthest) farthest = surface, pixel = tried;
    }
    view_depth = min(view_depth, farthest - 4.0 * pixel_size_at(farthest) * min(float(frame.size.y) / 1000.0, 1.0));
    vec3 origin, direction;
    line_of_sight(sample_point(pixel), origin, direction);
    float width = abs(pixel_size_at(view_depth)) * float(frame.size.y) / float(cells.y);
    return AirPoint(frame.camera.eye + origin + direction * view_depth, normalize(direction), width, pixel, view_depth);
}

// Each cell goes through a sequence of its own.
Random random_in_cell(ivec3 cell) {
    return Random(frame.trace.step, hash(uvec2(cell.xy), uint(cell.z)));
}

// What fog scatters to the camera, of the irradiance from a light. As for surfaces, no fog dims a directional one.
float scattered_share(AirPoint point, vec3 to_light, float distance) {
    float share = phase_at(dot(point.direction, to_light));
    if (distance > 1e17) return share;
    // A cell is one sample, which must not land in the peak at a lamp.
    float near = min(2.0 * distance / point.width, 1.0);
    return share * near * near * exp(-fog_between(point.position.y, point.position.y + to_light.y * distance, distance));
}

// The radiance of white fog, at a point of the picture from 0 to 1.
vec3 light_in_air(Air air, vec2 place, float share) {
    vec3 light = textureLod(VOLUME(air.lamp_light), vec3(place, share), 0.0).rgb;
    if (air.soft_light != 0) light += textureLod(VOLUME(air.soft_light), vec3(place, share), 0.0).rgb;
    return light;
}

// What the air between the camera and a point adds, and lets through.
struct Passage {
    vec3 light;
    vec3 passed;
};

Passage fog_before(SampledId fog, vec2 point, float view_depth) {
    if (fog == 0) return Passage(vec3(0), vec3(1));
    float slice = min(floor(share_of_slices(view_depth) * AIR_SLICES), AIR_SLICES - 1.0);
    float start = depth_of_slices(slice / AIR_SLICES), within = saturate((view_depth - start) / max(depth_of_slices((slice + 1.0) / AIR_SLICES) - start, 1e-20));
    vec4 sum = textureLod(VOLUME(fog), vec3(point / vec2(frame.size), (slice + within - 0.5) / AIR_SLICES), 0.0);
    float passed = exp(-sum.a * (slice == 0.0 ? within : 1.0));
    return Passage(sum.rgb * (1.0 - passed), vec3(passed));
}

// With the atmosphere's haze, in which far things fade to the horizon behind them.
Passage air_before(SampledId fog, vec2 point, float view_depth) {
    Passage near = fog_before(fog, point, view_depth);
    if (frame.air.haze == vec3(0)) return near;
    vec3 origin, direction;
    line_of_sight(point, origin, direction);
    vec3 passed = exp(-frame.air.haze * max(view_depth * length(direction) - HAZE_START, 0.0));
    vec3 horizon = environment_radiance(normalize(vec3(direction.x, 0.02 * length(direction), direction.z)));
    return Passage(near.light + near.passed * horizon * (1.0 - passed), near.passed * passed);
}
