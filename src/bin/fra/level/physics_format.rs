//! Bodies and colliders as files have them: Blender's exporter writes `KHR_physics_rigid_bodies`, and Godot's
//! `OMI_physics_body`.

use serde_json::{Value, json};

use super::component::{Component, Components, Fields, Values};
use super::json;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Khronos,
    Omi,
}

/// Within a collider's fields: the mesh of its node's file that gives its shape, if that is not the node's own.
pub const MESH: &str = "mesh";
const MOTION: [(&str, &str); 4] =
    [("mass", "mass"), ("gravity", "gravityFactor"), ("velocity", "linearVelocity"), ("spin", "angularVelocity")];
const FILTER: [(&str, &str); 3] =
    [("layers", "collisionSystems"), ("hits", "collideWithSystems"), ("ignores", "notCollideWithSystems")];

fn item<'a>(list: &'a Value, index: &Value) -> &'a Value {
    json::index(index).map_or(&Value::Null, |index| &list[index])
}

fn given(pairs: impl IntoIterator<Item = (&'static str, Value)>) -> Fields {
    pairs.into_iter().filter(|(_, value)| !value.is_null()).map(|(name, value)| (name.to_owned(), value)).collect()
}

impl Dialect {
    pub const ALL: [Self; 2] = [Self::Khronos, Self::Omi];

    pub fn bodies(self) -> &'static str {
        ["KHR_physics_rigid_bodies", "OMI_physics_body"][self as usize]
    }

    fn shapes(self) -> &'static str {
        ["KHR_implicit_shapes", "OMI_physics_shape"][self as usize]
    }

    /// That of a node if it has one, else that of its file.
    pub fn for_writing(root: &Value, node: &Value) -> Self {
        let of_node = Self::ALL.into_iter().find(|it| node["extensions"][it.bodies()].is_object());
        let of_file =
            || Self::ALL.into_iter().find(|it| json::items(&root["extensionsUsed"]).contains(&it.bodies().into()));
        of_node.or_else(of_file).unwrap_or(Self::Khronos)
    }

    pub fn read(self, root: &Value, node: &Value, components: &mut Components) {
        let own = &node["extensions"][self.bodies()];
        if let Some(motion) = own.get("motion").filter(|it| it.is_object()) {
            // A mass of 0 stands for an infinite one.
            let is_driven = motion["isKinematic"] == true || motion["mass"] == 0.0;
            let kind = match motion["type"].as_str() {
                Some("static" | "trigger") => "static",
                Some("kinematic" | "character" | "animatable") => "kinematic",
                _ if is_driven => "kinematic",
                _ => "dynamic",
            };
            let numbers = MOTION.map(|(name, key)| (name, motion[key].clone())).into_iter();
            let numbers = numbers.filter(|(name, value)| *name != "mass" || *value != 0.0);
            *components.fields_mut(Component::Body) = given(numbers.chain([("motion", kind.into())]));
        }
        let Some(key) = ["collider", "trigger"].into_iter().find(|key| own[key].is_object()) else { return };
        match self.read_collider(root, &own[key]) {
            Some(fields) => *components.fields_mut(Component::Collider) = fields,
            // It gathers the shapes under it, and their events are its own.
            None if !components.has(Component::Body) => {
                _ = components.fields_mut(Component::Body).insert("motion".into(), "static".into())
            }
            None => {}
        }
        if key == "trigger" && components.has(Component::Collider) {
            components.fields_mut(Component::Collider).insert("trigger".into(), true.into());
        }
    }

    fn read_collider(self, root: &Value, collider: &Value) -> Option<Fields> {
        let (lists, geometry) = (&root["extensions"][self.bodies()], collider.get("geometry").unwrap_or(collider));
        let shape = item(&root["extensions"][self.shapes()]["shapes"], &geometry["shape"]);
        let (kind, mesh) = match shape["type"].as_str() {
            Some("convex") => ("hull", &shape["convex"]["mesh"]),
            Some("trimesh") => ("mesh", &shape["trimesh"]["mesh"]),
            Some(kind) => (kind, &Value::Null),
            None => {
                let mesh = geometry.get("mesh").or_else(|| item(&root["nodes"], &geometry["node"]).get("mesh"))?;
                (if geometry["convexHull"] == true { "hull" } else { "mesh" }, mesh)
            }
        };
        let (sizes, is_khronos) = (&shape[kind], self == Self::Khronos);
        let usual = if is_khronos && kind != "sphere" { 0.25 } else { 0.5 };
        let radius =
            ["radius", "radiusTop", "radiusBottom"].iter().filter_map(|key| sizes[key].as_f64()).reduce(f64::max);
        let radius = radius.unwrap_or(usual) as f32;
        // Godot gives a capsule one radius and its whole height. The specifications give that between its two balls.
        let has_balls = kind == "capsule" && sizes["radius"].is_null();
        let usual = if is_khronos { 0.5 } else { 2.0 - f32::from(has_balls) };
        let height = json::float(&sizes["height"], usual) + if has_balls { 2.0 * radius } else { 0.0 };
        let material = item(&lists["physicsMaterials"], &collider["physicsMaterial"]);
        let filter = item(&lists["collisionFilters"], &collider["collisionFilter"]);
        let names = FILTER.map(|(name, key)| {
            let names: Vec<_> = json::items(&filter[key]).iter().filter_map(Value::as_str).collect();
            (name, (!names.is_empty()).then(|| names.join(", ")).into())
        });
        let fields = [
            ("shape", kind.into()),
            (MESH, mesh.clone()),
            ("size", sizes["size"].clone()),
            ("radius", json::number(radius)),
            ("height", json::number(height)),
            ("friction", material["dynamicFriction"].clone()),
            ("bounce", material["restitution"].clone()),
        ];
        Some(given(fields.into_iter().chain(names)))
    }

    pub fn write_body(self, root: &mut Value, node: &mut Value, body: Option<Values>) {
        let path = ["extensions", self.bodies(), "motion"];
        let Some(body) = body.filter(|body| self == Self::Omi || body.text("motion") != "static") else {
            return drop(json::remove(node, &path));
        };
        let motion = json::entry(node, &path);
        for (name, key) in MOTION {
            motion[key] = if matches!(name, "velocity" | "spin") {
                json::numbers(&body.numbers::<3>(name))
            } else {
                body.get(name)
            };
        }
        match self {
            Self::Khronos => motion["isKinematic"] = (body.text("motion") == "kinematic").into(),
            Self::Omi => motion["type"] = body.get("motion"),
        }
        json::declare(root, "extensionsUsed", self.bodies());
    }

    /// `mesh` is the one in `root` that a hull or a mesh has its shape from.
    pub fn write_collider(self, root: &mut Value, node: &mut Value, collider: Option<Values>, mesh: Option<usize>) {
        ["collider", "trigger"].into_iter().for_each(|key| _ = json::remove(node, &["extensions", self.bodies(), key]));
        let Some(it) = collider else { return };
        let mut list = |extension: &str, name: &str, item: Value| {
            json::declare(root, "extensionsUsed", extension);
            let known = json::items(&root["extensions"][extension][name]).iter().position(|other| *other == item);
            known.unwrap_or_else(|| json::push(root, &["extensions", extension, name], item))
        };
        let (kind, radius) = (it.text("shape"), it.get("radius"));
        let between_balls = json::number((it.number("height") - 2.0 * it.number("radius")).max(1e-3));
        let (kind, sizes) = match (self, kind.as_str()) {
            (_, "box") => ("box", json!({ "size": json::numbers(&it.numbers::<3>("size")) })),
            (_, "sphere") => ("sphere", json!({ "radius": radius })),
            (Self::Omi, "hull") => ("convex", json!({ "mesh": mesh })),
            (Self::Omi, "mesh") => ("trimesh", json!({ "mesh": mesh })),
            (Self::Omi, kind) => (kind, json!({ "radius": radius, "height": it.get("height") })),
            (Self::Khronos, kind) => {
                let height = if kind == "capsule" { between_balls } else { it.get("height") };
                (kind, json!({ "radiusTop": radius, "radiusBottom": radius, "height": height }))
            }
        };
        let mut shape = || list(self.shapes(), "shapes", json!({ "type": kind, kind: sizes }));
        let mut written = match (self, kind) {
            (Self::Khronos, "hull" | "mesh") => json!({ "geometry": { "mesh": mesh, "convexHull": kind == "hull" } }),
            (Self::Khronos, _) => json!({ "geometry": { "shape": shape() } }),
            (Self::Omi, _) => json!({ "shape": shape() }),
        };
        if !it.is_on("trigger") {
            let friction = it.get("friction");
            let material =
                json!({ "staticFriction": friction, "dynamicFriction": friction, "restitution": it.get("bounce") });
            written["physicsMaterial"] = list(self.bodies(), "physicsMaterials", material).into();
        }
        if FILTER.iter().any(|(name, _)| it.set.contains_key(*name)) {
            let lists =
                FILTER.map(|(name, key)| (key, it.names(name))).into_iter().filter(|(_, names)| !names.is_empty());
            let filter = given(lists.map(|(key, names)| (key, names.into())));
            written["collisionFilter"] = list(self.bodies(), "collisionFilters", filter.into()).into();
        }
        *json::entry(node, &["extensions", self.bodies(), if it.is_on("trigger") { "trigger" } else { "collider" }]) =
            written;
        json::declare(root, "extensionsUsed", self.bodies());
    }

    /// Makes what a node says of other nodes follow them. `moved` gives one's new index if it stays, and its mesh.
    pub fn follow_nodes(self, node: &mut Value, moved: impl Fn(usize) -> (Option<usize>, Value)) {
        let Some(own) = json::find_mut(node, &["extensions", self.bodies()]) else { return };
        for key in ["collider", "trigger"] {
            let Some(geometry) = json::find_mut(own, &[key, "geometry"]) else { continue };
            match json::index(&geometry["node"]).map(&moved) {
                Some((Some(index), _)) => geometry["node"] = index.into(),
                Some((None, mesh)) => (_, geometry["mesh"]) = (json::remove(geometry, &["node"]), mesh),
                None => {}
            }
        }
        if own["trigger"]["nodes"].is_array() {
            let parts = json::items(&own["trigger"]["nodes"]).iter().filter_map(|it| moved(json::index(it)?).0);
            let parts = parts.map(Value::from).collect();
            json::set_items(own, &["trigger", "nodes"], parts);
        }
        match json::index(&own["joint"]["connectedNode"]).map(|index| moved(index).0) {
            Some(Some(index)) => own["joint"]["connectedNode"] = index.into(),
            Some(None) => drop(json::remove(own, &["joint"])),
            None => {}
        }
    }
}
