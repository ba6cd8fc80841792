-- The CPU frustum and occlusion culler. It needs no engine.
local ffi = require("ffi")
local arrays = require("fra.arrays")
local classes = require("fra.classes")
local enums = require("fra.enums")
local library = require("fra.library")
local shapes = require("fra.shapes")

local C, check = library.C, library.check
local matrix_in, position_in, box_in = shapes.mat4:argument(), shapes.vec3:argument(), shapes.AABB:argument()
local boxes_in, vertices_in = arrays.argument("float", shapes.AABB), arrays.argument("float", shapes.vec3)
local indices_in, ids_in = arrays.argument("uint32_t"), arrays.argument("uint64_t")
local matrices_in, results_in = arrays.argument("float", shapes.mat4), arrays.argument("bool")
local visible_out = ffi.new("bool[1]")

--- Six planes around what a camera sees. Until it is filled, it holds everything.
---@class fra.ViewFrustum
---@field planes ffi.cdata* # 24 floats: a, b, c and d for left, right, bottom, top, lowest and highest depth.
local ViewFrustum = classes.ViewFrustum

---@return fra.ViewFrustum
function ViewFrustum.new()
    return setmetatable({ planes = ffi.new("float[24]") }, ViewFrustum)
end

---@param viewProj fra.mat4|number[]
---@param range? fra.DepthRange # ZeroToOne by default.
function ViewFrustum:ExtractFromVP(viewProj, range)
    check(C.fra_frustum_extract(matrix_in(viewProj, "viewProj"), range or enums.DepthRange.ZeroToOne, self.planes))
end

---@param box fra.AABB|number[]
---@return boolean
function ViewFrustum:IsVisible(box)
    check(C.fra_frustum_test_box(self.planes, box_in(box, "box"), visible_out))
    return visible_out[0]
end

--- Each frame: BeginFrame, submit occluders, FinalizeOccluders, and then query.
---@class fra.Culler
local Culler = classes.Culler

--- Begins a frame. Without a frustum, it has the matrix's own.
---@param frustum fra.ViewFrustum
---@param viewProj fra.mat4|number[]
---@param cameraPos fra.vec3|number[]
---@overload fun(self: fra.Culler, viewProj: fra.mat4|number[], cameraPos: fra.vec3|number[])
function Culler:BeginFrame(frustum, viewProj, cameraPos)
    local planes = nil
    if getmetatable(frustum) == ViewFrustum then
        planes = frustum.planes
    else
        viewProj, cameraPos = frustum, viewProj
    end
    local matrix, position = matrix_in(viewProj, "viewProj"), position_in(cameraPos, "cameraPos")
    check(C.fra_culler_begin_frame(self._box[0], matrix, position, planes))
end

--- Opaque triangles in world space, counter-clockwise from outside, as one occluder. Indices start at 0.
---@param vertices fra.Array
---@param vertexCount integer
---@param indices fra.Array
---@param indexCount integer
---@overload fun(self: fra.Culler, vertices: fra.Array, indices: fra.Array)
function Culler:SubmitOccluderTriangles(vertices, vertexCount, indices, indexCount)
    if indices == nil then
        vertexCount, indices = nil, vertexCount
    end
    local c_vertices, count = vertices_in(vertices, "vertices", vertexCount)
    check(C.fra_culler_submit_triangles(self._box[0], c_vertices, count, indices_in(indices, "indices", indexCount)))
end

--- Prepares triangles once, to be submitted in any frame with a transform.
---@param vertices fra.Array
---@param vertexCount integer
---@param indices fra.Array
---@param indexCount integer
---@return fra.OccluderHandle
---@overload fun(self: fra.Culler, vertices: fra.Array, indices: fra.Array): fra.OccluderHandle
function Culler:AddMesh(vertices, vertexCount, indices, indexCount)
    if indices == nil then
        vertexCount, indices = nil, vertexCount
    end
    local c_vertices, vertex_count = vertices_in(vertices, "vertices", vertexCount)
    local id, c_indices, index_count = ffi.new("FraOccluderId[1]"), indices_in(indices, "indices", indexCount)
    check(C.fra_culler_add_mesh(self._box[0], c_vertices, vertex_count, c_indices, index_count, id))
    return tonumber(id[0])
