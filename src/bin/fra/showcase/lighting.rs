//! The lighting plot, after McCandless: a warm and a cool key, each 45 degrees up and to a side, and a back light.

use fra::glam::{Vec3, vec3};
use serde_json::json;

use super::nodes::{aimed, node};
use crate::gltf_writer::GltfWriter;

const GROUP: &str = "Lights";
/// What the lights are aimed at.
const FOCUS: Vec3 = vec3(0.0, 0.9, 0.6);
const WARM: Vec3 = vec3(1.0, 0.74, 0.46);
const COOL: Vec3 = vec3(0.5, 0.7, 1.0);

pub fn build(gltf: &mut GltfWriter) {
    for (name, position, color, intensity, degrees) in [
        ("Warm key", FOCUS + vec3(-4.2, 5.94, 4.2), WARM, 1000.0, 27.0_f32),
        ("Cool key", FOCUS + vec3(4.2, 5.94, 4.2), COOL, 600.0, 27.0),
        ("Back light", vec3(0.0, 6.2, -1.1), vec3(1.0, 0.92, 0.85), 300.0, 26.0),
    ] {
        let cone = json!({ "innerConeAngle": (degrees * 0.6).to_radians(), "outerConeAngle": degrees.to_radians() });
        let light = json!({ "name": name, "type": "spot", "color": color.to_array(), "intensity": intensity, "range": 30.0, "spot": cone });
        let mut node = aimed(name, GROUP, position, FOCUS);
        node["extensions"] = gltf.light(light);
        gltf.root(node);
    }

    for (name, side) in [("Left curtain warmer", -1.0), ("Right curtain warmer", 1.0)] {
        let light = json!({ "name": name, "type": "point", "color": WARM.to_array(), "intensity": 22.0, "range": 9.0 });
        let mut node = node(name, GROUP, vec3(side * 4.3, 0.5, 3.1));
        node["extensions"] = gltf.light(light);
        gltf.root(node);
    }

    // Broad sources, which give metal and lacquer the long highlights that show their shape.
    for (name, position, [width, height], color, intensity) in [
        ("Warm soft box", vec3(-5.0, 3.2, 6.0), [2.2, 3.4], WARM, 6.0),
        ("Cool soft box", vec3(5.0, 3.2, 6.0), [2.2, 3.4], COOL, 4.5),
        ("Front batten", vec3(0.0, 5.5, 7.0), [7.0, 1.0], vec3(1.0, 0.85, 0.7), 6.0),
    ] {
        let mut node = aimed(name, GROUP, position, FOCUS.with_y(1.8));
        node["extras"]["fra_area_light"] =
            json!({ "width": width, "height": height, "color": color.to_array(), "intensity": intensity });
        gltf.root(node);
    }
}
