//! Which lights a placement has in each renderer, so that neither has to search for the other.

use std::sync::{Arc, Weak};

use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};

use crate::id::LightId;

/// A renderer's lights whose placements have been removed, on any thread. Its address tells renderers apart.
#[derive(Default)]
pub(crate) struct OrphanedLights(Arc<Mutex<Vec<LightId>>>);

impl OrphanedLights {
    pub fn take(&self) -> Vec<LightId> {
        std::mem::take(&mut self.0.lock())
    }
}

struct InRenderer {
    orphans: Weak<Mutex<Vec<LightId>>>,
    /// Those of the model in their order, as far as they have fitted. None until the first sync has succeeded.
    ids: Option<Vec<LightId>>,
}

#[derive(Default)]
pub(crate) struct SyncedLights(Mutex<Vec<InRenderer>>);

impl SyncedLights {
    /// The ids in the renderer that owns `orphans`.
    pub fn ids_in(&self, orphans: &OrphanedLights) -> MappedMutexGuard<'_, Option<Vec<LightId>>> {
        MutexGuard::map(self.0.lock(), |renderers| {
            renderers.retain(|it| it.orphans.strong_count() > 0);
            let known = renderers.iter().position(|it| it.orphans.as_ptr() == Arc::as_ptr(&orphans.0));
            match known {
                Some(index) => &mut renderers[index].ids,
                None => &mut renderers.push_mut(InRenderer { orphans: Arc::downgrade(&orphans.0), ids: None }).ids,
            }
        })
    }

    /// Tells each renderer to drop the lights.
    pub(super) fn orphan(&mut self) {
        for InRenderer { orphans, ids } in self.0.get_mut().drain(..) {
            if let Some(orphans) = orphans.upgrade() {
                orphans.lock().extend(ids.into_iter().flatten());
            }
        }
    }
}
