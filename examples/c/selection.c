/* Picks what lies under the crosshair, outlines it with a custom stage, and names it. It writes selection.ppm.
 *
 *   cargo run --release --example stage_shaders -- target/stages
 *   cc examples/c/selection.c -Iinclude -Ltarget/release -Wl,-rpath,target/release -lfra -lm -o selection
 *   ./selection target/stages/outline.spv
 *
 * For a plain outline, fra_renderer_set_outline needs no shader.
 */
#include "stage_scene.h"

/* The push constants of examples/shaders/outline.frag. */
typedef struct {
    float color[3];
    int32_t width;
    FraInstanceId id;
} Selection;

static void describe(FraRenderer *renderer, const FraPickResult *pick) {
    const float panel[4] = {0, 0, 0, 0.6f}, white[4] = {1, 1, 1, 1};
    char text[96];
    float width, height;
    snprintf(text, sizeof text, "★ ball %u at z = %.1f", (unsigned)pick->index, pick->position[2]);
    puts(text);
    check(fra_text_get_size(16, text, &width, &height));
    check(fra_renderer_draw_rect(renderer, 8, 8, width + 16, height + 8, panel));
    check(fra_renderer_draw_text(renderer, 16, 12, 16, white, text));

    FraHealthBar bar;
    check(fra_health_bar_init(&bar, sizeof bar));
    bar.position[1] = 1.4f;
    bar.fill = 0.7f;
    check(fra_renderer_draw_health_bar(renderer, &bar));
}

int main(int argc, char **argv) {
    if (argc != 2) return fputs("usage: selection outline.spv\n", stderr), 2;
    const FraStageInput inputs[] = {FRA_STAGE_INPUT_SCENE_COLOR, FRA_STAGE_INPUT_INSTANCE};
    Selection selection = {{1.0f, 0.5f, 0.0f}, 4, 0};
    FraCustomStageDesc desc;
    FraCustomStage *outline;
    check(fra_custom_stage_desc_init(&desc, sizeof desc));
    desc.name = "Outline";
    desc.inputs = inputs, desc.input_count = 2;
    desc.push_constant_size = sizeof selection;
    check(fra_custom_stage_create_from_file(argv[1], &desc, &outline));

    const Demo demo = open_demo();
    check(fra_renderer_append_stage(demo.renderer, outline));
    check(fra_renderer_set_crosshair(demo.renderer, true));
    check(fra_renderer_request_pick(demo.renderer, WIDTH / 2, HEIGHT / 2));

    FraPickResult pick;
    check(fra_pick_result_init(&pick, sizeof pick));
    while (!pick.ready) {
        check(fra_renderer_begin_frame(demo.renderer));
        check(fra_renderer_poll_pick(demo.renderer, &pick));
        if (pick.ready) {
            selection.id = pick.instance;
            check(fra_custom_stage_set_push_constants(outline, &selection, sizeof selection));
            describe(demo.renderer, &pick);
        }
        check(fra_renderer_end_frame(demo.renderer));
    }
    fra_custom_stage_destroy(outline);
    return close_demo(demo, "selection.ppm");
}
