//! Scenes far from the origin, and on a ground of one vast quad. The truth is the same scene, small and at the origin.

use fra::glam::{Mat4, Quat, Vec3, vec3};
use fra::*;

use crate::support::rig::*;

const FAR: Vec3 = vec3(102_400.0, 0.0, -102_400.0);

/// Every way to draw: the ray tracer, and each rasterizer.
const WAYS: [(RendererKind, Rasterizer); 4] = [
    (RendererKind::RayTraced, Rasterizer::Auto),
    (RendererKind::Raster, Rasterizer::Hardware),
    (RendererKind::Raster, Rasterizer::Hybrid),
    (RendererKind::Raster, Rasterizer::Compute),
];

struct Yard {
    at: Vec3,
    half_size: f32,
    /// Whether `at` is in the meshes' vertices, and not in their transforms.
    is_baked: bool,
    tilt: f32,
}

const PLAIN: Yard = Yard { at: Vec3::ZERO, half_size: 16.0, is_baked: false, tilt: 0.0 };

impl Yard {
    /// A box of 25 cm on checkered ground, under the sun and a spot light.
    fn build(&self, rig: &mut Rig) {
        rig.scene.clear();
        rig.renderer.clear_lights();
        let add = |mut shape: Shape, material: &Material, transform: Mat4| {
            let transform = Mat4::from_translation(self.at) * Mat4::from_rotation_z(self.tilt) * transform;
            if self.is_baked {
                shape.positions.iter_mut().for_each(|it| *it = transform.transform_point3((*it).into()).into());
            }
            rig.add(&shape, material, if self.is_baked { Mat4::IDENTITY } else { transform });
        };
        let checkers = rig.texture(8, |x, y| if (x / 4 + y / 4) % 2 == 0 { [255; 4] } else { [180, 180, 180, 255] });
        let base_color_texture = TextureRef { scale: [4.0 * self.half_size; 2], ..checkers };
        let ground = Material { base_color_texture, double_sided: true, ..lambert(Vec3::ONE) };
        add(Shape::floor(), &ground, Mat4::from_scale(Vec3::splat(self.half_size)));
        add(Shape::cube(), &lambert(Vec3::X), placed(Vec3::Y * 0.125, Vec3::splat(0.125)));
        let spot = Light::spot(self.at + vec3(1.0, 1.0, 0.5), vec3(-1.0, -1.0, -0.5), Vec3::ONE, 10.0, 0.5, 0.6, 1.0);
        for light in [Light::directional(vec3(1.0, -1.0, 0.3), Vec3::ONE, 2.0), spot] {
            rig.renderer.add_light(&Light { cast_shadows: true, ..light }).unwrap();
        }
    }

    fn picture(&self, rig: &mut Rig) -> Picture {
        self.build(rig);
        // Straight along an axis, since a view matrix that turns cannot hold a far eye exactly.
        let eye = self.at + vec3(0.125, 1.0, 0.0625);
        rig.renderer.set_camera(&rig.renderer.camera().looking_at(eye, eye - Vec3::Y, Vec3::NEG_Z)).unwrap();
        rig.renderer.reset_history();
        rig.render()
    }
}

fn rig_for((renderer, rasterizer): (RendererKind, Rasterizer)) -> Rig {
    let (shadow_map_resolution, shadow_distance, shadow_cascade_count) = (512, 3.0, 1);
    let settings = RenderSettings { shadow_map_resolution, shadow_distance, shadow_cascade_count, ..plain_settings() };
    Rig::new(&RenderSettings { renderer, rasterizer, gi_samples: 0, denoise: false, ..settings })
}

#[test]
fn a_far_or_vast_yard_looks_as_a_small_one_at_the_origin() {
    for way in WAYS {
        let mut rig = rig_for(way);
        let truth = PLAIN.picture(&mut rig);
        for (name, yard) in [
            ("far", Yard { at: FAR, ..PLAIN }),
            ("baked", Yard { at: FAR, is_baked: true, ..PLAIN }),
            ("vast", Yard { half_size: 131_072.0, ..PLAIN }),
            ("both", Yard { at: FAR, half_size: 131_072.0, ..PLAIN }),
        ] {
            let picture = yard.picture(&mut rig);
            // The outlines of shadows may fall on other texels.
            let (mean, differing) = (picture.mean_difference(&truth), picture.count_differing(&truth, 0.1));
            assert!(mean < 0.006 && differing < 120, "{way:?}, {name}: {mean} and {differing} pixels");
        }
    }
}

#[test]
fn vast_ground_does_not_shadow_itself_from_any_side() {
    for way in WAYS {
        let mut rig = rig_for(way);
        rig.renderer.resize(64, 48).unwrap();
        for tilt in [0.0, 0.2] {
            let [small, vast] = [100.0, 1e5].map(|half_size| {
                rig.scene.clear();
                rig.renderer.clear_lights();
                let turn = Quat::from_rotation_z(tilt) * Quat::from_rotation_y(0.4);
                let ground = Mat4::from_scale_rotation_translation(Vec3::splat(half_size), turn, Vec3::ZERO);
                rig.add(&Shape::floor(), &lambert(Vec3::ONE), ground);
                let sun = Light::directional(vec3(1.0, -1.2, -0.6), Vec3::ONE, 3.0);
                rig.renderer.add_light(&Light { cast_shadows: true, ..sun }).unwrap();
                [vec3(1.3, 2.0, 1.1), vec3(-0.7, 0.9, 0.4), vec3(0.2, 1.5, -1.2)].map(|eye| {
                    rig.look(eye, Vec3::ZERO);
                    rig.render()
                })
            });
            for (small, vast) in small.iter().zip(&vast) {
                assert_eq!(vast.count_differing(small, 0.02), 0, "{way:?}, tilted by {tilt}");
            }
        }
    }
}

#[test]
fn taa_is_as_sharp_far_away_and_across_a_move_of_the_origin() {
    for renderer in BOTH_RENDERERS {
        let mut rig = rig_for((renderer, Rasterizer::Auto));
        rig.change(|settings| settings.taa_quality = Quality::High);
        let mut random = fastrand::Rng::with_seed(1);
        let base_color_texture = rig.texture(64, |_, _| [random.u8(..), random.u8(..), 0, 255]);
        // The second walk passes 64 m from the origin, where shaders' positions get another.
        let [truth, crossing, far] = [Vec3::ZERO, Vec3::X * 64.0, FAR].map(|at| {
            rig.scene.clear();
            rig.add(&Shape::quad(), &Material { base_color_texture, ..unlit(Vec3::ONE) }, Mat4::from_translation(at));
            rig.renderer.reset_history();
            for step in 0..16 {
                let target = at + Vec3::X * (step - 13) as f32 / 128.0;
                rig.look(target + Vec3::Z, target);
                rig.frame();
            }
            rig.radiance()
        });
        for picture in [crossing, far] {
            assert!(picture.mean_difference(&truth) < 2e-3, "{renderer:?}: {}", picture.mean_difference(&truth));
        }
    }
}

#[test]
fn a_far_pick_gives_the_position_in_the_world() {
    let mut rig = rig_for(WAYS[2]);
    rig.renderer.request_pick(WIDTH / 2 - 10, HEIGHT / 2).unwrap();
    Yard { at: FAR, ..PLAIN }.picture(&mut rig);
    assert_near(rig.renderer.poll_pick().unwrap().position - FAR, vec3(0.039, 0.25, 0.067), 0.01);
}
