// The constants of a view's frame, and the camera's spaces.
//
// Pixels count from the top left, and clip space has Y down to match. Depth is reversed: 1 at the near
// plane, and 0 at the far plane and where there is no surface. "View depth" is the distance along the
// camera's axis. Positions are relative to `frame.origin`, which follows the camera, so that floats are as
// fine around it anywhere in the world.
#include "common/math.glsl"
#include "world/air.glsl"
#include "world/types.glsl"
#include "world/environment/constants.glsl"
#include "world/rays/constants.glsl"

SHARED struct CameraConstants {
    mat4 to_clip; // from a position relative to `eye`, without jitter
    vec3 eye;
    float z_near;
    vec3 right;
    float z_far;
    vec3 up;
    uint orthographic;
    vec3 forward;
    float pixel_size; // a pixel's height at view depth 1, or at any depth when orthographic
    vec2 half_extent; // half of the picture's size there
    vec2 jitter; // where in its pixel a sample lies, from the centre
};

SHARED struct FrameConstants {
    InstancesPtr instances;
    InstanceDetailsPtr instance_details;
    InstanceValuesPtr instance_values; // as far as any has INSTANCE_HAS_VALUES
    TransformsPtr previous_transforms;
    PartsPtr parts;
    LightsPtr lights;
    WordsPtr seen_pixels; // by part; null unless textures are short of room
    DecalConstants decals;
    float time; // in seconds
    uint has_new_time;
    TraceConstants trace;
    AirConstants air;
    CameraConstants camera;
    CameraConstants previous_camera;
    uvec2 size;
    uint number; // counts the world's frames, from 1
    uint light_count;
    vec3 ambient;
    uint instance_slots;
    vec4 background_color; // premultiplied
    vec3 fog_color;
    float fog_density;
    float fog_start;
    uint plain_background;
    float texture_gradient_scale; // below 1 while frames are blended, which filters textures too
    uint physical;
    uint layers; // the view's
    float frames_since; // since the view's last
    float lod_error; // in pixels
    uint seen_patterns; // the highest `pattern_revision` that the last frame could show
    vec3 origin; // in the world
    float vast_size; // see vast.glsl
    vec4 clip_plane; // the camera sees nothing below it; zeros for none
    float aperture; // 0 unless depth of field is made from the picture
    float focus_distance;
    EnvironmentConstants environment;
    uvec4 zeros; // see `afresh`
};

layout(set = 1, binding = 0, scalar) uniform Frame { FrameConstants frame; };

// What few scenes have is compiled only into the pipelines of a `Program`.
SHARED const uint FEATURE_LAYERS = 1;
SHARED const uint FEATURE_DECALS = 2;
SHARED const uint FEATURE_SHADERS = 4;
SHARED const uint FEATURE_TAPS = 8; // set in every pipeline of a device without anisotropic filtering
layout(constant_id = 6) const uint FEATURES = 0;
// A pipeline for the parts without PART_UNCOMMON, which needs far fewer registers.
layout(constant_id = 3) const bool IS_PLAIN = false;
const uint RARE_FEATURES = IS_PLAIN ? 0 : FEATURES;
const bool HAS_LAYERS = (RARE_FEATURES & FEATURE_LAYERS) != 0, HAS_SHADERS = (RARE_FEATURES & FEATURE_SHADERS) != 0;
const bool HAS_DECALS = (FEATURES & FEATURE_DECALS) != 0, HAS_TAPS = (FEATURES & FEATURE_TAPS) != 0;

// The same index, as far as no compiler can tell, for each of four stages of a shader. What is loaded through it is loaded
// again from the cache. Otherwise a driver keeps all that an earlier stage loaded in registers, which AMD's and Intel's lack.
uint afresh(uint index, uint stage) {
    return index + frame.zeros[stage];
}

bool is_inside_picture(ivec2 pixel) {
    return all(lessThan(uvec2(pixel), frame.size));
}

// Where this frame samples a pixel.
vec2 sample_point(ivec2 pixel) {
    return vec2(pixel) + 0.5 + frame.camera.jitter;
}

// The line of sight through a point of the picture. `origin` is relative to the eye, and
// `origin + direction * d` lies at view depth d.
void line_of_sight(vec2 point, out vec3 origin, out vec3 direction) {
    vec2 offset = (point / vec2(frame.size) * 2.0 - 1.0) * frame.camera.half_extent;
    vec3 across = frame.camera.right * offset.x - frame.camera.up * offset.y;
    origin = frame.camera.orthographic != 0 ? across : vec3(0);
    direction = frame.camera.forward + across - origin;
}

float view_depth_of(float depth) {
    float z_near = frame.camera.z_near, z_far = frame.camera.z_far;
    return frame.camera.orthographic != 0 ? mix(z_far, z_near, depth) : z_near / mix(z_near / z_far, 1.0, depth);
}

