//! Culling, levels of detail, cached shadows and the choice of rasterizer leave the picture as it is.

use fra::glam::{Mat4, Quat, Vec3};
use fra::*;

use crate::support::rig::*;

/// What one texel of a shadow map can be worth in a pixel that is lit to 1: the filter spreads over about twelve.
const SHADOW_TEXEL: f32 = 1.0 / 12.0;

/// Walls, balls and mirrored boxes on a floor, and the ids of those that move.
fn crowd(rig: &Rig) -> Vec<(InstanceId, Mat4)> {
    let mut random = fastrand::Rng::with_seed(7);
    let mut between = |low: f32, high: f32| low + random.f32() * (high - low);
    let kinds = [(Shape::sphere(24), Vec3::new(0.8, 0.3, 0.2)), (Shape::cube(), Vec3::new(0.2, 0.5, 0.8))]
        .map(|(shape, color)| rig.instance(&shape.data(), &lambert(color), Mat4::IDENTITY));
    let fixed = |instance: Instance, transform: Mat4| Instance {
        mobility: Mobility::Static,
        transform: transform.to_cols_array(),
        ..instance
    };
    let floor = rig.instance(&Shape::floor().data(), &lambert(Vec3::splat(0.6)), Mat4::IDENTITY);
    rig.scene.add(&fixed(floor, placed(Vec3::ZERO, Vec3::splat(200.0)))).unwrap();
    for x in [-3.2, 3.2] {
        rig.scene.add(&fixed(kinds[1], placed(Vec3::new(x, 1.5, 3.0), Vec3::new(2.6, 1.5, 0.2)))).unwrap();
    }
    let mut moving = Vec::new();
    for index in 0..300 {
        let scale = Vec3::new(
            between(0.2, 0.5) * if index % 3 == 0 { -1.0 } else { 1.0 },
            between(0.2, 0.5),
            between(0.2, 0.5),
        );
        let position = Vec3::new(between(-14.0, 14.0), between(0.3, 1.6), between(-20.0, 1.5));
        let transform =
            Mat4::from_scale_rotation_translation(scale, Quat::from_rotation_y(between(0.0, 6.0)), position);
        let id = rig.scene.add(&fixed(kinds[index % 2], transform)).unwrap();
        if index % 5 == 0 {
            rig.scene.set_mobility(id, Mobility::Dynamic).unwrap();
            moving.push((id, transform));
        }
    }
    moving
}

/// Renders the moving crowd under both settings, and hands each pair of pictures to `compare`. Returns the
/// last frames' figures.
fn race(settings: [RenderSettings; 2], compare: impl Fn(&Picture, &Picture)) -> [FrameStats; 2] {
    let first = Rig::new(&settings[0]);
    let moving = crowd(&first);
    let mut rigs = [Rig::sharing(&first.engine, &first.scene, &settings[1]), first];
    rigs.reverse();
    for rig in &mut rigs {
        let sun = Light::directional(Vec3::new(0.5, -0.8, -0.4), Vec3::ONE, 2.5);
        let lamp = Light::point(Vec3::new(0.0, 2.5, 5.0), Vec3::new(1.0, 0.8, 0.5), 12.0, 8.0);
        for light in [sun, lamp] {
            rig.renderer.add_light(&Light { cast_shadows: true, ..light }).unwrap();
        }
    }
    for frame in 0..8 {
        let time = frame as f32;
        for (id, rest) in &moving {
            rigs[0]
                .scene
                .set_transform(*id, Mat4::from_translation(Vec3::new(time * 0.6, time.sin().abs(), 0.0)) * *rest)
                .unwrap();
        }
        let [first, second] = rigs.each_mut().map(|rig| {
            // Sideways past the gap between the walls, with one jump that the renderer is not told of.
            let eye = if frame == 3 {
                Vec3::new(0.0, 9.0, -4.0)
            } else {
                Vec3::new(time * 0.45 - 2.0, 1.4, 9.0 - time * 0.2)
            };
            rig.look(eye, Vec3::new(time * 0.3 - 1.0, 1.0, -5.0));
            rig.render()
        });
        assert!(first.mean().x > 0.05, "the picture is dark");
        compare(&first, &second);
    }
    rigs.each_ref().map(|rig| rig.renderer.stats())
}

