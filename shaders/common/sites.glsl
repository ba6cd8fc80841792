// The picture is cut into sites of a few pixels. In each frame one pixel of a site sends paths, and they take turns.
#include "common/frame.glsl"

ivec2 site_of(ivec2 pixel) {
    return pixel >> findMSB(frame.trace.site_size);
}

ivec2 site_count() {
    return site_of(ivec2(frame.size) - 1) + 1;
}

bool is_site(ivec2 site) {
    return all(lessThan(uvec2(site), uvec2(site_count())));
}

// In the order of Bayer's dither, so that any few frames cover a site evenly.
ivec2 pixel_of_site(ivec2 site) {
    uint turn = frame.trace.step + site.y + 2 * site.x;
    uvec2 bits = uvec2(turn, turn ^ turn >> 1), sixteenth = (bits & 1u) << 1 | bits >> 2 & 1u;
    return ivec2(min(site * frame.trace.site_size + sixteenth * frame.trace.site_size / 4, frame.size - 1));
}
