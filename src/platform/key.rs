//! Keys, by their place on the keyboard.

use safer_ffi::derive_ReprC;
use winit::keyboard::{KeyCode, PhysicalKey};

/// A key by its place, named as on a US keyboard, so that WASD is the same shape in every layout.
/// The values are USB HID usages.
#[derive_ReprC]
#[repr(u32)]
#[non_exhaustive]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Key {
    /// A key that has no name here.
    #[default]
    Unknown = 0,
    /// The A key.
    A = 4,
    /// The B key.
    B = 5,
    /// The C key.
    C = 6,
    /// The D key.
    D = 7,
    /// The E key.
    E = 8,
    /// The F key.
    F = 9,
    /// The G key.
    G = 10,
    /// The H key.
    H = 11,
    /// The I key.
    I = 12,
    /// The J key.
    J = 13,
    /// The K key.
    K = 14,
    /// The L key.
    L = 15,
    /// The M key.
    M = 16,
    /// The N key.
    N = 17,
    /// The O key.
    O = 18,
    /// The P key.
    P = 19,
    /// The Q key.
    Q = 20,
    /// The R key.
    R = 21,
    /// The S key.
    S = 22,
    /// The T key.
    T = 23,
    /// The U key.
    U = 24,
    /// The V key.
    V = 25,
    /// The W key.
    W = 26,
    /// The X key.
    X = 27,
    /// The Y key.
    Y = 28,
    /// The Z key.
    Z = 29,
    /// 1 above the letters.
    Digit1 = 30,
    /// 2 above the letters.
    Digit2 = 31,
    /// 3 above the letters.
    Digit3 = 32,
    /// 4 above the letters.
    Digit4 = 33,
    /// 5 above the letters.
    Digit5 = 34,
    /// 6 above the letters.
    Digit6 = 35,
    /// 7 above the letters.
    Digit7 = 36,
    /// 8 above the letters.
    Digit8 = 37,
    /// 9 above the letters.
    Digit9 = 38,
    /// 0 above the letters.
    Digit0 = 39,
    /// Enter, or Return.
    Enter = 40,
    /// Escape.
    Escape = 41,
    /// Backspace.
    Backspace = 42,
    /// Tab.
    Tab = 43,
    /// The space bar.
    Space = 44,
    /// The `-` key.
    Minus = 45,
    /// The `=` key.
    Equal = 46,
    /// The `[` key.
    BracketLeft = 47,
    /// The `]` key.
    BracketRight = 48,
    /// The backslash key.
    Backslash = 49,
    /// The `;` key.
    Semicolon = 51,
    /// The `'` key.
    Quote = 52,
    /// The key left of 1.
    Backquote = 53,
    /// The `,` key.
    Comma = 54,
    /// The `.` key.
    Period = 55,
    /// The `/` key.
    Slash = 56,
    /// Caps Lock.
    CapsLock = 57,
    /// Function key 1.
    F1 = 58,
    /// Function key 2.
    F2 = 59,
    /// Function key 3.
    F3 = 60,
    /// Function key 4.
    F4 = 61,
    /// Function key 5.
    F5 = 62,
    /// Function key 6.
    F6 = 63,
    /// Function key 7.
    F7 = 64,
    /// Function key 8.
    F8 = 65,
    /// Function key 9.
    F9 = 66,
    /// Function key 10.
    F10 = 67,
    /// Function key 11.
    F11 = 68,
    /// Function key 12.
    F12 = 69,
    /// Print Screen.
    PrintScreen = 70,
    /// Scroll Lock.
    ScrollLock = 71,
    /// Pause.
    Pause = 72,
    /// Insert.
    Insert = 73,
    /// Home.
    Home = 74,
    /// Page Up.
    PageUp = 75,
    /// Delete.
    Delete = 76,
    /// End.
    End = 77,
    /// Page Down.
    PageDown = 78,
    /// The right arrow.
    Right = 79,
    /// The left arrow.
    Left = 80,
    /// The down arrow.
    Down = 81,
    /// The up arrow.
    Up = 82,
    /// Num Lock.
    NumLock = 83,
    /// `/` on the keypad.
    KeypadDivide = 84,
    /// `*` on the keypad.
    KeypadMultiply = 85,
    /// `-` on the keypad.
    KeypadSubtract = 86,
    /// `+` on the keypad.
    KeypadAdd = 87,
    /// Enter on the keypad.
    KeypadEnter = 88,
    /// 1 on the keypad.
    Keypad1 = 89,
    /// 2 on the keypad.
    Keypad2 = 90,
    /// 3 on the keypad.
    Keypad3 = 91,
    /// 4 on the keypad.
    Keypad4 = 92,
    /// 5 on the keypad.
    Keypad5 = 93,
    /// 6 on the keypad.
    Keypad6 = 94,
    /// 7 on the keypad.
    Keypad7 = 95,
    /// 8 on the keypad.
    Keypad8 = 96,
    /// 9 on the keypad.
    Keypad9 = 97,
    /// 0 on the keypad.
    Keypad0 = 98,
    /// The decimal point on the keypad.
    KeypadDecimal = 99,
    /// The extra key right of the left Shift on ISO keyboards.
    IntlBackslash = 100,
    /// The context menu key.
    Menu = 101,
    /// The left Control key.
    ControlLeft = 224,
    /// The left Shift key.
    ShiftLeft = 225,
    /// The left Alt key.
    AltLeft = 226,
    /// The left Super key.
    SuperLeft = 227,
    /// The right Control key.
    ControlRight = 228,
    /// The right Shift key.
    ShiftRight = 229,
    /// The right Alt key.
    AltRight = 230,
    /// The right Super key.
    SuperRight = 231,
}

