// What shaders know of the environment and of the BRDF's tables.

SHARED const uint ALBEDO_TABLE_SIZE = 64;
SHARED const uint SHEEN_TABLE_SIZE = 64;
SHARED const uint LTC_TABLE_SIZE = 32;

SHARED struct EnvironmentConstants {
    float intensity; // multiplies the three images; when it is 0 they do not exist
    SampledId radiance; // equirectangular, with mips that average by solid angle
    uvec2 radiance_size;
    SampledId specular; // a cube whose levels each double GGX's alpha, up to 1/2
    float finest_alpha; // that of its first level
    SampledId irradiance; // a cube of irradiance over pi, whose second level is the lobe of alpha 1
    vec2 turn; // the cosine and sine of its angle around +Y
    SampledId albedo_table;
    SampledId ltc_table;
    SampledId sheen_table;
};
