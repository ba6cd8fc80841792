// The factor that radiance is multiplied by before tone mapping.

SHARED const uint HISTOGRAM_BINS = 128;
// In stops: the luminance of the first bin, and the step to the next.
const float HISTOGRAM_START = -14.0, HISTOGRAM_STEP = 0.25;

SHARED struct Exposure {
    FloatsPtr automatic; // one value in stops
    float fixed_factor;
    uint padding;
};

float exposure_factor(Exposure exposure) {
    return exposure.fixed_factor * exp2(exposure.automatic.items[0]);
}
