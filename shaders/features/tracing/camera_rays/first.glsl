// The first ray of each pixel, and what is kept of it.
//
// Ray generation with much to remember traces slowly. So a small pipeline traces the first rays, compute shades
// the pixels that need no others, and only the rest are followed by ray generation that also shades.
#include "features/tracing/facet.glsl"

PUSH(CameraRaysPush) {
    WordsPtr ray_counters;
    StorageId first_hits;
    StorageId first_rays; // the hit's distance, two shadows, and whether the pixel is finished
    StorageId color;
    StorageId depth;
    StorageId normal;
    StorageId motion;
    StorageId instance;
    StorageId start_hits[2];
    StorageId start_rays[2];
    StorageId guides; // this and the rest are 0 without the denoiser
    StorageId guide_motions;
    StorageId albedos;
} push;

SHARED const uint RAY_COUNTERS = 256;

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

// The share of a key light that arrives.
uint pack_shadow(vec3 arrived) {
    uvec3 steps = uvec3(round(saturate(arrived) * 1023.0));
    return steps.r | steps.g << 10 | steps.b << 20;
}

vec3 unpack_shadow(uint bits) {
    return vec3(uvec3(bits) >> uvec3(0, 10, 20) & 1023u) / 1023.0;
}

Hit load_first_hit(ivec2 pixel, uvec4 ray) {
    uvec4 hit = imageLoad(rgba32ui_images[push.first_hits], pixel);
    return Hit(hit.x, hit.y, uintBitsToFloat(hit.zw), uintBitsToFloat(ray.x));
}

// Those beyond each pixel's first. There are many counters, so that neighbours seldom wait for each other.
void count_rays(ivec2 pixel, uint rays) {
    if (rays > 0) atomicAdd(push.ray_counters.items[(pixel.x / 8 + pixel.y / 4 * 17) % RAY_COUNTERS], rays);
}
