//! Writes small glTF files, valid or not.

use std::io::Cursor;
use std::sync::LazyLock;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use bytemuck::{Pod, cast_slice};
use fra::glam::{Mat4, Vec3};
use fra::{Engine, LoadOptions, Model, Placement, Scene, Status};
use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};
use serde_json::{Value, json};

pub const I8: u32 = 5120;
pub const U8: u32 = 5121;
pub const I16: u32 = 5122;
pub const U16: u32 = 5123;
pub const U32: u32 = 5125;
pub const F32: u32 = 5126;

pub const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

/// One for all these tests.
pub fn engine() -> &'static Engine {
    static ENGINE: LazyLock<Engine> = LazyLock::new(crate::support::rig::engine);
    &ENGINE
}

#[derive(Clone)]
pub struct File {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl File {
    /// Node 0 of scene 0 has mesh 0, whose positions are accessor 0.
    pub fn with_positions(positions: &[[f32; 3]]) -> Self {
        let json = json!({
            "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {}}]}], "buffers": [{}],
        });
        let mut file = Self { json, binary: Vec::new() };
        file.attribute("POSITION", F32, positions);
        file
    }

    pub fn triangle() -> Self {
        Self::with_positions(&TRIANGLE)
    }

    /// A square from -1 to 1 that faces +Z, with material 0 and a picture's corners at its own.
    pub fn square(material: Value) -> Self {
        let mut file = Self::with_positions(&[[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]]);
        file.attribute("TEXCOORD_0", F32, &[[0.0f32, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]]);
        file.indices(&[0, 1, 2, 0, 2, 3]);
        file.primitive()["material"] = file.push("materials", material).into();
        file
    }

    /// Sets the value at a path such as `nodes/0/scale`, making what is missing on the way.
    pub fn set(&mut self, path: &str, value: Value) -> &mut Self {
        *path.split('/').fold(&mut self.json, |json, key| match key.parse::<usize>() {
            Ok(index) => &mut json[index],
            Err(_) => &mut json[key],
        }) = value;
        self
    }

    pub fn push(&mut self, list: &str, entry: Value) -> usize {
        let list = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
        list.push(entry);
        list.len() - 1
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn view<T: Pod>(&mut self, values: &[T]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": size_of_val(values)});
        self.binary.extend(cast_slice::<T, u8>(values));
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.json["buffers"][0]["byteLength"] = self.binary.len().into();
        self.push("bufferViews", view)
    }

    pub fn accessor<T: Pod, const N: usize>(&mut self, component: u32, values: &[[T; N]]) -> usize {
        let shape = if N == 16 { "MAT4" } else { ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1] };
        let view = self.view(values);
        self.push(
            "accessors",
            json!({"bufferView": view, "componentType": component, "type": shape, "count": values.len()}),
        )
    }

    pub fn attribute<T: Pod, const N: usize>(&mut self, name: &str, component: u32, values: &[[T; N]]) -> usize {
        let accessor = self.accessor(component, values);
        self.primitive()["attributes"][name] = accessor.into();
        accessor
    }

    pub fn indices(&mut self, indices: &[u16]) {
        self.primitive()["indices"] = self.accessor(U16, indices.as_chunks::<1>().0).into();
    }

    /// Gives the index of a new texture.
    pub fn texture(&mut self, picture: &[u8]) -> usize {
        let view = self.view(picture);
        let image = self.push("images", json!({"bufferView": view, "mimeType": "image/png"}));
        self.push("textures", json!({"source": image}))
    }

    /// Adds a clip with one channel.
    pub fn clip<const N: usize>(
        &mut self,
        node: usize,
        path: &str,
        interpolation: &str,
        times: &[f32],
        values: &[[f32; N]],
    ) -> usize {
        let (input, output) = (self.accessor(F32, times.as_chunks::<1>().0), self.accessor(F32, values));
        let clip = json!({
            "name": format!("{path} of {node}"),
            "samplers": [{"input": input, "output": output, "interpolation": interpolation}],
            "channels": [{"sampler": 0, "target": {"node": node, "path": path}}],
        });
        self.push("animations", clip)
    }

