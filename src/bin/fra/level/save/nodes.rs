//! Writes the nodes into the merged JSON, with all that points at them and all that they changed.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use serde_json::{Value, json};

use super::components;
use super::lists::CREDITED;
use super::merge::Merged;
use crate::level::lamp::{LIGHTS, light_index};
use crate::level::node::Origin;
use crate::level::physics_format::Dialect;
use crate::level::{Lamp, LampKind, Level, MaterialIndex, NodeId, Slot, Transform, channel, json};

const PUNCTUAL: &str = "KHR_lights_punctual";
const VISIBILITY: &str = "KHR_node_visibility";
const AREA_LIGHT: &[&str] = &["extras", "fra_area_light"];

struct Writer<'a> {
    level: &'a Level,
    root: &'a mut Value,
    folder: Option<&'a Path>,
    /// None for a file of which nothing is left.
    parts: Vec<Option<Merged>>,
    /// Each node's index in the new file.
    numbers: Vec<Option<usize>>,
    skins: Vec<Option<usize>>,
    /// The lights before any edit, and how many nodes use each.
    lights: Vec<Value>,
    light_users: HashMap<usize, usize>,
    copied_materials: HashMap<MaterialIndex, usize>,
    copied_meshes: HashMap<(usize, &'a [MaterialIndex]), usize>,
}

