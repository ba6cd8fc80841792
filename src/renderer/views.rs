//! A renderer's views, in the order in which they are drawn.

use glam::UVec2;

use crate::assets::engine::Engine;
use crate::error::{Result, ensure};
use crate::frame::Own;
use crate::id::{Table, ViewId};
use crate::limits::MAX_VIEWS;
use crate::view::settings::RenderSettings;
use crate::view::{View, ViewState, ViewTarget};
use crate::world::Needs;

pub(super) struct Views {
    pub main: ViewId,
    pub in_order: Vec<(ViewState, Own)>,
    /// When each was added.
    ids: Table<ViewId, u64>,
    added: u64,
    engine: Engine,
}

impl Views {
    pub fn new(engine: &Engine) -> Result<Self> {
        let mut ids = Table::default();
        let main = ids.insert(0)?;
        let in_order = vec![(ViewState::new(main, View::default(), true), Own::default())];
        Ok(Self { main, in_order, ids, added: 0, engine: engine.clone() })
    }

    fn index_of(&self, id: ViewId) -> Result<usize> {
        self.ids.get(id)?;
        Ok(self.in_order.iter().position(|(state, _)| state.id == id).expect("every id has its view"))
    }

    pub fn get(&self, id: ViewId) -> Result<&ViewState> {
        Ok(&self.in_order[self.index_of(id)?].0)
    }

    pub fn get_mut(&mut self, id: ViewId) -> Result<&mut ViewState> {
        let index = self.index_of(id)?;
        Ok(&mut self.in_order[index].0)
    }

    pub fn main(&self) -> &ViewState {
        self.get(self.main).expect("the main view is never removed")
    }

    pub fn states(&mut self) -> impl Iterator<Item = &mut ViewState> {
        self.in_order.iter_mut().map(|(state, _)| state)
    }

    /// It starts with the main view's camera.
    pub fn add(&mut self, view: &View, renderer_size: UVec2) -> Result<ViewId> {
        ensure!(self.ids.len() < MAX_VIEWS, Limit, "a renderer has at most {MAX_VIEWS} views");
        self.added += 1;
        let id = self.ids.insert(self.added)?;
        let mut state = ViewState::new(id, View::default(), false);
        state.camera = self.main().camera;
        self.in_order.push((state, Own::default()));
        self.update(id, view, renderer_size).inspect_err(|_| drop(self.remove(id)))?;
        Ok(id)
    }

    pub fn update(&mut self, id: ViewId, view: &View, renderer_size: UVec2) -> Result<()> {
        let (index, view) = (self.index_of(id)?, view.checked()?);
        ensure!(
            id != self.main || !view.has_texture(),
            InvalidArgument,
            "target is a texture, and the main view's must be a rectangle"
        );
        let state = &mut self.in_order[index].0;
        fit_texture(&self.engine, state, &view, renderer_size)?;
        state.description = view;
        self.in_order.sort_unstable_by_key(|(state, _)| {
            (!state.description.has_texture(), state.description.order, self.ids.find(state.id).copied())
        });
        Ok(())
    }

    pub fn remove(&mut self, id: ViewId) -> Result<()> {
        let index = self.index_of(id)?;
        ensure!(id != self.main, InvalidArgument, "the main view cannot be removed: disable it");
        fit_texture(&self.engine, &mut self.in_order[index].0, &View::default(), UVec2::ZERO)?;
        self.in_order.remove(index);
        self.ids.remove(id).map(drop)
    }

    /// Has every view start afresh, and lets go of what features keep for them.
    pub fn forget_frames(&mut self) {
        for (state, own) in &mut self.in_order {
            state.cut();
            *own = Own::default();
        }
    }

    /// Has the textures that follow the renderer's size do so.
    pub fn fit_textures(&mut self, renderer_size: UVec2) -> Result<()> {
        let mut with_textures = self.in_order.iter_mut().filter(|(state, _)| state.description.has_texture());
        with_textures.try_for_each(|(state, _)| fit_texture(&self.engine, state, &{ state.description }, renderer_size))
    }

    /// What the views that have been planned ask of the world.
    pub fn needs(&self, settings: &RenderSettings) -> Needs {
        let shown = || self.in_order.iter().filter_map(|(state, _)| state.setup);
        let due = || self.in_order.iter().filter(|(state, _)| state.is_due).filter_map(|(state, _)| state.setup);
        Needs {
            camera: self.main().setup.or_else(|| shown().next_back()).map(|setup| setup.camera).unwrap_or_default(),
            physical: settings.physical,
            environment: shown().any(|setup| setup.settings.ibl_intensity > 0.0),
            ibl_intensity: settings.ibl_intensity,
            rays: due().any(|setup| setup.settings.traces()),
            has_history: self
                .in_order
                .iter()
                .any(|(state, _)| state.has_history() && state.setup.is_some_and(|it| it.settings.traces())),
            traced_pixels: shown()
                .filter(|setup| setup.settings.traces())
                .map(|it| u64::from(it.size.element_product()))
                .sum(),
        }
    }
}

/// Makes, resizes or destroys a view's texture, as a description needs it.
fn fit_texture(engine: &Engine, state: &mut ViewState, view: &View, renderer_size: UVec2) -> Result<()> {
    if view.has_texture() {
        let (size, is_portal) = (view.area_within(renderer_size).1, view.target == ViewTarget::Portal);
        state.texture = engine.pools().fit_view_texture(engine.gpu(), state.texture, size, is_portal)?;
    } else if !state.texture.is_none() {
        engine.pools().remove_texture(engine.gpu(), state.texture)?;
        state.texture = Default::default();
    }
    Ok(())
}

impl Drop for Views {
    fn drop(&mut self) {
        for (state, _) in &mut self.in_order {
            // If that fails, the texture stays until the engine goes.
            let _ = fit_texture(&self.engine, state, &View::default(), UVec2::ZERO);
        }
    }
}
