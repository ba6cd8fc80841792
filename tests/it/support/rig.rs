//! An off-screen renderer with a scene, under the validation layer.

use std::f32::consts::{PI, TAU};

use fra::glam::{Mat4, Quat, Vec3, Vec4};
use fra::*;

pub const WIDTH: u32 = 128;
pub const HEIGHT: u32 = 96;

pub const BOTH_RENDERERS: [RendererKind; 2] = [RendererKind::Raster, RendererKind::RayTraced];

/// An engine with the validation layer on. A missing device or layer fails the test.
pub fn engine() -> Engine {
    Engine::new(&EngineOptions { validation: true, cache_folder: None, ..Default::default() }).unwrap()
}

/// Settings under which a pixel is the plain radiance of the lights that a test adds, before black. The raster renderer
/// traces no rays.
pub fn plain_settings() -> RenderSettings {
    RenderSettings {
        lighting_quality: Quality::Off,
        bounces: 1,
        exposure: 1.0,
        ambient: [0.0; 3],
        ibl_intensity: 0.0,
        background: Background::Color,
        ssao_quality: Quality::Off,
        taa_quality: Quality::Off,
        bloom_quality: Quality::Off,
        shadow_map_resolution: 256,
        shadow_distance: 30.0,
        lod_error: 0.0,
        ..Default::default()
    }
}

/// A surface that reflects `albedo / pi` whatever the angle.
pub fn lambert(albedo: Vec3) -> Material {
    Material { base_color: albedo.extend(1.0).into(), specular: 0.0, roughness: 1.0, ..Default::default() }
}

/// A surface that shows `color` whatever the light.
pub fn unlit(color: Vec3) -> Material {
    Material { base_color: color.extend(1.0).into(), unlit: true, ..Default::default() }
}

pub fn placed(position: Vec3, scale: Vec3) -> Mat4 {
    Mat4::from_scale_rotation_translation(scale, Quat::IDENTITY, position)
}

/// Vertices and triangles, to be changed before they become a mesh.
#[derive(Default)]
pub struct Shape {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub uvs: Vec<[f32; 2]>,
    pub indices: Vec<u32>,
}

impl Shape {
    /// Adds a grid. `at` gives the position and normal for coordinates that run right and down from the front.
    pub fn with_grid(mut self, columns: u32, rows: u32, at: impl Fn(f32, f32) -> (Vec3, Vec3)) -> Self {
        let first = self.positions.len() as u32;
        for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
            let uv = [column as f32 / columns as f32, row as f32 / rows as f32];
            let (position, normal) = at(uv[0], uv[1]);
            self.positions.push(position.into());
            self.normals.push(normal.into());
            self.uvs.push(uv);
            if row < rows && column < columns {
                let (above, below) = (first + row * (columns + 1) + column, first + (row + 1) * (columns + 1) + column);
                self.indices.extend([above, below, below + 1, above, below + 1, above + 1]);
            }
        }
        self
    }

    /// From -1 to 1 in X and Y, facing +Z.
    pub fn quad() -> Self {
        Self::default().with_grid(1, 1, |u, v| (Vec3::new(2.0 * u - 1.0, 1.0 - 2.0 * v, 0.0), Vec3::Z))
    }

    /// From -1 to 1 in X and Z, facing +Y.
    pub fn floor() -> Self {
        Self::default().with_grid(1, 1, |u, v| (Vec3::new(2.0 * u - 1.0, 0.0, 2.0 * v - 1.0), Vec3::Y))
    }

    /// From -1 to 1.
    pub fn cube() -> Self {
        [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z].into_iter().fold(
            Self::default(),
            |shape, normal| {
                let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::Z };
                shape.with_grid(1, 1, |u, v| {
                    (normal + up.cross(normal) * (2.0 * u - 1.0) + up * (1.0 - 2.0 * v), normal)
                })
            },
        )
    }

    /// Of radius 1.
    pub fn sphere(segments: u32) -> Self {
        Self::default().with_grid(segments, segments / 2, |u, v| {
            let (around, ring) = (u.fract() * TAU, (v.min(1.0 - v) * PI).sin());
            let point = Vec3::new(ring * around.sin(), (v * PI).cos(), ring * around.cos());
            (point, point)
        })
    }

    pub fn data(&self) -> MeshData<'_> {
        MeshData {
            positions: &self.positions,
            normals: &self.normals,
            uvs0: &self.uvs,
            indices: &self.indices,
            ..Default::default()
        }
    }
}

