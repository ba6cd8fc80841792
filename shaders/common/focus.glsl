// How far a thin lens spreads a point.
#include "common/frame.glsl"

SHARED const uint ROWS_PER_BLURRED_PIXEL = 27;
SHARED const uint LEAST_WIDEST_BLUR = 16;

// In pixels. Nothing is blurred over a larger radius, by the lens or by motion.
uint widest_blur() {
    return max(frame.size.y / ROWS_PER_BLURRED_PIXEL, LEAST_WIDEST_BLUR);
}

// The radius of the circle of confusion in pixels, which is negative before the plane of focus.
float blur_at(float view_depth) {
    float radius = frame.aperture / 2.0 * (1.0 / frame.focus_distance - 1.0 / max(view_depth, 1e-9)) / frame.camera.pixel_size;
    return clamp(radius, -float(widest_blur()), float(widest_blur()));
}
