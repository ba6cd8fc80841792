// Blends a frame's lessons into their cells, and frees the cells that are stale.
#include "world/cache/arrivals.glsl"
#include "world/cache/lessons.glsl"

ITEM_GROUP;

// A cell that goes untaught for so many frames is freed.
const uint FRAMES_KEPT = 48;
// Early lessons lack the later bounces, so a cell keeps age / (age + 3) of its past, until it is this old.
const float OLDEST = 45.0;

void forget_arrivals(uint entry) {
    uint counts = frame.trace.cache.arrivals.items[entry], rays = counts & 0xffffu;
    // Each entry is halved now and then, so that a place that has been left makes room.
    uint kept = min((entry / ARRIVALS_PER_CELL + frame.trace.step) % 32 == 0 ? rays / 2 : rays, MOST_REMEMBERED);
    if (kept < rays) frame.trace.cache.arrivals.items[entry] = kept | (min(counts >> 16, rays) * kept + hash(entry + frame.trace.step) % rays) / rays << 16;
}

void main() {
    uint index = item_index();
    if (index >= frame.trace.cache.capacity) return;
    [[unroll]] for (uint entry = 0; entry < ARRIVALS_PER_CELL; entry++) forget_arrivals(index * ARRIVALS_PER_CELL + entry);
    if (WordsPtr(frame.trace.cache.keys).items[index] == 0) return;

    CacheCell cell = frame.trace.cache.cells.items[index];
    float trust = frame.trace.cache.regions.items[cell.region].trust;
    if (trust == 1.0 && cell.count == 0 && frame.number - cell.taught_in <= FRAMES_KEPT) return;
    cell.weight *= trust * trust, cell.age *= trust;
    // Where nothing holds, this frame's lessons have ended in stale cells too.
    if (cell.count > 0 && trust > 0.0) {
        float count = float(cell.count), unit = uintBitsToFloat(cell.largest) / LESSON_UNITS / count;
        cell.weight = cell.weight * cell.age / (cell.age + 3.0) + count;
        float share = count / cell.weight;
        cell.light = mix(cell.light, vec3(cell.light_sum[0], cell.light_sum[1], cell.light_sum[2]) * unit, share);
        cell.albedo = mix(cell.albedo, vec3(cell.albedo_sum[0], cell.albedo_sum[1], cell.albedo_sum[2]) / LESSON_UNITS / count, share);
        cell.fresh = mix(cell.fresh, float(cell.fresh_sum) * unit, share);
        cell.age = min(cell.age + 1.0, OLDEST), cell.taught_in = frame.number;
    }
    if (cell.weight < 0.5 || frame.number - cell.taught_in > FRAMES_KEPT) {
        WordsPtr(frame.trace.cache.keys).items[index] = 0;
        cell.weight = cell.age = 0.0;
    }
    frame.trace.cache.cells.items[index] = CacheCell(cell.light, cell.weight, cell.albedo, cell.fresh, cell.region, cell.taught_in, cell.age,
                                                     0, uint[](0, 0, 0), 0, uint[](0, 0, 0), 0);
}
