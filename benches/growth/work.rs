//! Work that is done once for each of many things.

use std::f32::consts::TAU;

use fra::glam::{Mat4, Vec3};
use fra::*;

use crate::models::{JOINTS, TRIANGLE, crowd, lamp, rope};
use crate::timed;

/// Takes a count, and gives the milliseconds of the part that is measured.
type Work = fn(&Engine, usize) -> Result<f64>;

/// With the smaller count.
pub const KINDS: &[(&str, usize, Work)] = &[
    ("moving each character of a crowd", 300, move_characters),
    ("finding each character by name", 300, find_characters),
    ("frames of a crowd", 100, draw_crowd),
    ("playing a rope", 400, play_rope),
    ("hiding each link of a rope", 400, hide_links),
    ("placing, moving and removing lamps", 1500, sync_lamps),
    ("making one-texel textures", 3000, |engine, count| timed(|| textures(engine, count).map(drop))),
    ("destroying materials' textures", 2000, destroy_textures),
    ("making meshes between small gaps", 2000, fill_gaps),
    ("spawning objects with materials", 2000, spawn),
    ("triangles of a grid", 20_000, |engine, count| mesh(engine, count, grid)),
    ("triangles of a fan", 20_000, |engine, count| mesh(engine, count, fan)),
    ("triangles of a fan, each apart", 20_000, |engine, count| soup(engine, count, fan)),
    ("triangles in one point", 20_000, |engine, count| soup(engine, count, |_, _| [Vec3::ZERO; 3])),
    ("triangles with one far away", 20_000, |engine, count| soup(engine, count, with_outlier)),
    ("moving occluders", 2000, move_occluders),
];

pub fn renderer(engine: &Engine) -> Result<Renderer> {
    let settings = RenderSettings { lighting_quality: Quality::Off, ibl_intensity: 0.0, ..RenderSettings::default() };
    Renderer::offscreen(engine, 32, 32, &settings)
}

pub fn frame(renderer: &mut Renderer, scene: &Scene) -> Result<()> {
    renderer.begin_frame()?;
    renderer.upload_scene(scene)?;
    renderer.end_frame()
}

pub fn textures(engine: &Engine, count: usize) -> Result<Vec<TextureId>> {
    let texel = TextureData { width: 1, height: 1, bytes: &[255; 4], ..TextureData::default() };
    (0..count).map(|_| engine.create_texture(&texel)).collect()
}

pub fn triangle(engine: &Engine) -> Result<MeshId> {
    engine.create_mesh(&MeshData { positions: &TRIANGLE, ..MeshData::default() })
}

fn step(index: usize) -> Mat4 {
    Mat4::from_translation(Vec3::new(index as f32, 1.0, 0.0))
}

fn move_characters(engine: &Engine, count: usize) -> Result<f64> {
    let mut placement = crowd(count)?.place(engine, &Scene::new(), Mat4::IDENTITY)?;
    timed(|| (0..count).try_for_each(|index| placement.set_node_transform(index * (JOINTS + 2), step(index))))
}

fn find_characters(_: &Engine, count: usize) -> Result<f64> {
    let model = crowd(count)?;
    timed(|| {
        assert!((0..count).all(|index| model.find_node(&index.to_string()).is_some()));
        Ok(())
    })
}

fn draw_crowd(engine: &Engine, count: usize) -> Result<f64> {
    let (scene, mut renderer) = (Scene::new(), renderer(engine)?);
    let mut placement = crowd(count)?.place(engine, &scene, Mat4::IDENTITY)?;
    frame(&mut renderer, &scene)?;
    let mut walk = |round| {
        (0..count).try_for_each(|index| placement.set_node_transform(index * (JOINTS + 2), step(round)))?;
        frame(&mut renderer, &scene)
    };
    (0..3).try_for_each(&mut walk)?;
    timed(|| (3..6).try_for_each(walk))
}

fn play_rope(engine: &Engine, count: usize) -> Result<f64> {
    let mut placement = rope(count)?.place(engine, &Scene::new(), Mat4::IDENTITY)?;
    timed(|| (0..10).try_for_each(|_| placement.cross_fade(0, true, 0.1).and_then(|()| placement.update(0.05))))
}

fn hide_links(engine: &Engine, count: usize) -> Result<f64> {
    let mut placement = rope(count)?.place(engine, &Scene::new(), Mat4::IDENTITY)?;
    let changes = [false, true].into_iter().flat_map(|visible| (0..count).map(move |node| (node, visible)));
    timed(|| changes.into_iter().try_for_each(|(node, visible)| placement.set_node_visible(node, visible)))
}

