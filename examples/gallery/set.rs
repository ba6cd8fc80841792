//! A renderer with a scene, and the props that several pictures use.

use std::f32::consts::TAU;

use fra::glam::{Mat4, Vec2, Vec3, vec2, vec3};
use fra::*;
use image::{DynamicImage, RgbImage, RgbaImage};

use crate::Result;
use crate::shapes::{self, Shape};

pub const WIDTH: u32 = 320;
pub const HEIGHT: u32 = 180;
pub const FRAMES: u32 = 64;

pub const CORAL: Vec3 = vec3(0.85, 0.16, 0.1);
pub const GOLD: Vec3 = vec3(0.95, 0.6, 0.12);
pub const TEAL: Vec3 = vec3(0.03, 0.45, 0.45);
pub const BLUE: Vec3 = vec3(0.06, 0.18, 0.7);
pub const CHALK: Vec3 = vec3(0.72, 0.7, 0.66);
pub const WHITE: [f32; 4] = [1.0; 4];
pub const SHADE: [f32; 4] = [0.0, 0.0, 0.0, 0.6];

pub fn paint(color: Vec3, roughness: f32) -> Material {
    Material { base_color: color.extend(1.0).into(), metallic: 0.0, roughness, ..Default::default() }
}

pub fn metal(color: Vec3, roughness: f32) -> Material {
    Material { metallic: 1.0, ..paint(color, roughness) }
}

pub fn glow(radiance: Vec3) -> Material {
    Material { emissive: radiance.into(), ..paint(Vec3::ZERO, 1.0) }
}

/// It rests on the floor, as the props below do.
pub fn ball(radius: f32) -> Shape {
    shapes::sphere(radius, 48).moved(0.0, radius, 0.0)
}

pub fn block(width: f32, height: f32, depth: f32) -> Shape {
    shapes::cube(vec3(width, height, depth)).moved(0.0, height / 2.0, 0.0)
}

/// Two metres high.
pub fn pawn() -> Shape {
    let collar = [[0.0, 1.4], [0.36, 1.34], [0.36, 1.26], [0.17, 1.2]];
    let body = [[0.18, 0.95], [0.24, 0.65], [0.36, 0.38], [0.52, 0.24], [0.56, 0.1], [0.56, 0.0]];
    [shapes::lathe(&[&collar[..], &body].concat(), 40), ball(0.33).moved(0.0, 1.34, 0.0)].into_iter().collect()
}

pub fn knot() -> Shape {
    let trefoil = |t: f32| {
        let (around, through) = (Vec2::from_angle(2.0 * TAU * t), Vec2::from_angle(3.0 * TAU * t));
        (around * (0.62 + 0.28 * through.x)).extend(0.3 * through.y)
    };
    shapes::tube(0.19, 160, 20, trefoil).moved(0.0, 1.04, 0.0)
}

pub fn turned(shape: Shape, angle: f32) -> Shape {
    shape.transformed(Mat4::from_rotation_y(angle))
}

pub fn mesh_data(shape: &Shape) -> MeshData<'_> {
    MeshData {
        positions: bytemuck::cast_slice(&shape.positions),
        normals: bytemuck::cast_slice(&shape.normals),
        uvs0: bytemuck::cast_slice(&shape.uvs),
        indices: &shape.indices,
        generate_lods: false,
        ..Default::default()
    }
}

pub struct Set {
    pub renderer: Renderer,
    pub scene: Scene,
}

impl Set {
    pub fn new(engine: &Engine) -> Result<Self> {
        let settings = RenderSettings {
            accumulate: true,
            exposure: 1.0,
            ibl_intensity: 0.5,
            shadow_cascade_count: 1,
            shadow_distance: 20.0,
            ..Default::default()
        };
        let mut set = Self { renderer: Renderer::offscreen(engine, WIDTH, HEIGHT, &settings)?, scene: Scene::new() };
        set.look(vec3(0.0, 3.0, 7.0), vec3(0.0, 0.8, 0.0))?;
        Ok(set)
    }

    pub fn look(&mut self, eye: Vec3, target: Vec3) -> Result<()> {
        let lens = Camera { fov_y: 0.52, ..Default::default() };
        Ok(self.renderer.set_camera(&lens.looking_at(eye, target, Vec3::Y))?)
    }