#[test]
fn culling_changes_no_pixel() {
    for rasterizer in [Rasterizer::Hardware, Rasterizer::Hybrid, Rasterizer::Compute] {
        let on = RenderSettings { rasterizer, cache_shadows: false, ..plain_settings() };
        let off = RenderSettings { frustum_culling: false, occlusion_culling: false, ..on };
        let [on, off] = race([on, off], |on, off| assert_eq!(on.count_differing(off, 0.0), 0));
        assert!(on.visible_clusters < off.visible_clusters && on.shadow_clusters < off.shadow_clusters);
    }
}

/// The figures of a frame once nothing has changed for a while.
fn settled_stats(rig: &mut Rig) -> FrameStats {
    (0..3).for_each(|_| rig.frame());
    rig.renderer.wait_idle().unwrap();
    rig.renderer.stats()
}

#[test]
fn what_cannot_be_seen_draws_no_cluster() {
    let mut rig = Rig::new(&plain_settings());
    rig.add(&Shape::quad(), &lambert(Vec3::ONE), placed(Vec3::ZERO, Vec3::splat(20.0)));
    let wall = settled_stats(&mut rig).visible_clusters;
    // Behind the camera, beside it, and behind the wall.
    for place in [Vec3::Z * 8.0, Vec3::new(12.0, 0.0, 3.0), Vec3::NEG_Z * 3.0] {
        rig.add(&Shape::sphere(24), &lambert(Vec3::ONE), Mat4::from_translation(place));
    }
    assert_eq!(settled_stats(&mut rig).visible_clusters, wall);
    rig.add(&Shape::sphere(24), &lambert(Vec3::ONE), Mat4::from_translation(Vec3::Z * 2.0));
    assert!(settled_stats(&mut rig).visible_clusters > wall);
}

#[test]
fn cached_shadows_draw_only_what_moves() {
    let mut rig = Rig::new(&plain_settings());
    let lamp = Light::spot(Vec3::Y * 6.0, Vec3::NEG_Y, Vec3::ONE, 20.0, 0.7, 0.8, 50.0);
    rig.renderer.add_light(&Light { cast_shadows: true, ..lamp }).unwrap();
    let ball = rig.add(&Shape::sphere(24), &lambert(Vec3::ONE), Mat4::IDENTITY);
    let after_a_move = |rig: &mut Rig| {
        settled_stats(rig);
        for height in [0.1, 0.0] {
            rig.scene.set_transform(ball, Mat4::from_translation(Vec3::Y * height)).unwrap();
            rig.frame();
        }
        rig.renderer.wait_idle().unwrap();
        rig.renderer.stats().shadow_clusters
    };
    let alone = after_a_move(&mut rig);
    let fixed = rig.add(&Shape::sphere(24), &lambert(Vec3::ONE), Mat4::from_translation(Vec3::new(2.0, -2.0, 0.0)));
    rig.scene.set_mobility(fixed, Mobility::Static).unwrap();
    assert!(alone > 0 && after_a_move(&mut rig) == alone);
    rig.change(|settings| settings.cache_shadows = false);
    assert!(after_a_move(&mut rig) > alone);
}

#[test]
fn the_rasterizers_agree() {
    for rasterizer in [Rasterizer::Hybrid, Rasterizer::Compute] {
        let settings =
            [Rasterizer::Hardware, rasterizer].map(|rasterizer| RenderSettings { rasterizer, ..plain_settings() });
        // They may give a pixel that lies exactly on an edge to the triangle that its neighbour shows.
        race(settings, |first, second| assert_eq!(first.count_outside(second, 1, SHADOW_TEXEL), 0));
    }
}

#[test]
fn cached_shadows_scroll_and_never_lag() {
    for rasterizer in [Rasterizer::Hardware, Rasterizer::Hybrid, Rasterizer::Compute] {
        let cached = RenderSettings { rasterizer, ..plain_settings() };
        let redrawn = RenderSettings { cache_shadows: false, ..cached };
        let [cached, redrawn] =
            race([cached, redrawn], |cached, redrawn| assert_eq!(cached.count_outside(redrawn, 1, SHADOW_TEXEL), 0));
        assert!(cached.shadow_clusters < redrawn.shadow_clusters);
    }
}

