//! What the editor is told of the keyboard, the mouse and the view.

use fra::glam::{Vec2, Vec3};
use fra::{Camera, Key, MouseButton, Projection};
use ratatui::layout::Position;

/// A key that went down or repeated.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stroke {
    pub key: Key,
    /// What it types with no modifier.
    pub symbol: Option<char>,
    pub shift: bool,
    pub control: bool,
    pub alt: bool,
    pub repeat: bool,
}

impl Stroke {
    /// Its letter in the user's layout, or on a US keyboard if the layout has no Latin letters.
    pub fn letter(&self) -> Option<char> {
        let by_place = (Key::A as u32..=Key::Z as u32).position(|code| code == self.key as u32);
        match self.symbol {
            Some(symbol) if symbol.is_ascii() => symbol.is_ascii_alphabetic().then(|| symbol.to_ascii_lowercase()),
            _ => by_place.map(|index| char::from(b'a' + index as u8)),
        }
    }

    /// From 1 to 9, above the letters or on the keypad.
    pub fn digit(&self) -> Option<usize> {
        let offsets = [Key::Digit1, Key::Keypad1].map(|one| (self.key as u32).wrapping_sub(one as u32));
        offsets.into_iter().find(|offset| *offset < 9).map(|offset| offset as usize + 1)
    }

    pub fn is_enter(&self) -> bool {
        matches!(self.key, Key::Enter | Key::KeypadEnter) && !self.repeat
    }

    /// How many steps an arrow key makes: more with Shift, and less with Ctrl.
    pub fn pace(&self) -> f32 {
        (if self.shift { 4.0 } else { 1.0 }) * if self.control { 0.1 } else { 1.0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    Press(Stroke),
    Release(Key),
    Text(char),
    Motion(Vec2),
    Button { button: MouseButton, pressed: bool, position: Vec2 },
    Wheel(f32),
    FocusLost,
    CloseRequested,
}

/// How the world and the grid of text lie on the screen. Sizes are in pixels.
#[derive(Clone, Copy)]
pub struct Viewport {
    pub camera: Camera,
    pub size: Vec2,
    pub cell: Vec2,
    /// The corner of the first cell.
    pub margin: Vec2,
}

impl Viewport {
    pub fn cell_at(&self, pixel: Vec2) -> Position {
        let cell = (pixel - self.margin) / self.cell;
        Position::new(cell.x as u16, cell.y as u16)
    }

    /// The metres that a pixel covers at a point.
    pub fn pixel_size(&self, point: Vec3) -> f32 {
        let depth = -self.camera.to_world().inverse().transform_point3(point).z;
        self.half_height(depth.max(self.camera.z_near)) * 2.0 / self.size.y
    }

    fn half_height(&self, depth: f32) -> f32 {
        match self.camera.projection {
            Projection::Orthographic => self.camera.half_height,
            _ => (self.camera.fov_y / 2.0).tan() * depth,
        }
    }

    /// The start and the direction of the line of sight through a pixel.
    pub fn ray(&self, pixel: Vec2) -> (Vec3, Vec3) {
        let across = (pixel * 2.0 - self.size) / self.size.y * Vec2::new(1.0, -1.0);
        let [near, far] = [0.0, 1.0].map(|depth| (across * self.half_height(depth)).extend(-depth));
        let to_world = self.camera.to_world();
        (to_world.transform_point3(near), to_world.transform_vector3(far - near).normalize())
    }
}
