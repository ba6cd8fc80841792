//! Seeded calls in any order, with frames in flight. `FRA_TEST_SEED` and `FRA_TEST_OPERATIONS` give other and longer runs.
//!
//! The validation layer must stay silent, and now and then a renderer must draw what a new one does.

use fastrand::Rng;
use fra::glam::{Mat4, Quat, Vec2, Vec3};
use fra::*;

use crate::support::rig::{Shape, engine, plain_settings};

const STAGES: [&str; 11] = [
    "Pick",
    "Shadow",
    "DeferredGeometry",
    "Ssao",
    "Lighting",
    "Taa",
    "Translucent",
    "Trace",
    "Denoise",
    "Bloom",
    "Composite",
];
/// Finite, and so allowed in most places.
const EXTREMES: [f32; 7] = [0.0, -1.0, 1e-38, 1e-12, 1e12, 3e38, -3e38];

struct View {
    renderer: Renderer,
    lights: Vec<LightId>,
    has_sky_map: bool,
}

/// The lists of ids keep some that have been destroyed.
struct Run {
    random: Rng,
    engine: Engine,
    views: Vec<View>,
    scenes: Vec<(Scene, Vec<InstanceId>)>,
    models: Vec<Model>,
    placements: Vec<Placement>,
    meshes: Vec<MeshId>,
    textures: Vec<TextureId>,
    materials: Vec<MaterialId>,
    /// Of the frames that were drawn: rasterized, ray traced, and compared with a new renderer's.
    frames: [u32; 3],
}

/// An entry, or else the end of this operation.
macro_rules! one_of {
    ($run:ident.$list:ident) => {{
        let Some(index) = $run.random.choice(0..$run.$list.len()) else { return Ok(()) };
        &mut $run.$list[index]
    }};
}

fn any<T: Copy + Default>(random: &mut Rng, ids: &[T]) -> T {
    random.choice(ids).copied().unwrap_or_default()
}

/// An id to destroy, which now and then stays in its list.
fn take<T: Copy + Default>(random: &mut Rng, ids: &mut Vec<T>) -> T {
    let Some(index) = random.choice(0..ids.len()) else { return T::default() };
    if random.u8(..8) == 0 { ids[index] } else { ids.swap_remove(index) }
}

/// Adds an object, and drops another if there are too many.
fn keep<T>(random: &mut Rng, list: &mut Vec<T>, object: T) {
    if list.len() == 3 {
        list.swap_remove(random.usize(..3));
    }
    list.push(object);
}

fn number(random: &mut Rng, most: f32) -> f32 {
    if random.u8(..100) == 0 { random.choice(EXTREMES).unwrap() } else { random.f32() * most }
}

fn point(random: &mut Rng) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| number(random, 4.0) - 2.0))
}

fn transform(random: &mut Rng) -> Mat4 {
    Mat4::from_scale_rotation_translation(point(random) / 2.0, Quat::from_rotation_y(random.f32() * 6.0), point(random))
}

fn light(random: &mut Rng) -> Light {
    use LightKind::*;
    Light {
        kind: random.choice([Point, Directional, Spot, Area]).unwrap(),
        position: (point(random) * 2.0).into(),
        direction: point(random).into(),
        intensity: number(random, 4.0),
        radius: if random.bool() { number(random, 10.0) } else { 0.0 },
        half_width: number(random, 1.0),
        cast_shadows: random.bool(),
        ..Default::default()
    }
}

fn settings(random: &mut Rng) -> RenderSettings {
    let [ssao_quality, taa_quality, bloom_quality] =
        [(); 3].map(|()| random.choice([Quality::Off, Quality::High]).unwrap());
    RenderSettings {
        renderer: random.choice([RendererKind::Raster, RendererKind::Raster, RendererKind::RayTraced]).unwrap(),
        rasterizer: random.choice([Rasterizer::Hardware, Rasterizer::Hybrid, Rasterizer::Compute]).unwrap(),
        ssao_quality,
        taa_quality,
        bloom_quality,
        ambient: [number(random, 0.2); 3],
        fog_density: number(random, 0.05),
        ssao_radius: number(random, 1.0),
        draw_distance: number(random, 1000.0),
        shadow_distance: number(random, 50.0),
        lod_error: number(random, 2.0),
        render_scale: random.choice([0.5, 0.7, 1.0, 1.0]).unwrap(),
        shadow_map_resolution: random.choice([16, 32, 50]).unwrap(),
        shadow_cascade_count: random.u32(0..=4),
        max_spot_shadows: random.u32(0..3),
        max_point_shadows: random.u32(0..3),
        shadow_point_update_period: random.u32(1..3),
        gi_samples: random.u32(0..=2),
        auto_exposure: random.bool(),
        accumulate: random.u8(..4) == 0,
        occlusion_culling: random.u8(..4) > 0,
        cache_shadows: random.u8(..4) > 0,
        denoise: random.bool(),
        ..plain_settings()
    }
}

