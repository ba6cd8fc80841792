//! Seeded frames against brute force, on every path that the processor runs.

use fastrand::Rng;
use fra::culling::{Aabb, CullingSystem, SimdPath};
use fra::glam::{DVec2, DVec3, Vec3};

use super::oracle::{Oracle, box_around};
use super::scenes::{self, magnitude, vector};

/// `FRA_CULLING_SEEDS` asks for a longer run.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("FRA_CULLING_SEEDS").map_or(300, |count| count.parse().unwrap())
}

/// A spot on the screen: mostly a hair away from an occluder's edge or corner, where gaps are.
fn spot(rng: &mut Rng, oracle: &Oracle) -> DVec2 {
    let along = if rng.u8(..4) == 0 { 0.0 } else { rng.f64() };
    let point = match (rng.u8(..5), rng.choice(&oracle.boxes), rng.choice(&oracle.triangles)) {
        (0 | 1, Some([min, max]), _) => {
            let mut weights = DVec3::from([(); 3].map(|()| f64::from(rng.bool())));
            weights[rng.usize(..3)] = along;
            *min + (*max - *min) * weights
        }
        (2 | 3, _, Some(corners)) => {
            let side = rng.usize(..3);
            corners[side].lerp(corners[(side + 1) % 3], along)
        }
        _ => return vector(rng).truncate().as_dvec2(),
    };
    oracle.project(point) + (vector(rng) * magnitude(rng, 1e-7, 0.02)).truncate().as_dvec2()
}

/// Boxes that each hold a point that is seen, and tiny ones that are far behind an occluder.
fn witnesses(rng: &mut Rng, oracle: &Oracle) -> (Vec<Aabb>, Vec<Aabb>) {
    let (mut seen, mut buried) = (Vec::new(), Vec::new());
    for _ in 0..400 {
        let Some(ray) = oracle.ray(spot(rng, oracle)) else { continue };
        let hit = oracle.first_hit(&ray);
        // As deep as can be seen is the hardest case. A tie with the occluder counts as seen.
        let depth = hit.min(ray.end).min(1e4) * if rng.u8(..4) == 0 { rng.f64() } else { 1.0 };
        let stretch =
            if rng.bool() { Vec3::ZERO } else { vector(rng).map(|side| side.powi(3)) * magnitude(rng, 0.01, 100.0) };
        seen.push(box_around(ray.at(depth), stretch));
    }
    for _ in 0..50 {
        let Some(ray) = oracle.ray(vector(rng).truncate().as_dvec2()) else { continue };
        let behind = oracle.first_hit(&ray) * 1.2 + 3.0;
        buried.extend((behind < ray.end).then(|| box_around(ray.at(behind), Vec3::ZERO)));
    }
    (seen, buried)
}

fn test(culler: &CullingSystem, boxes: &[Aabb]) -> Vec<bool> {
    let mut visible = vec![false; boxes.len()];
    culler.test_boxes(boxes, &mut visible).unwrap();
    visible
}

#[test]
fn what_a_ray_reaches_is_never_culled() {
    let (mut culler, mut checked, mut hidden, mut culled) = (CullingSystem::new(), 0, 0, 0);
    // In frame 540 a clipped face meets an unclipped one at its nearest edge, and they round differently.
    for seed in seeds().chain([540]) {
        let mut frame = scenes::frame(seed);
        let (seen, buried) = witnesses(&mut Rng::with_seed(seed), &Oracle::new(&frame));
        for simd in SimdPath::available() {
            frame.settings.simd = simd;
            frame.draw(&mut culler).unwrap();
            let lost = test(&culler, &seen).iter().position(|visible| !visible).map(|index| seen[index]);
            assert_eq!(lost, None, "seed {seed} on {simd:?}");
            checked += seen.len();
            if frame.settings.width >= 64 {
                hidden += buried.len();
                culled += test(&culler, &buried).iter().filter(|visible| !**visible).count();
            }
        }
    }
    println!("{checked} visible boxes kept, and {culled} of {hidden} hidden ones culled");
    assert!(checked > 50_000 && culled * 10 > hidden * 8, "a culler that culls nothing would pass the rest");
}

#[test]
fn batch_and_plain_calls_agree() {
    for (seed, simd) in seeds().step_by(10).flat_map(|seed| SimdPath::available().map(move |simd| (seed, simd))) {
        let (mut frame, rng) = (scenes::frame(seed), &mut Rng::with_seed(seed));
        (frame.settings.simd, frame.settings.max_occluders, frame.settings.frustum_culling) =
            (simd, rng.u32(1..30), rng.u8(..4) > 0);
        let (mut batch, mut plain) = (CullingSystem::new(), CullingSystem::new());
        frame.meshes.clear();
        frame.draw(&mut batch).unwrap();
        plain.set_settings(&frame.settings).unwrap();
        plain.begin_frame(frame.view_projection, frame.eye).unwrap();
        frame.boxes.iter().for_each(|aabb| plain.submit_box(aabb).unwrap());
        plain.finalize().unwrap();
        assert_eq!(batch.depth_buffer(), plain.depth_buffer(), "seed {seed} on {simd:?}");

        // Some are inverted.
        let mut any_box = || {
            let min = frame.eye + vector(rng) * 50.0;
            Aabb::new(min, min + (vector(rng) + 0.98) * magnitude(rng, 0.1, 10.0))
        };
        let boxes: Vec<_> = (0..500 + seed % 700).map(|_| any_box()).collect();
        assert!(test(&batch, &boxes).into_iter().eq(boxes.iter().map(|aabb| plain.is_visible(aabb))), "seed {seed}");
        let mut in_frustum = vec![false; boxes.len()];
        batch.test_boxes_frustum_only(&boxes, &mut in_frustum).unwrap();
        assert!(in_frustum.into_iter().eq(boxes.iter().map(|aabb| plain.is_visible_frustum_only(aabb))), "seed {seed}");
        let [mut batch, mut plain] = [batch.stats(), plain.stats()];
        (batch.rasterize_ms, plain.rasterize_ms) = (0.0, 0.0);
        assert_eq!(batch, plain);
    }
}

#[test]
fn the_depth_buffer_is_never_nearer_than_the_scene() {
    let (mut culler, mut covered) = (CullingSystem::new(), 0);
    for seed in seeds().step_by(3) {
        let (frame, rng) = (scenes::frame(seed), &mut Rng::with_seed(seed));
        frame.draw(&mut culler).unwrap();
        let (oracle, depths, matrix) = (Oracle::new(&frame), culler.depth_buffer(), frame.view_projection.as_dmat4());
        let (width, height) = (frame.settings.width as usize, frame.settings.height as usize);
        for _ in 0..100 {
            let (x, y) = (rng.usize(..width), rng.usize(..height));
            let spot =
                DVec2::new((x as f64 + 0.5) / width as f64 * 2.0 - 1.0, 1.0 - (y as f64 + 0.5) / height as f64 * 2.0);
            let Some(ray) = oracle.ray(spot) else { continue };
            let hit = oracle.first_hit(&ray);
            let [near, scene] = [0.0, hit.min(ray.end).min(1e9)].map(|t| matrix.project_point3(ray.at(t)).z);
            let further = (f64::from(depths[y * width + x]) - scene) * if frame.reversed { -1.0 } else { 1.0 };
            assert!(further > -1e-6, "seed {seed}, pixel {x}, {y}: {further}");
            covered += usize::from(hit < ray.end && further < 0.01 * (scene - near).abs());
        }
    }
    assert!(covered > 1000, "only {covered} pixels were near the scene's depth");
}
