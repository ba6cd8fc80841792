//! The selection's names, transform, light and material, as a form. It shows the first node, and sets all.

use std::collections::HashSet;
use std::rc::Rc;

use fra::Engine;

use super::chooser::Chooser;
use super::component_rows;
use super::form::{Numbers, Row, SHARE, Step};
use super::selection::Selection;
use crate::level::{ALPHA_MODES, Lamp, LampKind, Level, MAX_EXTENT, MaterialIndex, Node, Slot, Surface};
use crate::player::World;

type Rows = Vec<Row<Level>>;

pub fn rows(world: &World, selection: &Rc<Selection>) -> Rows {
    let level = &world.level;
    let mut rows = Vec::new();
    if let Some(first) = selection.tops.first() {
        rows.extend(node_rows(level.node(*first), selection));
    }
    if let Some(lamp) = selection.lamps.first().and_then(|id| level.node(*id).lamp) {
        rows.extend(lamp_rows(&lamp, selection));
    }
    if let Some((material, _)) = selection.materials.get(selection.slot.get()) {
        rows.extend(surface_rows(level.surface(*material), selection));
        let engine = world.services.borrow().assets.engine.clone();
        rows.extend(Slot::ALL.map(|slot| slot_row(level, level.surface(*material), slot, selection, engine.clone())));
    }
    rows.extend(component_rows::rows(level, selection));
    rows
}

fn slot_row(level: &Level, surface: &Surface, slot: Slot, selection: &Rc<Selection>, engine: Engine) -> Row<Level> {
    let set = each_surface(selection, move |surface, part: &Option<usize>| {
        surface.slots.insert(slot, *part);
        // Without a factor, the picture would not show.
        if slot == Slot::Emissive && part.is_some() && surface.emissive == [0.0; 3] {
            surface.emissive = [1.0; 3];
        }
    });
    let (name, chooser) = (level.slot_name(surface, slot), Chooser::new(level.path(), slot.extensions()));
    Row::checked_text(slot.label(), &name.clone(), Some(chooser), move |level: &mut Level, typed| {
        if typed != name {
            let file =
                Some(component_rows::typed_file(level.path(), typed, slot.extensions())?).filter(|it| !it.is_empty());
            let part = file.map(|file| level.add_slot_source(slot.source(file.as_ref(), &engine)?)).transpose()?;
            set(level, &part);
        }
        Ok(())
    })
}

fn node_rows(node: &Node, selection: &Rc<Selection>) -> Rows {
    let [named, grouped, moved, turned, scaled] = std::array::from_fn(|_| selection.clone());
    let (transform, anywhere) = (node.transform, -MAX_EXTENT..=MAX_EXTENT);
    let degrees = transform.angles().map(f32::to_degrees);
    vec![
        Row::text("name", &node.name, move |level: &mut Level, name| {
            named.nodes.iter().for_each(|id| level.edit(*id, |node| node.name = name.to_owned()));
            if named.nodes.len() > 1 {
                level.number_names(&named.nodes);
            }
        }),
        Row::text("group", &node.group, move |level: &mut Level, group| {
            grouped.nodes.iter().for_each(|id| level.edit(*id, |node| node.group = group.to_owned()));
        }),
        Row::heading("Transform"),
        Row::numbers(
            "position",
            transform.translation.as_ref(),
            (Step::Add(0.1), anywhere.clone()),
            move |level: &mut Level, new| {
                // The others keep their places relative to the first.
                let (first, others) = (moved.tops[0], &moved.tops[1..]);
                let before = level.position(first);
                level.edit(first, |node| new.apply(node.transform.translation.as_mut()));
                let offset = level.position(first) - before;
                others.iter().for_each(|id| level.shift(*id, offset));
            },
        ),
        Row::numbers(
            "rotation",
            degrees.as_ref(),
            (Step::Add(5.0), -3600.0..=3600.0),
            move |level: &mut Level, new| {
                for id in &turned.tops {
                    let mut degrees = level.node(*id).transform.angles().map(f32::to_degrees);
                    new.apply(degrees.as_mut());
                    level.edit(*id, |node| node.transform.set_angles(degrees.map(f32::to_radians)));
                }
            },
        ),
        Row::numbers("scale", transform.scale.as_ref(), (Step::Grow(1e-3), anywhere), move |level: &mut Level, new| {
            scaled.tops.iter().for_each(|id| level.edit(*id, |node| new.apply(node.transform.scale.as_mut())));
        }),
    ]
}

/// A row's setter that changes each of the selection's lights.
fn each_lamp<A: ?Sized>(
    selection: &Rc<Selection>,
    change: impl Fn(&mut Lamp, &A) + 'static,
) -> impl Fn(&mut Level, &A) + 'static {
    let selection = selection.clone();
    move |level, new| {
        for id in &selection.lamps {
            level.edit(*id, |node| node.lamp.iter_mut().for_each(|lamp| change(lamp, new)));
        }
    }
}

