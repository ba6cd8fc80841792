//! Writes the nodes into the merged JSON, with all that points at them and all that they changed.

use std::collections::HashMap;

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};

use super::merge::{Merged, is_understood};
use crate::level::lamp::LIGHTS;
use crate::level::source::NodeOutline;
use crate::level::{LampKind, Level, NodeId, Origin, PaintId, Transform, json};

const PUNCTUAL: &str = "KHR_lights_punctual";
const VISIBILITY: &str = "KHR_node_visibility";
const AREA_LIGHT: &[&str] = &["extras", "fra_area_light"];

struct Writer<'a> {
    level: &'a Level,
    root: &'a mut Value,
    /// None for a file of which nothing is left.
    parts: Vec<Option<Merged>>,
    /// Each node's index in the new file.
    numbers: Vec<Option<usize>>,
    skins: Vec<Option<usize>>,
    /// The lights before any edit, and how many nodes use each.
    lights: Vec<Value>,
    light_users: HashMap<usize, usize>,
    copied_materials: HashMap<PaintId, usize>,
    copied_meshes: HashMap<(usize, &'a [PaintId]), usize>,
}

pub fn write(level: &Level, root: &mut Value, parts: Vec<Option<Merged>>) -> Result<()> {
    let scene_nodes = parts[0].as_ref().map_or(0, |scene| scene.nodes.len());
    // An unknown extension may point at nodes by index. Then deleted ones stay in the list, in no scene.
    let keep_numbers = !json::items(&root["extensionsUsed"]).iter().filter_map(Value::as_str).all(is_understood);
    let is_kept =
        |id: NodeId| level.nodes[id].present || id < scene_nodes && (keep_numbers || level.links[id].elsewhere);
    let mut count = 0..;
    let numbers = (0..level.nodes.len()).map(|id| is_kept(id).then(|| count.next()).flatten()).collect();
    let mut writer = Writer {
        level,
        lights: json::items(&root["extensions"][PUNCTUAL]["lights"]).to_vec(),
        root,
        parts,
        numbers,
        skins: Vec::new(),
        light_users: HashMap::new(),
        copied_materials: HashMap::new(),
        copied_meshes: HashMap::new(),
    };
    let kept = || (0..level.nodes.len()).filter(|id| is_kept(*id));
    for id in kept() {
        if let Some(light) = json::index(&writer.loaded(id)["extensions"][PUNCTUAL]["light"]) {
            *writer.light_users.entry(light).or_default() += 1;
        }
    }
    writer.skins();
    let nodes = kept().map(|id| writer.node(id)).collect::<Result<_>>()?;
    json::set_items(writer.root, &["nodes"], nodes);
    writer.materials();
    writer.animations();
    writer.scenes(scene_nodes);
    Ok(())
}

impl<'a> Writer<'a> {
    /// The JSON that a node came from.
    fn loaded(&self, id: NodeId) -> &Value {
        let find = |Origin { part, index }| Some(&self.parts[part].as_ref()?.nodes[index]);
        self.level.links[id].origin.and_then(find).unwrap_or(&Value::Null)
    }

    /// The new numbers of those nodes that belong in a list of children. `all` keeps deleted ones too.
    fn listed(&self, ids: impl IntoIterator<Item = NodeId>, all: bool) -> Vec<Value> {
        let stays = |id: &NodeId| all || self.level.nodes[*id].present || self.level.links[*id].elsewhere;
        ids.into_iter().filter(stays).filter_map(|id| self.numbers[id]).map(Value::from).collect()
    }

    fn node(&mut self, id: NodeId) -> Result<Value> {
        let (node, links) = (&self.level.nodes[id], &self.level.links[id]);
        let mut json = if links.origin.is_some() { self.loaded(id).clone() } else { json!({}) };
        let before = NodeOutline::deserialize(&json)?;
        if node.name != before.name() {
            json["name"] = node.name.as_str().into();
        }
        match node.group.as_str() {
            same if same == before.group() => {}
            "" => drop(json::remove(&mut json, &["extras", "ra_group"])),
            group => *json::entry(&mut json, &["extras", "ra_group"]) = group.into(),
        }
        if node.visible != before.is_visible() {
            *json::entry(&mut json, &["extensions", VISIBILITY, "visible"]) = node.visible.into();
            json::declare(self.root, "extensionsUsed", VISIBILITY);
        }
        write_transform(&mut json, &node.transform, before.transform());
        let children = match links.elsewhere {
            // As the file has them, which may include one that the scene shows as a root.
            true => self.listed(json::items(&json["children"]).iter().filter_map(json::index), false),
            false => self.listed(links.children.iter().copied(), !node.present),
        };
        json::set_items(&mut json, &["children"], children);
        match links.skin.and_then(|skin| self.skins[skin]) {
            Some(skin) => json["skin"] = skin.into(),
            None => drop(json::remove(&mut json, &["skin"])),
        }
        if let Some(mesh) = json::index(&json["mesh"]) {
            json["mesh"] = self.mesh(mesh, &node.paints).into();
        }
        self.lamp(id, &before, &mut json);
        Ok(json)
    }

