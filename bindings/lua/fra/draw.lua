-- What is drawn over a frame's finished picture, between BeginFrame and EndScene.
local ffi = require("ffi")
local arrays = require("fra.arrays")
local classes = require("fra.classes")
local library = require("fra.library")
local shapes = require("fra.shapes")
local structs = require("fra.structs")

local C, check = library.C, library.check
local points_in, vertices_in = arrays.argument("float", shapes.vec3), arrays.argument("FraOverlayVertex")
local indices_in, short_indices_in = arrays.argument("uint32_t"), arrays.argument("uint16_t")

---@param value any
---@return boolean
local function is_position(value)
    return type(value) ~= "table" or value[1] ~= nil
end

---@class fra.BillboardDraw
local BillboardDraw = classes.BillboardDraw

--- Adds a bar, from its centre and the other arguments or from one table.
---@param head fra.vec3|number[]|fra.HealthBarDesc
---@param width? number
---@param height? number
---@param fill? number # The share that has the foreground's colour.
---@param background? fra.vec4|number[]
---@param foreground? fra.vec4|number[]
---@param align? fra.BillboardAlign # Cylindrical by default.
function BillboardDraw:HealthBar(head, width, height, fill, background, foreground, align)
    local bar = not is_position(head) and head or {
        position = head, width = width, height = height, fill = fill,
        background = background, foreground = foreground, align = align,
    }
    check(C.fra_renderer_draw_health_bar(self._box[0], structs.HealthBarDesc:to_c(bar)))
end

--- Adds text in the world, at a centre or as a label says.
---@param position fra.vec3|number[]|fra.Label
---@param text string
---@param height? number # Of one line, in metres.
---@param color? fra.vec4|number[]
---@param align? fra.BillboardAlign # Cylindrical by default.
function BillboardDraw:Text(position, text, height, color, align)
    local label = position
    if is_position(position) then
        label = { position = position, height = height, color = color, align = align }
    end
    check(C.fra_renderer_draw_label(self._box[0], structs.Label:to_c(label), text))
end

--- Adds lines in the world.
---@param points fra.Array # Two for each line.
---@param style? fra.LineStyle
function BillboardDraw:Lines(points, style)
    local c_points, count = points_in(points, "points")
    if count % 2 ~= 0 then
        library.fail("the number of points is odd")
    end
    check(C.fra_renderer_draw_world_lines(self._box[0], c_points, count / 2, structs.LineStyle:to_c(style or {})))
end

---@class fra.OverlayDraw
local OverlayDraw = classes.OverlayDraw

--- Adds indexed triangles.
---@param vertices fra.Array # Of FraOverlayVertex, or of `{ position = {x, y}, uv = {u, v}, color = {r, g, b, a} }`.
---@param indices fra.Array # From 0. A C array has 16 or 32 bits for each.
---@param batches fra.TriangleBatch[]
---@param vertexCount? integer
---@param indexCount? integer
function OverlayDraw:Triangles(vertices, indices, batches, vertexCount, indexCount)
    local is_short = type(indices) == "cdata" and pcall(ffi.new, "const uint16_t *", indices)
    local c_vertices, vertex_count = vertices_in(vertices, "vertices", vertexCount)
    local c_indices, index_count = (is_short and short_indices_in or indices_in)(indices, "indices", indexCount)
    local draw = is_short and C.fra_renderer_draw_triangles16 or C.fra_renderer_draw_triangles
    local c_batches, batch_count = structs.TriangleBatch:to_c_array(batches)
    check(draw(self._box[0], c_vertices, vertex_count, c_indices, index_count, c_batches, batch_count))
end