    /// Adds a clip that takes what a pointer names from one value to another in a second.
    pub fn pointer<const N: usize>(&mut self, pointer: &str, values: [[f32; N]; 2]) -> usize {
        let clip = self.clip(0, "pointer", "LINEAR", &[0.0, 1.0], &values);
        let target = json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}});
        self.json["animations"][clip]["channels"][0]["target"] = target;
        clip
    }

    /// Binds every vertex to new joints at these places, with the same weights.
    pub fn skin(&mut self, places: &[[f32; 3]], weights: [f32; 4]) {
        let count = self.json["accessors"][0]["count"].as_u64().unwrap() as usize;
        self.attribute("JOINTS_0", U8, &vec![[0u8, 1, 2, 3]; count]);
        self.attribute("WEIGHTS_0", F32, &vec![weights; count]);
        let joints: Vec<_> = places.iter().map(|place| self.push("nodes", json!({"translation": place}))).collect();
        self.json["scenes"][0]["nodes"].as_array_mut().unwrap().extend(joints.iter().map(|joint| json!(joint)));
        self.json["nodes"][0]["skin"] = self.push("skins", json!({"joints": joints})).into();
    }

    pub fn glb(&self) -> Vec<u8> {
        glb(self.json.to_string().as_bytes(), &self.binary)
    }

    /// The JSON alone, with the first buffer at this URI.
    pub fn gltf(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"][0]["uri"] = uri.into();
        serde_json::to_string_pretty(&json).unwrap()
    }

    pub fn embedded(&self) -> String {
        self.gltf(&data_uri(&self.binary))
    }

    #[track_caller]
    pub fn load(&self) -> Model {
        Model::from_memory("test.glb", &self.glb(), &LoadOptions::default()).unwrap()
    }

    #[track_caller]
    pub fn place(&self) -> (Scene, Placement) {
        let scene = Scene::new();
        let placement = self.load().place(engine(), &scene, Mat4::IDENTITY).unwrap();
        (scene, placement)
    }

    #[track_caller]
    pub fn assert_refused(&self, status: Status, cause: &str) {
        assert_refused(&self.glb(), status, cause);
    }
}

pub fn glb(json: &[u8], binary: &[u8]) -> Vec<u8> {
    let mut json = json.to_vec();
    json.resize(json.len().next_multiple_of(4), b' ');
    let [total, json_len, binary_len] =
        [28 + json.len() + binary.len(), json.len(), binary.len()].map(|len| (len as u32).to_le_bytes());
    [b"glTF\x02\0\0\0", &total[..], &json_len, b"JSON", &json, &binary_len, b"BIN\0", binary].concat()
}

pub fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", STANDARD.encode(bytes))
}

pub fn encode(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn plain_png(color: [u8; 4]) -> Vec<u8> {
    encode(RgbaImage::from_pixel(4, 4, Rgba(color)), ImageFormat::Png)
}

/// An 8x8 UASTC picture of one colour, with this many mip levels.
pub fn plain_ktx2(color: [u8; 4], levels: u32) -> Vec<u8> {
    // Mode 8 is a block of one colour: five bits of mode, then RGBA.
    let block = (0x17 | u128::from(u32::from_le_bytes(color)) << 5).to_le_bytes();
    let descriptor = 80 + 24 * levels;
    let mut words = vec![0, 1, 8, 8, 0, 0, 1, levels, 0, descriptor, 44, 0, 0, 0, 0, 0, 0];
    let mut blocks = 0;
    for level in 0..levels {
        let count = if level == 0 { 4 } else { 1 };
        words.extend([descriptor + 44 + blocks * 16, 0, count * 16, 0, count * 16, 0]);
        blocks += count;
    }
    words.extend([44, 0, 40 << 16 | 2, 2 << 16 | 1 << 8 | 166, 0x0303, 16, 0, 3 << 24 | 127 << 16, 0, 0, u32::MAX]);
    [b"\xabKTX 20\xbb\r\n\x1a\n", cast_slice(&words), &block.repeat(blocks as usize)].concat()
}

#[track_caller]
pub fn assert_refused(bytes: &[u8], status: Status, cause: &str) {
    let error = Model::from_memory("test.glb", bytes, &LoadOptions::default()).unwrap_err();
    let message = error.to_string();
    assert!(message.starts_with("test.glb: ") && message.contains(cause), "{message:?} lacks {cause:?}");
    assert_eq!(error.status(), status, "{message}");
}

#[track_caller]
pub fn assert_warns(model: &Model, about: &str) {
    let warnings = model.warnings();
    assert!(warnings.iter().any(|warning| warning.contains(about)), "{warnings:?} lacks {about:?}");
}

#[track_caller]
pub fn assert_near(actual: impl Into<Vec3>, expected: [f32; 3]) {
    let actual = actual.into();
    assert!(actual.abs_diff_eq(expected.into(), 1e-4), "{actual} is not {expected:?}");
}

/// The first primitive's corners, in the order of its indices.
pub fn corners(model: &Model) -> Vec<[f32; 3]> {
    let primitive = &model.meshes()[0].primitives()[0];
    primitive.indices().iter().map(|index| primitive.positions()[*index as usize]).collect()
}

/// The transform that the scene has for a node's first instance.
pub fn drawn_at(scene: &Scene, placement: &Placement, node: usize) -> Mat4 {
    Mat4::from_cols_array(&scene.get(placement.node_instances(node).unwrap()[0]).unwrap().transform)
}

pub fn origin(matrix: Mat4) -> Vec3 {
    matrix.w_axis.truncate()
}