float depth_of(float view_depth) {
    float z_near = frame.camera.z_near, z_far = frame.camera.z_far;
    float linear = (z_far - view_depth) / (z_far - z_near);
    return frame.camera.orthographic != 0 ? linear : linear * z_near / view_depth;
}

// The height of a pixel in metres.
float pixel_size_at(float view_depth) {
    return frame.camera.pixel_size * (frame.camera.orthographic != 0 ? 1.0 : view_depth);
}

// From the eye to what a pixel shows.
vec3 offset_at(ivec2 pixel, float view_depth) {
    vec3 origin, direction;
    line_of_sight(sample_point(pixel), origin, direction);
    return origin + direction * view_depth;
}

vec3 position_at(ivec2 pixel, float depth) {
    return frame.camera.eye + offset_at(pixel, view_depth_of(depth));
}

// What the motion target holds for a point that is seen at `pixel`, and was at `previous_offset` from where the eye
// is now: in XY, the pixels from where it is to where it was, jitter left out, and in Z, the same in view depth.
// W is 1 where a texture has moved or changed, which no motion describes.
vec4 motion_of(ivec2 pixel, float view_depth, vec3 previous_offset) {
    precise vec3 offset = previous_offset + (frame.camera.eye - frame.previous_camera.eye);
    vec4 clip = frame.previous_camera.to_clip * vec4(offset, 1);
    vec2 point = (clip.xy / max(clip.w, 1e-9) * 0.5 + 0.5) * vec2(frame.size);
    vec3 motion = vec3(point - sample_point(pixel), dot(offset, frame.previous_camera.forward) - view_depth);
    return vec4(clamp(motion, -MAX_RADIANCE, MAX_RADIANCE), 0);
}

// The same where no surface is seen, which only turning the camera moves.
vec4 background_motion(ivec2 pixel) {
    if (frame.camera.orthographic != 0) return vec4(0);
    vec3 origin, direction;
    line_of_sight(sample_point(pixel), origin, direction);
    vec4 clip = frame.previous_camera.to_clip * vec4(direction, 0);
    vec2 point = (clip.xy / max(clip.w, 1e-9) * 0.5 + 0.5) * vec2(frame.size);
    return vec4(clamp(point - sample_point(pixel), -MAX_RADIANCE, MAX_RADIANCE), 0, 0);
}

// Where the camera sees a position, in pixels.
vec2 point_of(vec3 position) {
    vec4 clip = frame.camera.to_clip * vec4(position - frame.camera.eye, 1);
    return (clip.xy / max(clip.w, 1e-6) * 0.5 + 0.5) * vec2(frame.size);
}

bool has_clip_plane() {
    return frame.clip_plane.xyz != vec3(0);
}

// The share of a surface's light that the fog lets through.
float fog_transmittance(float distance) {
    return exp(-frame.fog_density * max(distance - frame.fog_start, 0.0));
}

// An instance's transform, to positions relative to the frame's origin.
mat4x3 transform_of(uint instance) {
    precise mat4x3 transform = frame.instances.items[instance].transform;
    transform[3] -= frame.origin;
    return transform;
}

// A vertex's position, to the same bit in every shader.
vec3 placed(mat4x3 transform, vec3 position) {
    precise vec3 result = fma(transform[0], position.xxx, fma(transform[1], position.yyy, fma(transform[2], position.zzz, transform[3])));
    return result;
}

mat3 placed(mat4x3 transform, mat3 corners) {
    return mat3(placed(transform, corners[0]), placed(transform, corners[1]), placed(transform, corners[2]));
}

bool is_in_view(uint layers) {
    return (layers & frame.layers) != 0;
}

GpuPart part_of(uint instance) {
    return frame.parts.items[frame.instances.items[instance].part];
}

// Where a pass runs once for each kind of part, whether this is the run for an instance.
bool is_of_this_run(uint instance) {
    return IS_PLAIN == ((part_of(instance).flags & PART_UNCOMMON) == 0);
}

bool has_values(uint instance) {
    return (frame.instances.items[instance].flags & INSTANCE_HAS_VALUES) != 0;
}

InstanceValues values_of(uint instance) {
    bool has_own = has_values(instance);
    // Lavapipe may load even so.
    if (has_own) return frame.instance_values.items[has_own ? instance : 0];
    return InstanceValues(vec4(1), vec4[](vec4(0), vec4(0)), 1.0);
}

// Counts a pixel towards the textures that it shows. One in sixteen stands for all.
void note_seen(uint instance, ivec2 pixel) {
    bool counts = !IS_NULL(frame.seen_pixels) && (pixel.x & 3 | (pixel.y & 3) << 2) == (frame.number * 7 & 15);
    if (counts) atomicAdd(frame.seen_pixels.items[frame.instances.items[instance].part], 16);
}
