//! Meshes and textures arrive whole, however large they are and whatever else goes on.

use fra::glam::{Mat4, Vec3};
use fra::*;

use crate::support::rig::*;

const BANDS: usize = 8;

/// The red of a band of rows. It differs for each texture, so a piece in the wrong place shows.
fn red(texture: usize, band: usize) -> u8 {
    (20 + texture * 70 + band * 8) as u8
}

/// Several times the size of the staging ring, with an odd size.
fn banded(engine: &Engine, number: usize) -> TextureId {
    let (width, height) = (1999, 2501);
    let row = |y: usize| [red(number, y * BANDS / height), 0, 0, 255].repeat(width);
    let bytes = &(0..height).map(row).collect::<Vec<_>>().concat();
    let texture = TextureData { width: width as u32, height: height as u32, bytes, ..TextureData::default() };
    engine.create_texture(&TextureData { color_space: ColorSpace::Linear, ..texture }).unwrap()
}

/// A quad whose vertices come after 12 MB of others.
fn padded_quad(engine: &Engine) -> MeshId {
    let (quad, unused) = (Shape::quad(), 600_000);
    let mesh = MeshData {
        positions: &[vec![[0.0; 3]; unused], quad.positions].concat(),
        uvs0: &[vec![[0.0; 2]; unused], quad.uvs].concat(),
        indices: &Vec::from_iter(quad.indices.iter().map(|index| index + unused as u32)),
        ..MeshData::default()
    };
    engine.create_mesh(&mesh).unwrap()
}

#[test]
fn threads_upload_side_by_side_while_frames_go_on() {
    let mut rig = Rig::new(&plain_settings());
    let (engine, scene) = (&rig.engine.clone(), &rig.scene.clone());
    let center = |number: usize| Vec3::X * (number as f32 * 2.1 - 2.1);
    let load = |number: usize| {
        // Destroyed while its copies are under way.
        engine.destroy_texture(banded(engine, 0)).unwrap();
        let (mesh, base_color_texture) = (padded_quad(engine), banded(engine, number).into());
        let material = engine.create_material(&Material { base_color_texture, ..unlit(Vec3::ONE) }).unwrap();
        let transform = Mat4::from_translation(center(number)).to_cols_array();
        scene.add(&Instance { mesh, material, transform, ..Instance::default() }).unwrap();
    };
    rig.frame();
    std::thread::scope(|scope| {
        let loaders = [0, 1, 2].map(|number| scope.spawn(move || load(number)));
        while !loaders.iter().all(|loader| loader.is_finished()) {
            rig.frame();
        }
    });
    let picture = rig.render();
    for (number, band) in (0..3).flat_map(|number| (0..BANDS).map(move |band| (number, band))) {
        let point = center(number) + Vec3::Y * (1.0 - (2 * band + 1) as f32 / BANDS as f32);
        assert_near(rig.seen(&picture, point), Vec3::X * f32::from(red(number, band)) / 255.0, 3.0 / 255.0);
    }
}
