// The mesh that the C++ examples show.
#pragma once

#include <Freya/Freya.hpp>

/// An octahedron. It has no normals, so it is shaded flat.
inline fra::MeshHandle CreateGem(fra::MeshPool& meshes) {
    return meshes.CreateMesh({{{1, 0, 0}}, {{0, 0, -1}}, {{-1, 0, 0}}, {{0, 0, 1}}, {{0, 1, 0}}, {{0, -1, 0}}},
                             {0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4, 1, 0, 5, 2, 1, 5, 3, 2, 5, 0, 3, 5});
}
