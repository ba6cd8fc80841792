//! Writes all that follows from the fields of `Material`, so that each parameter is declared once.
//!
//! Between a field's doc comment and itself, a comment may give facts as `// key: value; key: value`. The
//! struct's file lists the keys.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

pub const SOURCE: &str = "src/import/material.rs";

const KEYS: [&str; 6] = ["default", "range", "gltf", "gltf_default", "role", "shaders"];

struct Field<'a> {
    name: &'a str,
    kind: &'a str,
    facts: HashMap<&'a str, &'a str>,
}

/// Writes the Rust files into `out`, and gives the GLSL ones with their names.
pub fn generate(out: &Path) -> [(&'static str, String); 2] {
    let source = fs::read_to_string(SOURCE).unwrap();
    let fields = fields(&source);
    let factors: Vec<_> = fields.iter().filter(|field| field.floats().is_some()).collect();
    let maps: Vec<_> = fields.iter().filter(|field| field.kind == "TextureRef").collect();
    let for_shaders: Vec<_> = factors.iter().copied().filter(|field| field.fact("shaders", "yes") == "yes").collect();

    fs::write(out.join("material.rs"), tables(&fields, &factors, &maps)).unwrap();
    fs::write(out.join("material_descriptor.rs"), descriptor(&fields, &maps)).unwrap();
    fs::write(out.join("material_record.rs"), record(&for_shaders)).unwrap();
    [("material_maps.glsl", map_constants(&maps)), ("material_factors.glsl", members(&for_shaders))]
}

fn fields(source: &str) -> Vec<Field<'_>> {
    let body = source.lines().skip_while(|line| *line != "pub struct Material {").skip(1);
    let (mut fields, mut facts) = (Vec::new(), HashMap::new());
    for line in body.take_while(|line| *line != "}").map(str::trim).filter(|line| !line.starts_with("///")) {
        if let Some(comment) = line.strip_prefix("// ") {
            facts.extend(comment.split("; ").map(|fact| {
                let pair = fact.split_once(": ").filter(|(key, _)| KEYS.contains(key));
                pair.unwrap_or_else(|| panic!("{SOURCE}: `{fact}` is not one of {KEYS:?} with a value"))
            }));
            continue;
        }
        let field = line.strip_prefix("pub ").and_then(|line| line.strip_suffix(',')?.split_once(": "));
        let (name, kind) = field.unwrap_or_else(|| panic!("{SOURCE}: cannot read the field `{line}`"));
        fields.push(Field { name, kind, facts: std::mem::take(&mut facts) });
    }
    fields
}

impl<'a> Field<'a> {
    /// How many it has, if it is made of them.
    fn floats(&self) -> Option<usize> {
        if self.kind == "f32" { Some(1) } else { self.kind.strip_prefix("[f32; ")?.strip_suffix(']')?.parse().ok() }
    }

    fn fact(&self, key: &str, default: &'a str) -> &'a str {
        self.facts.get(key).unwrap_or(&default)
    }

    fn gltf(&self) -> &str {
        self.facts.get("gltf").unwrap_or_else(|| panic!("{SOURCE}: {} lacks its gltf path", self.name))
    }

    fn default(&self) -> String {
        match self.floats() {
            Some(len @ 2..) => format!("[{}; {len}]", self.fact("default", "0.0")),
            _ => self.fact("default", "Default::default()").to_owned(),
        }
    }

    fn as_factor(&self) -> String {
        let (name, gltf, len) = (self.name, self.gltf(), self.floats().unwrap_or(1));
        let (low, high) = self.fact("range", "..").split_once("..").expect("a range has two dots");
        let [low, high] =
            [(low, "f32::MIN"), (high, "f32::MAX")].map(|(end, open)| if end.is_empty() { open } else { end });
        let default = self.fact("gltf_default", self.fact("default", "0.0"));
        let values = if len == 1 { format!("std::slice::from_mut(&mut it.{name})") } else { format!("&mut it.{name}") };
        format!(
            "Factor {{ name: {name:?}, low: {low}, high: {high}, gltf: {gltf:?}, gltf_default: &[{default}; {len}], \
             values: |it| {values} }},\n"
        )
    }
}

fn each<'a>(fields: &[&Field<'a>], write: impl Fn(&Field<'a>) -> String) -> String {
    fields.iter().map(|field| write(field)).collect()
}

