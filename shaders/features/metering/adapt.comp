// Moves automatic exposure towards what the histogram asks for.
#include "common/frame.glsl"
#include "common/exposure.glsl"

layout(local_size_x = 1) in;

PUSH(AdaptPush) {
    WordsPtr bins;
    FloatsPtr stops;
    float share; // of the way to go in this frame; with 1 the old value is not read
} push;

// The metered luminance is exposed to this: a light grey after the default exposure and curve.
const float KEY = 0.58;
// What is metered, as shares of the pixels from the darkest: the lit parts, without highlights and lamps.
const float LOW = 0.5, HIGH = 0.95;

// The mean in stops of the metered part of a histogram, and the weight of all of it.
vec2 meter(uint first) {
    float total = 0.0, below = 0.0, sum = 0.0;
    for (uint bin = 0; bin < HISTOGRAM_BINS; bin++) total += push.bins.items[first + bin];
    for (uint bin = 0; bin < HISTOGRAM_BINS; bin++) {
        // What a bin holds counts as spread over its width.
        float count = push.bins.items[first + bin];
        vec2 metered = clamp(vec2(LOW, HIGH) * total - below, 0.0, count);
        sum += (metered.y - metered.x) * (bin - 0.5 + (metered.x + metered.y) / max(2.0 * count, 1.0));
        below += count;
    }
    return vec2(HISTOGRAM_START + HISTOGRAM_STEP * sum / max((HIGH - LOW) * total, 1e-3), total);
}

void main() {
    vec2 surfaces = meter(0), background = meter(HISTOGRAM_BINS);
    float old = push.share < 1.0 ? push.stops.items[0] : 0.0, wanted = old;
    // The environment shows how much light there is, which keeps a white model white and a black one
    // black. A plain colour does not: it is only kept from burning out.
    bool is_plain = frame.plain_background != 0;
    if (surfaces.y > 0.0 || (background.y > 0.0 && !is_plain)) {
        float say = is_plain ? 0.6 : 0.85;
        if (is_plain && background.x < surfaces.x) say = 0.0;
        // Stars in a dark sky must not burn out what is lit beneath them.
        float behind = surfaces.y > 0.0 ? max(background.x, surfaces.x - 2.0) : background.x;
        float open = background.y / (background.y + surfaces.y);
        // A black model in the open must not burn out the sky, though a room may burn out its window.
        float ahead = is_plain ? surfaces.x : max(surfaces.x, background.x - mix(16.0, 1.5, saturate(2.0 * open)));
        wanted = log2(KEY) - mix(ahead, behind, surfaces.y > 0.0 ? say * open : 1.0);
    }
    push.stops.items[0] = mix(old, wanted, push.share);
}
