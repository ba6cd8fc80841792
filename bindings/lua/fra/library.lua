-- Finds libfra, and turns its failures into Lua errors.
local ffi = require("ffi")

require("fra.declarations")

---@return ffi.namespace*
local function open()
    local path, failures = os.getenv("FRA_LIBRARY"), {}
    -- A package for users, and not for developers, has the library under its versioned name alone.
    local names = { "fra", "libfra.so.0" }
    -- An installed tree has this module in share/lua/5.1/fra.
    local prefix = debug.getinfo(1, "S").source:match("^@(.*)share[/\\]lua[/\\]5%.1[/\\]fra[/\\]library%.lua$")
    if prefix then
        local files = { Windows = "bin\\fra.dll", OSX = "lib/libfra.dylib" }
        table.insert(names, 1, prefix .. (files[ffi.os] or "lib/libfra.so.0"))
    end
    for _, name in ipairs(path and path ~= "" and { path } or names) do
        local found, result = pcall(ffi.load, name)
        if found then
            return result
        end
        failures[#failures + 1] = result
    end
    error("cannot load libfra: put it on the system's library path, or set FRA_LIBRARY to its file\n\t"
        .. table.concat(failures, "\n\t"), 0)
end

local library = { C = open(), last_status = 0 }

--- Raises an error at the first caller outside the binding.
---@param message string
---@param status? fra.Status # InvalidArgument by default.
function library.fail(message, status)
    library.last_status = status or library.C.FRA_STATUS_INVALID_ARGUMENT
    local folder, level = debug.getinfo(1, "S").source:match("^(.*)library%.lua$"), 2
    local caller = debug.getinfo(level, "S")
    while folder and caller and caller.source:match("^(.*[/\\])") == folder do
        level = level + 1
        caller = debug.getinfo(level, "S")
    end
    error(message, level)
end

---@param status fra.Status
function library.check(status)
    if status ~= 0 then
        local message = ffi.string(library.C.fra_last_error()):gsub(" is null$", " is nil, or has been destroyed")
        library.fail(message, status)
    end
end

return library
