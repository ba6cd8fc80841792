"""What the C++ and Lua bindings call the things in fra.h."""

import re
import textwrap

from header import Constant, Enum, Variable, read

TYPES = {
    "FraHealthBar": "HealthBarDesc",
    "FraInstance": "SceneInstance",
    "FraLightKind": "LightType",
    "FraMaterial": "MaterialCreateInfo",
    "FraStageInput": "PostProcessInput",
    "FraCustomStage": "IFrameStage",
}

# The first pattern that matches gives a function's class, and its group gives the method.
CLASSES = [
    (r"engine_(.*mesh.*)", "MeshPool"),
    (r"engine_(.*(?:texture|color_table).*)", "TexturePool"),
    (r"engine_(.*)_material", "MaterialPool"),
    (r"engine_(.*shader.*)", "MaterialPool"),
    (r"renderer_(.*light.*)", "LightService"),
    (r"renderer_(.*environment.*)", "IBLService"),
    (r"renderer_draw_(.*)", "OverlayDraw"),
    (r"custom_stage_(.*)", "PostProcess"),
    (r"camera_(.*)", "Camera"),
    # Each object that has a destroy function is a class.
    *(
        (name.removeprefix("fra_").removesuffix("destroy") + "(.*)", it.parameters[0].base.removeprefix("Fra"))
        for name, it in read().functions.items()
        if name.endswith("_destroy") and name != "fra_custom_stage_destroy"
    ),
]

# The exceptions. A name with no class is a free function.
METHODS = {
    "culler_finalize": "Culler.FinalizeOccluders",
    "culler_set_adaptive": "Culler.SetAdaptiveOcclusion",
    "culler_set_buffer_size": "Culler.SetOcclusionBufferSize",
    "culler_set_frustum_culling": "Culler.SetFrustumCullingEnabled",
    "culler_set_occlusion_culling": "Culler.SetOcclusionCullingEnabled",
    "culler_submit_box": "Culler.SubmitOccluderBox",
    "culler_submit_boxes": "Culler.SubmitOccluderBoxes",
    "culler_submit_mesh": "Culler.SubmitOccluderMesh",
    "culler_submit_meshes": "Culler.SubmitOccluderMeshes",
    "culler_submit_triangles": "Culler.SubmitOccluderTriangles",
    "custom_stage_create": "PostProcessBuilder.Build",
    "custom_stage_create_from_file": "PostProcessBuilder.Build",
    "custom_stage_create_from_source": "PostProcessBuilder.Build",
    "custom_stage_set_texture_ref": "PostProcess.SetTexture",
    "engine_get_material_parameter": "MaterialPool.GetParameter",
    "engine_set_material_parameter": "MaterialPool.SetParameter",
    "engine_set_material_texture": "MaterialPool.SetTexture",
    "engine_set_material_texture_ref": "MaterialPool.SetTexture",
    "events_pump": "PumpEvents",
    "events_wait": "WaitEvents",
    "frustum_extract": "ViewFrustum.ExtractFromVP",
    "frustum_test_box": "ViewFrustum.IsVisible",
    "key_find": "FindKey",
    "log_poll": "PollLog",
    "log_set_callback": "SetLogCallback",
    "node_tree_get_seen": "NodeTree.IsSeen",
    "node_tree_get_visible": "NodeTree.IsVisible",
    "placement_get_node_visible": "Placement.IsNodeVisible",
    "placements_update": "UpdatePlacements",
    "render_settings_set_lighting_quality": "ApplyLightingQuality",
    "render_settings_set_shadow_quality": "ApplyShadowQuality",
    "renderer_append_stage": "Renderer.AppendFrameStage",
    "renderer_create_for_host_window": "Renderer.Create",
    "renderer_create_for_window": "Renderer.Create",
    "renderer_create_offscreen": "Renderer.Create",
    "renderer_draw_billboard": "BillboardDraw.Quad",
    "renderer_draw_billboards": "BillboardDraw.Quads",
    "renderer_draw_clear": "Renderer.ClearDraws",
    "renderer_draw_health_bar": "BillboardDraw.HealthBar",
    "renderer_draw_label": "BillboardDraw.Text",
    "renderer_draw_triangles16": "OverlayDraw.Triangles",
    "renderer_draw_world_line": "BillboardDraw.Line",
    "renderer_draw_world_lines": "BillboardDraw.Lines",
    "renderer_get_stage": "Renderer.GetFrameStages",
    "renderer_get_stage_count": "Renderer.GetFrameStages",
    "renderer_insert_stage": "Renderer.InsertFrameStage",
    "renderer_rebuild_swapchain": "Renderer.RebuildSwapChain",
    "renderer_remove_stage": "Renderer.RemoveFrameStage",
    "renderer_replace_stage": "Renderer.ReplaceFrameStage",
    "renderer_reset_stages": "Renderer.ResetFrameStages",
    "renderer_set_camera": "Renderer.UpdateCamera",
    "renderer_set_light_position": "LightService.UpdateLightPosition",
    "renderer_set_light_positions": "LightService.UpdateLightPositions",
    "renderer_upload_instances": "RendererAdvanced.UploadSceneInstances",
    "text_get_cell_size": "GetTextCellSize",
    "text_get_size": "GetTextSize",
    "version": "GetVersion",
    "version_string": "GetVersionString",
    "window_get_button_down": "Window.IsButtonDown",
    "window_get_cursor_locked": "Window.IsCursorLocked",
    "window_get_focused": "Window.IsFocused",
    "window_get_fullscreen": "Window.IsFullscreen",
    "window_get_key_down": "Window.IsKeyDown",
    "window_get_minimized": "Window.IsMinimized",
    "window_get_open": "Window.IsRunning",
}

