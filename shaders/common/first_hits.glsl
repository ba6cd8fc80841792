// What each pixel's line of sight meets first, whether a rasterizer or a ray has found it.
//
// One image holds the hit: its instance, its triangle and two weights. Another holds its distance along the camera's
// ray, what arrives of two key lights, and one of these states.
#include "world/vast.glsl"

const uint FIRST_OPEN = 0, FIRST_FINISHED = 1;
// Something translucent lies before the hit, which counts only if a ray gets that far and finds nothing.
const uint FIRST_VEILED = 2;

// From the near plane to the far one, as far as that lies above the clip plane.
struct CameraRay {
    vec3 origin;
    vec3 direction;
    float start; // from the eye
    float reach;
    float stretch; // distance over view depth
};

CameraRay camera_ray_of(ivec2 pixel) {
    vec3 origin, direction;
    line_of_sight(sample_point(pixel), origin, direction);
    vec2 ends = vec2(frame.camera.z_near, frame.camera.z_far);
    if (has_clip_plane()) {
        float rise = dot(frame.clip_plane.xyz, direction), crossing = distance_to(frame.clip_plane, frame.camera.eye + origin, direction);
        if (rise > 0.0) ends.x = min(max(ends.x, crossing), ends.y);
        if (rise < 0.0) ends.y = max(min(ends.y, crossing), ends.x);
        if (rise == 0.0 && height_above(frame.clip_plane, frame.camera.eye + origin) < 0.0) ends.y = ends.x;
    }
    float stretch = length(direction);
    return CameraRay(frame.camera.eye + (origin + direction * ends.x), direction / stretch, ends.x * stretch, (ends.y - ends.x) * stretch, stretch);
}