    fn lamp(&mut self, id: NodeId, outline: &NodeOutline, node: &mut Value) {
        let before = outline.lamp(&self.lights);
        let Some(lamp) = self.level.nodes[id].lamp.filter(|lamp| Some(*lamp) != before) else { return };
        if lamp.kind == LampKind::Area {
            json::remove(node, &["extensions", PUNCTUAL]);
            return lamp.write(before.as_ref(), json::entry(node, AREA_LIGHT));
        }
        if before.is_some_and(|before| before.kind == LampKind::Area) {
            json::remove(node, AREA_LIGHT);
        }
        let index = outline.light().filter(|index| *index < self.lights.len());
        let mut light =
            index.map_or_else(|| json!({ "name": self.level.nodes[id].name }), |index| self.lights[index].clone());
        lamp.write(before.as_ref(), &mut light);
        match index.filter(|index| self.light_users[index] == 1) {
            Some(index) => json::items_mut(self.root, LIGHTS)[index] = light,
            None => {
                *json::entry(node, &["extensions", PUNCTUAL, "light"]) = json::push(self.root, LIGHTS, light).into()
            }
        }
        json::declare(self.root, "extensionsUsed", PUNCTUAL);
    }

    /// glTF ties materials to meshes, so a node with its own needs its own mesh. The vertices are shared.
    fn mesh(&mut self, mesh: usize, paints: &'a [PaintId]) -> usize {
        let level = self.level;
        if !paints.iter().any(|paint| level.paints[*paint].is_copy) {
            return mesh;
        }
        if let Some(copy) = self.copied_meshes.get(&(mesh, paints)) {
            return *copy;
        }
        let mut copy = self.root["meshes"][mesh].clone();
        for (primitive, paint) in json::items_mut(&mut copy, &["primitives"]).iter_mut().zip(paints) {
            if level.paints[*paint].is_copy {
                primitive["material"] = self.copied_material(*paint).into();
            }
        }
        *self.copied_meshes.entry((mesh, paints)).or_insert(json::push(self.root, &["meshes"], copy))
    }

    /// Where the material that a paint came from is in the merged list.
    fn material_index(&self, paint: PaintId) -> Option<usize> {
        let paint = &self.level.paints[paint];
        Some(self.parts[paint.part].as_ref()?.first_material + paint.index?)
    }

    fn copied_material(&mut self, paint: PaintId) -> usize {
        if let Some(copy) = self.copied_materials.get(&paint) {
            return *copy;
        }
        let material =
            self.material_index(paint).map_or_else(|| json!({}), |index| self.root["materials"][index].clone());
        *self.copied_materials.entry(paint).or_insert(json::push(self.root, &["materials"], material))
    }

    fn materials(&mut self) {
        for (id, paint) in self.level.paints.iter().enumerate() {
            let index = if paint.is_copy { self.copied_materials.get(&id).copied() } else { self.material_index(id) };
            for extension in
                index.map(|index| paint.surface.write(&mut self.root["materials"][index])).unwrap_or_default()
            {
                json::declare(self.root, "extensionsUsed", extension);
            }
        }
    }

    /// A skin goes when its joints do, as [`Level::delete`] leaves no mesh that needs it.
    fn skins(&mut self) {
        let mut skins = Vec::new();
        for skin in &self.level.skins {
            let joints: Option<Vec<_>> = skin.joints.iter().map(|joint| self.numbers[*joint]).collect();
            let kept = joints.zip(self.parts[skin.origin.part].as_ref());
            self.skins.push(kept.is_some().then_some(skins.len()));
            let Some((joints, part)) = kept else { continue };
            let json = skins.push_mut(part.skins[skin.origin.index].clone());
            json["joints"] = joints.into();
            match skin.skeleton.and_then(|skeleton| *self.numbers.get(skeleton)?) {
                Some(skeleton) => json["skeleton"] = skeleton.into(),
                None => drop(json::remove(json, &["skeleton"])),
            }
        }
        json::set_items(self.root, &["skins"], skins);
    }

    fn animations(&mut self) {
        let mut animations = Vec::new();
        for (merged, part) in self.parts.iter_mut().zip(&self.level.parts) {
            let Some(merged) = merged else { continue };
            for mut animation in merged.animations.drain(..) {
                let mut channels = json::take_items(&mut animation, &["channels"]);
                channels.retain_mut(|channel| match json::index(&channel["target"]["node"]) {
                    Some(node) => {
                        let number = self.numbers.get(part.first_node + node).copied().flatten();
                        number.inspect(|number| channel["target"]["node"] = (*number).into()).is_some()
                    }
                    // Its target is in an extension, which only the scene's own file keeps.
                    None => part.holder.is_none(),
                });
                if !channels.is_empty() {
                    json::set_items(&mut animation, &["channels"], channels);
                    animations.push(animation);
                }
            }
        }
        json::set_items(self.root, &["animations"], animations);
    }

    fn scenes(&mut self, scene_nodes: usize) {
        let mut scenes = json::take_items(self.root, &["scenes"]);
        if scenes.is_empty() && self.level.roots.iter().any(|id| *id >= scene_nodes) {
            scenes.push(json!({}));
            self.root["scene"] = 0.into();
        }
        let shown = json::index(&self.root["scene"]).unwrap_or(0);
        for (index, scene) in scenes.iter_mut().enumerate() {
            let own = json::items(&scene["nodes"]).iter().filter_map(json::index).filter(|id| *id < scene_nodes);
            let nodes =
                if index == shown { self.listed(self.level.roots.clone(), false) } else { self.listed(own, false) };
            json::set_items(scene, &["nodes"], nodes);
        }
        json::set_items(self.root, &["scenes"], scenes);
    }
}

fn write_transform(node: &mut Value, now: &Transform, mut before: Transform) {
    if *now == before {
        return;
    }
    if json::remove(node, &["matrix"]).is_some() {
        before = Transform::IDENTITY;
    }
    if now.translation != before.translation {
        node["translation"] = json::numbers(now.translation.as_ref());
    }
    if now.rotation != before.rotation {
        node["rotation"] = json::numbers(&now.rotation.to_array().map(|part| part.clamp(-1.0, 1.0)));
    }
    if now.scale != before.scale {
        node["scale"] = json::numbers(now.scale.as_ref());
    }
}
