/* Draws with each call of the draw list, and looks at a pixel of each. */
#include <assert.h>
#include <fra.h>
#include <string.h>

#define OK(call) assert((call) == FRA_STATUS_OK)

enum { SIZE = 64 };
static const float RED[4] = {1, 0, 0, 1};
static FraRenderer *renderer;

/* As Dear ImGui declares it. */
typedef struct {
    float pos[2], uv[2];
    uint32_t col;
} ImDrawVert;

/* Ends the frame, begins the next, and returns how red the centre was. */
static int center(void) {
    static uint8_t pixels[SIZE][SIZE][4];
    OK(fra_renderer_end_frame(renderer));
    OK(fra_renderer_read_rgba8(renderer, (uint8_t *)pixels, sizeof pixels));
    OK(fra_renderer_begin_frame(renderer));
    return pixels[SIZE / 2][SIZE / 2][0];
}

static void flat(void) {
    OK(fra_renderer_draw_set_clip(renderer, 0, 0, 8, 8));
    OK(fra_renderer_draw_rect(renderer, 0, 0, SIZE, SIZE, RED));
    assert(center() == 0);
    OK(fra_renderer_draw_set_clip(renderer, 0, 0, 8, 8));
    OK(fra_renderer_draw_reset_clip(renderer));
    OK(fra_renderer_draw_line(renderer, 0, 0, SIZE, SIZE, 3, RED));
    assert(center() == 255);

    float width, height, cell_width, cell_height;
    OK(fra_text_get_size(20, "a█", &width, &height));
    OK(fra_text_get_cell_size(20, &cell_width, &cell_height));
    assert(width == 2 * cell_width && height == cell_height);
    OK(fra_renderer_draw_text(renderer, SIZE / 2 + 1 - width, SIZE / 2, 20, RED, "a█"));
    assert(center() == 255);
    assert(fra_renderer_draw_text(renderer, 0, 0, 20, RED, "\xff") == FRA_STATUS_INVALID_ARGUMENT);

    FraOverlayImage images[2];
    OK(fra_overlay_image_init(&images[0], sizeof images[0]));
    images[0].width = images[0].height = SIZE;
    images[1] = images[0];
    images[1].width = -1;
    assert(fra_renderer_draw_images(renderer, images, 2) == FRA_STATUS_INVALID_ARGUMENT);
    assert(strstr(fra_last_error(), "images[1]: width") && center() == 0);
    OK(fra_renderer_draw_image(renderer, images));
    assert(center() == 255);

    const ImDrawVert vertices[3] = {{{0, 0}, {0, 0}, 0xff000080}, {{200, 0}, {0, 0}, 0xff000080}, {{0, 200}, {0, 0}, 0xff000080}};
    const uint16_t narrow[3] = {0, 1, 2};
    const uint32_t wide[3] = {2, 1, 0};
    FraTriangleBatch batch;
    OK(fra_triangle_batch_init(&batch, sizeof batch));
    batch.index_count = 3;
    OK(fra_renderer_draw_triangles16(renderer, (const FraOverlayVertex *)vertices, 3, narrow, 3, &batch, 1));
    assert(center() == 128);
    OK(fra_renderer_draw_triangles(renderer, (const FraOverlayVertex *)vertices, 3, wide, 3, &batch, 1));
    assert(center() == 128);
}

static void in_the_world(void) {
    FraBillboard billboard;
    OK(fra_billboard_init(&billboard, sizeof billboard));
    billboard.position[2] = -2;
    OK(fra_renderer_draw_billboard(renderer, &billboard));
    assert(center() == 255);
    OK(fra_renderer_draw_billboards(renderer, &billboard, 1));
    assert(center() == 255);
    OK(fra_renderer_draw_billboard(renderer, &billboard));
    OK(fra_renderer_draw_clear(renderer));
    assert(center() == 0);

    FraLabel label;
    OK(fra_label_init(&label, sizeof label));
    label.position[2] = -0.5f;
    OK(fra_renderer_draw_label(renderer, &label, "█"));
    assert(center() == 255);

    const float ends[6] = {-1, 0, -2, 1, 0, -2};
    FraLineStyle style;
    OK(fra_line_style_init(&style, sizeof style));
    style.width = 2;
    OK(fra_renderer_draw_world_lines(renderer, ends, 1, &style));
    assert(center() == 255);
    OK(fra_renderer_draw_world_line(renderer, ends, ends + 3, NULL));
    assert(center() == 191);
    OK(fra_renderer_set_outline(renderer, NULL, 0, RED));
}

int main(void) {
    FraEngine *engine;
    FraRenderSettings settings;
    OK(fra_engine_create(NULL, &engine));
    OK(fra_render_settings_init(&settings, sizeof settings));
    settings.background = FRA_BACKGROUND_COLOR;
    settings.ibl_intensity = 0;
    OK(fra_renderer_create_offscreen(engine, SIZE, SIZE, &settings, &renderer));
    OK(fra_renderer_begin_frame(renderer));
    flat();
    in_the_world();
    fra_renderer_destroy(renderer);
    fra_engine_destroy(engine);
    return 0;
}
