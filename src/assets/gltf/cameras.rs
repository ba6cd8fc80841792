//! Perspective and orthographic cameras.

use glam::Mat4;

use super::json::{self, Index};
use super::{Import, label};
use crate::assets::model::node::Tree;
use crate::assets::model::parts::ModelCamera;
use crate::error::{Result, error};
use crate::scene::camera::{Camera, Projection};

pub(super) fn convert(
    import: &Import,
    tree: &Tree,
    rest: &[Mat4],
    carried: &[(usize, Index)],
) -> Result<Vec<ModelCamera>> {
    let mut carried = carried.to_vec();
    carried.sort_by_key(|(_, camera)| camera.0);
    let convert = |(node, index): (usize, Index)| {
        let source = index.of("camera", &import.document.cameras)?;
        let label = || label("camera", index.0 as usize, &source.name);
        // A camera that cannot be used is no reason to refuse the scene.
        let (camera, aspect) = lens(source).unwrap_or_else(|cause| {
            import.warnings.add(format_args!("{}: {cause}; the default lens stands in", label()));
            (Camera::default(), None)
        });
        let name = if source.name.as_str().is_empty() { &tree.nodes[node].name } else { &source.name };
        import.budget.spend("its cameras", size_of::<ModelCamera>() + name.as_str().len())?;
        let aspect = aspect.filter(|aspect| aspect.is_normal() && *aspect > 0.0);
        let unplaced = ModelCamera { node, camera, aspect, name: name.clone() };
        let camera = unplaced.at(rest[node]);
        camera.checked().map_err(|cause| error!(InvalidData, "{}: {cause}", label()))?;
        Ok(ModelCamera { camera, ..unplaced })
    };
    carried.into_iter().map(convert).collect()
}

fn lens(source: &json::Camera) -> Result<(Camera, Option<f32>)> {
    let orthographic = source.kind.as_deref() == Some("orthographic");
    let lens = if orthographic { &source.orthographic } else { &source.perspective };
    let lens = lens.as_ref().ok_or_else(|| error!(InvalidData, "it has no projection"))?;
    let planes = Camera { z_near: lens.znear, z_far: lens.zfar.unwrap_or(0.0), ..Camera::default() };
    let (camera, aspect) = match orthographic {
        true => (
            Camera { projection: Projection::Orthographic, half_height: lens.ymag.abs(), ..planes },
            Some((lens.xmag / lens.ymag).abs()),
        ),
        false => (Camera { fov_y: lens.yfov, ..planes }, lens.aspect_ratio),
    };
    camera.checked().map(|camera| (camera, aspect))
}
