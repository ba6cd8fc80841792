//! Writes the structs and constants that shaders mark as shared again in Rust, so each is typed once.
//!
//! A line may start with `SHARED const`, `SHARED struct Name {` or `PUSH(Name) {`. Fields follow one to
//! a line. Shaders use the scalar layout, in which only pointers need more than 4-byte alignment.

use std::collections::HashMap;
use std::fmt::Write;

/// The least that Vulkan guarantees.
const MAX_PUSH_BYTES: usize = 128;

#[derive(Clone)]
struct Type {
    rust: String,
    size: usize,
    align: usize,
}

struct Struct<'a> {
    file: &'a str,
    is_push: bool,
    /// Type, name and array length.
    fields: Vec<(&'a str, &'a str, Option<&'a str>)>,
}

#[derive(Default)]
struct Items<'a> {
    constants: HashMap<&'a str, &'a str>,
    structs: HashMap<&'a str, Struct<'a>>,
}

/// `sources` are the shader files with their names.
pub fn to_rust(sources: &[(&str, String)]) -> String {
    let (mut items, mut names, mut rust) = (Items::default(), Vec::new(), String::new());
    for (file, source) in sources {
        let mut lines = source.lines().map(|line| line.split("//").next().unwrap_or("").trim());
        while let Some(line) = lines.next() {
            let words: Vec<_> = line.split([' ', '(', ')', ';']).filter(|word| !word.is_empty()).collect();
            match words[..] {
                ["SHARED", "const", kind, name, "=", value] => {
                    writeln!(rust, "pub(crate) const {name}: {} = {value};", items.resolve(kind, file).rust).unwrap();
                    items.constants.insert(name, value);
                }
                ["SHARED", "struct", name, "{"] | ["PUSH", name, "{"] => {
                    let body = lines.by_ref().take_while(|line| !line.starts_with('}')).filter(|line| !line.is_empty());
                    let item = Struct { file, is_push: words[0] == "PUSH", fields: body.map(field).collect() };
                    assert!(items.structs.insert(name, item).is_none(), "{file}: {name} is shared twice");
                    names.push(name);
                }
                ["SHARED" | "PUSH", ..] => panic!("{file}: cannot read the shared item `{line}`"),
                _ => {}
            }
        }
    }
    for name in names {
        items.resolve(name, name);
        let item = &items.structs[name];
        rust.push_str("#[repr(C)]\n#[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]\n");
        writeln!(rust, "pub(crate) struct {name} {{").unwrap();
        for (kind, field, length) in &item.fields {
            writeln!(rust, "    pub {field}: {},", items.field_type(kind, *length, item.file).rust).unwrap();
        }
        writeln!(rust, "}}\nimpl Default for {name} {{ fn default() -> Self {{ bytemuck::Zeroable::zeroed() }} }}")
            .unwrap();
    }
    rust
}

fn field(line: &str) -> (&str, &str, Option<&str>) {
    let mut words = line.split([' ', '[', ']', ';']).filter(|word| !word.is_empty());
    assert!(!line.contains(','), "a shared struct has one field to a line: `{line}`");
    (words.next().unwrap_or(line), words.next().unwrap_or(line), words.next())
}

impl Items<'_> {
    fn resolve(&self, name: &str, file: &str) -> Type {
        let (rust, size, align) = match name {
            "float" => ("f32", 4, 4),
            "uint" => ("u32", 4, 4),
            "int" => ("i32", 4, 4),
            "vec2" => ("glam::Vec2", 8, 4),
            "uvec2" => ("glam::UVec2", 8, 4),
            "ivec2" => ("glam::IVec2", 8, 4),
            "vec3" => ("glam::Vec3", 12, 4),
            "uvec3" => ("glam::UVec3", 12, 4),
            "vec4" => ("[f32; 4]", 16, 4),
            "uvec4" => ("[u32; 4]", 16, 4),
            "mat4x3" => ("[f32; 12]", 48, 4),
            "mat4" => ("[f32; 16]", 64, 4),
            "SampledId" | "StorageId" => (name, 4, 4),
            _ if name.ends_with("Ptr") || name == "Address" => ("Address", 8, 8),
            _ => {
                return self
                    .lay_out(name, self.structs.get(name).unwrap_or_else(|| panic!("{file}: {name} is not shared")));
            }
        };
        Type { rust: rust.to_owned(), size, align }
    }

    fn field_type(&self, kind: &str, length: Option<&str>, file: &str) -> Type {
        let element = self.resolve(kind, file);
        let Some(length) = length else { return element };
        let count = self.constants.get(length).unwrap_or(&length).parse::<usize>();
        let count = count.unwrap_or_else(|_| panic!("{file}: an array's length must be a number or a shared constant"));
        let cast = if self.constants.contains_key(length) { " as usize" } else { "" };
        Type { rust: format!("[{}; {length}{cast}]", element.rust), size: element.size * count, ..element }
    }

    /// Refuses a struct in which GLSL would put padding, since Rust's side has none.
    fn lay_out(&self, name: &str, item: &Struct) -> Type {
        let (file, mut size, mut align) = (item.file, 0usize, 4);
        for (kind, field, length) in &item.fields {
            let kind = self.field_type(kind, *length, file);
            assert!(size.is_multiple_of(kind.align), "{file}: {name}.{field} needs padding before it");
            (size, align) = (size + kind.size, align.max(kind.align));
        }
        assert!(item.is_push || size.is_multiple_of(align), "{file}: {name} needs padding at its end");
        assert!(!item.is_push || size <= MAX_PUSH_BYTES, "{file}: {name} has {size} bytes");
        Type { rust: name.to_owned(), size, align }
    }
}
