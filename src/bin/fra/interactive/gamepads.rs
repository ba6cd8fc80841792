//! All gamepads as one, with their controls named by their places.

use gilrs::{Axis, Button, EventType, Gilrs};

use crate::editor::Input;
use crate::player::Pad;

const BUTTONS: [(Button, &str); 16] = [
    (Button::South, "south"),
    (Button::East, "east"),
    (Button::North, "north"),
    (Button::West, "west"),
    (Button::LeftTrigger, "left_bumper"),
    (Button::RightTrigger, "right_bumper"),
    (Button::LeftTrigger2, "left_trigger"),
    (Button::RightTrigger2, "right_trigger"),
    (Button::Select, "select"),
    (Button::Start, "start"),
    (Button::LeftThumb, "left_stick"),
    (Button::RightThumb, "right_stick"),
    (Button::DPadUp, "up"),
    (Button::DPadDown, "down"),
    (Button::DPadLeft, "left"),
    (Button::DPadRight, "right"),
];
/// With the negative side first.
const AXES: [(Axis, [&str; 2]); 4] = [
    (Axis::LeftStickX, ["left_stick_left", "left_stick_right"]),
    (Axis::LeftStickY, ["left_stick_down", "left_stick_up"]),
    (Axis::RightStickX, ["right_stick_left", "right_stick_right"]),
    (Axis::RightStickY, ["right_stick_down", "right_stick_up"]),
];

/// Opened for the first game. Where that fails, there are none.
#[derive(Default)]
pub struct Gamepads(Option<Option<Gilrs>>);

fn of_button(button: Button, value: f32) -> Vec<Input> {
    BUTTONS.iter().filter(|(known, _)| *known == button).map(|(_, name)| Input::Pad(Pad(name), value)).collect()
}

fn of_axis(axis: Axis, value: f32) -> Vec<Input> {
    let sides =
        AXES.iter().filter(|(known, _)| *known == axis).flat_map(|(_, sides)| sides.iter().zip([-value, value]));
    sides.map(|(name, value)| Input::Pad(Pad(name), value.max(0.0))).collect()
}

fn inputs_of(event: EventType) -> Vec<Input> {
    match event {
        EventType::ButtonChanged(button, value, _) => of_button(button, value),
        EventType::AxisChanged(axis, value, _) => of_axis(axis, value),
        EventType::Disconnected => {
            let buttons = BUTTONS.iter().flat_map(|(button, _)| of_button(*button, 0.0));
            buttons.chain(AXES.iter().flat_map(|(axis, _)| of_axis(*axis, 0.0))).collect()
        }
        _ => Vec::new(),
    }
}

impl Gamepads {
    /// What has happened since the last call.
    pub fn poll(&mut self, is_playing: bool) -> Vec<Input> {
        if is_playing {
            self.0.get_or_insert_with(|| Gilrs::new().ok());
        }
        std::iter::from_fn(|| self.0.as_mut()?.as_mut()?.next_event()).flat_map(|it| inputs_of(it.event)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::player::Control;

    #[test]
    fn each_control_has_a_name_that_scripts_know_and_a_stick_has_two_sides() {
        let released = inputs_of(EventType::Disconnected);
        assert_eq!(released.len(), 24);
        for input in released {
            let Input::Pad(pad, 0.0) = input else { panic!("{input:?}") };
            assert_eq!(Control::from_name(&format!("pad_{}", pad.0)).unwrap(), Control::Pad(pad));
        }
        let sides = [Input::Pad(Pad("left_stick_down"), 0.25), Input::Pad(Pad("left_stick_up"), 0.0)];
        assert_eq!(of_axis(Axis::LeftStickY, -0.25), sides);
    }
}
