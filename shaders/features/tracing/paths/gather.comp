// Adds the paths' light to the picture, and hands it to the denoiser.
#include "features/tracing/paths/record.glsl"
#include "features/tracing/start.glsl"

ITEM_GROUP;

PUSH(GatherPathsPush) {
    PathBatch batch;
    SampledId side_rays;
    SampledId albedos; // this and the next two are 0 without the denoiser
    StorageId signals;
    StorageId certain;
    StorageId color;
} push;

void main() {
    uint slot = item_index();
    ivec2 pixel = pixel_of(push.batch, slot);
    if (!is_inside_picture(pixel)) return;
    PathLight sum = push.batch.records.items[slot].sum;
    Reflected light = unpack_reflected(sum.halves);
    if (has_start(push.side_rays, pixel)) {
        sum = push.batch.records.items[slot + push.batch.pixels].sum;
        Reflected side = unpack_reflected(sum.halves);
        light = Reflected(light.diffuse + light.glossy, side.diffuse + side.glossy);
    }

    vec4 certain = imageLoad(rgba16f_images[push.color], pixel);
    imageStore(rgba16f_images[push.color], pixel, vec4(storable(certain.rgb + light.diffuse + light.glossy), certain.a));
    if (push.signals == 0) return;
    uvec2 albedos = fetch(push.albedos, pixel).xy;
    uvec2 diffuse = pack_halves(vec4(light.diffuse / unpack_albedo(albedos.x), 0));
    imageStore(rgba32ui_images[push.signals], pixel, uvec4(diffuse, pack_halves(vec4(light.glossy / unpack_albedo(albedos.y), sum.reach))));
    imageStore(rgba16f_images[push.certain], pixel, certain);
}