# LuaJIT aborts the process when compiled code is called back, and the log's callback can come from any call.
NOT_IN_LUA = {"fra_log_set_callback"}


def pascal(snake: str) -> str:
    return "".join(word.capitalize() for word in snake.split("_"))


def camel(snake: str) -> str:
    return snake[0] + pascal(snake)[1:]


def type_name(c_name: str) -> str:
    return TYPES.get(c_name) or re.sub(r"Id$", "Handle", c_name.removeprefix("Fra"))


def field_name(struct: str, field: Variable) -> str:
    return "type" if (struct, field.name) == ("FraLight", "kind") else camel(field.name)


def constant_name(enum: Enum, constant: Constant) -> str:
    return pascal(constant.name.split("_", len(re.findall("[A-Z]", enum.name)))[-1])


def method_of(function: str) -> tuple[str, str] | None:
    """The class, which is empty for a free function, and the method. None for what the bindings call by themselves."""
    name = function.removeprefix("fra_")
    if name.endswith("_init") or name == "last_error":
        return None
    if name in METHODS:
        owner, _, method = METHODS[name].rpartition(".")
        return owner, method
    for pattern, owner in CLASSES:
        if match := re.fullmatch(pattern, name):
            return owner, pascal(match[1])
    raise SystemExit(f"{function} has no name in the bindings: add it to tools/bindings/names.py")


def is_lifetime(function: str) -> bool:
    """Whether it is a constructor or a destructor, which each language spells in its own way."""
    method = method_of(function)
    return method is not None and method[1] in ("Create", "Destroy") and method[0] != "MaterialPool"


def comment(prefix: str, text: str) -> list[str]:
    """A comment of the header, with the names that the bindings use."""

    def rename(match: re.Match[str]) -> str:
        if match[1].startswith("fra_"):
            method = method_of(match[1]) if not match[1].endswith("_") else None
            return f"`{method[1]}`" if method else match[0]
        return match[0] if match[1] == "ra_group" else f"`{camel(match[1])}`"

    text = re.sub(r"`([a-z][a-z0-9_]*)`", rename, text)
    return textwrap.wrap(text, 120, initial_indent=prefix, subsequent_indent=prefix)
