-- Game scripts are Lua 5.4. They get the table `engine`, and define these functions.
local game = { std = "lua54", read_globals = { "engine" }, globals = { "init", "update", "shutdown", "get_status_line" } }
files["examples/game/scripts"] = game
files["tests/scripts"] = game
files["bindings/luals"] = { globals = { "engine" }, unused_args = false }
files["src/bin/fra/script/prelude.lua"] = { std = "lua54" }

-- Methods keep their colon, also where they do not use `self`.
for _, folder in ipairs({ "bindings/lua", "examples/lua", "benches/bindings", "tests/native", "tests/frozen" }) do
    files[folder] = { std = "luajit", self = false }
end
