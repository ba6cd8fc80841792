//! Builds a small glTF file in memory.

use fra::glam::Vec3;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use serde_json::{Value, json};

use crate::shapes::Shape;

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTEX_BUFFER: u32 = 34962;
const INDEX_BUFFER: u32 = 34963;

/// A document with one scene and one buffer.
pub struct GltfWriter {
    pub json: Value,
    pub binary: Vec<u8>,
}

/// Appends to an array that may not be there yet, and gives the item's index.
fn push(list: &mut Value, item: Value) -> usize {
    let mut items = list.as_array_mut().map(std::mem::take).unwrap_or_default();
    items.push(item);
    let index = items.len() - 1;
    *list = Value::Array(items);
    index
}

impl GltfWriter {
    pub fn new() -> Self {
        Self {
            json: json!({ "asset": { "version": "2.0", "generator": "Fra" }, "scene": 0, "scenes": [{}] }),
            binary: Vec::new(),
        }
    }

    /// Adds to a top-level list, such as "materials", and declares the item's extensions.
    pub fn add(&mut self, list: &str, item: Value) -> usize {
        for name in item["extensions"].as_object().into_iter().flat_map(|extensions| extensions.keys()) {
            let used = &mut self.json["extensionsUsed"];
            if !used.as_array().is_some_and(|names| names.iter().any(|known| known == name)) {
                push(used, json!(name));
            }
        }
        push(&mut self.json[list], item)
    }

    /// Adds a node at the top of the scene.
    pub fn root(&mut self, node: Value) -> usize {
        let index = self.add("nodes", node);
        push(&mut self.json["scenes"][0]["nodes"], json!(index));
        index
    }

    /// Adds a `KHR_lights_punctual` light, and gives the `extensions` of a node that carries it.
    pub fn light(&mut self, light: Value) -> Value {
        let index = push(&mut self.json["extensions"]["KHR_lights_punctual"]["lights"], light);
        json!({ "KHR_lights_punctual": { "light": index } })
    }

    fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        let mut view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = json!(target);
        }
        self.binary.extend(bytes);
        self.add("bufferViews", view)
    }

    fn floats<const N: usize>(&mut self, values: &[[f32; N]], target: Option<u32>) -> usize {
        let kind = if N == 1 { "SCALAR".to_owned() } else { format!("VEC{N}") };
        let extreme = |pick: fn(f32, f32) -> f32| -> Vec<_> {
            (0..N).map(|axis| values.iter().map(|value| value[axis]).reduce(pick)).collect()
        };
        let view = self.view(bytemuck::cast_slice(values), target);
        let accessor = json!({
            "bufferView": view, "componentType": FLOAT, "count": values.len(), "type": kind,
            "min": extreme(f32::min), "max": extreme(f32::max),
        });
        self.add("accessors", accessor)
    }

    /// Adds an accessor that is not for vertices, such as an animation's times or values.
    pub fn accessor<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        self.floats(values, None)
    }

    /// Adds a mesh of one primitive.
    pub fn mesh(&mut self, name: &str, shape: &Shape, material: usize) -> usize {
        let mut vectors = |values: &[Vec3]| self.floats::<3>(bytemuck::cast_slice(values), Some(VERTEX_BUFFER));
        let (positions, normals) = (vectors(&shape.positions), vectors(&shape.normals));
        let uvs = self.floats::<2>(bytemuck::cast_slice(&shape.uvs), Some(VERTEX_BUFFER));
        let view = self.view(bytemuck::cast_slice(&shape.indices), Some(INDEX_BUFFER));
        let indices = json!({ "bufferView": view, "componentType": UNSIGNED_INT, "count": shape.indices.len(), "type": "SCALAR" });
        let attributes = json!({ "POSITION": positions, "NORMAL": normals, "TEXCOORD_0": uvs });
        let primitive =
            json!({ "attributes": attributes, "indices": self.add("accessors", indices), "material": material });
        self.add("meshes", json!({ "name": name, "primitives": [primitive] }))
    }

    /// Adds a repeating texture, as a PNG.
    pub fn texture(&mut self, name: &str, picture: &image::RgbImage) -> usize {
        let mut png = Vec::new();
        let encoder = PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Sub);
        picture.write_with_encoder(encoder).expect("memory takes any PNG");
        let image = json!({ "name": name, "mimeType": "image/png", "bufferView": self.view(&png, None) });
        let texture = json!({ "source": self.add("images", image) });
        self.add("textures", texture)
    }

    pub fn into_glb(mut self) -> Vec<u8> {
        if !self.binary.is_empty() {
            self.json["buffers"] = json!([{ "byteLength": self.binary.len() }]);
        }
        pack_glb(self.json.to_string().as_bytes(), &self.binary)
    }
}

/// The binary container around a document and its buffer, which may be empty. They must total under 4 GiB.
pub fn pack_glb(json: &[u8], binary: &[u8]) -> Vec<u8> {
    let mut file = [*b"glTF", 2u32.to_le_bytes(), [0; 4]].concat();
    for (kind, bytes, padding) in [(b"JSON", json, b' '), (b"BIN\0", binary, 0)] {
        if !bytes.is_empty() {
            file.extend((bytes.len().next_multiple_of(4) as u32).to_le_bytes());
            file.extend(kind);
            file.extend(bytes);
            file.resize(file.len().next_multiple_of(4), padding);
        }
    }
    let length = file.len() as u32;
    file[8..12].copy_from_slice(&length.to_le_bytes());
    file
}