/// Linear RGBA.
#[derive(Clone, PartialEq)]
pub struct Picture {
    pub width: u32,
    pub pixels: Vec<Vec4>,
}

impl Picture {
    pub fn at(&self, x: u32, y: u32) -> Vec4 {
        self.pixels[(y * self.width + x) as usize]
    }

    pub fn height(&self) -> u32 {
        self.pixels.len() as u32 / self.width
    }

    pub fn center(&self) -> Vec4 {
        self.at(self.width / 2, self.height() / 2)
    }

    /// The mean of the square of pixels that reaches so far from the centre.
    pub fn middle(&self, reach: u32) -> Vec4 {
        let (side, left, top) = (2 * reach, self.width / 2 - reach, self.height() / 2 - reach);
        (0..side * side).map(|index| self.at(left + index % side, top + index / side)).sum::<Vec4>()
            / (side * side) as f32
    }

    pub fn mean(&self) -> Vec4 {
        self.pixels.iter().sum::<Vec4>() / self.pixels.len() as f32
    }

    fn differences(&self, other: &Self) -> impl Iterator<Item = f32> {
        assert_eq!((self.width, self.pixels.len()), (other.width, other.pixels.len()));
        self.pixels.iter().zip(&other.pixels).map(|(a, b)| (a - b).abs().max_element())
    }

    /// The mean over the pixels of their channels' largest difference.
    pub fn mean_difference(&self, other: &Self) -> f32 {
        self.differences(other).sum::<f32>() / self.pixels.len() as f32
    }

    /// How many pixels lie outside the range of the other's, within so many pixels, by more than `tolerance`.
    pub fn count_outside(&self, other: &Self, reach: u32, tolerance: f32) -> usize {
        let is_outside = |(x, y): &(u32, u32)| {
            let span = |at: u32, length: u32| at.saturating_sub(reach)..(at + reach + 1).min(length);
            let near = || span(*y, self.height()).flat_map(|y| span(*x, self.width).map(move |x| other.at(x, y)));
            let (low, high) = (near().fold(Vec4::MAX, Vec4::min), near().fold(Vec4::MIN, Vec4::max));
            (low - self.at(*x, *y)).max(self.at(*x, *y) - high).max_element() > tolerance
        };
        (0..self.height()).flat_map(|y| (0..self.width).map(move |x| (x, y))).filter(is_outside).count()
    }

    /// How many pixels differ by more than `tolerance` in some channel.
    pub fn count_differing(&self, other: &Self, tolerance: f32) -> usize {
        self.differences(other).filter(|difference| *difference > tolerance).count()
    }
}

/// Fails the test when it is dropped, if the validation layer has said anything.
pub struct Rig {
    pub engine: Engine,
    pub renderer: Renderer,
    pub scene: Scene,
}

impl Rig {
    /// With the camera at Z = 5, looking at the origin.
    pub fn new(settings: &RenderSettings) -> Self {
        Self::sharing(&engine(), &Scene::new(), settings)
    }

    /// Another renderer of the same scene.
    pub fn sharing(engine: &Engine, scene: &Scene, settings: &RenderSettings) -> Self {
        let renderer = Renderer::offscreen(engine, WIDTH, HEIGHT, settings).unwrap();
        let mut rig = Self { engine: engine.clone(), renderer, scene: scene.clone() };
        rig.renderer.set_time_step(1.0 / 60.0).unwrap();
        rig.look(Vec3::Z * 5.0, Vec3::ZERO);
        rig
    }