end

---@param mesh fra.OccluderHandle
---@param transform? fra.mat4|number[]
function Culler:SubmitOccluderMesh(mesh, transform)
    check(C.fra_culler_submit_mesh(self._box[0], mesh, transform and matrix_in(transform, "transform")))
end

---@param meshes fra.Array
---@param transforms? fra.Array # One for each mesh.
---@param count? integer
function Culler:SubmitOccluderMeshes(meshes, transforms, count)
    local ids, id_count = ids_in(meshes, "meshes", count)
    local matrices = transforms and matrices_in(transforms, "transforms", id_count)
    check(C.fra_culler_submit_meshes(self._box[0], ids, matrices, id_count))
end

---@param test function
---@param culler fra.Culler
---@param boxes fra.Array
---@param visible? fra.Array
---@param count? integer
---@return fra.Array
local function test_boxes(test, culler, boxes, visible, count)
    local c_boxes, box_count = boxes_in(boxes, "boxes", count)
    if type(visible) == "cdata" then
        check(test(culler._box[0], c_boxes, box_count, (results_in(visible, "visible", box_count))))
        return visible
    end
    local results, list = ffi.new("bool[?]", box_count), visible or {}
    check(test(culler._box[0], c_boxes, box_count, results))
    for index = 1, box_count do
        list[index] = results[index - 1]
    end
    return list
end

--- `IsVisible` for each box, many times faster.
---@param boxes fra.Array # Fastest from `fra.AABB.array`.
---@param visible? fra.Array # A list or a C array of bools to fill. A new list by default.
---@param count? integer
---@return fra.Array visible
function Culler:TestBoxes(boxes, visible, count)
    return test_boxes(C.fra_culler_test_boxes, self, boxes, visible, count)
end

---@param boxes fra.Array
---@param visible? fra.Array
---@param count? integer
---@return fra.Array visible
function Culler:TestBoxesFrustumOnly(boxes, visible, count)
    return test_boxes(C.fra_culler_test_boxes_frustum_only, self, boxes, visible, count)
end

--- A copy of the occlusion buffer as clip depths, the top row first, for debugging.
---@return ffi.cdata* depths, integer width, integer height
function Culler:GetDepthBuffer()
    local depths, width, height = ffi.new("const float *[1]"), ffi.new("uint32_t[1]"), ffi.new("uint32_t[1]")
    check(C.fra_culler_get_depth_buffer(self._box[0], depths, width, height))
    local copy = ffi.new("float[?]", width[0] * height[0])
    ffi.copy(copy, depths[0], ffi.sizeof(copy))
    return copy, width[0], height[0]
end

--- One culler for the whole program, with every method of fra.Culler. Call them with a dot or with a colon.
---@class fra.CullingSystem: fra.Culler
local CullingSystem = {}
classes.CullingSystem = CullingSystem

---@type fra.Culler?
local shared = nil

--- The culler behind these calls.
---@return fra.Culler
function CullingSystem.Get()
    shared = shared or Culler.new()
    return shared
end

--- Frees the buffers and retained meshes, and restores the defaults. The system can be used again.
function CullingSystem.Shutdown()
    if shared then
        shared:Destroy()
    end
    shared = nil
end

for name, method in pairs(Culler) do
    if name:find("^%u") and name ~= "Destroy" then
        CullingSystem[name] = function(a, b, c, d, e)
            if rawequal(a, CullingSystem) then
                return method(CullingSystem.Get(), b, c, d, e)
            end
            return method(CullingSystem.Get(), a, b, c, d)
        end
    end
end