fn sync_lamps(engine: &Engine, count: usize) -> Result<f64> {
    let (model, scene, mut renderer) = (lamp()?, Scene::new(), renderer(engine)?);
    model.upload(engine)?;
    timed(|| {
        let mut lamps = (0..count).map(|_| model.place(engine, &scene, Mat4::IDENTITY)).collect::<Result<Vec<_>>>()?;
        for round in 0..3 {
            for lamp in &mut lamps {
                if round < 2 {
                    lamp.set_transform(step(round))?
                } else {
                    lamp.remove()
                }
                renderer.sync_lights(lamp)?;
            }
        }
        Ok(())
    })
}

fn destroy_textures(engine: &Engine, count: usize) -> Result<f64> {
    let textures = textures(engine, count)?;
    for texture in &textures {
        engine.create_material(&Material { base_color_texture: (*texture).into(), ..Material::default() })?;
    }
    engine.wait_idle()?;
    timed(|| textures.into_iter().try_for_each(|texture| engine.destroy_texture(texture)))
}

fn fill_gaps(engine: &Engine, count: usize) -> Result<f64> {
    let meshes = (0..2 * count).map(|_| triangle(engine)).collect::<Result<Vec<_>>>()?;
    meshes.into_iter().step_by(2).try_for_each(|mesh| engine.destroy_mesh(mesh))?;
    engine.wait_idle()?;
    let positions = TRIANGLE.repeat(12);
    let larger = MeshData { positions: &positions, ..MeshData::default() };
    timed(|| (0..count).try_for_each(|_| engine.create_mesh(&larger).map(drop)))
}

fn spawn(engine: &Engine, count: usize) -> Result<f64> {
    let (scene, mut renderer, mesh) = (Scene::new(), renderer(engine)?, triangle(engine)?);
    timed(|| {
        let mut spawned = Vec::new();
        for _ in 0..count {
            let material = engine.create_material(&Material::default())?;
            spawned.push((scene.add(&Instance { mesh, material, ..Instance::default() })?, material));
            renderer.upload_scene(&scene)?;
        }
        spawned.into_iter().try_for_each(|(instance, material)| {
            scene.remove(instance)?;
            engine.destroy_material(material)?;
            renderer.upload_scene(&scene)
        })
    })
}

/// The corners of one of so many triangles.
type Shape = fn(usize, usize) -> [Vec3; 3];

fn grid(index: usize, count: usize) -> [Vec3; 3] {
    let side = (count / 2).isqrt();
    let corners = [[(0, 0), (0, 1), (1, 1)], [(0, 0), (1, 1), (1, 0)]][index % 2];
    let point = |x: f32, z: f32| Vec3::new(x, (x * 0.3).sin() * (z * 0.2).cos(), z);
    corners.map(|(x, z)| point((index / 2 % side + x) as f32, (index / 2 / side + z) as f32))
}

fn fan(index: usize, count: usize) -> [Vec3; 3] {
    let rim = |index: usize| Mat4::from_rotation_y(index as f32 / count as f32 * TAU).transform_point3(Vec3::X);
    [Vec3::Y, rim(index), rim(index + 1)]
}

fn with_outlier(index: usize, count: usize) -> [Vec3; 3] {
    grid(index, count).map(|corner| if index == 0 { corner + 1e8 } else { corner })
}

fn corners(count: usize, shape: Shape) -> Vec<[f32; 3]> {
    (0..count).flat_map(|index| shape(index, count)).map(Into::into).collect()
}

fn soup(engine: &Engine, count: usize, shape: Shape) -> Result<f64> {
    let positions = &corners(count, shape);
    timed(|| engine.create_mesh(&MeshData { positions, ..MeshData::default() }).map(drop))
}

fn mesh(engine: &Engine, count: usize, shape: Shape) -> Result<f64> {
    let corners = corners(count, shape);
    let (vertex_count, indices) = meshopt::generate_vertex_remap(&corners, None);
    let positions = &meshopt::remap_vertex_buffer(&corners, vertex_count, &indices);
    timed(|| engine.create_mesh(&MeshData { positions, indices: &indices, ..MeshData::default() }).map(drop))
}

fn move_occluders(engine: &Engine, count: usize) -> Result<f64> {
    let mut culler = culling::CullingSystem::new();
    let projection = renderer(engine)?.view_projection();
    timed(|| {
        for round in 0..3 {
            culler.begin_frame(projection, Vec3::ZERO).expect("the matrix is finite");
            for index in 0..count {
                let offset = Vec3::new(index as f32 / count as f32, 0.0, -5.0 - round as f32);
                let vertices = TRIANGLE.map(|corner| Vec3::from(corner) + offset);
                culler.submit_triangles(&vertices, &[0, 1, 2]).expect("a frame has begun");
            }
        }
        Ok(())
    })
}
