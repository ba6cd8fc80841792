-- From the checkout's root: luarocks --lua-version 5.1 make bindings/lua/fra-0.1.0-1.rockspec
rockspec_format = "3.0"
package = "fra"
version = "0.1.0-1"
source = { url = "file://." }
description = {
    summary = "Fra, a real-time 3D engine core, for LuaJIT",
    detailed = "It needs LuaJIT 2.1, and libfra on the system's library path or in FRA_LIBRARY.",
    license = "MIT OR Apache-2.0",
}
dependencies = { "lua == 5.1" }
build = {
    type = "builtin",
    modules = {
        ["fra.aabb"] = "bindings/lua/fra/aabb.lua",
        ["fra.application"] = "bindings/lua/fra/application.lua",
        ["fra.arrays"] = "bindings/lua/fra/arrays.lua",
        ["fra.camera"] = "bindings/lua/fra/camera.lua",
        ["fra.classes"] = "bindings/lua/fra/classes.lua",
        ["fra.culling"] = "bindings/lua/fra/culling.lua",
        ["fra.declarations"] = "bindings/lua/fra/declarations.lua",
        ["fra.draw"] = "bindings/lua/fra/draw.lua",
        ["fra.engine"] = "bindings/lua/fra/engine.lua",
        ["fra.enums"] = "bindings/lua/fra/enums.lua",
        ["fra.init"] = "bindings/lua/fra/init.lua",
        ["fra.library"] = "bindings/lua/fra/library.lua",
        ["fra.lighting"] = "bindings/lua/fra/lighting.lua",
        ["fra.matrix"] = "bindings/lua/fra/matrix.lua",
        ["fra.model"] = "bindings/lua/fra/model.lua",
        ["fra.object"] = "bindings/lua/fra/object.lua",
        ["fra.options"] = "bindings/lua/fra/options.lua",
        ["fra.post_process"] = "bindings/lua/fra/post_process.lua",
        ["fra.ray_caster"] = "bindings/lua/fra/ray_caster.lua",
        ["fra.renderer"] = "bindings/lua/fra/renderer.lua",
        ["fra.scene"] = "bindings/lua/fra/scene.lua",
        ["fra.shapes"] = "bindings/lua/fra/shapes.lua",
        ["fra.struct"] = "bindings/lua/fra/struct.lua",
        ["fra.structs"] = "bindings/lua/fra/structs.lua",
        ["fra.vector"] = "bindings/lua/fra/vector.lua",
        ["fra.window"] = "bindings/lua/fra/window.lua",
    },
}
