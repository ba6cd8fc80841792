//! What hosts add to the picture.

use fra::glam::{Vec2, Vec3, vec2, vec3};
use fra::*;
use image::RgbImage;

use crate::Result;
use crate::set::*;

const AMBER: [f32; 4] = [1.0, 0.55, 0.05, 1.0];
const PAWNS: [(&str, Vec3, Vec3); 3] =
    [("Ember", vec3(-2.0, 0.0, 0.3), CORAL), ("Moss", vec3(0.0, 0.0, -1.0), TEAL), ("Zoë", vec3(2.0, 0.0, 0.3), BLUE)];

fn add_pawns(set: &mut Set) -> Result<()> {
    set.sun()?;
    set.floor(paint(vec3(0.1, 0.11, 0.13), 0.9))?;
    set.look(vec3(0.0, 3.6, 7.5), vec3(0.0, 1.2, 0.0))?;
    PAWNS.iter().try_for_each(|(_, at, color)| set.add(pawn().moved(at.x, at.y, at.z), paint(*color, 0.35)).map(drop))
}

pub fn billboards(set: &mut Set) -> Result<RgbImage> {
    add_pawns(set)?;
    let texture = set.texture(|at| [255, 255, 255, ((1.0 - at.length()).max(0.0).powi(2) * 255.0) as u8])?;
    set.shoot_with(|draw| {
        let style = LineStyle { color: [0.3, 0.7, 1.0, 0.45], width: 1.0, ..Default::default() };
        for at in (-12..=12).map(|line| line as f32) {
            draw.world_lines(
                &[[vec3(at, 0.0, -12.0), vec3(at, 0.0, 12.0)], [vec3(-12.0, 0.0, at), vec3(12.0, 0.0, at)]],
                &style,
            )?;
        }
        for ((name, at, _), fill) in PAWNS.into_iter().zip([0.3, 1.0, 0.65]) {
            draw.health_bar(&HealthBar {
                position: (at + Vec3::Y * 2.2).into(),
                height: 0.13,
                fill,
                ..Default::default()
            })?;
            draw.label(&Label { position: (at + Vec3::Y * 2.52).into(), height: 0.42, ..Default::default() }, name)?;
        }
        let spark = Billboard { texture, width: 0.4, height: 0.4, color: AMBER, additive: true, ..Default::default() };
        (0..36).try_for_each(|step| {
            let Vec2 { x, y: z } = Vec2::from_angle(step as f32 * 0.35) * 0.75;
            draw.billboard(&Billboard {
                position: (PAWNS[1].1 + vec3(x, 0.15 + step as f32 * 0.045, z)).into(),
                ..spark
            })
        })
    })
}

pub fn overlay(set: &mut Set) -> Result<RgbImage> {
    add_pawns(set)?;
    set.renderer.set_crosshair(true);
    let panel = "╭─ Zoë ────────╮\n│ ★★★☆  → 1200 │\n├──────────────┤\n│ ██████▌░░░░░ │\n╰──────────────╯";
    set.shoot_with(|draw| {
        draw.rect(vec2(6.0, 6.0), text_size(12.0, panel)?, SHADE)?;
        draw.text(vec2(6.0, 6.0), 12.0, WHITE, panel)?;
        draw.text(vec2(232.0, 4.0), 28.0, AMBER, "01:42")?;
        let graph = |step: u32| {
            vec2(8.0 + step as f32 * 8.0, 158.0 - 9.0 * (step as f32 * 0.7).sin() * (step as f32 * 0.23).cos())
        };
        draw.rect(vec2(6.0, 142.0), vec2(308.0, 32.0), SHADE)?;
        (0..38).try_for_each(|step| draw.line(graph(step), graph(step + 1), 1.5, [0.2, 0.9, 0.5, 1.0]))
    })
}

pub fn picking(set: &mut Set) -> Result<RgbImage> {
    add_pawns(set)?;
    set.renderer.request_pick(WIDTH / 2, HEIGHT / 2)?;
    set.shoot()?;
    let Pick { instance, position, .. } = set.renderer.poll_pick().ok_or("the pick has no answer")?;
    set.renderer.set_outline(&[instance], AMBER)?;
    set.renderer.set_crosshair(true);
    set.shoot_with(|draw| draw.text(vec2(8.0, 160.0), 12.0, WHITE, &format!("{position:.2}")))
}

pub fn cel(set: &mut Set) -> Result<RgbImage> {
    set.sun()?;
    set.floor(paint(vec3(0.5, 0.6, 0.45), 1.0))?;
    set.change(|it| it.ssao_quality = Quality::Off)?;
    let inputs = &[StageInput::SceneColor, StageInput::ViewDepth, StageInput::Normal];
    let options = StageOptions { name: "Cel", inputs, push_constant_size: 20, ..StageOptions::default() };
    let stage = CustomStage::from_file(&options, concat!(env!("OUT_DIR"), "/stages/1.0/cel.spv"))?;
    stage.set_push_constants(bytemuck::bytes_of(&[0.0f32, 0.0, 0.0, 1.0, 1.2]))?;
    let props = [(pawn().moved(-2.1, 0.0, 0.0), CORAL), (knot(), GOLD), (ball(0.75).moved(2.1, 0.0, 0.0), TEAL)];
    for (shape, color) in props {
        stage.bind_material(set.scene.get(set.add(shape, paint(color, 0.45))?)?.material)?;
    }
    // Before frames are blended, so that the ink is smooth.
    set.renderer.insert_stage("Taa", &stage)?;
    set.shoot()
}

/// The scripts that the built-in font lacks come from the system's fonts.
pub fn text(set: &mut Set) -> Result<RgbImage> {
    add_pawns(set)?;
    let font = set.renderer.engine().create_font_from_memory(epaint_default_fonts::UBUNTU_LIGHT)?;
    let style = TextStyle { font, font_size: 17.0, max_width: 296.0, ..Default::default() };
    set.shoot_with(|draw| {
        draw.rect(Vec2::ZERO, vec2(WIDTH as f32, HEIGHT as f32), SHADE)?;
        draw.paragraph(vec2(12.0, 6.0), &TextStyle { font_size: 28.0, color: AMBER, ..style }, "The office of Zoë")?;
        let lines = "Text is shaped, and wraps at the width that it is given.\n日本語も表示できます。\nمرحبا بالعالم 2026\nनमस्ते दुनिया ★ Γειά σου";
        draw.paragraph(vec2(12.0, 52.0), &style, lines)
    })
}
