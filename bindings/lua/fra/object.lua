-- The lifetime of C objects. Each pointer lives in a box of one entry, which its parts share. Destroying it, by
-- hand or in the finalizer, leaves null there, so any later use is an error of Fra's and never a crash.
local ffi = require("ffi")
local library = require("fra.library")

local object = {}

---@return table
function object.class()
    local class = {}
    class.__index = class
    return class
end

--- An object whose box is still empty, for a create function to fill.
---@generic T
---@param class T
---@param c_type string
---@param destroy fun(pointer: ffi.cdata*)
---@return T
function object.new(class, c_type, destroy)
    ---@param box ffi.cdata*
    local function release(box)
        local pointer = box[0]
        box[0] = nil
        destroy(pointer)
    end
    return setmetatable({ _box = ffi.gc(ffi.new(c_type .. " *[1]"), release), _release = release }, class)
end

--- A part of `owner`, such as an engine's pool. It keeps the owner from being collected.
---@generic T
---@param class T
---@param owner table
---@return T
function object.part(class, owner)
    return setmetatable({ _box = owner._box, _owner = owner }, class)
end

--- It may be called again.
---@param self table
function object.destroy(self)
    self._release(self._box)
end

--- The pointer of an argument, whose kind the FFI checks.
---@param value table
---@param name string
---@return ffi.cdata*
function object.handle(value, name)
    local box = type(value) == "table" and value._box
    if not box then
        library.fail(("%s is %s, and not one of Fra's objects"):format(name, type(value)))
    end
    return box[0]
end

return object