/// Lists each key with winit's name for it, where that differs.
macro_rules! keys {
    ($($key:ident $(= $code:ident)?),+) => {
        &[$((Key::$key, stringify!($key), keys!(@code $key $($code)?))),+]
    };
    (@code $key:ident) => { KeyCode::$key };
    (@code $key:ident $code:ident) => { KeyCode::$code };
}

const KEYS: &[(Key, &str, KeyCode)] = keys! {
    A = KeyA, B = KeyB, C = KeyC, D = KeyD, E = KeyE, F = KeyF, G = KeyG, H = KeyH, I = KeyI, J = KeyJ, K = KeyK,
    L = KeyL, M = KeyM, N = KeyN, O = KeyO, P = KeyP, Q = KeyQ, R = KeyR, S = KeyS, T = KeyT, U = KeyU, V = KeyV,
    W = KeyW, X = KeyX, Y = KeyY, Z = KeyZ, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9,
    Digit0, Enter, Escape, Backspace, Tab, Space, Minus, Equal, BracketLeft, BracketRight, Backslash, Semicolon,
    Quote, Backquote, Comma, Period, Slash, CapsLock, F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12,
    PrintScreen, ScrollLock, Pause, Insert, Home, PageUp, Delete, End, PageDown, Right = ArrowRight,
    Left = ArrowLeft, Down = ArrowDown, Up = ArrowUp, NumLock, KeypadDivide = NumpadDivide,
    KeypadMultiply = NumpadMultiply, KeypadSubtract = NumpadSubtract, KeypadAdd = NumpadAdd,
    KeypadEnter = NumpadEnter, Keypad1 = Numpad1, Keypad2 = Numpad2, Keypad3 = Numpad3, Keypad4 = Numpad4,
    Keypad5 = Numpad5, Keypad6 = Numpad6, Keypad7 = Numpad7, Keypad8 = Numpad8, Keypad9 = Numpad9,
    Keypad0 = Numpad0, KeypadDecimal = NumpadDecimal, IntlBackslash, Menu = ContextMenu, ControlLeft, ShiftLeft,
    AltLeft, SuperLeft, ControlRight, ShiftRight, AltRight, SuperRight
};

impl Key {
    /// The key with this variant's name, in any letter case, such as "w", "Space" or "ShiftLeft".
    pub fn from_name(name: &str) -> Option<Self> {
        KEYS.iter().find(|(_, known, _)| known.eq_ignore_ascii_case(name)).map(|(key, ..)| *key)
    }

    pub(super) fn from_physical(key: PhysicalKey) -> Self {
        KEYS.iter().find(|(.., code)| key == *code).map_or(Self::Unknown, |(key, ..)| *key)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_found_by_name_and_by_place() {
        assert_eq!(Key::from_name("shiftleft"), Some(Key::ShiftLeft));
        assert_eq!(Key::from_name("Any"), None);
        assert_eq!(Key::from_physical(KeyCode::NumpadMultiply.into()), Key::KeypadMultiply);
        assert_eq!(Key::from_physical(KeyCode::Eject.into()), Key::Unknown);
    }
}