impl Run {
    fn material(&mut self) -> Material {
        let random = &mut self.random;
        let mut material = Material {
            alpha_mode: random
                .choice([AlphaMode::Opaque, AlphaMode::Opaque, AlphaMode::Mask, AlphaMode::Blend])
                .unwrap(),
            base_color: [(); 4].map(|()| number(random, 1.0)),
            emissive: [number(random, 0.1); 3],
            roughness: number(random, 1.0),
            transmission: f32::from(random.u8(..6) == 0),
            thickness: number(random, 1.0),
            double_sided: random.bool(),
            ..Default::default()
        };
        let map = if random.bool() { &mut material.base_color_texture } else { &mut material.normal_texture };
        (map.texture, map.scale) = (any(random, &self.textures), [number(random, 2.0); 2]);
        material
    }

    fn instance(&mut self) -> Instance {
        let random = &mut self.random;
        Instance {
            mesh: any(random, &self.meshes),
            material: any(random, &self.materials),
            transform: transform(random).to_cols_array(),
            mobility: random.choice([Mobility::Static, Mobility::Dynamic]).unwrap(),
            visible: random.u8(..8) > 0,
            ..Default::default()
        }
    }

    fn change_pools(&mut self) -> Result<()> {
        let material = self.material();
        let (random, engine) = (&mut self.random, &self.engine);
        match random.u8(..12) {
            0 | 1 => {
                let shape = if random.bool() { Shape::cube() } else { Shape::sphere(random.u32(4..24)) };
                let topology = match random.u8(..10) {
                    0 => Topology::Points,
                    1 => Topology::Lines,
                    _ => Topology::Triangles,
                };
                let skinned = if random.bool() { shape.positions.len() } else { 0 };
                let (joints, weights) = (&vec![[0, 1, 2, 3]; skinned], &vec![[0.25; 4]; skinned]);
                self.meshes.push(engine.create_mesh(&MeshData { topology, joints, weights, ..shape.data() })?);
            }
            2 | 3 => {
                let (width, height) = (random.u32(1..40), random.u32(1..40));
                let bytes: Vec<_> = (0..width * height * 4).map(|_| random.u8(..)).collect();
                self.textures.push(engine.create_texture(&TextureData {
                    width,
                    height,
                    bytes: &bytes,
                    ..Default::default()
                })?);
            }
            4 | 5 => self.materials.push(engine.create_material(&material)?),
            6 | 7 => engine.update_material(any(random, &self.materials), &material)?,
            8 => engine.destroy_mesh(take(random, &mut self.meshes))?,
            9 => engine.destroy_texture(take(random, &mut self.textures))?,
            10 => engine.destroy_material(take(random, &mut self.materials))?,
            _ if random.u8(..8) == 0 => engine.wait_idle()?,
            _ => {}
        }
        Ok(())
    }

    fn change_scene(&mut self) -> Result<()> {
        let instance = self.instance();
        let ((scene, ids), random) = (one_of!(self.scenes), &mut self.random);
        let id = any(random, ids);
        match random.u8(..100) {
            0..25 if scene.len() < 30 => ids.push(scene.add(&instance)?),
            0..40 => scene.remove(take(random, ids))?,
            40..50 => scene.update(id, &instance)?,
            50..70 => scene.set_transform(id, transform(random))?,
            70..75 => scene.set_mesh(id, instance.mesh)?,
            75..80 => scene.set_material(id, instance.material)?,
            80..85 => scene.set_visible(id, random.bool())?,
            85..90 => scene.set_mobility(id, instance.mobility)?,
            90..99 => scene.set_joint_matrices(id, &vec![instance.transform; random.usize(..5)])?,
            _ => (scene.clear(), ids.clear()).0,
        }
        Ok(())
    }

