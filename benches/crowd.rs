//! Updates 1,000 skinned characters of 60 joints, each at its own time in a clip that turns every joint:
//!
//!     cargo bench --bench crowd

use std::time::Instant;

use base64::Engine as _;
use fra::glam::{Mat4, Quat};
use fra::{Engine, EngineOptions, LoadOptions, Model, Placement, Result, Scene};
use serde_json::json;

const JOINTS: usize = 60;
const KEYS: usize = 61;

fn character() -> Result<Model> {
    let (mut bytes, mut views, mut accessors) = (Vec::new(), Vec::new(), Vec::new());
    let mut add = |data: &[u8], component: u32, kind: &str, count: usize| {
        views.push(json!({"buffer": 0, "byteOffset": bytes.len(), "byteLength": data.len()}));
        accessors
            .push(json!({"bufferView": accessors.len(), "componentType": component, "type": kind, "count": count}));
        bytes.extend(data);
        accessors.len() - 1
    };
    let corners = Vec::from_iter((0..JOINTS).map(|at| [at as f32, (at % 3) as f32, (at % 2) as f32]));
    let attributes = json!({
        "POSITION": add(bytemuck::cast_slice(&corners), 5126, "VEC3", JOINTS),
        "JOINTS_0": add(&Vec::from_iter((0..JOINTS as u8).flat_map(|at| [at, 0, 0, 0])), 5121, "VEC4", JOINTS),
        "WEIGHTS_0": add(bytemuck::cast_slice(&[[1f32, 0.0, 0.0, 0.0]; JOINTS]), 5126, "VEC4", JOINTS),
    });
    let times =
        add(bytemuck::cast_slice(&Vec::from_iter((0..KEYS).map(|key| key as f32 / 30.0))), 5126, "SCALAR", KEYS);
    let (mut nodes, mut samplers, mut channels) = (Vec::new(), Vec::new(), Vec::new());
    for joint in 0..JOINTS {
        let children = Vec::from_iter((2 * joint + 1..2 * joint + 3).filter(|child| *child < JOINTS));
        nodes.push(json!({"translation": [0, 0.2, 0], "children": children}));
        let turns = Vec::from_iter((0..KEYS).map(|key| Quat::from_rotation_x(((key + joint) as f32 * 0.2).sin())));
        samplers.push(json!({"input": times, "output": add(bytemuck::cast_slice(&turns), 5126, "VEC4", KEYS)}));
        channels.push(json!({"sampler": joint, "target": {"node": joint, "path": "rotation"}}));
    }
    nodes.push(json!({"mesh": 0, "skin": 0}));
    let uri =
        format!("data:application/octet-stream;base64,{}", base64::engine::general_purpose::STANDARD.encode(&bytes));
    let file = json!({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0, JOINTS]}], "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": attributes}]}], "skins": [{"joints": Vec::from_iter(0..JOINTS)}],
        "animations": [{"samplers": samplers, "channels": channels}],
        "buffers": [{"byteLength": bytes.len(), "uri": uri}], "bufferViews": views, "accessors": accessors,
    });
    Model::from_memory("character", file.to_string().as_bytes(), &LoadOptions::default())
}

fn main() -> Result<()> {
    let (engine, scene, model, mut crowd) =
        (Engine::new(&EngineOptions::default())?, Scene::new(), character()?, Vec::new());
    for index in 0..1000 {
        let mut placement = model.place(&engine, &scene, Mat4::IDENTITY)?;
        placement.play(0, true).and_then(|()| placement.seek(index as f32 * 0.0137))?;
        crowd.push(placement);
    }
    for threads in [1, 2, 4, 8] {
        let (mut all, mut times) = (Vec::from_iter(&mut crowd), Vec::new());
        for _ in 0..201 {
            let start = Instant::now();
            Placement::update_all(&mut all, 1.0 / 60.0, threads)?;
            times.push(start.elapsed());
        }
        times.sort();
        println!("{threads} threads: {:.2?}", times[100]);
    }
    Ok(())
}
