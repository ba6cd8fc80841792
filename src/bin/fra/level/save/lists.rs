//! The lists of a glTF file, and every place where an index points into one.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::level::lamp::LIGHTS;
use crate::level::{channel, json};

pub const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// The extensions of which [`LISTS`] has every index. Only an animation's pointer and physics point at nodes.
const UNDERSTOOD: [&str; 36] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_astc",
    "EXT_texture_avif",
    "EXT_texture_webp",
    "FB_ngon_encoding",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_implicit_shapes",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_materials_volume_scatter",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_physics_rigid_bodies",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "KHR_xmp",
    "KHR_xmp_json_ld",
    "MSFT_texture_dds",
    "OMI_physics_body",
    "OMI_physics_shape",
];

pub fn is_understood(extension: &str) -> bool {
    UNDERSTOOD.contains(&extension)
}

pub struct List {
    pub path: &'static [&'static str],
    /// The paths to the indices. `*` is each item or field but extras, and `+` each extension that is understood.
    referrers: &'static [&'static str],
}

/// Who made the files that were added, and on what terms.
pub const CREDITS: &[&str] = &["asset", "extras", "fra_credits"];
/// Where a node or a mesh lists its credits.
pub const CREDITED: &[&str] = &["extras", "fra_credits"];
pub const BUFFERS: &[&str] = &["buffers"];
pub const VIEWS: &[&str] = &["bufferViews"];
pub const IMAGES: &[&str] = &["images"];
pub const MATERIALS: &[&str] = &["materials"];

/// Each comes after all that point into it. Nodes, skins and animations are numbered as they are written.
pub const LISTS: [List; 21] = [
    List {
        path: &["extensions", "KHR_implicit_shapes", "shapes"],
        referrers: &["nodes/*/extensions/KHR_physics_rigid_bodies/*/geometry/shape"],
    },
    List {
        path: &["extensions", "KHR_physics_rigid_bodies", "physicsMaterials"],
        referrers: &["nodes/*/extensions/KHR_physics_rigid_bodies/*/physicsMaterial"],
    },
    List {
        path: &["extensions", "KHR_physics_rigid_bodies", "collisionFilters"],
        referrers: &["nodes/*/extensions/KHR_physics_rigid_bodies/*/collisionFilter"],
    },
    List {
        path: &["extensions", "KHR_physics_rigid_bodies", "physicsJoints"],
        referrers: &["nodes/*/extensions/KHR_physics_rigid_bodies/joint/joint"],
    },
    List {
        path: &["extensions", "OMI_physics_shape", "shapes"],
        referrers: &["nodes/*/extensions/OMI_physics_body/*/shape"],
    },
    List {
        path: &["extensions", "OMI_physics_body", "physicsMaterials"],
        referrers: &["nodes/*/extensions/OMI_physics_body/*/physicsMaterial"],
    },
    List {
        path: &["extensions", "OMI_physics_body", "collisionFilters"],
        referrers: &["nodes/*/extensions/OMI_physics_body/*/collisionFilter"],
    },
    List {
        path: &["meshes"],
        referrers: &[
            "nodes/*/mesh",
            "nodes/*/extensions/KHR_physics_rigid_bodies/*/geometry/mesh",
            "extensions/OMI_physics_shape/shapes/*/*/mesh",
        ],
    },
    List { path: &["cameras"], referrers: &["nodes/*/camera"] },
    List { path: LIGHTS, referrers: &["nodes/*/extensions/KHR_lights_punctual/light"] },
    List { path: CREDITS, referrers: &["nodes/*/extras/fra_credits/*", "meshes/*/extras/fra_credits/*"] },
    List {
        path: &["extensions", "KHR_materials_variants", "variants"],
        referrers: &["meshes/*/primitives/*/extensions/KHR_materials_variants/mappings/*/variants/*"],
    },
    List {
        path: MATERIALS,
        referrers: &[
            "meshes/*/primitives/*/material",
            "meshes/*/primitives/*/extensions/KHR_materials_variants/mappings/*/material",
        ],
    },
    List {
        path: &["textures"],
        referrers: &[
            "materials/*/*/index",
            "materials/*/pbrMetallicRoughness/*/index",
            "materials/*/extensions/+/*/index",
            "materials/*/extras/fra_shader/parameters/*/index",
        ],
    },
    List { path: &["samplers"], referrers: &["textures/*/sampler"] },
    List { path: IMAGES, referrers: &["textures/*/source", "textures/*/extensions/+/source"] },
    List {
        path: &["accessors"],
        referrers: &[
            "animations/*/samplers/*/input",
            "animations/*/samplers/*/output",
            "meshes/*/primitives/*/attributes/*",
            "meshes/*/primitives/*/indices",
            "meshes/*/primitives/*/targets/*/*",
            "nodes/*/extensions/EXT_mesh_gpu_instancing/attributes/*",
            "skins/*/inverseBindMatrices",
        ],
    },
    List {
        path: VIEWS,
        referrers: &[
            "accessors/*/bufferView",
            "accessors/*/sparse/*/bufferView",
            "images/*/bufferView",
            "meshes/*/primitives/*/extensions/KHR_draco_mesh_compression/bufferView",
        ],
    },
    List { path: BUFFERS, referrers: &["bufferViews/*/buffer", "bufferViews/*/extensions/+/buffer"] },
    List {
        path: &["extensions", "KHR_xmp_json_ld", "packets"],
        referrers: &[
            "asset/extensions/KHR_xmp_json_ld/packet",
            "asset/extras/fra_credits/*/extensions/KHR_xmp_json_ld/packet",
            "*/*/extensions/KHR_xmp_json_ld/packet",
        ],
    },
    List {
        path: &["extensions", "KHR_xmp", "packets"],
        referrers: &[
            "asset/extensions/KHR_xmp/packet",
            "asset/extras/fra_credits/*/extensions/KHR_xmp/packet",
            "*/*/extensions/KHR_xmp/packet",
        ],
    },
];