#[test]
fn a_level_of_detail_keeps_an_outline_within_its_error() {
    let mut rig = Rig::new(&plain_settings());
    let ball = rig.instance(&Shape::sphere(48).data(), &unlit(Vec3::ONE), Mat4::IDENTITY);
    for (index, radius) in [1.2, 0.6, 0.3, 0.15].into_iter().enumerate() {
        let transform = placed(Vec3::X * [-1.6, 0.5, 1.7, 2.5][index], Vec3::splat(radius));
        rig.scene.add(&Instance { transform: transform.to_cols_array(), ..ball }).unwrap();
    }
    let (mut clusters, exact) = (settled_stats(&mut rig).visible_clusters, rig.radiance());
    for pixels in [1, 3] {
        rig.change(|settings| settings.lod_error = pixels as f32);
        let fewer = settled_stats(&mut rig).visible_clusters;
        assert!(fewer <= clusters && (pixels > 1 || fewer < clusters));
        assert_eq!(rig.radiance().count_outside(&exact, pixels, 0.0), 0);
        clusters = fewer;
    }
}

#[test]
fn a_static_roof_hides_moving_casters_from_the_light_while_its_map_scrolls() {
    let rasterizers = [Rasterizer::Hardware, Rasterizer::Hybrid, Rasterizer::Compute];
    let sun = Light::directional(Vec3::new(0.3, -1.0, -0.2), Vec3::ONE, 2.5);
    let lamp = Light::spot(Vec3::new(0.0, 14.0, -2.0), Vec3::NEG_Y, Vec3::ONE, 60.0, 0.9, 1.0, 400.0);
    for (rasterizer, light) in rasterizers.into_iter().flat_map(|rasterizer| [(rasterizer, sun), (rasterizer, lamp)]) {
        let on = RenderSettings { rasterizer, shadow_map_resolution: 500, shadow_distance: 40.0, ..plain_settings() };
        let first = Rig::new(&on);
        let floor = first.add(&Shape::floor(), &lambert(Vec3::ONE), placed(Vec3::ZERO, Vec3::splat(60.0)));
        let roof =
            first.add(&Shape::floor(), &lambert(Vec3::ONE), placed(Vec3::new(-1.0, 5.0, -2.0), Vec3::splat(4.0)));
        [floor, roof].into_iter().for_each(|id| first.scene.set_mobility(id, Mobility::Static).unwrap());
        let ball = first.instance(&Shape::sphere(24).data(), &lambert(Vec3::X), Mat4::IDENTITY);
        let balls: Vec<_> = (0..36).map(|_| first.scene.add(&ball).unwrap()).collect();
        let off = Rig::sharing(&first.engine, &first.scene, &RenderSettings { occlusion_culling: false, ..on });
        let mut rigs = [first, off];
        rigs.iter_mut().for_each(|rig| _ = rig.renderer.add_light(&Light { cast_shadows: true, ..light }).unwrap());

        let mut clusters = [0; 2];
        for frame in 0..14 {
            // The balls roll out from under the roof, which is taken away near the end.
            let time = frame as f32;
            for (index, id) in balls.iter().enumerate() {
                let place = Vec3::new((index % 6) as f32 - 3.0 + time * 0.3, 1.0, (index / 6) as f32 - 5.5);
                rigs[0].scene.set_transform(*id, placed(place, Vec3::splat(0.3))).unwrap();
            }
            rigs[0].scene.set_visible(roof, frame < 12).unwrap();
            let [on, off] = rigs.each_mut().map(|rig| {
                rig.look(Vec3::new(time * 0.7 - 3.0, 3.5, 7.0 - time * 0.3), Vec3::new(3.0, 0.0, -3.0));
                rig.render()
            });
            assert_eq!(on.count_differing(&off, 0.0), 0, "{rasterizer:?}, {:?}, frame {frame}", light.kind);
            if (4..12).contains(&frame) {
                clusters = [0, 1].map(|rig| clusters[rig] + rigs[rig].renderer.stats().shadow_clusters);
            }
        }
        assert!(clusters[0] < clusters[1], "{rasterizer:?}, {:?}: {clusters:?}", light.kind);
    }
}