    pub fn look(&mut self, eye: Vec3, target: Vec3) {
        self.renderer.set_camera(&self.renderer.camera().looking_at(eye, target, Vec3::Y)).unwrap();
    }

    pub fn change(&mut self, change: impl FnOnce(&mut RenderSettings)) {
        let mut settings = self.renderer.settings();
        change(&mut settings);
        self.renderer.set_settings(&settings).unwrap();
    }

    pub fn instance(&self, mesh: &MeshData, material: &Material, transform: Mat4) -> Instance {
        let (mesh, material) = (self.engine.create_mesh(mesh).unwrap(), self.engine.create_material(material).unwrap());
        Instance { mesh, material, transform: transform.to_cols_array(), ..Default::default() }
    }

    pub fn add(&self, shape: &Shape, material: &Material, transform: Mat4) -> InstanceId {
        self.scene.add(&self.instance(&shape.data(), material, transform)).unwrap()
    }

    /// A square sRGB texture, by each texel's column and row.
    pub fn texture(&self, side: u32, mut texel: impl FnMut(u32, u32) -> [u8; 4]) -> TextureRef {
        let bytes: Vec<u8> = (0..side * side).flat_map(|index| texel(index % side, index / side)).collect();
        self.engine
            .create_texture(&TextureData { width: side, height: side, bytes: &bytes, ..Default::default() })
            .unwrap()
            .into()
    }

    pub fn frame(&mut self) {
        self.renderer.begin_frame().unwrap();
        self.renderer.upload_scene(&self.scene).unwrap();
        self.renderer.end_frame().unwrap();
    }

    /// Renders one frame, and returns its radiance.
    pub fn render(&mut self) -> Picture {
        self.frame();
        self.radiance()
    }

    /// The last frame's radiance. With `FRA_TEST_PICTURES` set to a folder, its finished picture is saved there.
    pub fn radiance(&mut self) -> Picture {
        let (width, height) = self.renderer.size();
        if let Some(folder) = std::env::var_os("FRA_TEST_PICTURES") {
            let test = std::thread::current().name().unwrap_or("test").replace("::", "-");
            let path = std::path::Path::new(&folder).join(format!("{test}-{}.png", self.renderer.stats().frame_count));
            image::save_buffer(path, &self.renderer.read_rgba8().unwrap(), width, height, image::ColorType::Rgba8)
                .unwrap();
        }
        let pixels: Vec<_> = self.renderer.read_radiance().unwrap().chunks(4).map(Vec4::from_slice).collect();
        assert!(pixels.iter().all(|pixel| pixel.is_finite()), "the picture has a NaN or an infinity");
        Picture { width, pixels }
    }

    /// The pixel in which the camera sees a point.
    pub fn pixel_of(&self, point: Vec3) -> (u32, u32) {
        let (ndc, (width, height)) = (self.renderer.view_projection().project_point3(point), self.renderer.size());
        (((0.5 + ndc.x / 2.0) * width as f32) as u32, ((0.5 - ndc.y / 2.0) * height as f32) as u32)
    }

    /// The colour with which a picture of this renderer's shows a point.
    pub fn seen(&self, picture: &Picture, point: Vec3) -> Vec3 {
        let (x, y) = self.pixel_of(point);
        picture.at(x, y).truncate()
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        let _ = self.engine.wait_idle();
        if self.engine.validation_errors() > 0 && !std::thread::panicking() {
            let errors = std::iter::from_fn(log::poll).filter(|message| message.level == log::LogLevel::Error);
            panic!(
                "the validation layer spoke:\n{}",
                errors.take(3).map(|message| message.text).collect::<Vec<_>>().join("\n")
            );
        }
    }
}

#[track_caller]
pub fn assert_near(got: Vec3, expected: Vec3, tolerance: f32) {
    assert!(got.abs_diff_eq(expected, tolerance), "{got} is not within {tolerance} of {expected}");
}
