//! Scenes with more textures than their budget.

use fra::glam::{Vec3, vec3};
use fra::*;

use crate::support::rig::*;

const SIDE: u32 = 128;
const COUNT: u64 = 8;
const BYTES: u64 = (SIDE * SIDE) as u64 * 16 / 3;

/// A row of boards with a check of single texels, which any coarser level shows as grey.
fn add_boards(rig: &Rig) {
    for board in 0..COUNT {
        let check = rig.texture(SIDE, |x, y| if (x + y) % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] });
        let material = Material { base_color_texture: TextureRef { scale: [0.1; 2], ..check }, ..unlit(Vec3::ONE) };
        rig.add(&Shape::quad(), &material, placed(Vec3::X * 10.0 * board as f32, Vec3::ONE));
    }
}

fn look_at_board(rig: &mut Rig, board: u64, frames: u32) -> Picture {
    rig.look(vec3(10.0 * board as f32, 0.0, 2.0), Vec3::X * 10.0 * board as f32);
    (1..frames).for_each(|_| rig.frame());
    rig.render()
}

#[test]
fn what_is_seen_keeps_its_finest_level_and_gets_it_back() {
    let kinds = [
        (RendererKind::Raster, Quality::Off),
        (RendererKind::Raster, Quality::Low),
        (RendererKind::RayTraced, Quality::Low),
    ];
    for (renderer, lighting_quality) in kinds {
        let mut rig = Rig::new(&RenderSettings { renderer, lighting_quality, ..plain_settings() });
        let budget = COUNT * BYTES / 4;
        rig.engine.set_texture_budget(budget);
        add_boards(&rig);
        let blurred = look_at_board(&mut rig, COUNT - 1, 1);
        let sharp = look_at_board(&mut rig, 0, 12);
        // A check that is filtered linearly strays from its grey by a quarter of that on average.
        assert!(blurred.mean_difference(&sharp) > sharp.mean().x / 5.0);
        for board in [COUNT - 1, 3, 0] {
            assert!(look_at_board(&mut rig, board, 12).mean_difference(&sharp) < 1e-3, "board {board}");
            let stats = rig.renderer.stats();
            assert!(
                stats.texture_bytes <= budget
                    && stats.texture_budget == budget
                    && stats.reduced_textures >= COUNT as u32 - 1
            );
            assert_eq!((stats.texture_bytes + stats.dropped_texture_bytes) / COUNT / 4, BYTES / 4);
        }
        rig.engine.set_texture_budget(0);
        look_at_board(&mut rig, 0, 5);
        assert_eq!((rig.renderer.stats().dropped_texture_bytes, rig.renderer.stats().reduced_textures), (0, 0));
    }
}

#[test]
fn a_lower_budget_frees_device_memory_and_keeps_sizes_and_what_the_overlay_draws() {
    let mut rig = Rig::new(&plain_settings());
    let textures = [(); 4].map(|()| rig.texture(2048, |x, _| [255 * (x % 2) as u8; 4].map(|it| it | 1)).texture);
    rig.render();
    let before = rig.engine.memory_bytes();
    rig.engine.set_texture_budget(48 << 20);
    for _ in 0..8 {
        rig.renderer.draw().image(&OverlayImage { texture: textures[1], ..Default::default() }).unwrap();
        rig.frame();
    }
    rig.renderer.wait_idle().unwrap();
    assert!(rig.engine.memory_bytes() + (100 << 20) < before);
    assert_eq!(
        (rig.renderer.stats().reduced_textures, rig.engine.texture_size(textures[0]).unwrap()),
        (3, (2048, 2048))
    );
    textures.into_iter().for_each(|texture| rig.engine.destroy_texture(texture).unwrap());
    rig.frame();
    assert_eq!(rig.renderer.stats().texture_bytes + rig.renderer.stats().dropped_texture_bytes, 0);
}