    fn change_placement(&mut self) -> Result<()> {
        let (placement, random) = (one_of!(self.placements), &mut self.random);
        match random.u8(..8) {
            0 => placement.cross_fade(0, random.bool(), number(random, 1.0)),
            1 => placement.set_transform(transform(random)),
            2 => placement.set_node_transform(random.usize(..7), transform(random)),
            3 => placement.set_node_weights(0, &[number(random, 1.0)]),
            4 => placement.set_node_visible(random.usize(..7), random.u8(..4) > 0),
            _ => placement.update(number(random, 0.2)),
        }
    }

    fn change_renderer(&mut self) -> Result<()> {
        let instances = [(); 3].map(|()| self.instance());
        let (View { renderer, lights, has_sky_map }, random) = (one_of!(self.views), &mut self.random);
        let stage = |inputs| {
            CustomStage::from_file(&StageOptions { inputs, push_constant_size: 32, ..Default::default() }, super::STAGE)
        };
        let (name, color) = (random.choice(STAGES).unwrap(), [number(random, 1.0); 4]);
        match random.u8(..100) {
            0..12 if lights.len() < 6 => lights.push(renderer.add_light(&light(random))?),
            0..16 => renderer.remove_light(take(random, lights))?,
            16..26 => renderer.update_light(any(random, lights), &light(random))?,
            26..46 => {
                let projection = if random.u8(..5) == 0 { Projection::Orthographic } else { Projection::Perspective };
                let camera = Camera { projection, half_height: number(random, 3.0), ..Default::default() };
                renderer.set_camera(&camera.looking_at(point(random) * 2.0, Vec3::ZERO, Vec3::Y))?;
            }
            46..54 => {
                renderer.set_settings(&RenderSettings { ibl_intensity: f32::from(*has_sky_map), ..settings(random) })?
            }
            54..57 => renderer.resize(random.u32(1..40), random.u32(1..40))?,
            57 if random.u8(..4) == 0 => {
                *has_sky_map = true;
                renderer.set_environment(&Environment::Memory(&super::sky()))?;
            }
            57..60 => renderer.reset_history(),
            60 => renderer.insert_stage(name, &stage(&[StageInput::SceneColor])?)?,
            61 => renderer.replace_stage(name, &stage(&[StageInput::Normal, StageInput::Depth])?)?,
            62..65 => renderer.remove_stage(name)?,
            65..69 => renderer.reset_stages(),
            69..73 => renderer.upload_instances(&instances[..random.usize(..=3)])?,
            73..77 => renderer.request_pick(random.u32(..20), random.u32(..20))?,
            77..80 => drop(renderer.poll_pick()),
            80..82 => renderer.set_outline(&one_of!(self.scenes).1, color)?,
            82..85 => renderer.draw().text(Vec2::ZERO, number(random, 20.0).min(100.0), color, "Fra")?,
            85..89 => {
                let (texture, position) = (any(random, &self.textures), point(random).into());
                renderer.draw().billboard(&Billboard { texture, position, ..Default::default() })?;
            }
            89..91 => drop(renderer.read_rgba8()?),
            91..95 => renderer.begin_frame()?,
            95..98 => renderer.end_scene()?,
            _ => renderer.present()?,
        }
        Ok(())
    }

    fn change_owners(&mut self) -> Result<()> {
        match self.random.u8(..12) {
            0 => {
                let mut renderer = Renderer::offscreen(&self.engine, 24, 16, &settings(&mut self.random))?;
                renderer.set_camera(&Camera::default().looking_at(Vec3::Z * 4.0, Vec3::ZERO, Vec3::Y))?;
                keep(&mut self.random, &mut self.views, View { renderer, lights: Vec::new(), has_sky_map: false });
            }
            1 => keep(&mut self.random, &mut self.scenes, Default::default()),
            2 | 3 => {
                let model = Model::from_memory("model", &super::model().glb(), &LoadOptions::default())?;
                keep(&mut self.random, &mut self.models, model);
            }
            4 => one_of!(self.models).unload(&self.engine),
            5 | 6 => one_of!(self.placements).remove(),
            _ => {
                let placement =
                    one_of!(self.models).place(&self.engine, &one_of!(self.scenes).0, transform(&mut self.random))?;
                keep(&mut self.random, &mut self.placements, placement);
            }
        }
        Ok(())
    }