    pub fn change(&mut self, change: impl FnOnce(&mut RenderSettings)) -> Result<()> {
        let mut settings = self.renderer.settings();
        change(&mut settings);
        Ok(self.renderer.set_settings(&settings)?)
    }

    pub fn add(&self, shape: Shape, material: Material) -> Result<InstanceId> {
        self.add_mesh(&mesh_data(&shape), material)
    }

    pub fn add_mesh(&self, mesh: &MeshData, material: Material) -> Result<InstanceId> {
        let engine = self.renderer.engine();
        let (mesh, material) = (engine.create_mesh(mesh)?, engine.create_material(&material)?);
        Ok(self.scene.add(&Instance { mesh, material, ..Default::default() })?)
    }

    pub fn floor(&self, material: Material) -> Result<()> {
        self.add(shapes::plane(200.0, 200.0), material).map(drop)
    }

    pub fn chequered_floor(&self) -> Result<()> {
        let texture =
            self.texture(|at| if (at.x < 0.0) == (at.y < 0.0) { [225, 220, 210, 255] } else { [70, 85, 105, 255] })?;
        let map = TextureRef { texture, scale: [200.0; 2], ..Default::default() };
        self.floor(Material { base_color_texture: map, ..paint(Vec3::ONE, 0.7) })
    }

    /// From the colour at each point from -1 to 1.
    pub fn texture(&self, color: impl Fn(Vec2) -> [u8; 4]) -> Result<TextureId> {
        let texels = RgbaImage::from_fn(64, 64, |x, y| color((vec2(x as f32, y as f32) - 31.5) / 32.0).into());
        let texture = TextureData { width: 64, height: 64, bytes: &texels, ..Default::default() };
        Ok(self.renderer.engine().create_texture(&texture)?)
    }

    pub fn light(&mut self, light: Light) -> Result<()> {
        Ok(self.renderer.add_light(&Light { cast_shadows: true, ..light }).map(drop)?)
    }

    pub fn sun(&mut self) -> Result<()> {
        self.light(Light::directional(vec3(0.7, -0.9, -0.45), vec3(1.0, 0.92, 0.8), 4.0))
    }

    pub fn night(&mut self) -> Result<()> {
        self.change(|it| (it.ibl_intensity, it.ambient) = (0.02, [0.004, 0.005, 0.01]))
    }

    pub fn shoot(&mut self) -> Result<RgbImage> {
        self.shoot_with(|_| Ok(()))
    }

    pub fn shoot_with(&mut self, draw: impl Fn(&mut DrawList) -> fra::Result<()>) -> Result<RgbImage> {
        for _ in 0..FRAMES {
            self.renderer.begin_frame()?;
            self.renderer.upload_scene(&self.scene)?;
            draw(self.renderer.draw())?;
            self.renderer.end_frame()?;
        }
        let picture = RgbaImage::from_raw(WIDTH, HEIGHT, self.renderer.read_rgba8()?).ok_or("the picture is short")?;
        Ok(DynamicImage::from(picture).into_rgb8())
    }

    /// With a feature off on the left and on on the right.
    pub fn compare(&mut self, turn_off: impl FnOnce(&mut RenderSettings)) -> Result<RgbImage> {
        let captions = |draw: &mut DrawList| {
            let middle = WIDTH as f32 / 2.0;
            draw.rect(vec2(middle - 34.0, 4.0), vec2(62.0, 18.0), SHADE)?;
            draw.rect(vec2(middle, 0.0), vec2(1.0, HEIGHT as f32), WHITE)?;
            draw.text(vec2(middle - 28.0, 5.0), 13.0, WHITE, "off on")
        };
        let on = self.shoot_with(captions)?;
        self.change(turn_off)?;
        let off = self.shoot_with(captions)?;
        Ok(RgbImage::from_fn(WIDTH, HEIGHT, |x, y| if x < WIDTH / 2 { off[(x, y)] } else { on[(x, y)] }))
    }
}

/// An upright strip of each.
pub fn side_by_side(pictures: &[RgbImage]) -> RgbImage {
    RgbImage::from_fn(WIDTH, HEIGHT, |x, y| pictures[x as usize * pictures.len() / WIDTH as usize][(x, y)])
}