fn tables(fields: &[Field], factors: &[&Field], maps: &[&Field]) -> String {
    let defaults: String = fields.iter().map(|field| format!("{}: {},\n", field.name, field.default())).collect();
    let (factor_count, map_count, factors) = (factors.len(), maps.len(), each(factors, Field::as_factor));
    let slots = each(maps, |map| {
        let (name, gltf, role) = (map.name, map.gltf(), map.fact("role", "Numbers"));
        format!("MapSlot {{ gltf: {gltf:?}, role: MapRole::{role}, field: |it| &mut it.{name} }},\n")
    });
    let shared = each(maps, |map| format!("({0:?}, &self.{0}),\n", map.name));
    let mutable = each(maps, |map| format!("&mut self.{},\n", map.name));
    format!(
        "impl Default for Material {{ fn default() -> Self {{ Self {{\n{defaults}}} }} }}
pub(crate) static FACTORS: [Factor; {factor_count}] = [\n{factors}];
pub(crate) static MAPS: [MapSlot; {map_count}] = [\n{slots}];
impl Material {{
    /// The textures with their fields' names, in the order of the shaders' `MAP_` constants.
    pub(crate) fn textures(&self) -> [(&'static str, &TextureRef); {map_count}] {{ [\n{shared}] }}
    pub(crate) fn textures_mut(&mut self) -> [&mut TextureRef; {map_count}] {{ [\n{mutable}] }}
}}\n"
    )
}

/// The fields that can hold an invalid value, and the reserved ones, for errors at the C boundary to name.
fn descriptor(fields: &[Field], maps: &[&Field]) -> String {
    let is_reserved = |field: &&Field| field.name.starts_with("reserved");
    let checked = fields.iter().filter(|field| field.floats().is_none() && field.kind != "u32" && !is_reserved(field));
    let checked = each(&checked.collect::<Vec<_>>(), |field| format!("{}, ", field.name));
    let reserved = each(&fields.iter().filter(is_reserved).collect::<Vec<_>>(), |field| format!("{}, ", field.name));
    format!("descriptor!(Material: {checked}; {reserved}{});\n", each(maps, |map| format!("{}.reserved, ", map.name)))
}

fn record(factors: &[&Field]) -> String {
    let convert = |field: &Field| if matches!(field.floats(), Some(2 | 3)) { ".into()" } else { "" };
    let copies = each(factors, |field| format!("{0}: material.{0}{1},\n", field.name, convert(field)));
    format!(
        "fn record_with_factors(material: &Material) -> GpuMaterial {{ GpuMaterial {{\n{copies}..Default::default() }} }}\n"
    )
}

fn map_constants(maps: &[&Field]) -> String {
    let constant = |(index, map): (usize, &&Field)| {
        format!("const uint MAP_{} = {index};\n", map.name.trim_end_matches("_texture").to_uppercase())
    };
    format!(
        "SHARED const uint MAP_COUNT = {};\n{}",
        maps.len(),
        maps.iter().enumerate().map(constant).collect::<String>()
    )
}

/// Padded to 16 bytes, which lets shaders use wide loads for what follows.
fn members(factors: &[&Field]) -> String {
    let kind = |field: &Field| ["float", "vec2", "vec3", "vec4"][field.floats().unwrap_or(1) - 1];
    let len: usize = factors.iter().filter_map(|field| field.floats()).sum();
    let padding: String = (len..len.next_multiple_of(4)).map(|at| format!("uint padding_{at};\n")).collect();
    each(factors, |field| format!("{} {};\n", kind(field), field.name)) + &padding
}
