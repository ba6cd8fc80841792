-- Game scripts are Lua 5.4. They get the table `engine`, and define these functions.
local called = { "init", "update", "late_update", "shutdown", "get_status_line", "on_contact", "on_trigger" }
local game = { std = "lua54", read_globals = { "engine" }, globals = called }
files["examples/courier/scripts"] = game
files["src/bin/fra/starter"] = game
files["examples/game/scripts"] = game
files["tests/scripts"] = game
files["bindings/luals"] = { globals = { "engine" }, unused_args = false }
files["src/bin/fra/script/prelude.lua"] = { std = "lua54" }

-- Methods keep their colon, also where they do not use `self`.
for _, folder in ipairs({ "bindings/lua", "examples/lua", "benches/bindings", "tests/native", "tests/frozen" }) do
    files[folder] = { std = "luajit", self = false }
end
