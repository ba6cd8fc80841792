//! Perspective and orthographic cameras.

use glam::Mat4;

use super::context::Import;
use super::faults::label;
use super::json;
use crate::error::{Result, error};
use crate::import::model::node::Tree;
use crate::import::model::parts::ModelCamera;
use crate::scene::camera::{Camera, Projection};

pub(super) fn convert(
    import: &Import,
    tree: &Tree,
    rest: &[Mat4],
    carried: &[(usize, usize)],
) -> Result<Vec<ModelCamera>> {
    let mut carried = carried.to_vec();
    carried.sort_by_key(|(_, camera)| *camera);
    let convert = |(node, index): (usize, usize)| {
        let source = &import.document.cameras[index];
        let label = || label("camera", index, source.name.as_str());
        let lens = import.spare(lens(source), label, "the default lens stands in")?;
        let (camera, aspect) = lens.unwrap_or_default();
        let name = if source.name.as_str().is_empty() { &tree.nodes[node].name } else { &source.name };
        import.budget.spend("its cameras", size_of::<ModelCamera>() + name.as_str().len())?;
        let aspect = aspect.filter(|aspect| aspect.is_normal() && *aspect > 0.0);
        let unplaced = ModelCamera { node, camera, aspect, source: index, name: name.clone() };
        let camera = unplaced.at(rest[node]);
        import.spare(camera.checked().map(|camera| ModelCamera { camera, ..unplaced }), label, "the camera is left out")
    };
    carried.into_iter().map(convert).filter_map(Result::transpose).collect()
}

fn lens(source: &json::Camera) -> Result<(Camera, Option<f32>)> {
    let orthographic = source.kind.as_deref() == Some("orthographic");
    let lens = if orthographic { &source.orthographic } else { &source.perspective };
    let lens = lens.as_ref().ok_or_else(|| error!(InvalidData, "it has no projection"))?;
    let usual = Camera::default();
    let z_near = lens.znear.unwrap_or(if orthographic { 0.0 } else { usual.z_near });
    let planes = Camera { z_near, z_far: lens.zfar.unwrap_or(0.0), ..usual };
    let (camera, aspect) = match orthographic {
        true => (
            Camera { projection: Projection::Orthographic, half_height: lens.ymag.abs(), ..planes },
            Some((lens.xmag / lens.ymag).abs()),
        ),
        false => (Camera { fov_y: lens.yfov.unwrap_or(usual.fov_y), ..planes }, lens.aspect_ratio),
    };
    camera.checked().map(|camera| (camera, aspect))
}
