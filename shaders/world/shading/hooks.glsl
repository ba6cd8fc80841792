// Where hosts' material shaders are linked in. See `src/shader/link.rs`.
#include "world/maps.glsl"
#include "world/shading/interface.glsl"

// Those of the material whose shader is running.
ParametersPtr running_parameters;
// A pass that knows what lies behind a translucent surface sets these before it describes one.
float distance_behind = 1e9;
SampledId picture_behind = 0;
vec2 point_behind = vec2(0);

#define RUNNING_MAP running_parameters.value.maps[slot % SHADER_TEXTURES]
#define SAMPLER_OF(Kind, table, map) nonuniformEXT(Kind(table[nonuniformEXT(map.image)], samplers[nonuniformEXT(map.sampling >> 8 & 255u)]))

// A slot without a texture is white. The low byte of `sampling` has the texture's kind, which is checked again here
// because a frame of another renderer may still run an earlier version of the shader.
bool holds(GpuMap map, uint kind) {
    return map.image != 0 && (map.sampling & 255u) == kind;
}

vec4 import_value(const uint slot) {
    return running_parameters.value.values[slot % SHADER_VALUES];
}

float import_time() {
    return frame.time;
}

vec4 import_flat(const uint slot, const vec2 uv, const vec2 dx, const vec2 dy) {
    GpuMap map = RUNNING_MAP;
    return holds(map, 0) ? sample_map(map, Coordinates(uv, vec2(0), mat2(dx, dy), mat2(0))) : vec4(1);
}

vec4 import_array(const uint slot, const vec3 at, const vec2 dx, const vec2 dy) {
    GpuMap map = RUNNING_MAP;
    mat2 linear = mat2(map.linear);
    if (!holds(map, 1)) return vec4(1);
    return textureGrad(SAMPLER_OF(sampler2DArray, array_textures, map), vec3(linear * at.xy + map.offset, at.z), linear * dx, linear * dy);
}

vec4 import_cube(const uint slot, const vec3 direction, const float level) {
    GpuMap map = RUNNING_MAP;
    return holds(map, 2) ? textureLod(SAMPLER_OF(samplerCube, cube_textures, map), direction, level) : vec4(1);
}

vec4 import_volume(const uint slot, const vec3 at, const float level) {
    GpuMap map = RUNNING_MAP;
    return holds(map, 3) ? textureLod(SAMPLER_OF(sampler3D, volume_textures, map), at, level) : vec4(1);
}

ivec3 import_flat_size(const uint slot) {
    GpuMap map = RUNNING_MAP;
    return holds(map, 0) ? ivec3(textureSize(textures[nonuniformEXT(map.image)], 0), 1) : ivec3(1);
}

ivec3 import_array_size(const uint slot) {
    GpuMap map = RUNNING_MAP;
    return holds(map, 1) ? textureSize(array_textures[nonuniformEXT(map.image)], 0) : ivec3(1);
}

ivec3 import_cube_size(const uint slot) {
    GpuMap map = RUNNING_MAP;
    return holds(map, 2) ? ivec3(textureSize(cube_textures[nonuniformEXT(map.image)], 0), 1) : ivec3(1);
}

ivec3 import_volume_size(const uint slot) {
    GpuMap map = RUNNING_MAP;
    return holds(map, 3) ? textureSize(volume_textures[nonuniformEXT(map.image)], 0) : ivec3(1);
}

float import_depth_behind() {
    return distance_behind;
}

vec3 import_color_behind(const vec2 offset) {
    return picture_behind == 0 ? vec3(0) : textureLod(LINEAR(picture_behind), point_behind + offset, 0.0).rgb;
}

// The compiler drops a function that nothing calls. Linking replaces the bodies that call this.
void keep_imports() {
    import_value(0), import_time(), import_depth_behind(), import_color_behind(vec2(0));
    import_flat(0, vec2(0), vec2(0), vec2(0)), import_array(0, vec3(0), vec2(0), vec2(0));
    import_cube(0, vec3(0), 0.0), import_volume(0, vec3(0), 0.0);
    import_flat_size(0), import_array_size(0), import_cube_size(0), import_volume_size(0);
}

// Each becomes a switch over the shaders' functions of the same name.
void export_vertex(const uint shader, inout ShaderVertex it) { keep_imports(); }
void export_surface(const uint shader, inout ShaderSurface it) { keep_imports(); }
void export_light(const uint shader, inout ShaderSurface it, inout vec3 direction_then_response) { keep_imports(); }

float[8] data_of(uint instance) {
    vec4[2] data = values_of(instance).data;
    return float[](data[0].x, data[0].y, data[0].z, data[0].w, data[1].x, data[1].y, data[1].z, data[1].w);
}

// Within a range, with NaN at its low end.
float tamed(float value, float low, float high) {
    return value > low ? min(value, high) : low;
}

vec3 tamed(vec3 value, float low, float high) {
    return mix(vec3(low), min(value, high), greaterThan(value, vec3(low)));
}

// The last surface that was described for lighting, if its shader has its own response.
ShaderSurface responding_surface;
MaterialPtr responding_material;

// The radiance that it sends to its viewer for each unit of irradiance that faces a light.
vec3 response_to(vec3 to_light) {
    running_parameters = responding_material.value.parameters;
    export_light(responding_material.value.shader, responding_surface, to_light);
    return storable(to_light) / PI;
}
