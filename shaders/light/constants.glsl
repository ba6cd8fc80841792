// What shaders know of the environment.

SHARED struct EnvironmentConstants {
    float intensity;
    uint padding;
};
