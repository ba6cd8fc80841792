// The light that comes from all around, `ibl_intensity` included. Directions are unit vectors.
#include "common/frame.glsl"
#include "world/environment/panorama.glsl"

#define CUBE(id) samplerCube(cube_textures[id], samplers[SAMPLER_LINEAR])

bool has_environment() {
    return frame.environment.intensity > 0.0;
}

vec3 in_environment(vec3 direction) {
    vec2 turn = frame.environment.turn;
    return vec3(turn.x * direction.x - turn.y * direction.z, direction.y, turn.y * direction.x + turn.x * direction.z);
}

// Averaged over about `angle` radians.
vec3 environment_radiance(vec3 direction, float angle) {
    if (!has_environment()) return vec3(0);
    float level = log2(max(angle * frame.environment.radiance_size.y / PI, 1.0));
    return textureLod(PANORAMA(frame.environment.radiance), panorama_uv(in_environment(direction)), level).rgb * frame.environment.intensity;
}

// At full resolution.
vec3 environment_radiance(vec3 direction) {
    return environment_radiance(direction, 0.0);
}

// The irradiance on a surface, over pi: what a white Lambert surface reflects.
vec3 environment_irradiance(vec3 normal) {
    if (!has_environment()) return vec3(0);
    return textureLod(CUBE(frame.environment.irradiance), in_environment(normal), 0.0).rgb * frame.environment.intensity;
}

// Averaged over a GGX lobe around a direction.
vec3 environment_specular(vec3 direction, float alpha) {
    if (!has_environment()) return vec3(0);
    float finest = frame.environment.finest_alpha;
    vec3 radiance = textureLod(CUBE(frame.environment.specular), in_environment(direction), log2(alpha / finest)).rgb * frame.environment.intensity;
    // The cube's levels lie between the map itself and the lobe of alpha 1.
    if (alpha < finest) radiance = mix(environment_radiance(direction, 1.5 * alpha), radiance, (alpha / finest) * (alpha / finest));
    if (alpha > 0.5) {
        vec3 roughest = textureLod(CUBE(frame.environment.irradiance), in_environment(direction), 1.0).rgb * frame.environment.intensity;
        radiance = mix(radiance, roughest, 1.0 + log2(alpha));
    }
    return radiance;
}
