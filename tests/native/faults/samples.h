/* Good arguments, of which the test of bad ones spoils one at a time. It takes the first of these that exists:
 *
 *   AT_<function>__<parameter>     a pointer, as it is
 *   GOOD_<function>__<parameter>   a value, or the entries of an array
 *   GOOD_<type>                    an object or an id of the world `w`
 *   GOOD_<parameter>
 *
 * Without one, an integer is 0, a float 1, an array of floats the identity matrix, and a struct has its defaults.
 * Where a function has `count`, the arrays with a plural name hold their sample twice.
 * ADJUST_<struct>(pointer) follows the struct's init function, and BEFORE_<function> readies the world.
 */

#define GOOD_FraEngine w->engine
#define GOOD_FraRenderer w->renderer
#define GOOD_FraScene w->scene
#define GOOD_FraModel w->model
#define GOOD_FraPlacement w->placement
#define GOOD_FraNodeTree w->tree
#define GOOD_FraCustomStage w->stage
#define GOOD_FraCuller w->culler
#define GOOD_FraWindow window
#define GOOD_FraMeshId w->mesh
#define GOOD_FraTextureId w->texture
#define GOOD_FraMaterialId w->material
#define GOOD_FraInstanceId w->instance
#define GOOD_FraLightId w->light
#define GOOD_FraViewId w->view
#define GOOD_FraShaderId w->shader
#define GOOD_FraDecalId w->decal
#define GOOD_FraEmitterId w->emitter
#define GOOD_FraFogVolumeId w->fog
#define GOOD_FraFontId w->font
#define GOOD_FraRayCaster w->caster
#define GOOD_FraOccluderId w->occluder

#define GOOD_count 2
#define GOOD_width SIZE
#define GOOD_height SIZE
#define GOOD_font_size 12
#define GOOD_seconds 0.001f
#define GOOD_vertices CORNERS
#define GOOD_vertex_count 3
#define GOOD_indices 0, 1, 2
#define GOOD_index_count 3
#define GOOD_batch_count 1
#define GOOD_color 1, 0.5f, 0, 1
#define GOOD_weights 0.5f
#define GOOD_position 0, 0, 3
#define GOOD_positions GOOD_position
#define GOOD_camera_position 0, 0, 3
#define GOOD_eye 0, 0, 3
#define GOOD_target 0, 0, 0
#define GOOD_up 0, 1, 0
#define GOOD_from GOOD_min
#define GOOD_to GOOD_max
#define GOOD_min -1, -1, -1
#define GOOD_max 1, 1, 1
#define GOOD_bounds GOOD_min, GOOD_max
#define GOOD_boxes GOOD_bounds
#define GOOD_points GOOD_bounds
#define GOOD_planes 1, 0, 0, 1, -1, 0, 0, 1, 0, 1, 0, 1, 0, -1, 0, 1, 0, 0, 1, 0, 0, 0, -1, 1
#define GOOD_name "Bloom"
#define GOOD_before "Bloom"
#define GOOD_source "uniform vec2 Bloom; uniform sampler2D map; void surface(inout Surface it) {}"
#define GOOD_values 0.5f
#define GOOD_emissions 0.5f
#define GOOD_tints GOOD_color
#define GOOD_records GOOD_color, GOOD_color
#define STAGE_SOURCE "layout(location = 0) out vec4 color; void main() { color = vec4(1); }"