/// With `keep_numbers`, an unknown extension may point at the scene's nodes by index. Then deleted ones stay in the
/// list, in no scene.
pub fn write(level: &Level, root: &mut Value, parts: Vec<Option<Merged>>, keep_numbers: bool, folder: Option<&Path>) {
    let scene_nodes = parts[0].as_ref().map_or(0, |scene| scene.nodes.len());
    let is_kept =
        |id: NodeId| level.nodes[id].present || id < scene_nodes && (keep_numbers || level.links[id].elsewhere);
    let mut count = 0..;
    let numbers = (0..level.nodes.len()).map(|id| is_kept(id).then(|| count.next()).flatten()).collect();
    let mut writer = Writer {
        level,
        lights: json::items(&root["extensions"][PUNCTUAL]["lights"]).to_vec(),
        root,
        folder,
        parts,
        numbers,
        skins: Vec::new(),
        light_users: HashMap::new(),
        copied_materials: HashMap::new(),
        copied_meshes: HashMap::new(),
    };
    let kept = || (0..level.nodes.len()).filter(|id| is_kept(*id));
    for id in kept() {
        if let Some(light) = light_index(&writer.loaded(id)["extensions"]) {
            *writer.light_users.entry(light).or_default() += 1;
        }
    }
    writer.skins(keep_numbers);
    let nodes = kept().map(|id| writer.node(id)).collect();
    json::set_items(writer.root, &["nodes"], nodes);
    writer.materials();
    writer.animations();
    writer.scenes(scene_nodes);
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

    /// Those that the file lists keep its order, also after they have been away.
    fn children(&self, parent: Option<NodeId>, listed: &Value) -> Vec<NodeId> {
        let places: HashMap<_, _> = json::items(listed).iter().filter_map(json::index).zip(0_usize..).collect();
        let mut children = Vec::from_iter(self.level.children(parent));
        children.sort_by_cached_key(|id| places.get(id).copied().unwrap_or(usize::MAX));
        children
    }

    fn node(&mut self, id: NodeId) -> Value {
        let level = self.level;
        let (node, links) = (&level.nodes[id], &level.links[id]);
        let mut json = if links.origin.is_some() { self.loaded(id).clone() } else { json!({}) };
        let before = links.origin.map(|Origin { part, index }| &level.parts[part].source.model.nodes()[index]);
        if node.name != before.map_or("", fra::Node::name) {
            json["name"] = node.name.as_str().into();
        }
        match node.group.as_str() {
            same if same == before.and_then(fra::Node::group).unwrap_or_default() => {}
            "" => drop(json::remove(&mut json, &["extras", "ra_group"])),
            group => *json::entry(&mut json, &["extras", "ra_group"]) = group.into(),
        }
        if node.visible != before.is_none_or(fra::Node::is_visible) {
            *json::entry(&mut json, &["extensions", VISIBILITY, "visible"]) = node.visible.into();
            json::declare(self.root, "extensionsUsed", VISIBILITY);
        }
        write_transform(&mut json, &node.transform, before.map_or(Transform::IDENTITY, Transform::of));
        let children = match links.elsewhere {
            // As the file has them, which may include one that the scene shows as a root.
            true => self.listed(json::items(&json["children"]).iter().filter_map(json::index), false),
            false if id < level.parts[0].source.model.nodes().len() => {
                self.listed(self.children(Some(id), &json["children"]), !node.present)
            }
            false => self.listed(level.children(Some(id)), !node.present),
        };
        json::set_items(&mut json, &["children"], children);
        match self.skin_of(id).and_then(|skin| self.skins[skin]) {
            Some(skin) => json["skin"] = skin.into(),
            None => drop(json::remove(&mut json, &["skin"])),
        }
        if let Some(mesh) = json::index(&json["mesh"]) {
            json["mesh"] = self.mesh(mesh, &node.materials).into();
        }
        let lamp =
            links.origin.and_then(|Origin { part, index }| Lamp::of_node(&level.parts[part].source.model, index));
        self.lamp(id, lamp, &mut json);
        self.credit(id, &mut json);
        let part = links.origin.and_then(|origin| Some((&level.parts[origin.part], self.parts[origin.part].as_ref()?)));
        if let Some((part, merged)) = part {
            let moved = |index: usize| {
                merged
                    .nodes
                    .get(index)
                    .map_or((None, Value::Null), |it| (self.numbers[part.first_node + index], it["mesh"].clone()))
            };
            Dialect::ALL.into_iter().for_each(|dialect| dialect.follow_nodes(&mut json, moved));
        }
        components::write(level, id, part.map(|(_, merged)| merged), self.folder, self.root, &mut json);
        json
    }

    /// The top node of an added file stands for that file.
    fn credit(&self, id: NodeId, node: &mut Value) {
        let alone =
            self.level.original(id).map(|origin| origin.part).filter(|it| self.level.parts[*it].holder.is_none());
        let part = self.level.links[id].holds.or(alone).and_then(|part| self.parts[part].as_ref());
        let Some((credit, extensions)) = part.and_then(|part| part.credit.as_ref()) else { return };
        json::push(node, CREDITED, (*credit).into());
        for (name, extension) in extensions.as_object().into_iter().flatten() {
            if node["extensions"][name].is_null() {
                *json::entry(node, &["extensions", name]) = extension.clone();
            }
        }
    }

    fn lamp(&mut self, id: NodeId, before: Option<Lamp>, node: &mut Value) {
        let Some(lamp) = self.level.nodes[id].lamp.filter(|lamp| Some(*lamp) != before) else { return };
        if lamp.kind == LampKind::Area {
            json::remove(node, &["extensions", PUNCTUAL]);
            return lamp.write(before.as_ref(), json::entry(node, AREA_LIGHT));
        }
        if before.is_some_and(|before| before.kind == LampKind::Area) {
            json::remove(node, AREA_LIGHT);
        }
        let index = light_index(&node["extensions"]).filter(|index| *index < self.lights.len());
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
    fn mesh(&mut self, mesh: usize, materials: &'a [MaterialIndex]) -> usize {
        let level = self.level;
        if !materials.iter().any(|id| level.materials[*id].is_copy) {
            return mesh;
        }
        if let Some(copy) = self.copied_meshes.get(&(mesh, materials)) {
            return *copy;
        }
        let mut copy = self.root["meshes"][mesh].clone();
        for (primitive, id) in json::items_mut(&mut copy, &["primitives"]).iter_mut().zip(materials) {
            if level.materials[*id].is_copy {
                primitive["material"] = self.copied_material(*id).into();
            }
        }
        *self.copied_meshes.entry((mesh, materials)).or_insert(json::push(self.root, &["meshes"], copy))
    }

    /// Where the material that one of the level's came from is in the merged list.
    fn material_index(&self, id: MaterialIndex) -> Option<usize> {
        let material = &self.level.materials[id];
        Some(self.parts[material.part].as_ref()?.first_material + material.index?)
    }

    fn copied_material(&mut self, id: MaterialIndex) -> usize {
        if let Some(copy) = self.copied_materials.get(&id) {
            return *copy;
        }
        let material = self.material_index(id).map_or_else(|| json!({}), |index| self.root["materials"][index].clone());
        *self.copied_materials.entry(id).or_insert(json::push(self.root, &["materials"], material))
    }

    fn materials(&mut self) {
        for (id, material) in self.level.materials.iter().enumerate() {
            let index =
                if material.is_copy { self.copied_materials.get(&id).copied() } else { self.material_index(id) };
            let Some(index) = index else { continue };
            for extension in material.surface.write(&mut self.root["materials"][index]) {
                json::declare(self.root, "extensionsUsed", extension);
            }
            for (slot, part) in &material.surface.slots {
                let given = part
                    .and_then(|part| self.parts[part].as_ref())
                    .map(|it| slot.within(&self.root["materials"][it.first_material]));
                match given.cloned() {
                    Some(given) => *json::entry(&mut self.root["materials"][index], slot.path()) = given,
                    None => drop(json::remove(&mut self.root["materials"][index], slot.path())),
                }
            }
            if let Some(shader) = json::find_mut(&mut self.root["materials"][index], Slot::Shader.path()) {
                let parameters = material.surface.parameters.iter();
                parameters
                    .for_each(|(name, values)| *json::entry(shader, &["parameters", name]) = json::numbers(values));
            }
        }
    }

    /// Also one that the loader could not use.
    fn skin_of(&self, id: NodeId) -> Option<usize> {
        let links = &self.level.links[id];
        links
            .skin
            .or_else(|| Some(self.level.parts[links.origin?.part].first_skin + json::index(&self.loaded(id)["skin"])?))
    }

    /// A skin goes with its last mesh, or with its joints: [`Level::delete`] leaves no mesh that needs it then.
    fn skins(&mut self, keep_numbers: bool) {
        let mut skins = Vec::new();
        let own = self.parts[0].as_ref().map_or(0, |scene| scene.skins.len());
        let kept = (0..self.numbers.len()).filter(|id| self.numbers[*id].is_some());
        let in_use: HashSet<_> = kept.filter_map(|id| self.skin_of(id)).collect();
        for (index, skin) in self.level.skins.iter().enumerate() {
            let is_pinned = index < own && (keep_numbers || skin.users.is_empty());
            let is_needed = is_pinned || in_use.contains(&index);
            let joints: Option<Vec<_>> = skin.joints.iter().map(|joint| self.numbers[*joint]).collect();
            let kept = joints.filter(|_| is_needed).zip(self.parts[skin.origin.part].as_ref());
            self.skins.push(kept.is_some().then_some(skins.len()));
            let Some((joints, part)) = kept else { continue };
            let json = skins.push_mut(part.skins[skin.origin.index].clone());
            json::set_items(json, &["joints"], joints.into_iter().map(Value::from).collect());
            match skin.skeleton.and_then(|skeleton| *self.numbers.get(skeleton)?) {
                Some(skeleton) => json["skeleton"] = skeleton.into(),
                None => drop(json::remove(json, &["skeleton"])),
            }
        }
        json::set_items(self.root, &["skins"], skins);
    }

    fn animations(&mut self) {
        let (level, mut animations, mut copies) = (self.level, Vec::new(), BTreeMap::<_, HashMap<_, _>>::new());
        for (id, links) in level.ids().map(|id| (id, &level.links[id])) {
            if let Some((set, origin)) =
                links.copied_with.zip(links.origin).filter(|(_, it)| !level.parts[it.part].clips.is_empty())
            {
                copies.entry((set, origin.part)).or_default().insert(origin.index, id);
            }
        }
        for (index, (merged, part)) in self.parts.iter().zip(&level.parts).enumerate() {
            for animation in merged.iter().flat_map(|it| &it.animations) {
                let number_of = |node: usize, _: &str| *self.numbers.get(part.first_node.saturating_add(node))?;
                // Any other target is in an extension that only the scene's own file keeps.
                let kept = retargeted(animation, number_of, |target| index == 0 || channel::pointer(target).is_some());
                animations.extend(kept.or_else(|| {
                    (index == 0 && json::items(&animation["channels"]).is_empty()).then(|| animation.clone())
                }));
            }
        }
        // Each set of copies gets clips of its own, which share their keys with the originals'.
        for ((_, part), nodes) in &copies {
            let all = self.parts[*part].iter().flat_map(|it| &it.animations).zip(level.parts[*part].clips.iter());
            for (animation, _) in all.filter(|(_, moved)| nodes.keys().any(|node| moved.contains_key(node))) {
                let follows = |id: &&NodeId, property: &str| property != "translation" || !level.links[**id].stays_put;
                animations.extend(retargeted(
                    animation,
                    |node, property| self.numbers[*nodes.get(&node).filter(|id| follows(id, property))?],
                    |_| false,
                ));
            }
        }
        json::set_items(self.root, &["animations"], animations);
    }

    fn scenes(&mut self, scene_nodes: usize) {
        let mut scenes = json::take_items(self.root, &["scenes"]);
        if scenes.is_empty() && self.level.children(None).any(|id| id >= scene_nodes) {
            scenes.push(json!({}));
            self.root["scene"] = 0.into();
        }
        let shown = json::index(&self.root["scene"]).unwrap_or(0);
        for (index, scene) in scenes.iter_mut().enumerate() {
            let own = json::items(&scene["nodes"]).iter().filter_map(json::index).filter(|id| *id < scene_nodes);
            let nodes = if index == shown {
                self.listed(self.children(None, &scene["nodes"]), false)
            } else {
                self.listed(own, false)
            };
            json::set_items(scene, &["nodes"], nodes);
        }
        json::set_items(self.root, &["scenes"], scenes);
    }
}

/// An animation with the channels for whose nodes `number_of` has a new index, and those of the others that `stays` picks.
/// None if that leaves no channel.
fn retargeted(
    animation: &Value,
    number_of: impl Fn(usize, &str) -> Option<usize>,
    stays: impl Fn(&Value) -> bool,
) -> Option<Value> {
    let mut animation = animation.clone();
    let mut channels = json::take_items(&mut animation, &["channels"]);
    let count = channels.len();
    channels.retain_mut(|channel| {
        let target = &mut channel["target"];
        let Some((node, property)) = channel::node(target) else { return stays(target) };
        let Some(number) = number_of(node, property) else { return false };
        match channel::item(target, &["nodes"]) {
            Some(_) => channel::renumber(target, &["nodes"], |_| number),
            None => target["node"] = number.into(),
        }
        true
    });
    if channels.len() < count {
        drop_unused_samplers(&mut animation, &mut channels);
    }
    let has_channels = !channels.is_empty();
    json::set_items(&mut animation, &["channels"], channels);
    has_channels.then_some(animation)
}

fn drop_unused_samplers(animation: &mut Value, channels: &mut [Value]) {
    let (old, mut samplers, mut numbers) = (json::take_items(animation, &["samplers"]), Vec::new(), HashMap::new());
    for channel in channels {
        let Some(index) = json::index(&channel["sampler"]).filter(|index| *index < old.len()) else { continue };
        let number = *numbers.entry(index).or_insert(samplers.len());
        samplers.extend((number == samplers.len()).then(|| old[index].clone()));
        channel["sampler"] = number.into();
    }
    json::set_items(animation, &["samplers"], samplers);
}

fn write_transform(node: &mut Value, now: &Transform, mut before: Transform) {
    if *now == before {
        return;
    }
    if json::remove(node, &["matrix"]).is_some() {
        // Some exporters write both, and only one of them has counted.
        ["translation", "rotation", "scale"].iter().for_each(|key| _ = json::remove(node, &[key]));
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
