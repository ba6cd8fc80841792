// The environment as a few hundred distant lights, which is all that a broad lobe can tell apart.

const uint PATCH_ROWS = 16;
SHARED const uint PATCH_COUNT = 512;

SHARED struct Patch {
    vec3 direction; // the centre of its light, so that a sun keeps its place
    float solid_angle;
    vec3 radiance;
    float padding;
};

ARRAY_PTR(PatchesPtr, Patch);
