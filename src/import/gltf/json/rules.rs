//! What each field that Fra reads must hold, and what a fault in it costs.

use self::Kind::*;
use self::List::*;
use crate::import::material::{FACTORS, Factor, MAPS};
use crate::limits::{MAX_JOINTS, MAX_MODEL_PARTS, MAX_MORPH_TARGETS, MAX_NODES};

/// A list that indices point into.
#[derive(Clone, Copy)]
pub(super) enum List {
    Accessors,
    Buffers,
    Cameras,
    Images,
    Lights,
    Materials,
    Meshes,
    Nodes,
    Samplers,
    Scenes,
    Skins,
    Textures,
    Variants,
    Views,
}

/// The keys that lead from the root to each, in the order of [`List`].
pub(super) const LISTS: [&[&str]; 14] = [
    &["accessors"],
    &["buffers"],
    &["cameras"],
    &["images"],
    &["extensions", "KHR_lights_punctual", "lights"],
    &["materials"],
    &["meshes"],
    &["nodes"],
    &["samplers"],
    &["scenes"],
    &["skins"],
    &["textures"],
    &["extensions", "KHR_materials_variants", "variants"],
    &["bufferViews"],
];

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Text,
    Flag,
    /// Finite as an `f32`.
    Number,
    /// Finite as an `f64`.
    Double,
    Count,
    Code(&'static [u64]),
    Word(&'static [&'static str]),
    Index(List),
    /// The index of a node that no other has as a child.
    Child,
    /// As many numbers as it has defaults, which stand in for faulty ones.
    Numbers(&'static [f32]),
    /// The same, which may also come with or without alpha.
    Color(&'static [f32]),
    Object(&'static [Field]),
    /// An object in a material, whose path starts so. [`in_material`] has its members' kinds.
    InMaterial(&'static str),
    /// An object with any keys. A faulty member is removed.
    Map(&'static Kind),
    /// An array of at most so many, which others count in. A faulty one becomes `{}` or 0.
    Entries(usize, &'static Kind),
    /// An array from which a faulty item is removed.
    Set(usize, &'static Kind),
    /// An array that a faulty item spoils.
    Whole(usize, &'static Kind),
}

/// What an object comes to when one of its fields is missing or faulty.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Need {
    /// The field's default applies.
    Optional,
    /// It may be missing. If it is faulty, the default would misread data, so the object is faulty too.
    Decisive,
    /// The object is faulty.
    Required,
}

pub(super) type Field = (&'static str, Need, Kind);

const fn optional(key: &'static str, kind: Kind) -> Field {
    (key, Need::Optional, kind)
}

const fn decisive(key: &'static str, kind: Kind) -> Field {
    (key, Need::Decisive, kind)
}

const fn required(key: &'static str, kind: Kind) -> Field {
    (key, Need::Required, kind)
}

const fn entries(key: &'static str, kind: &'static Kind) -> Field {
    optional(key, Entries(MAX_MODEL_PARTS, kind))
}

const fn object(key: &'static str, fields: &'static [Field]) -> Field {
    optional(key, Object(fields))
}

/// What any object may have.
pub(super) const COMMON: [Field; 2] = [optional("name", Text), object("extensions", &[])];

pub(super) const ROOT: Kind = Object(&[
    object(
        "asset",
        &[
            optional("version", Text),
            optional("minVersion", Text),
            optional("generator", Text),
            optional("copyright", Text),
        ],
    ),
    optional("scene", Index(Scenes)),
    optional("extensionsUsed", Set(MAX_MODEL_PARTS, &Text)),
    optional("extensionsRequired", Set(MAX_MODEL_PARTS, &Text)),
    entries("scenes", &Object(&[optional("nodes", Set(MAX_NODES, &Index(Nodes)))])),
    optional("nodes", Entries(MAX_NODES, &NODE)),
    entries("buffers", &BUFFER),
    optional("bufferViews", Entries(MAX_NODES, &VIEW)),
    optional("accessors", Entries(MAX_NODES, &ACCESSOR)),
    entries("meshes", &Object(&[entries("primitives", &PRIMITIVE), WEIGHTS])),
    entries("materials", &InMaterial("")),
    entries("textures", &TEXTURE),
    entries(
        "images",
        &Object(&[optional("uri", Text), optional("mimeType", Text), optional("bufferView", Index(Views))]),
    ),
    entries("samplers", &SAMPLER),
    entries("cameras", &Object(&[optional("type", Text), object("perspective", LENS), object("orthographic", LENS)])),
    entries("skins", &SKIN),
    entries("animations", &Object(&[entries("channels", &CHANNEL), entries("samplers", &KEYS)])),
    object(
        "extensions",
        &[
            object("KHR_lights_punctual", &[entries("lights", &LIGHT)]),
            object("KHR_materials_variants", &[entries("variants", &Object(&[]))]),
        ],
    ),
]);

const WEIGHTS: Field = optional("weights", Entries(MAX_MORPH_TARGETS, &Number));
const ATTRIBUTES: Kind = Map(&Index(Accessors));
const OFFSET: Field = decisive("byteOffset", Count);
const WHITE: Kind = Color(&[1.0; 3]);

const NODE: Kind = Object(&[
    optional("mesh", Index(Meshes)),
    optional("translation", Numbers(&[0.0; 3])),
    optional("rotation", Numbers(&[0.0, 0.0, 0.0, 1.0])),
    optional("scale", Numbers(&[1.0; 3])),
    optional("matrix", Numbers(&glam::Mat4::IDENTITY.to_cols_array())),
    optional("children", Set(MAX_NODES, &Child)),
    optional("skin", Index(Skins)),
    optional("camera", Index(Cameras)),
    WEIGHTS,
    object(
        "extensions",
        &[
            object("KHR_lights_punctual", &[required("light", Index(Lights))]),
            object("EXT_mesh_gpu_instancing", &[optional("attributes", ATTRIBUTES)]),
            object("KHR_node_visibility", &[optional("visible", Flag)]),
        ],
    ),
]);

const FALLBACK: &[Field] = &[optional("fallback", Flag)];

const BUFFER: Kind = Object(&[
    optional("uri", Text),
    optional("byteLength", Count),
    object("extensions", &[object("KHR_meshopt_compression", FALLBACK), object("EXT_meshopt_compression", FALLBACK)]),
]);

const MESHOPT: Kind = Object(&[
    required("buffer", Index(Buffers)),
    OFFSET,
    required("byteLength", Count),
    required("byteStride", Count),
    required("count", Count),
    required("mode", Word(&["ATTRIBUTES", "TRIANGLES", "INDICES"])),
    decisive("filter", Word(&["NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"])),
]);

const VIEW: Kind = Object(&[
    required("buffer", Index(Buffers)),
    OFFSET,
    required("byteLength", Count),
    decisive("byteStride", Count),
    optional("target", Count),
    decisive(
        "extensions",
        Object(&[decisive("KHR_meshopt_compression", MESHOPT), decisive("EXT_meshopt_compression", MESHOPT)]),
    ),
]);

const SPARSE: Kind = Object(&[
    required("count", Count),
    required(
        "indices",
        Object(&[required("bufferView", Index(Views)), OFFSET, required("componentType", Code(&[5121, 5123, 5125]))]),
    ),
    required("values", Object(&[required("bufferView", Index(Views)), OFFSET])),
]);

const ACCESSOR: Kind = Object(&[
    decisive("bufferView", Index(Views)),
    OFFSET,
    required("componentType", Code(&[5120, 5121, 5122, 5123, 5125, 5126])),
    required("count", Count),
    required("type", Word(&["SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"])),
    optional("min", Whole(MAX_MODEL_PARTS, &Double)),
    optional("max", Whole(MAX_MODEL_PARTS, &Double)),
    decisive("normalized", Flag),
    decisive("sparse", SPARSE),
]);

const DRACO: Kind = Object(&[required("bufferView", Index(Views)), required("attributes", Map(&Count))]);

const MAPPING: Kind =
    Object(&[required("material", Index(Materials)), required("variants", Set(MAX_MODEL_PARTS, &Index(Variants)))]);

const PRIMITIVE: Kind = Object(&[
    optional("attributes", ATTRIBUTES),
    decisive("indices", Index(Accessors)),
    optional("material", Index(Materials)),
    decisive("mode", Code(&[0, 1, 2, 3, 4, 5, 6])),
    optional("targets", Entries(MAX_MORPH_TARGETS, &ATTRIBUTES)),
    decisive(
        "extensions",
        Object(&[
            decisive("KHR_draco_mesh_compression", DRACO),
            object("KHR_materials_variants", &[optional("mappings", Set(MAX_MODEL_PARTS, &MAPPING))]),
        ]),
    ),
]);

const TRANSFORM: &[Field] = &[
    optional("offset", Numbers(&[0.0; 2])),
    number("rotation"),
    optional("scale", Numbers(&[1.0; 2])),
    optional("texCoord", Count),
];

/// A map without an index stays, so that it gets the stand-in of a broken image.
const MAP: Kind = Object(&[
    optional("index", Index(Textures)),
    optional("texCoord", Count),
    number("scale"),
    number("strength"),
    object("extensions", &[object("KHR_texture_transform", TRANSFORM)]),
]);

const fn number(key: &'static str) -> Field {
    optional(key, Number)
}

/// The paths in a material that are not simply those of its factors and maps.
const OTHERS_IN_MATERIAL: [(&str, Kind); 10] = [
    ("name", Text),
    ("alphaMode", Word(&["OPAQUE", "MASK", "BLEND"])),
    ("doubleSided", Flag),
    ("extensions/KHR_materials_emissive_strength/emissiveStrength", Number),
    // Writers spell "infinite" as the largest double.
    ("extensions/KHR_materials_volume/attenuationDistance", Double),
    ("extensions/KHR_materials_pbrSpecularGlossiness/diffuseFactor", Color(&[1.0; 4])),
    ("extensions/KHR_materials_pbrSpecularGlossiness/diffuseTexture", MAP),
    ("extensions/KHR_materials_pbrSpecularGlossiness/specularFactor", WHITE),
    ("extensions/KHR_materials_pbrSpecularGlossiness/glossinessFactor", Number),
    ("extensions/KHR_materials_pbrSpecularGlossiness/specularGlossinessTexture", MAP),
];

/// What the member with this key must be, in the object of a material whose path is `start`.
pub(super) fn in_material(start: &str, key: &str) -> Option<Kind> {
    let kind_of = |factor: &Factor| match factor.gltf_default {
        [_] => Number,
        pair @ [_, _] => Numbers(pair),
        color => Color(color),
    };
    let (maps, factors) = (MAPS.iter().map(|map| (map.gltf, MAP)), FACTORS.iter().map(|it| (it.gltf, kind_of(it))));
    OTHERS_IN_MATERIAL.into_iter().chain(maps).chain(factors).find_map(|(path, kind)| {
        let rest = path.strip_prefix(start)?.strip_prefix(key)?;
        let within = || rest.strip_prefix('/').map(|rest| InMaterial(&path[..path.len() - rest.len()]));
        if rest.is_empty() { Some(kind) } else { within() }
    })
}

const SOURCE: Field = optional("source", Index(Images));

const TEXTURE: Kind = Object(&[
    optional("sampler", Index(Samplers)),
    SOURCE,
    object(
        "extensions",
        &[
            object("KHR_texture_basisu", &[SOURCE]),
            object("EXT_texture_webp", &[SOURCE]),
            object("MSFT_texture_dds", &[SOURCE]),
        ],
    ),
]);

const WRAP: Kind = Code(&[10497, 33071, 33648]);

const SAMPLER: Kind = Object(&[
    optional("magFilter", Code(&[9728, 9729])),
    optional("minFilter", Code(&[9728, 9729, 9984, 9985, 9986, 9987])),
    optional("wrapS", WRAP),
    optional("wrapT", WRAP),
]);

const LENS: &[Field] =
    &[number("aspectRatio"), number("yfov"), number("xmag"), number("ymag"), number("znear"), number("zfar")];

const LIGHT: Kind = Object(&[
    required("type", Word(&["point", "spot", "directional"])),
    optional("color", WHITE),
    number("intensity"),
    number("range"),
    object("spot", &[number("innerConeAngle"), number("outerConeAngle")]),
]);

const SKIN: Kind = Object(&[
    required("joints", Whole(MAX_JOINTS, &Index(Nodes))),
    decisive("inverseBindMatrices", Index(Accessors)),
    optional("skeleton", Index(Nodes)),
]);

const CHANNEL: Kind = Object(&[
    required("sampler", Count),
    required(
        "target",
        Object(&[
            optional("node", Index(Nodes)),
            required("path", Text),
            object("extensions", &[object("KHR_animation_pointer", &[required("pointer", Text)])]),
        ]),
    ),
]);

const KEYS: Kind = Object(&[
    required("input", Index(Accessors)),
    required("output", Index(Accessors)),
    optional("interpolation", Word(&["LINEAR", "STEP", "CUBICSPLINE"])),
]);
