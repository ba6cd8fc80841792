// What hosts' material shaders and Fra's own shaders both declare. `docs/materials.md` describes the fields.

// Those of a surface that a shader may change, each with its range. `EACH` takes a type, a name and the two ends.
#define SURFACE_FIELDS(EACH) \
    EACH(vec3, base_color, 0.0, 65504.0) \
    EACH(float, alpha, 0.0, 1.0) \
    EACH(vec3, normal, -1e30, 1e30) \
    EACH(float, metallic, 0.0, 1.0) \
    EACH(float, roughness, 0.0, 1.0) \
    EACH(vec3, emissive, 0.0, 1e30) \
    EACH(float, occlusion, 0.0, 1.0) \
    EACH(float, specular, 0.0, 1.0) \
    EACH(vec3, specular_color, 0.0, 1e30) \
    EACH(float, ior, 1.0, 1000.0) \
    EACH(float, transmission, 0.0, 1.0) \
    EACH(float, thickness, 0.0, 1e30) \
    EACH(vec3, absorption, 0.0, 1e30) \
    EACH(float, dispersion, 0.0, 1e3) \
    EACH(float, clearcoat, 0.0, 1.0) \
    EACH(float, clearcoat_roughness, 0.0, 1.0) \
    EACH(vec3, clearcoat_normal, -1e30, 1e30) \
    EACH(vec3, sheen_color, 0.0, 1.0) \
    EACH(float, sheen_roughness, 0.0, 1.0) \
    EACH(float, anisotropy, 0.0, 1.0) \
    EACH(vec3, anisotropy_direction, -1e30, 1e30) \
    EACH(float, iridescence, 0.0, 1.0) \
    EACH(float, iridescence_ior, 1.0, 1000.0) \
    EACH(float, iridescence_thickness, 0.0, 1e6) \
    EACH(float, diffuse_transmission, 0.0, 1.0) \
    EACH(vec3, diffuse_transmission_color, 0.0, 1.0)

#define DECLARE_FIELD(Type, name, low, high) Type name;

struct ShaderSurface {
    SURFACE_FIELDS(DECLARE_FIELD)
    vec3 position;
    vec3 position_dx;
    vec3 position_dy;
    vec3 object_position;
    vec3 geometric_normal;
    vec3 tangent;
    vec3 bitangent;
    vec3 to_viewer;
    vec2 uv;
    vec2 uv_dx;
    vec2 uv_dy;
    vec2 uv1;
    vec4 color;
    float data[8];
    bool front_facing;
};

struct ShaderVertex {
    vec3 position;
    vec3 normal;
    vec4 tangent;
    vec2 uv;
    vec2 uv1;
    vec4 color;
    vec3 world_position;
    mat4 to_world;
    float data[8];
    uint index;
};