fn lamp_rows(lamp: &Lamp, selection: &Rc<Selection>) -> Rows {
    let number = |label, values: &[f32], limits, change: fn(&mut Lamp, &Numbers)| {
        Row::numbers(label, values, limits, each_lamp(selection, change))
    };
    let set_kind = each_lamp(selection, |lamp, index: &usize| lamp.kind = LampKind::ALL[*index]);
    let kinds = LampKind::ALL.map(LampKind::name);
    let mut rows = vec![
        Row::heading("Light"),
        Row::choice("kind", &kinds, lamp.kind as usize, move |level, index| set_kind(level, &index)),
        Row::color("colour", &lamp.color, each_lamp(selection, |lamp, new: &Numbers| new.apply(&mut lamp.color))),
        number("intensity", &[lamp.intensity], (Step::Grow(0.01), 0.0..=MAX_EXTENT), |lamp, new| {
            new.set(&mut lamp.intensity)
        }),
    ];
    if matches!(lamp.kind, LampKind::Point | LampKind::Spot) {
        rows.push(number("range", &[lamp.range], (Step::Grow(0.5), 0.0..=MAX_EXTENT), |lamp, new| {
            new.set(&mut lamp.range)
        }));
    }
    if lamp.kind == LampKind::Spot {
        let [inner, outer] = lamp.cone.map(f32::to_degrees);
        rows.push(number("inner cone", &[inner], (Step::Add(1.0), 0.0..=89.0), |lamp, new| set_cone(lamp, 0, new)));
        rows.push(number("outer cone", &[outer], (Step::Add(1.0), 1.0..=89.0), |lamp, new| set_cone(lamp, 1, new)));
    }
    if lamp.kind == LampKind::Area {
        let limits = || (Step::Grow(0.01), 1e-3..=MAX_EXTENT);
        rows.push(number("width", &lamp.size[..1], limits(), |lamp, new| new.set(&mut lamp.size[0])));
        rows.push(number("height", &lamp.size[1..], limits(), |lamp, new| new.set(&mut lamp.size[1])));
    }
    rows
}

fn set_cone(lamp: &mut Lamp, index: usize, new: &Numbers) {
    let mut degrees = lamp.cone[index].to_degrees();
    new.set(&mut degrees);
    lamp.cone[index] = degrees.to_radians();
    lamp.cone[0] = lamp.cone[0].min(lamp.cone[1]);
}

/// The materials that an edit is for: the one that is shown, or with several nodes selected, all of theirs.
fn edited_materials(selection: &Selection) -> &[(MaterialIndex, usize)] {
    let slot = selection.slot.get();
    if selection.nodes.len() > 1 { &selection.materials } else { &selection.materials[slot..=slot] }
}

/// A row's setter that changes each of those materials.
fn each_surface<A: ?Sized>(
    selection: &Rc<Selection>,
    change: impl Fn(&mut Surface, &A) + 'static,
) -> impl Fn(&mut Level, &A) + 'static {
    let selection = selection.clone();
    move |level, new| {
        let edited = || edited_materials(&selection).iter().map(|(material, _)| *material);
        let defaults: HashSet<_> = edited().filter(|material| level.is_default_material(*material)).collect();
        let copies = level.split_materials(&selection.all, |material| defaults.contains(&material));
        for material in edited() {
            let material = copies.get(&material).copied().unwrap_or(material);
            level.edit_surface(material, |surface| change(surface, new));
        }
    }
}

fn surface_rows(surface: &Surface, selection: &Rc<Selection>) -> Rows {
    let number = |label, value: f32, limits, change: fn(&mut Surface, &Numbers)| {
        Row::numbers(label, &[value], limits, each_surface(selection, change))
    };
    let color = |label, color: &[f32], change: fn(&mut Surface, &Numbers)| {
        Row::color(label, color, each_surface(selection, change))
    };
    let (count, slot) = (selection.materials.len(), selection.slot.get());
    let mut rows = vec![Row::heading("Material")];
    if count > 1 && selection.nodes.len() > 1 {
        rows.push(Row::fact("editing", format!("all {count} materials")));
    } else {
        if count > 1 {
            let selection = selection.clone();
            rows.push(Row::one_of("slot", &format!("{} of {count}", slot + 1), slot, count, move |_, slot| {
                selection.slot.set(slot)
            }));
        }
        rows.push(Row::text(
            "material",
            &surface.name,
            each_surface(selection, |surface, name: &str| surface.name = name.to_owned()),
        ));
    }
    let others: usize = edited_materials(selection).iter().map(|(_, others)| others).sum();
    if others > 0 {
        let selection = selection.clone();
        rows.push(Row::action("shared", format!("with {others}: split off"), move |level: &mut Level| {
            let edited: HashSet<_> = edited_materials(&selection).iter().map(|(material, _)| *material).collect();
            level.split_materials(&selection.all, |material| edited.contains(&material));
        }));
    }
    rows.push(color("colour", &surface.color[..3], |surface, new| new.apply(&mut surface.color)));
    rows.push(number("roughness", surface.roughness, SHARE, |surface, new| new.set(&mut surface.roughness)));
    if !surface.specular_glossiness {
        rows.extend([
            number("metallic", surface.metallic, SHARE, |surface, new| new.set(&mut surface.metallic)),
            number("transmission", surface.transmission, SHARE, |surface, new| new.set(&mut surface.transmission)),
            number("IOR", surface.ior, (Step::Add(0.05), 1.0..=10.0), |surface, new| new.set(&mut surface.ior)),
        ]);
    }
    let set_mode = each_surface(selection, |surface, index: &usize| surface.alpha_mode = ALPHA_MODES[*index].0);
    let set_sides = each_surface(selection, |surface, both: &bool| surface.double_sided = *both);
    rows.extend([
        color("emissive", &surface.emissive, |surface, new| new.apply(&mut surface.emissive)),
        number("strength", surface.emissive_strength, (Step::Grow(0.1), 0.0..=MAX_EXTENT), |surface, new| {
            new.set(&mut surface.emissive_strength);
        }),
        Row::choice("alpha mode", &["opaque", "mask", "blend"], surface.alpha_mode as usize, move |level, index| {
            set_mode(level, &index)
        }),
        number("alpha", surface.color[3], SHARE, |surface, new| new.set(&mut surface.color[3])),
        Row::switch("two-sided", surface.double_sided, move |level, both| set_sides(level, &both)),
    ]);
    rows
}
