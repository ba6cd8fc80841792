/* Cel shading as a custom stage, on two of three materials. It writes cel.ppm.
 *
 *   cargo run --release --example stage_shaders -- target/stages
 *   cc examples/c/cel.c -Iinclude -Ltarget/release -Wl,-rpath,target/release -lfra -lm -o cel
 *   ./cel target/stages/cel.spv
 */
#include "stage_scene.h"

/* The push constants of examples/shaders/cel.frag. */
typedef struct {
    float ink_color[3];
    float ink_width;
    float stops_per_band;
} CelSettings;

int main(int argc, char **argv) {
    if (argc != 2) return fputs("usage: cel cel.spv\n", stderr), 2;
    const FraStageInput inputs[] = {FRA_STAGE_INPUT_SCENE_COLOR, FRA_STAGE_INPUT_VIEW_DEPTH, FRA_STAGE_INPUT_NORMAL};
    const CelSettings settings = {{0, 0, 0}, 2.0f, 1.0f};
    FraCustomStageDesc desc;
    FraCustomStage *cel;
    check(fra_custom_stage_desc_init(&desc, sizeof desc));
    desc.name = "Cel";
    desc.inputs = inputs, desc.input_count = 3;
    desc.push_constant_size = sizeof settings;
    check(fra_custom_stage_create_from_file(argv[1], &desc, &cel));
    check(fra_custom_stage_set_push_constants(cel, &settings, sizeof settings));

    const Demo demo = open_demo();
    check(fra_custom_stage_bind_material(cel, demo.materials[0]));
    check(fra_custom_stage_bind_material(cel, demo.materials[1]));
    check(fra_renderer_insert_stage(demo.renderer, "Bloom", cel));
    fra_custom_stage_destroy(cel); /* the renderer keeps it */

    check(fra_renderer_begin_frame(demo.renderer));
    check(fra_renderer_end_frame(demo.renderer));
    return close_demo(demo, "cel.ppm");
}