#define GOOD_fra_custom_stage_create_from_file__path "stage.spv"
#define AT_fra_custom_stage_create__words (void *)file_bytes("stage.spv")
#define GOOD_fra_custom_stage_create__word_count file_size("stage.spv") / 4
#define GOOD_fra_custom_stage_create_from_source__source STAGE_SOURCE
#define GOOD_fra_custom_stage_set_texture__stage w->fed
#define GOOD_fra_custom_stage_set_texture_ref__stage w->fed
#define GOOD_fra_custom_stage_set_buffer__stage w->fed
#define GOOD_fra_custom_stage_set_image__stage w->fed
#define GOOD_fra_custom_stage_set_buffer__binding 1
#define GOOD_fra_custom_stage_set_buffer__byte_count 4
#define GOOD_fra_custom_stage_set_image__binding 2
#define GOOD_fra_engine_create_font_from_file__path "font.ttf"
#define AT_fra_engine_create_font_from_memory__bytes file_bytes("font.ttf")
#define GOOD_fra_engine_create_font_from_memory__byte_count file_size("font.ttf")
#define GOOD_fra_engine_create_color_table_from_file__path "table.cube"
#define AT_fra_engine_create_color_table_from_memory__bytes file_bytes("table.cube")
#define GOOD_fra_engine_create_color_table_from_memory__byte_count file_size("table.cube")
#define AT_fra_placements_update__placements ARRAY(FraPlacement *, w->placement)
#define GOOD_fra_placements_update__count 1
#define GOOD_fra_engine_create_shader_from_file__path "shader.glsl"
#define GOOD_fra_engine_get_material_parameter__id w->shaded
#define GOOD_fra_engine_set_material_parameter__id w->shaded
#define GOOD_fra_engine_set_material_texture__id w->shaded
#define GOOD_fra_engine_set_material_texture__name "map"
#define GOOD_fra_engine_set_material_texture_ref__id w->shaded
#define GOOD_fra_engine_set_material_texture_ref__name "map"
#define GOOD_fra_engine_update_mesh__mesh w->cloth
#define GOOD_fra_engine_update_texture__byte_count 64
#define GOOD_fra_node_tree_set_parent__parent -1
#define GOOD_fra_window_set_icon__path "picture.png"
#define GOOD_fra_model_load__path "model.glb"
#define AT_fra_model_load_from_memory__bytes file_bytes("model.glb")
#define GOOD_fra_model_load_from_memory__byte_count file_size("model.glb")
#define GOOD_fra_engine_create_texture__byte_count 4
#define GOOD_fra_engine_create_texture_from_file__path "picture.png"
#define AT_fra_engine_create_texture_from_memory__bytes file_bytes("picture.png")
#define GOOD_fra_engine_create_texture_from_memory__byte_count file_size("picture.png")
#define GOOD_fra_renderer_set_environment_from_file__path "sky.hdr"
#define AT_fra_renderer_set_environment_from_memory__bytes file_bytes("sky.hdr")
#define GOOD_fra_renderer_set_environment_from_memory__byte_count file_size("sky.hdr")
#define GOOD_fra_custom_stage_set_push_constants__byte_count 4
#define GOOD_fra_renderer_read_rgba8__count SIZE * SIZE * 4
#define GOOD_fra_renderer_read_signal__count SIZE * SIZE * 4
#define GOOD_fra_renderer_read_radiance__count SIZE * SIZE * 4

#define ADJUST_FraInstance(it) (it)->mesh = w->mesh
#define ADJUST_FraCustomStageDesc(it) (it)->push_constant_size = 32, (it)->inputs = ARRAY(FraStageInput, 0)
#define ADJUST_FraDecal(it) (it)->material = w->material
#define ADJUST_FraBlendPoint(it) (it)->position[0] = (it) - _points
#define ADJUST_FraReach(it) (it)->node = 8
#define ADJUST_FraTextureRef(it) (it)->texture = w->texture
#define ADJUST_FraMeshUpdateDesc(it) \
    (it)->vertex_count = (it)->index_count = 3, (it)->indices = ARRAY(uint32_t, GOOD_indices), \
    (it)->positions = ARRAY(float, CORNERS), (it)->normals = ARRAY(float, CORNERS), \
    (it)->tangents = ARRAY(float, IDENTITY), (it)->colors = ARRAY(float, IDENTITY), (it)->uvs0 = ARRAY(float, IDENTITY)
#define ADJUST_FraTextureDesc(it) (it)->width = (it)->height = 1
#define ADJUST_FraTriangleBatch(it) (it)->index_count = 3
#define ADJUST_FraRenderSettings(it) *(it) = plain_settings()
#define ADJUST_FraEngineDesc(it) (it)->cache_folder = ""
#define ADJUST_FraHostWindowDesc(it) (it)->display = host_display, (it)->window_id = host_window
#define ADJUST_FraMeshDesc(it) \
    (it)->vertex_count = (it)->index_count = 3, (it)->indices = ARRAY(uint32_t, GOOD_indices), \
    (it)->positions = ARRAY(float, CORNERS), (it)->normals = ARRAY(float, CORNERS), \
    (it)->tangents = ARRAY(float, IDENTITY), (it)->colors = ARRAY(float, IDENTITY), \
    (it)->uvs0 = ARRAY(float, IDENTITY), (it)->uvs1 = ARRAY(float, IDENTITY), \
    (it)->more_uvs = ARRAY(float, IDENTITY), (it)->more_uv_sets = 1, \
    (it)->joints = ARRAY(uint16_t, IDENTITY), (it)->weights = ARRAY(float, IDENTITY)

#define BEFORE_fra_renderer_begin_frame OK(fra_renderer_end_frame(w->renderer))
#define BEFORE_fra_renderer_present OK(fra_renderer_end_scene(w->renderer))
#define BEFORE_fra_renderer_read_rgba8 BEFORE_fra_renderer_begin_frame
#define BEFORE_fra_renderer_read_signal BEFORE_fra_renderer_begin_frame
#define BEFORE_fra_renderer_read_radiance BEFORE_fra_renderer_begin_frame
#define BEFORE_fra_renderer_read_signal BEFORE_fra_renderer_begin_frame
#define BEFORE_fra_renderer_copy_to_shared \
    BEFORE_fra_renderer_begin_frame; \
    OK(fra_renderer_share_view(w->renderer, w->view, &(FraSharedImage){.size = sizeof(FraSharedImage)}))
