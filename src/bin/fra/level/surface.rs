//! The part of a glTF material that can be edited.

use std::collections::BTreeMap;

use fra::{AlphaMode, Material};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::{Slot, json};

const METALLIC_ROUGHNESS: &str = "pbrMetallicRoughness";
const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";

pub const ALPHA_MODES: [(AlphaMode, &str); 3] =
    [(AlphaMode::Opaque, "OPAQUE"), (AlphaMode::Mask, "MASK"), (AlphaMode::Blend, "BLEND")];

#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    pub name: String,
    pub color: [f32; 4],
    pub metallic: f32,
    pub roughness: f32,
    pub emissive: [f32; 3],
    pub emissive_strength: f32,
    pub transmission: f32,
    pub ior: f32,
    pub alpha_mode: AlphaMode,
    pub double_sided: bool,
    /// Such a material has no metalness, transmission or index of refraction.
    pub specular_glossiness: bool,
    /// The slots that have been emptied or given a file, which is a part of the level.
    pub slots: BTreeMap<Slot, Option<usize>>,
    /// What its own file has in them, in words.
    pub(super) loaded_slots: BTreeMap<Slot, String>,
    /// Those of its shader that have been set.
    pub parameters: BTreeMap<String, Vec<f32>>,
}

impl Surface {
    /// Null gives glTF's default material.
    pub fn read(material: &Value) -> Self {
        let (pbr, extensions) = (&material[METALLIC_ROUGHNESS], &material["extensions"]);
        let glossy = extensions.get(SPECULAR_GLOSSINESS);
        let alpha_mode = ALPHA_MODES.into_iter().find(|(_, name)| material["alphaMode"] == *name);
        Self {
            name: material["name"].as_str().unwrap_or_default().to_owned(),
            color: json::floats(glossy.map_or(&pbr["baseColorFactor"], |glossy| &glossy["diffuseFactor"]), [1.0; 4]),
            metallic: json::float(&pbr["metallicFactor"], 1.0),
            roughness: match glossy {
                Some(glossy) => 1.0 - json::float(&glossy["glossinessFactor"], 1.0),
                None => json::float(&pbr["roughnessFactor"], 1.0),
            },
            emissive: json::floats(&material["emissiveFactor"], [0.0; 3]),
            emissive_strength: json::float(&extensions["KHR_materials_emissive_strength"]["emissiveStrength"], 1.0),
            transmission: json::float(&extensions["KHR_materials_transmission"]["transmissionFactor"], 0.0),
            ior: json::float(&extensions["KHR_materials_ior"]["ior"], 1.5),
            alpha_mode: alpha_mode.map_or(AlphaMode::Opaque, |(mode, _)| mode),
            double_sided: material["doubleSided"] == true,
            specular_glossiness: glossy.is_some(),
            slots: BTreeMap::new(),
            loaded_slots: BTreeMap::new(),
            parameters: BTreeMap::new(),
        }
    }

    /// `file_of` gives the URI of a texture's image, if that has a file.
    pub(super) fn with_loaded_slots<'a>(self, material: &'a Value, file_of: impl Fn(usize) -> Option<&'a str>) -> Self {
        let name_in = |slot: Slot| {
            let filled = Some(slot.within(material)).filter(|it| it.is_object())?;
            let uri = json::index(&filled["index"]).map_or(filled["uri"].as_str(), &file_of);
            let name = uri.filter(|uri| !fra::uri::is_data(uri)).and_then(|uri| uri.rsplit('/').next());
            Some((slot, percent_decode_str(name.unwrap_or("embedded")).decode_utf8_lossy().into_owned()))
        };
        Self { loaded_slots: Slot::ALL.into_iter().filter_map(name_in).collect(), ..self }
    }

    /// Writes the fields that differ from `material`'s, and gives the extensions that this took.
    pub fn write(&self, material: &mut Value) -> Vec<&'static str> {
        let before = Self::read(material);
        let mut set = |changed: bool, path: &[&str], value: Value| {
            if changed {
                *json::entry(material, path) = value;
            }
        };
        let (recolored, roughened) = (self.color != before.color, self.roughness != before.roughness);
        set(self.name != before.name, &["name"], self.name.as_str().into());
        set(recolored, &[METALLIC_ROUGHNESS, "baseColorFactor"], json::numbers(&self.color));
        set(self.metallic != before.metallic, &[METALLIC_ROUGHNESS, "metallicFactor"], json::number(self.metallic));
        set(roughened, &[METALLIC_ROUGHNESS, "roughnessFactor"], json::number(self.roughness));
        if self.specular_glossiness {
            let glossiness = json::number(1.0 - self.roughness);
            set(recolored, &["extensions", SPECULAR_GLOSSINESS, "diffuseFactor"], json::numbers(&self.color));
            set(roughened, &["extensions", SPECULAR_GLOSSINESS, "glossinessFactor"], glossiness);
        }
        set(self.emissive != before.emissive, &["emissiveFactor"], json::numbers(&self.emissive));
        set(self.alpha_mode != before.alpha_mode, &["alphaMode"], ALPHA_MODES[self.alpha_mode as usize].1.into());
        set(self.double_sided != before.double_sided, &["doubleSided"], self.double_sided.into());

        let mut used = Vec::new();
        for (extension, key, now, before) in [
            ("KHR_materials_emissive_strength", "emissiveStrength", self.emissive_strength, before.emissive_strength),
            ("KHR_materials_transmission", "transmissionFactor", self.transmission, before.transmission),
            ("KHR_materials_ior", "ior", self.ior, before.ior),
        ] {
            set(now != before, &["extensions", extension, key], json::number(now));
            used.extend((now != before).then_some(extension));
        }
        used
    }

    /// The renderer's material for this surface, where `loaded` is what the importer made of `before`.
    pub fn applied_to(&self, before: &Self, loaded: &Material) -> Material {
        fn pick<T: PartialEq>(now: T, before: T, loaded: T) -> T {
            if now == before { loaded } else { now }
        }
        let glow = |surface: &Self| surface.emissive.map(|channel| channel * surface.emissive_strength);
        Material {
            base_color: pick(self.color, before.color, loaded.base_color),
            metallic: pick(self.metallic, before.metallic, loaded.metallic),
            roughness: pick(self.roughness, before.roughness, loaded.roughness),
            emissive: pick(glow(self), glow(before), loaded.emissive),
            transmission: pick(self.transmission, before.transmission, loaded.transmission),
            ior: pick(self.ior, before.ior, loaded.ior),
            alpha_mode: self.alpha_mode,
            double_sided: self.double_sided,
            ..*loaded
        }
    }
}
