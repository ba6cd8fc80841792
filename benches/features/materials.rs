//! Shaders, decals, and data that changes.

use fra::glam::{Mat4, Quat, Vec3, vec3};
use fra::*;

use crate::yard::{Step, Yard, spread};

/// Each has its own code, and a pattern that moves.
pub fn shaders(yard: &mut Yard) -> Result<Step> {
    for (index, id) in yard.materials.iter().enumerate() {
        let source = format!(
            "uniform vec3 stripes = vec3(0.9);
            void surface(inout Surface it) {{
                float wave = sin(it.position.x * {index}.0 + 2.0 * cos(it.uv.y * (9.0 + {index}.0)) + time);
                it.base_color = mix(it.base_color, stripes, smoothstep(0.0, 0.2, wave));
                it.roughness = 0.5 + 0.1 * wave;
            }}"
        );
        let shader = yard.engine.create_shader("stripes", &source)?;
        yard.engine.update_material(*id, &Material { shader, ..yard.engine.material(*id)? })?;
    }
    Ok(Box::new(|_, _| Ok(())))
}

fn texture(yard: &Yard, width: u32, height: u32, texel: impl Fn(u32) -> [u8; 4]) -> Result<(TextureId, Vec<u8>)> {
    let bytes: Vec<u8> = (0..width * height).flat_map(texel).collect();
    Ok((yard.engine.create_texture(&TextureData { width, height, bytes: &bytes, ..Default::default() })?, bytes))
}

/// Each is 40 cm wide, and all are in view.
pub fn decals(yard: &mut Yard) -> Result<Step> {
    let (dot, _) = texture(yard, 64, 64, |at| {
        [200, 20, 20, 255 * u8::from((at % 64).abs_diff(32) + (at / 64).abs_diff(32) < 30)]
    })?;
    let material = yard.engine.create_material(&Material { base_color_texture: dot.into(), ..Default::default() })?;
    for place in (0..1000).map(|index| (spread(index) - 0.5) * vec3(15.0, 0.0, 10.0) + Vec3::Y * 0.6) {
        let transform = Mat4::from_scale_rotation_translation(vec3(0.4, 0.4, 1.8), Quat::from_rotation_x(-1.57), place);
        yard.renderer.add_decal(&Decal { material, transform: transform.to_cols_array(), ..Default::default() })?;
    }
    Ok(Box::new(|_, _| Ok(())))
}

pub fn video(yard: &mut Yard) -> Result<Step> {
    let (video, bytes) = texture(yard, 1920, 1080, |at| [at as u8, (at / 1920) as u8, 0, 255])?;
    yard.engine
        .update_material(yard.materials[45], &Material { base_color_texture: video.into(), ..Default::default() })?;
    Ok(Box::new(move |yard, _| yard.engine.update_texture(video, &TextureRegion::default(), &bytes)))
}

/// Its positions and normals change.
pub fn cloth(yard: &mut Yard) -> Result<Step> {
    const SIDE: u32 = 317;
    let poses = [0.0, 0.1].map(|phase| {
        let point = |at: u32| vec3((at % SIDE) as f32, 0.0, (at / SIDE) as f32) / 80.0;
        Vec::from_iter((0..SIDE * SIDE).map(point).map(|it| it.with_y(0.2 * (4.0 * it.x + phase).sin()).to_array()))
    });
    let corners = (0..SIDE * (SIDE - 1)).filter(|at| at % SIDE < SIDE - 1);
    let indices = Vec::from_iter(corners.flat_map(|at| [0, SIDE, SIDE + 1, 0, SIDE + 1, 1].map(|step| at + step)));
    let normals = vec![[0.0, 1.0, 0.0]; poses[0].len()];
    let mesh =
        MeshData { positions: &poses[0], normals: &normals, indices: &indices, dynamic: true, ..Default::default() };
    let mesh = yard.engine.create_mesh(&mesh)?;
    yard.add(mesh, &Material::default(), vec3(-2.0, 2.0, -2.0))?;
    Ok(Box::new(move |yard, frame| {
        yard.engine.update_mesh(
            mesh,
            &MeshUpdate { positions: &poses[frame as usize % 2], normals: &normals, ..Default::default() },
        )
    }))
}
