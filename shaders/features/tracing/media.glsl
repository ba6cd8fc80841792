// The solids that a ray is in, so that one inside another refracts by the ratio of their indices.
//
// A word holds the indices of the last three that it entered, 10 bits each, the innermost lowest.
#include "world/surface.glsl"

uint medium_of(Surface surface) {
    return uint(clamp((surface.ior - 1.0) * 256.0 + 1.5, 1.0, 1023.0));
}

float innermost_ior(uint media) {
    return 1.0 + max(float(media & 1023u) - 1.0, 0.0) / 256.0;
}

// Once it has crossed a solid's face.
uint media_beyond(uint media, Surface surface) {
    uint own = medium_of(surface);
    if (surface.front_facing) return (media << 10 | own) & 0x3fffffffu;
    if ((media & 1023u) == own) return media >> 10;
    if ((media >> 10 & 1023u) == own) return media >> 20 << 10 | media & 1023u;
    return media >> 20 == own ? media & 0xfffffu : media;
}

// The index on the viewer's side of a solid's face, over that beyond.
float eta_at(uint media, Surface surface) {
    if (surface.front_facing) return innermost_ior(media) / surface.ior;
    uint beyond = media_beyond(media, surface);
    // Where solids overlap, as a drink does its glass, a face within the one that was entered last is no interface.
    if (beyond != media && (media & 1023u) != medium_of(surface)) return 1.0;
    return surface.ior / innermost_ior(beyond);
}
