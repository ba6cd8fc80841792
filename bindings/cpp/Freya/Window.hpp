// Fra's own windows.
#pragma once

#include "Events.hpp"
#include "Object.hpp"

namespace fra {

/// Moves what has happened into the queue of each window. Call it once a frame, on the thread that opens windows.
inline void PumpEvents() { detail::Call(fra_events_pump); }

/// As PumpEvents, but first sleeps until something happens, for at most `seconds`.
inline void WaitEvents(float seconds) { detail::Call(fra_events_wait, seconds); }

/// The key with a name such as "w" or "ShiftLeft", or Key::Unknown.
inline Key FindKey(const std::string& name) { return static_cast<Key>(detail::Ask<FraKey>(fra_key_find, name)); }

/// A window with its own queue of events. Sizes and positions are in pixels.
class Window : public detail::UniqueObject<FraWindow> {
public:
    Window() : Window(WindowDesc()) {}
    explicit Window(const WindowDesc& desc) : UniqueObject(detail::Make(fra_window_destroy, fra_window_create, desc)) {}

    bool IsRunning() const { return Ask<bool>(fra_window_get_open); }

    /// At any moment of a frame. Its renderer stays valid, and shows nothing.
    void Close() { Call(fra_window_close); }

    /// Marks a new frame, for the delta time and the frame rate in the title.
    void Update() { Call(fra_window_update); }
    float GetDeltaTime() const { return Ask<float>(fra_window_get_delta_time); }

    /// Takes the oldest event that has been pumped.
    std::optional<WindowEvent> PollEvent() {
        auto event = Ask<WindowEvent>(fra_window_poll_event);
        return event.kind == EventKind{} ? std::nullopt : std::optional(std::move(event));
    }

    /// Takes them all, and gives them to the handlers of `events`.
    void DispatchEvents(EventManager& events) {
        while (const auto event = PollEvent()) events.Dispatch(*event);
    }

    glm::uvec2 GetSize() const { return AskTwo<glm::uvec2>(fra_window_get_size); }

    uint32_t GetWidth() const { return GetSize().x; }
    uint32_t GetHeight() const { return GetSize().y; }
    void SetSize(uint32_t width, uint32_t height) { Call(fra_window_set_size, width, height); }
    float GetScaleFactor() const { return Ask<float>(fra_window_get_scale_factor); }
    void SetIcon(const std::filesystem::path& path) { Call(fra_window_set_icon, path); }
    void SetTitle(const std::string& title) { Call(fra_window_set_title, title); }

    bool IsFullscreen() const { return Ask<bool>(fra_window_get_fullscreen); }
    void SetFullscreen(bool fullscreen) { Call(fra_window_set_fullscreen, fullscreen); }
    bool IsMinimized() const { return Ask<bool>(fra_window_get_minimized); }
    void SetMinimized(bool minimized) { Call(fra_window_set_minimized, minimized); }
    bool IsFocused() const { return Ask<bool>(fra_window_get_focused); }

    /// A locked cursor is hidden, and the mouse's motion is raw.
    bool IsCursorLocked() const { return Ask<bool>(fra_window_get_cursor_locked); }
    void SetCursorLocked(bool locked) { Call(fra_window_set_cursor_locked, locked); }

    /// These four are as of the last pump.
    bool IsKeyDown(Key key) const { return Ask<bool>(fra_window_get_key_down, key); }
    bool IsButtonDown(MouseButton button) const { return Ask<bool>(fra_window_get_button_down, button); }

    glm::vec2 GetCursorPosition() const { return AskTwo<glm::vec2>(fra_window_get_cursor_position); }

    Modifiers GetModifiers() const {
        Modifiers held;
        Call(fra_window_get_modifiers, &held.shift, &held.control, &held.alt, &held.logo);
        return held;
    }
};

}  // namespace fra
