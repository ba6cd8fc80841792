// Averages each cell's samples over frames. Alpha counts them.
#include "common/air.glsl"
#include "common/signals.glsl"

PIXEL_GROUP;

PUSH(BlendAirPush) {
    SampledId samples;
    SampledId last; // may be none
    StorageId next;
    uint is_soft; // whether neighbours are averaged too
    float most_frames;
} push;

void main() {
    ivec3 cells = imageSize(rgba16f_volumes[push.next]), cell = ivec3(gl_GlobalInvocationID.x, gl_GlobalInvocationID.y % cells.y, gl_GlobalInvocationID.y / cells.y);
    if (any(greaterThanEqual(cell, cells))) return;
    vec3 place = (vec3(cell) + 0.5) / vec3(cells), light = texelFetch(volume_textures[push.samples], cell, 0).rgb;
    if (push.is_soft != 0) {
        light = vec3(0);
        for (uint corner = 0; corner < 8; corner++) {
            light += textureLod(VOLUME(push.samples), place + (vec3(uvec3(corner) >> uvec3(0, 1, 2) & 1u) - 0.5) * 1.3 / vec3(cells), 0.0).rgb / 8.0;
        }
    }
    vec3 origin, direction;
    line_of_sight(place.xy * vec2(frame.size), origin, direction);
    vec3 offset = origin + direction * depth_of_slices(place.z) + (frame.camera.eye - frame.previous_camera.eye);
    vec4 clip = frame.previous_camera.to_clip * vec4(offset, 1), history = vec4(0);
    if (push.last != 0 && max(abs(clip.x), abs(clip.y)) < 1.2 * clip.w) {
        history = textureLod(VOLUME(push.last), vec3(clip.xy / clip.w * 0.5 + 0.5, share_of_slices(dot(offset, frame.previous_camera.forward))), 0.0);
        // What comes into view starts from its neighbour at the border.
        if (max(abs(clip.x), abs(clip.y)) > clip.w) history.a = min(history.a, 3.0);
    }
    float frames = min(history.a + 1.0, push.most_frames);
    imageStore(rgba16f_volumes[push.next], cell, unpack_halves(pack_halves(vec4(mix(history.rgb, light, 1.0 / frames), frames))));
}
