// A window's events, each kind as a type of its own.
#pragma once

#include <map>
#include <memory>
#include <typeindex>

#include "Types.hpp"

namespace fra {

struct Modifiers {
    bool shift = false, control = false, alt = false;
    /// The Super, Windows or Command key.
    bool logo = false;
};

/// The user asked to close the window.
struct WindowCloseEvent {};

struct WindowResizeEvent {
    uint32_t width, height;
};

struct WindowScaleEvent {
    float scale;
};

struct WindowFocusEvent {
    bool focused;
};

struct WindowMinimizeEvent {
    bool minimized;
};

struct KeyPressedEvent {
    /// By its place on the keyboard.
    Key key;
    /// What it types with no modifier in the user's layout, or 0.
    uint32_t character;
    bool repeat;
    Modifiers modifiers;
};

struct KeyReleasedEvent {
    Key key;
    uint32_t character;
    Modifiers modifiers;
};

/// One character was typed.
struct TextInputEvent {
    std::string text;
    uint32_t character;
};

struct MouseMoveEvent {
    glm::vec2 position, delta;
};

struct MouseButtonPressedEvent {
    MouseButton button;
    glm::vec2 position;
    Modifiers modifiers;
};

struct MouseButtonReleasedEvent {
    MouseButton button;
    glm::vec2 position;
    Modifiers modifiers;
};

/// In notches. Positive Y is away from the user.
struct MouseWheelEvent {
    glm::vec2 delta;
};

/// Calls handlers by the type of an event. Those of WindowEvent get every event of the window.
class EventManager {
public:
    using Subscription = uint64_t;

    template <class Event, class Handler>
    Subscription Subscribe(Handler handler) {
        // Shared, so that a handler outlives its own Unsubscribe.
        const auto kept = std::make_shared<Handler>(std::move(handler));
        const auto call = [kept](void* event) { (*kept)(*static_cast<Event*>(event)); };
        mHandlers.emplace(++mLast, Entry{typeid(Event), call});
        return mLast;
    }

    void Unsubscribe(Subscription subscription) { mHandlers.erase(subscription); }

    /// Any type will do. Handlers run in the order in which they subscribed, and may subscribe and unsubscribe.
    template <class Event>
    void Send(Event event) {
        const Subscription last = mLast;
        for (auto at = mHandlers.begin(); at != mHandlers.end() && at->first <= last;) {
            const Subscription current = at->first;
            if (at->second.type == typeid(Event)) std::function(at->second.call)(&event);
            at = mHandlers.upper_bound(current);
        }
    }

    /// Sends it, and then the event of its kind.
    void Dispatch(const WindowEvent& event) {
        Send(event);
        const Modifiers held{event.shift, event.control, event.alt, event.logo};
        switch (event.kind) {
        case EventKind::CloseRequested: return Send(WindowCloseEvent{});
        case EventKind::Resized: return Send(WindowResizeEvent{event.width, event.height});
        case EventKind::ScaleChanged: return Send(WindowScaleEvent{event.scale});
        case EventKind::FocusGained: return Send(WindowFocusEvent{true});
        case EventKind::FocusLost: return Send(WindowFocusEvent{false});
        case EventKind::Minimized: return Send(WindowMinimizeEvent{true});
        case EventKind::Restored: return Send(WindowMinimizeEvent{false});
        case EventKind::KeyDown: return Send(KeyPressedEvent{event.key, event.character, event.repeat, held});
        case EventKind::KeyUp: return Send(KeyReleasedEvent{event.key, event.character, held});
        case EventKind::Text: return Send(TextInputEvent{event.text, event.character});
        case EventKind::MouseMoved: return Send(MouseMoveEvent{event.position, event.delta});
        case EventKind::ButtonDown: return Send(MouseButtonPressedEvent{event.button, event.position, held});
        case EventKind::ButtonUp: return Send(MouseButtonReleasedEvent{event.button, event.position, held});
        case EventKind::Wheel: return Send(MouseWheelEvent{event.delta});
        default: return;
        }
    }

private:
    struct Entry {
        std::type_index type;
        std::function<void(void*)> call;
    };

    std::map<Subscription, Entry> mHandlers;
    Subscription mLast = 0;
};

}  // namespace fra
