//! Fifty balls of fifty materials on a floor, which fill the picture.

use std::time::Instant;

use fra::glam::{Mat4, Vec3, vec3};
use fra::*;

use crate::shapes::{self, Shape};

const FRAMES: u32 = 120;

/// It gets the frame's number.
pub type Step = Box<dyn FnMut(&mut Yard, u32) -> Result<()>>;

pub struct Yard {
    pub engine: Engine,
    pub renderer: Renderer,
    pub scene: Scene,
    pub materials: Vec<MaterialId>,
}

pub fn mesh_data(shape: &Shape) -> MeshData<'_> {
    let (positions, normals) = (bytemuck::cast_slice(&shape.positions), bytemuck::cast_slice(&shape.normals));
    MeshData {
        positions,
        normals,
        uvs0: bytemuck::cast_slice(&shape.uvs),
        indices: &shape.indices,
        ..Default::default()
    }
}

/// From 0 to 1, and even for consecutive numbers.
pub fn spread(index: u32) -> Vec3 {
    (vec3(0.819_172_5, 0.671_043_6, 0.549_700_5).as_dvec3() * f64::from(index)).fract().as_vec3()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

impl Yard {
    pub fn new(engine: &Engine) -> Result<Self> {
        let renderer = Renderer::offscreen(engine, 1920, 1080, &RenderSettings::default())?;
        let mut yard = Self { engine: engine.clone(), renderer, scene: Scene::new(), materials: Vec::new() };
        let ball = engine.create_mesh(&mesh_data(&shapes::sphere(0.7, 48)))?;
        for index in 0..50 {
            let material = Material { base_color: spread(index).extend(1.0).into(), ..Default::default() };
            let place = vec3((index % 10) as f32 * 1.6 - 7.2, 0.7, (index / 10) as f32 * 2.0 - 5.0);
            let material = yard.add(ball, &material, place)?;
            yard.materials.push(material);
        }
        yard.add(engine.create_mesh(&mesh_data(&shapes::plane(80.0, 80.0)))?, &Material::default(), Vec3::ZERO)?;
        yard.renderer
            .add_light(&Light { cast_shadows: true, ..Light::directional(vec3(0.7, -1.0, -0.4), Vec3::ONE, 3.0) })?;
        yard.renderer.set_time_step(1.0 / 60.0)?;
        Ok(yard)
    }

    pub fn add(&self, mesh: MeshId, material: &Material, place: Vec3) -> Result<MaterialId> {
        let (material, transform) =
            (self.engine.create_material(material)?, Mat4::from_translation(place).to_cols_array());
        self.scene.add(&Instance { mesh, material, transform, ..Default::default() }).map(|_| material)
    }

    /// The medians of the time between frames and of the time in `step`, in ms, while the camera moves.
    pub fn time(&mut self, mut step: Step) -> Result<(f64, f64)> {
        let (mut frames, mut steps, mut last) = (Vec::new(), Vec::new(), Instant::now());
        for frame in 0..FRAMES {
            if frame == 1 {
                self.engine.wait_for_shaders()?;
            }
            self.renderer.begin_frame()?;
            let start = Instant::now();
            step(self, frame)?;
            steps.push(start.elapsed().as_secs_f64() * 1e3);
            let eye = vec3((frame as f32 / 30.0).sin(), 7.0, 7.0);
            self.renderer.set_camera(&self.renderer.camera().looking_at(eye, Vec3::ZERO, Vec3::Y))?;
            self.renderer.upload_scene(&self.scene)?;
            self.renderer.end_frame()?;
            if frame % 4 == 3 {
                frames.push(std::mem::replace(&mut last, Instant::now()).elapsed().as_secs_f64() * 1e3 / 4.0);
            }
        }
        Ok((median(frames), median(steps)))
    }
}
