//! Keeps a renderer's emitters, decals and fog volumes in step with a level's components.

use std::collections::BTreeMap;

use anyhow::Result;
use fra::glam::{Mat4, Vec3};
use fra::{
    Decal, DecalId, Emitter, EmitterId, EmitterShape, FogVolume, FogVolumeId, Material, MaterialId, ParticleKey,
    Renderer,
};

use super::component::{Component, Components, Values};
use super::{Level, Serial};
use crate::assets::Assets;
use crate::terminal;

#[derive(Default)]
struct Shown {
    /// What the rest is of: components, where they are, whether they show, and the assets' revision.
    source: Option<(Components, Mat4, bool, u64)>,
    emitter: Option<EmitterId>,
    decal: Option<(DecalId, MaterialId)>,
    fog: Option<FogVolumeId>,
    has_warned: bool,
}

#[derive(Default)]
pub struct Effects(BTreeMap<Serial, Shown>);

impl Effects {
    pub fn sync(&mut self, level: &Level, assets: &mut Assets, renderer: &mut Renderer) -> Result<()> {
        let is_effect = |it: &Components| {
            [Component::Emitter, Component::Decal, Component::Fog].into_iter().any(|kind| it.has(kind))
        };
        let is_gone = |serial: &Serial, _: &mut Shown| {
            level.by_serial(*serial).is_none_or(|id| !is_effect(&level.nodes[id].components))
        };
        self.0.extract_if(.., is_gone).try_for_each(|(_, mut shown)| shown.clear(renderer))?;
        for (id, components) in level.with_components().filter(|(_, it)| is_effect(it)) {
            let (placed, shown) = (level.placed(id), self.0.entry(level.links[id].serial).or_default());
            let source = Some((components.clone(), placed.world.into(), placed.visible, assets.revision));
            if shown.source == source {
                continue;
            }
            shown.source = source;
            if let Err(error) = shown.update(components, placed.world.into(), placed.visible, assets, renderer)
                && !std::mem::replace(&mut shown.has_warned, true)
            {
                terminal::report("warning", &format!("{}: {error:#}", level.label(id)));
            }
        }
        Ok(())
    }

    /// Takes all of them out of the renderer, before it shows another level.
    pub fn clear(&mut self, renderer: &mut Renderer) -> Result<()> {
        std::mem::take(&mut self.0).values_mut().try_for_each(|shown| shown.clear(renderer))
    }

    pub fn emitter(&self, object: Serial) -> Option<EmitterId> {
        self.0.get(&object)?.emitter
    }
}

impl Shown {
    fn clear(&mut self, renderer: &mut Renderer) -> Result<()> {
        self.remove_all_but(&Components::default(), false, renderer)
    }

    /// A hidden emitter stays, so that its particles fly on.
    fn remove_all_but(&mut self, kept: &Components, is_visible: bool, renderer: &mut Renderer) -> Result<()> {
        self.emitter.take_if(|_| !kept.has(Component::Emitter)).map(|id| renderer.remove_emitter(id)).transpose()?;
        self.fog
            .take_if(|_| !kept.has(Component::Fog) || !is_visible)
            .map(|id| renderer.remove_fog_volume(id))
            .transpose()?;
        if let Some((decal, material)) = self.decal.take_if(|_| !kept.has(Component::Decal) || !is_visible) {
            renderer.remove_decal(decal)?;
            renderer.engine().destroy_material(material)?;
        }
        Ok(())
    }

    fn update(
        &mut self,
        components: &Components,
        world: Mat4,
        is_visible: bool,
        assets: &mut Assets,
        renderer: &mut Renderer,
    ) -> Result<()> {
        self.remove_all_but(components, is_visible, renderer)?;
        let transform = world.to_cols_array();
        if let Some(it) = components.get(Component::Fog).filter(|_| is_visible) {
            let (color, [density, softness, glow]) =
                (it.numbers("color"), ["density", "softness", "glow"].map(|name| it.number(name)));
            let emission = color.map(|channel| channel * glow);
            let fog = FogVolume {
                transform,
                density,
                color,
                emission,
                softness,
                is_round: it.is_on("round"),
                ..Default::default()
            };
            match self.fog {
                Some(id) => renderer.update_fog_volume(id, &fog)?,
                None => self.fog = Some(renderer.add_fog_volume(&fog)?),
            }
        }
        if let Some(it) = components.get(Component::Decal).filter(|_| is_visible) {
            self.update_decal(it, transform, assets, renderer)?;
        }
        let Some(it) = components.get(Component::Emitter) else { return Ok(()) };
        let rate = if is_visible { it.number("rate") } else { 0.0 };
        let emitter = Emitter { transform, rate, texture: assets.picture(&it.text("texture"))?, ..emitter_of(it) };
        let id = match self.emitter {
            Some(id) => renderer.update_emitter(id, &emitter).map(|()| id)?,
            None => renderer.add_emitter(&emitter)?,
        };
        let last =
            ParticleKey { age: 1.0, width: it.number("growth"), color: [1.0, 1.0, 1.0, 0.0], ..Default::default() };
        Ok(renderer.set_emitter_curve(*self.emitter.insert(id), &[ParticleKey::default(), last])?)
    }

    fn update_decal(
        &mut self,
        it: Values,
        transform: [f32; 16],
        assets: &mut Assets,
        renderer: &mut Renderer,
    ) -> Result<()> {
        let (color, texture) = (Vec3::from(it.numbers("color")), assets.picture(&it.text("texture"))?.into());
        let material = Material {
            base_color: color.extend(it.number("opacity")).into(),
            emissive: (color * it.number("glow")).into(),
            roughness: it.number("roughness"),
            metallic: 0.0,
            base_color_texture: texture,
            emissive_texture: texture,
            ..Default::default()
        };
        let (engine, decal) =
            (renderer.engine().clone(), |material| Decal { material, transform, ..Default::default() });
        if let Some((id, own)) = self.decal {
            engine.update_material(own, &material)?;
            return Ok(renderer.update_decal(id, &decal(own))?);
        }
        let own = engine.create_material(&material)?;
        self.decal = Some((renderer.add_decal(&decal(own)).inspect_err(|_| drop(engine.destroy_material(own)))?, own));
        Ok(())
    }
}

/// With a glow, particles give light of their own, and otherwise they are lit.
fn emitter_of(it: Values) -> Emitter {
    let (glow, [columns, rows]) = (it.number("glow"), it.numbers("flipbook"));
    let pair = |name| {
        let [first, second] = it.numbers(name);
        [first.min(second), first.max(second)]
    };
    Emitter {
        shape: match it.text("shape").as_str() {
            "ball" => EmitterShape::Ball,
            "box" => EmitterShape::Box,
            "disc" => EmitterShape::Disc,
            _ => EmitterShape::Point,
        },
        lifetime: pair("lifetime"),
        speed: pair("speed"),
        width: pair("width"),
        spread: it.number("spread"),
        gravity: it.numbers("gravity"),
        drag: it.number("drag"),
        turbulence: it.number("turbulence"),
        stretch: it.number("stretch"),
        warm_up: it.number("warm_up"),
        color: (Vec3::from(it.numbers("color")) * if glow > 0.0 { glow } else { 1.0 })
            .extend(it.number("opacity"))
            .into(),
        additive: glow > 0.0,
        lit: glow == 0.0,
        bounces: it.is_on("bounces"),
        flipbook_columns: columns as u32,
        flipbook_rows: rows as u32,
        ..Default::default()
    }
}