    /// A renderer mostly shows the scene with its own index, so that it has changes to follow.
    fn draw(&mut self) -> Result<()> {
        let Some(index) = self.random.choice(0..self.views.len()) else { return Ok(()) };
        let scene = &self.scenes[(index + usize::from(self.random.u8(..20) == 0)) % self.scenes.len()].0;
        let view = &mut self.views[index];
        draw(&mut view.renderer, scene);
        self.frames[view.renderer.settings().renderer as usize] += 1;
        if self.random.u8(..8) == 0 {
            self.frames[2] += 1;
            compare_with_new(view, scene);
        }
        Ok(())
    }

    fn operate(&mut self) -> Result<()> {
        match self.random.u8(..100) {
            0..15 => self.change_pools(),
            15..55 => self.change_scene(),
            55..62 => self.change_placement(),
            62..90 => self.change_renderer(),
            90..92 => self.change_owners(),
            _ => self.draw(),
        }
    }
}

/// Random calls may be refused, but only for what they were given.
#[track_caller]
fn allow_refusal(result: Result<()>) {
    use Status::*;
    if let Err(error) = result {
        assert!([InvalidArgument, InvalidId, InvalidState, Unsupported].contains(&error.status()), "{error}");
    }
}

/// Draws a frame, from wherever the last one was left.
fn draw(renderer: &mut Renderer, scene: &Scene) {
    allow_refusal(renderer.present());
    allow_refusal(renderer.begin_frame());
    allow_refusal(renderer.upload_scene(scene));
    renderer.end_frame().unwrap();
}

/// With the effects off that blend frames, all that a renderer has kept must make no difference.
fn compare_with_new(View { renderer, lights, has_sky_map }: &mut View, scene: &Scene) {
    let (kept, (width, height)) = (renderer.settings(), renderer.size());
    let settings = RenderSettings {
        renderer: RendererKind::Raster,
        taa_quality: Quality::Off,
        accumulate: false,
        shadow_point_update_period: 1,
        // Which lights get shadows depends on which had them.
        max_directional_shadows: 4,
        max_spot_shadows: 8,
        max_point_shadows: 8,
        ..kept
    };
    let mut new = Renderer::offscreen(renderer.engine(), width, height, &settings).unwrap();
    new.set_camera(&renderer.camera()).unwrap();
    for light in lights.iter().filter_map(|id| renderer.light(*id).ok()) {
        new.add_light(&light).unwrap();
    }
    if *has_sky_map {
        new.set_environment(&Environment::Memory(&super::sky())).unwrap();
    }
    if !renderer.stages().map(|it| it.name).eq(new.stages().map(|it| it.name)) {
        renderer.reset_stages();
    }
    renderer.set_settings(&settings).unwrap();
    let [old, new] = [&mut *renderer, &mut new].map(|renderer| {
        draw(renderer, scene);
        renderer.read_radiance().unwrap()
    });
    let alike = old.iter().zip(&new).filter(|(old, new)| (*old - *new).abs() <= 0.01 * (1.0 + new.abs())).count();
    let differing = old.len() - alike;
    assert!(differing * 50 <= old.len(), "{differing} of {} values differ from a new renderer's", old.len());
    renderer.set_settings(&kept).unwrap();
}

#[test]
fn calls_in_any_order_keep_the_validation_layer_silent_and_the_picture_right() {
    let variable = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let (seed, operations) = (variable("FRA_TEST_SEED", 1), variable("FRA_TEST_OPERATIONS", 5000));
    let mut run = Run {
        random: Rng::with_seed(seed),
        engine: engine(),
        views: Vec::new(),
        scenes: vec![Default::default()],
        models: Vec::new(),
        placements: Vec::new(),
        meshes: Vec::new(),
        textures: Vec::new(),
        materials: Vec::new(),
        frames: [0; 3],
    };
    let engine = run.engine.clone();
    let check = |operation| {
        let first_error = || std::iter::from_fn(log::poll).find(|it| it.level == log::LogLevel::Error);
        assert!(engine.validation_errors() == 0, "operation {operation} of seed {seed}: {:?}", first_error());
    };
    for operation in 0..operations {
        allow_refusal(run.operate());
        check(operation);
    }
    let [raster, traced, compared] = run.frames;
    println!("{operations} operations: {raster} rasterized frames, {traced} ray traced, {compared} compared");
    assert!(raster > 0 && compared > 0 && traced > 0);
    drop(run);
    engine.wait_idle().unwrap();
    check(operations);
}
