// What is drawn over a frame's finished picture. Call these between BeginFrame, which clears them, and EndScene.
#pragma once

#include "Object.hpp"

namespace fra {

/// Quads, bars, text and lines in the world.
class BillboardDraw : public detail::Object<FraRenderer> {
public:
    using Object::Object;

    void Quad(const Billboard& billboard) { Call(fra_renderer_draw_billboard, billboard); }
    void Quads(Span<Billboard> all) { Call(fra_renderer_draw_billboards, all); }

    void HealthBar(const HealthBarDesc& bar) { Call(fra_renderer_draw_health_bar, bar); }

    /// `head` is the bar's centre, and `fill` the share of it that has the foreground's colour.
    void HealthBar(const glm::vec3& head, float width, float height, float fill, const glm::vec4& background,
                   const glm::vec4& foreground, BillboardAlign align = BillboardAlign::Cylindrical) {
        HealthBar({align, head, width, height, fill, background, foreground});
    }

    void Text(const Label& label, const std::string& text) { Call(fra_renderer_draw_label, label, text); }

    /// `height` is that of one line, in metres.
    void Text(const glm::vec3& position, const std::string& text, float height = 0.25f,
              const glm::vec4& color = glm::vec4(1.0f), BillboardAlign align = BillboardAlign::Cylindrical) {
        Text(Label{align, position, height, color}, text);
    }

    void Line(const glm::vec3& from, const glm::vec3& to, const LineStyle& style = {}) {
        Call(fra_renderer_draw_world_line, from, to, style);
    }

    /// Two points for each line.
    void Lines(Span<glm::vec3> points, const LineStyle& style = {}) {
        if (points.size() % 2) throw Error(FRA_STATUS_INVALID_ARGUMENT, "Lines: the number of points is odd");
        using Packed = glm::vec<3, float, glm::packed_highp>;
        const std::vector<Packed> packed(points.begin(), points.end());
        Call(fra_renderer_draw_world_lines, detail::Array<Packed>(packed), points.size() / 2, style);
    }
};

/// The 2D overlay, in pixels from the top left, and in the order of the calls.
class OverlayDraw : public detail::Object<FraRenderer> {
public:
    using Object::Object;

    void Rect(float x, float y, float width, float height, const glm::vec4& color) {
        Call(fra_renderer_draw_rect, x, y, width, height, color);
    }

    void Line(float fromX, float fromY, float toX, float toY, float width, const glm::vec4& color) {
        Call(fra_renderer_draw_line, fromX, fromY, toX, toY, width, color);
    }

    /// `x` and `y` are the top left corner of the first cell.
    void Text(float x, float y, float fontSize, const glm::vec4& color, const std::string& text) {
        Call(fra_renderer_draw_text, x, y, fontSize, color, text);
    }

    /// Text that is shaped and wrapped in one of the engine's fonts, from its top left corner.
    void Paragraph(float x, float y, const TextStyle& style, const std::string& text) {
        Call(fra_renderer_draw_paragraph, x, y, style, text);
    }

    void Image(const OverlayImage& image) { Call(fra_renderer_draw_image, image); }
    void Images(Span<OverlayImage> images) { Call(fra_renderer_draw_images, images); }

    /// The vertices are laid out as Dear ImGui's.
    void Triangles(Span<FraOverlayVertex> vertices, Span<uint32_t> indices, Span<TriangleBatch> batches) {
        Call(fra_renderer_draw_triangles, vertices, indices, batches);
    }

    template <std::convertible_to<Span<uint16_t>> Indices>
    void Triangles(Span<FraOverlayVertex> vertices, const Indices& indices, Span<TriangleBatch> batches) {
        Call(fra_renderer_draw_triangles16, vertices, std::data(indices), std::size(indices), batches);
    }

    /// Keeps what follows in this frame inside a rectangle.
    void SetClip(float left, float top, float right, float bottom) {
        Call(fra_renderer_draw_set_clip, left, top, right, bottom);
    }

    void ResetClip() { Call(fra_renderer_draw_reset_clip); }
};

/// The size of one cell of the overlay's font, in pixels.
inline glm::vec2 GetTextCellSize(float fontSize) { return detail::AskTwo<glm::vec2>(fra_text_get_cell_size, fontSize); }

inline glm::vec2 GetTextSize(float fontSize, const std::string& text) {
    return detail::AskTwo<glm::vec2>(fra_text_get_size, fontSize, text);
}

}  // namespace fra
