//! From pixels to the world and back.

use fra::glam::{Vec2, Vec3};
use fra::{Camera, Projection};
use ratatui::layout::Position;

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

    /// The pixel that shows a point, unless that is behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let seen = Some(self.camera.to_world().inverse().transform_point3(point)).filter(|seen| seen.z < 0.0)?;
        Some((self.size + seen.truncate() * Vec2::new(1.0, -1.0) / self.half_height(-seen.z) * self.size.y) / 2.0)
    }

    /// The start and the direction of the line of sight through a pixel.
    pub fn ray(&self, pixel: Vec2) -> (Vec3, Vec3) {
        let across = (pixel * 2.0 - self.size) / self.size.y * Vec2::new(1.0, -1.0);
        let [near, far] = [0.0, 1.0].map(|depth| (across * self.half_height(depth)).extend(-depth));
        let to_world = self.camera.to_world();
        (to_world.transform_point3(near), to_world.transform_vector3(far - near).normalize())
    }
}