impl List {
    pub fn items<'a>(&self, root: &'a Value) -> &'a [Value] {
        json::items(self.path.iter().fold(root, |value, key| &value[key]))
    }

    /// Replaces each index into this list with what `new` makes of it.
    pub fn renumber(&self, root: &mut Value, mut new: impl FnMut(usize) -> usize) {
        self.referrers.iter().for_each(|path| visit(root, path, &mut new));
        let channels =
            json::items_mut(root, &["animations"]).iter_mut().flat_map(|it| json::items_mut(it, &["channels"]));
        channels
            .filter_map(|it| it.get_mut("target"))
            .for_each(|target| channel::renumber(target, self.path, &mut new));
    }

    /// The items that an animation changes.
    pub fn animated(&self, root: &Value) -> BTreeSet<usize> {
        let channels = json::items(&root["animations"]).iter().flat_map(|it| json::items(&it["channels"]));
        channels.filter_map(|it| Some(channel::item(&it["target"], self.path)?.0)).collect()
    }

    /// For each item, whether anything points at it.
    pub fn in_use(&self, root: &mut Value) -> Vec<bool> {
        let mut in_use = vec![false; self.items(root).len()];
        self.renumber(root, |index| {
            in_use.get_mut(index).into_iter().for_each(|is_used| *is_used = true);
            index
        });
        in_use
    }
}

fn visit(value: &mut Value, path: &str, new: &mut impl FnMut(usize) -> usize) {
    match (path.split_once('/').unwrap_or((path, "")), value) {
        (("", _), value) => {
            if let Some(index) = json::index(value) {
                *value = new(index).into();
            }
        }
        (("*", rest), Value::Array(items)) => items.iter_mut().for_each(|item| visit(item, rest, new)),
        ((step @ ("*" | "+"), rest), Value::Object(fields)) => {
            let is_meant = |key: &str| if step == "+" { is_understood(key) } else { key != "extras" };
            fields.iter_mut().filter(|(key, _)| is_meant(key)).for_each(|(_, field)| visit(field, rest, new));
        }
        ((key, rest), value) => value.get_mut(key).into_iter().for_each(|field| visit(field, rest, new)),
    }
}

/// The extensions that a file has anywhere, whether it declares them or not. Those that are not `kept` are removed.
pub fn extensions(root: &mut Value, kept: impl Fn(&str) -> bool) -> BTreeSet<String> {
    let (mut found, mut pending) = (BTreeSet::new(), vec![root]);
    while let Some(value) = pending.pop() {
        match value {
            Value::Array(items) => pending.extend(items),
            Value::Object(fields) => {
                if let Some(Value::Object(extensions)) = fields.get_mut("extensions") {
                    found.extend(extensions.keys().cloned());
                    extensions.retain(|name, _| kept(name));
                }
                pending.extend(fields.iter_mut().filter(|(key, _)| *key != "extras").map(|(_, field)| field));
            }
            _ => {}
        }
    }
    found
}

/// The places in a buffer view that name a range of a buffer: itself, and where it is compressed.
pub const RANGES: [&[&str]; 3] = [&[], &["extensions", MESHOPT[0]], &["extensions", MESHOPT[1]]];

/// The buffer and the bytes that such a place names.
pub fn range_of(place: &Value) -> Option<(usize, std::ops::Range<usize>)> {
    let start = json::index(&place["byteOffset"]).unwrap_or(0);
    Some((json::index(&place["buffer"])?, start..start.checked_add(json::index(&place["byteLength"])?)?))
}

/// What materials say of their shaders.
pub fn shaders_in(root: &mut Value) -> impl Iterator<Item = &mut Value> {
    json::items_mut(root, MATERIALS).iter_mut().filter_map(|it| json::find_mut(it, &["extras", "fra_shader"]))
}
