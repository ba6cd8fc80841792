// A viewpoint that triangles are drawn from: the camera's, or one of a shadow map.

SHARED struct Viewpoint {
    mat4 to_clip; // from a position relative to `origin`
    vec3 origin;
    uint orthographic;
    vec3 forward;
    float pixel_size; // at view depth 1, or at any depth when orthographic
    vec2 corner; // of the view within its target, in pixels
    vec2 size;
    vec4 wanted; // the first and last pixel that matter, relative to `corner`
    vec4 finished; // the same for pixels that already hold all that would be drawn
    uint instance_mask; // an instance is drawn if these of its flags...
    uint instance_flags; // ...are set like so
    float lod_error; // in pixels
    float end; // a cascade serves view depths up to this
    FloatsPtr static_depths; // a shadow map's pyramid, or null
    vec2 static_drift; // how far the map has scrolled since that was built
    vec2 atlas_texel; // 1 over the size of a shadow map's atlas
    SampledId atlas;
    uint can_compare; // whether its format takes a compare sampler
};

CONST_ARRAY_PTR(ViewpointsPtr, Viewpoint, 16);
