// Hands the paths' light to the denoiser, or without one, adds it to the picture.
#include "features/tracing/paths/record.glsl"
#include "features/tracing/start.glsl"

ITEM_GROUP;

PUSH(GatherPathsPush) {
    PathBatch batch;
    StartsPtr starts;
    SampledId albedos; // this and the next are 0 without the denoiser
    StorageId samples;
    StorageId color;
} push;

void main() {
    uint slot = item_index();
    ivec2 site = site_of(push.batch, slot), pixel = pixel_of_site(site);
    if (slot >= push.batch.sites || !is_site(site)) return;
    PathLight sum = push.batch.records.items[slot].sum;
    Reflected light = unpack_reflected(sum.halves);
    if (has_start(push.starts, site, true)) {
        sum = push.batch.records.items[slot + push.batch.sites].sum;
        Reflected side = unpack_reflected(sum.halves);
        light = Reflected(light.diffuse + light.glossy, side.diffuse + side.glossy);
    }

    if (push.samples == 0) {
        vec4 certain = imageLoad(rgba16f_images[push.color], pixel);
        imageStore(rgba16f_images[push.color], pixel, vec4(storable(certain.rgb + light.diffuse + light.glossy), certain.a));
        return;
    }
    uvec2 albedos = fetch(push.albedos, pixel).xy;
    uvec2 diffuse = pack_halves(vec4(light.diffuse / unpack_albedo(albedos.x), 0));
    imageStore(rgba32ui_images[push.samples], site, uvec4(diffuse, pack_halves(vec4(light.glossy / unpack_albedo(albedos.y), sum.reach))));
}
