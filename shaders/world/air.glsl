// What fills the space between surfaces: volumetric fog, and the atmosphere.

SHARED struct GpuFogVolume {
    mat4x3 to_unit; // from the frame's origin to a shape that reaches from -1 to 1
    vec3 color;
    float density;
    vec3 emission;
    float softness;
    uint is_round;
    uint layers;
};

CONST_ARRAY_PTR(FogVolumesPtr, GpuFogVolume, 4);

SHARED struct AirConstants {
    FogVolumesPtr volumes;
    uint volume_count;
    float density;
    vec3 color;
    float height; // above the frame's origin
    float falloff;
    float anisotropy;
    float detail; // half of the slices lie within this view depth
    uint is_seen; // whether any of this changes the picture
    vec3 to_sun; // this and the rest are 0 without an atmosphere
    vec3 sunlight;
    vec3 haze; // the share of light that it takes per metre
    uint padding;
};
