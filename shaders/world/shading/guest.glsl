// Comes before a host's material shader, after `interface.glsl`. Linking puts those of `hooks.glsl` in the place of the
// functions whose names start with `import_`.
#define Surface ShaderSurface
#define Vertex ShaderVertex

vec4 import_value(const uint slot) { return vec4(0); }
float import_time() { return 0.0; }
vec4 import_flat(const uint slot, const vec2 uv, const vec2 dx, const vec2 dy) { return vec4(0); }
vec4 import_array(const uint slot, const vec3 at, const vec2 dx, const vec2 dy) { return vec4(0); }
vec4 import_cube(const uint slot, const vec3 direction, const float level) { return vec4(0); }
vec4 import_volume(const uint slot, const vec3 at, const float level) { return vec4(0); }
ivec3 import_flat_size(const uint slot) { return ivec3(1); }
ivec3 import_array_size(const uint slot) { return ivec3(1); }
ivec3 import_cube_size(const uint slot) { return ivec3(1); }
ivec3 import_volume_size(const uint slot) { return ivec3(1); }
float import_depth_behind() { return 0.0; }
vec3 import_color_behind(const vec2 offset) { return vec3(0); }

float time;
// How the mesh's coordinates change across the pixel.
vec2 fra_uv_dx, fra_uv_dy;

// No device has derivatives where rays land, so GLSL's samplers give way to slots of the material.
struct fra_flat { uint slot; };
struct fra_array { uint slot; };
struct fra_cube { uint slot; };
struct fra_volume { uint slot; };
#define sampler2D fra_flat
#define sampler2DArray fra_array
#define samplerCube fra_cube
#define sampler3D fra_volume
#define texture fra_texture
#define textureLod fra_texture_lod
#define textureGrad fra_texture_grad
#define textureSize fra_texture_size

ivec2 textureSize(sampler2D it, int level) { return max(import_flat_size(it.slot).xy >> level, 1); }
ivec3 textureSize(sampler2DArray it, int level) { return max(import_array_size(it.slot) >> ivec3(level, level, 0), 1); }
ivec2 textureSize(samplerCube it, int level) { return max(import_cube_size(it.slot).xy >> level, 1); }
ivec3 textureSize(sampler3D it, int level) { return max(import_volume_size(it.slot) >> level, 1); }

vec4 textureGrad(sampler2D it, vec2 uv, vec2 dx, vec2 dy) { return import_flat(it.slot, uv, dx, dy); }
vec4 textureGrad(sampler2DArray it, vec3 at, vec2 dx, vec2 dy) { return import_array(it.slot, at, dx, dy); }

vec4 textureLod(sampler2D it, vec2 uv, float level) {
    vec2 step = exp2(level) / vec2(textureSize(it, 0));
    return textureGrad(it, uv, vec2(step.x, 0), vec2(0, step.y));
}

vec4 textureLod(sampler2DArray it, vec3 at, float level) {
    vec2 step = exp2(level) / vec2(textureSize(it, 0).xy);
    return textureGrad(it, at, vec2(step.x, 0), vec2(0, step.y));
}

vec4 textureLod(samplerCube it, vec3 direction, float level) { return import_cube(it.slot, direction, level); }
vec4 textureLod(sampler3D it, vec3 at, float level) { return import_volume(it.slot, at, level); }

vec4 texture(sampler2D it, vec2 uv, float bias) { return textureGrad(it, uv, fra_uv_dx * exp2(bias), fra_uv_dy * exp2(bias)); }
vec4 texture(sampler2DArray it, vec3 at, float bias) { return textureGrad(it, at, fra_uv_dx * exp2(bias), fra_uv_dy * exp2(bias)); }
vec4 texture(sampler2D it, vec2 uv) { return texture(it, uv, 0.0); }
vec4 texture(sampler2DArray it, vec3 at) { return texture(it, at, 0.0); }
vec4 texture(samplerCube it, vec3 direction) { return textureLod(it, direction, 0.0); }
vec4 texture(sampler3D it, vec3 at) { return textureLod(it, at, 0.0); }

float depth_behind() { return import_depth_behind(); }
vec3 color_behind(vec2 offset) { return import_color_behind(offset); }

// With these, a definition whose qualifiers differ is an error, and does not silently change a copy.
void vertex(inout Vertex it);
void surface(inout Surface it);
vec3 light(Surface it, vec3 to_light);
