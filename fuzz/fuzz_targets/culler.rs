//! Drives the culler with any numbers in any order, which must not panic or hang. And builds frames from
//! moderate numbers on a coarse grid, where coincidences abound, and checks them against brute force.
#![no_main]

#[path = "../../tests/it/culling/oracle.rs"]
mod oracle;

use fra::culling::{Aabb, ClipDepth, CullingSystem, OccluderMesh, Settings, SimdPath};
use fra::glam::camera::rh::proj::directx;
use fra::glam::{DVec2, EulerRot, Mat4, Vec3};
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use libfuzzer_sys::fuzz_target;
use oracle::{Frame, Mesh, Oracle, box_around};

struct Input<'a> {
    bytes: Unstructured<'a>,
    /// Whether a number may be any bits at all.
    wild: bool,
}

impl Input<'_> {
    fn number(&mut self) -> Result<f32> {
        Ok(match self.bytes.arbitrary::<i8>()? {
            i8::MIN..-100 if self.wild => self.bytes.arbitrary()?,
            100..=i8::MAX => f32::from(self.bytes.arbitrary::<i16>()?) / 1024.0,
            small => f32::from(small) / 8.0,
        })
    }

    fn vector(&mut self) -> Result<Vec3> {
        Ok(Vec3::new(self.number()?, self.number()?, self.number()?))
    }

    fn list<T>(&mut self, most: usize, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.bytes.int_in_range(0..=most)?).map(|_| item(self)).collect()
    }

    fn aabb(&mut self) -> Result<Aabb> {
        let (a, b) = (self.vector()?, self.vector()?);
        Ok(if self.wild && self.bytes.ratio(1, 16)? { Aabb::new(a, b) } else { Aabb::new(a.min(b), a.max(b)) })
    }

    fn placement(&mut self) -> Result<Mat4> {
        let angles = self.vector()? * std::f32::consts::FRAC_PI_4;
        let mut placement = Mat4::from_euler(EulerRot::YXZ, angles.x, angles.y, angles.z);
        placement.w_axis = self.vector()?.extend(1.0);
        Ok(placement)
    }

    fn mesh(&mut self) -> Result<Mesh> {
        let vertices = self.list(12, Self::vector)?;
        let last = (vertices.len() as u32 + u32::from(self.wild)).saturating_sub(1);
        let indices =
            self.list(24, |input| (0..3).map(|_| input.bytes.int_in_range(0..=last)).collect::<Result<Vec<_>>>())?;
        let transform = match self.bytes.arbitrary()? {
            true => Some(self.placement()? * Mat4::from_scale(self.vector()? + 1.0625)),
            false => None,
        };
        Ok(Mesh { vertices, indices: indices.concat(), transform })
    }

    fn frame(&mut self) -> Result<Frame> {
        let [flat, infinite, reversed, opengl, adaptive, any_matrix] = self.bytes.arbitrary::<[bool; 6]>()?;
        let (near, zoom, camera) = (self.number()?.abs() + 0.0625, self.number()?.abs() + 0.25, self.placement()?);
        let mut lens = match (flat, infinite) {
            (true, _) => directx::orthographic(-zoom, zoom, -zoom, zoom, near, near + 32.0),
            (false, true) => directx::perspective_infinite(2.0 * zoom.recip().atan(), 1.0, near),
            (false, false) => directx::perspective(2.0 * zoom.recip().atan(), 2.0, near, near + 32.0),
        };
        for (_, scale, shift) in [(reversed, -1.0, 1.0), (opengl, 2.0, -1.0)].into_iter().filter(|step| step.0) {
            lens = Mat4::from_translation(Vec3::Z * shift) * Mat4::from_scale(Vec3::ONE.with_z(scale)) * lens;
        }
        let turn = Mat4::from_mat3(fra::glam::Mat3::from_mat4(camera).transpose());
        let mut view_projection = lens * turn * Mat4::from_translation(-camera.w_axis.truncate());
        if self.wild && any_matrix {
            view_projection.as_mut()[self.bytes.choose_index(16)?] = self.bytes.arbitrary()?;
        }
        let settings = Settings {
            width: self.bytes.int_in_range(u32::from(!self.wild)..=80)?,
            height: self.bytes.int_in_range(1..=80)?,
            max_occluders: self.bytes.int_in_range(0..=20)?,
            clip_depth: if opengl { ClipDepth::MinusOneToOne } else { ClipDepth::ZeroToOne },
            simd: self.bytes.choose_iter(SimdPath::available().collect::<Vec<_>>())?,
            adaptive,
            ..Default::default()
        };
        let (boxes, meshes) = (self.list(12, Self::aabb)?, self.list(3, Self::mesh)?);
        Ok(Frame { settings, view_projection, eye: camera.w_axis.truncate(), reversed, boxes, meshes })
    }
}

fn any_calls(input: &mut Input, culler: &mut CullingSystem) -> Result<()> {
    for _ in 0..16 {
        let _refusal = match input.bytes.int_in_range(0..=7)? {
            0 => input.frame()?.draw(culler),
            1 => input.frame().map(|frame| culler.begin_frame(frame.view_projection, frame.eye))?,
            2 => {
                culler.set_settings(&Settings { frustum_culling: input.bytes.arbitrary()?, ..input.frame()?.settings })
            }
            3 => culler.submit_box(&input.aabb()?),
            4 => {
                let (mesh, transform) = (input.mesh()?, input.placement()?);
                OccluderMesh::new(&mesh.vertices, &mesh.indices).and_then(|mesh| culler.submit_mesh(&mesh, transform))
            }
            5 => culler.finalize(),
            _ => {
                let boxes = input.list(20, Input::aabb)?;
                let mut visible = vec![false; boxes.len()];
                culler.test_boxes(&boxes, &mut visible).unwrap();
                assert!(boxes.iter().map(|aabb| culler.is_visible(aabb)).eq(visible));
                assert!(culler.depth_buffer().iter().all(|depth| (-1.0..=1.0).contains(depth)));
                Ok(())
            }
        };
    }
    Ok(())
}

fn against_brute_force(input: &mut Input, culler: &mut CullingSystem) -> Result<()> {
    let frame = input.frame()?;
    if frame.draw(culler).is_err() {
        return Ok(());
    }
    let (oracle, rng) = (Oracle::new(&frame), &mut fastrand::Rng::with_seed(input.bytes.arbitrary()?));
    let corners = oracle.triangles.iter().flatten().chain(oracle.boxes.iter().flatten());
    for aim in corners.take(48).map(|corner| (oracle.project(*corner), 0.01)).chain([(DVec2::ZERO, 2.0); 48]) {
        let Some(ray) = oracle.ray(aim.0 + (DVec2::new(rng.f64(), rng.f64()) - 0.5) * aim.1) else { continue };
        let stretch = Vec3::from([(); 3].map(|()| f32::from(rng.i8(-1..=1)) * rng.f32().powi(4) * 8.0));
        let seen = box_around(ray.at(oracle.first_hit(&ray).min(ray.end).min(1e3)), stretch);
        assert!(culler.is_visible(&seen), "{seen:?} is seen at {aim:?}, and was culled");
    }
    Ok(())
}

fuzz_target!(|bytes: &[u8]| {
    let Some((mode, bytes)) = bytes.split_first() else { return };
    let (input, culler) =
        (&mut Input { bytes: Unstructured::new(bytes), wild: mode % 2 == 0 }, &mut CullingSystem::new());
    let _out_of_bytes = if input.wild { any_calls(input, culler) } else { against_brute_force(input, culler) };
});
