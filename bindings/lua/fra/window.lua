-- Fra's own windows, and their events.
local ffi = require("ffi")
local classes = require("fra.classes")
local enums = require("fra.enums")
local library = require("fra.library")
local object = require("fra.object")
local structs = require("fra.structs")

local C, check, Kind = library.C, library.check, enums.EventKind

---@class fra.Modifiers
---@field shift boolean
---@field control boolean
---@field alt boolean
---@field logo boolean

---@class fra.Window
local Window = classes.Window

--- Takes the oldest event that has been pumped.
---@return fra.WindowEvent?
function Window:PollEvent()
    local event = structs.WindowEvent:blank()
    check(C.fra_window_poll_event(self._box[0], event))
    return event.kind ~= Kind.None and structs.WindowEvent:from_c(event) or nil
end

--- Takes them all, and gives them to the handlers of `events`.
---@param events fra.EventManager
function Window:DispatchEvents(events)
    for event in Window.PollEvent, self do
        events:Dispatch(event)
    end
end

---@return integer
function Window:GetWidth()
    return (self:GetSize())
end

---@return integer
function Window:GetHeight()
    return (select(2, self:GetSize()))
end

--- Which were held when events were last pumped.
---@return fra.Modifiers
function Window:GetModifiers()
    local held = ffi.new("bool[4]")
    check(C.fra_window_get_modifiers(self._box[0], held, held + 1, held + 2, held + 3))
    return { shift = held[0], control = held[1], alt = held[2], logo = held[3] }
end

--- The types of events, under their names in C++. Each is a WindowEvent, with `modifiers`, `focused` or `minimized`.
local EVENT_TYPES = {
    [Kind.CloseRequested] = "WindowCloseEvent",
    [Kind.Resized] = "WindowResizeEvent",
    [Kind.ScaleChanged] = "WindowScaleEvent",
    [Kind.FocusGained] = "WindowFocusEvent",
    [Kind.FocusLost] = "WindowFocusEvent",
    [Kind.Minimized] = "WindowMinimizeEvent",
    [Kind.Restored] = "WindowMinimizeEvent",
    [Kind.KeyDown] = "KeyPressedEvent",
    [Kind.KeyUp] = "KeyReleasedEvent",
    [Kind.Text] = "TextInputEvent",
    [Kind.MouseMoved] = "MouseMoveEvent",
    [Kind.ButtonDown] = "MouseButtonPressedEvent",
    [Kind.ButtonUp] = "MouseButtonReleasedEvent",
    [Kind.Wheel] = "MouseWheelEvent",
}
for _, name in pairs(EVENT_TYPES) do
    classes[name] = name
end

--- Calls handlers by the type of an event. Those of fra.WindowEvent get every event of the window.
---@class fra.EventManager
local EventManager = object.class()
classes.EventManager = EventManager

---@return fra.EventManager
function EventManager.new()
    return setmetatable({ _handlers = {}, _last = 0 }, EventManager)
end

---@param eventType any # Such as fra.KeyPressedEvent, or a value of your own.
---@param handler fun(event: any)
---@return integer subscription
function EventManager:Subscribe(eventType, handler)
    if eventType == nil or type(handler) ~= "function" then
        library.fail("Subscribe takes an event's type and a function")
    end
    self._last = self._last + 1
    table.insert(self._handlers, { id = self._last, type = eventType, call = handler })
    return self._last
end

---@param subscription integer
function EventManager:Unsubscribe(subscription)
    -- A new list, since `Send` may be going over the old one.
    local kept = {}
    for _, handler in ipairs(self._handlers) do
        if handler.id == subscription then
            handler.type = nil
        else
            kept[#kept + 1] = handler
        end
    end
    self._handlers = kept
end

--- Handlers run in the order in which they subscribed, and may subscribe and unsubscribe.
---@param eventType any
---@param event any
function EventManager:Send(eventType, event)
    local handlers = self._handlers
    for index = 1, #handlers do
        if handlers[index].type == eventType then
            handlers[index].call(event)
        end
    end
end

--- Sends it as fra.WindowEvent, and then as the type of its kind.
---@param event fra.WindowEvent
function EventManager:Dispatch(event)
    event.modifiers = { shift = event.shift, control = event.control, alt = event.alt, logo = event.logo }
    event.focused, event.minimized = event.kind == Kind.FocusGained, event.kind == Kind.Minimized
    self:Send(structs.WindowEvent.class, event)
    if EVENT_TYPES[event.kind] then
        self:Send(EVENT_TYPES[event.kind], event)
    end
end
