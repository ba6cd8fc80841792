//! Making undo steps of a level's changes, and taking them back.

use super::Level;
use super::history::Step;

impl Level {
    /// Makes one undo step of the changes since the last. Gives false if they came to nothing.
    pub fn commit(&mut self, label: &str) -> bool {
        self.keep_fresh();
        let mut step = std::mem::take(&mut self.history.open);
        step.nodes.retain(|id, node| *node != self.nodes[*id]);
        step.surfaces.retain(|id, surface| *surface != self.materials[*id].surface);
        step.look.take_if(|look| *look == self.look);
        if step.nodes.is_empty() && step.surfaces.is_empty() && step.look.is_none() {
            return false;
        }
        self.history.serials += 1;
        self.history.undone.clear();
        self.history.done.push(Step { label: label.to_owned(), serial: self.history.serials, ..step });
        true
    }

    /// As [`Self::commit`], but joins a step of the same label and targets, so that a held key is one step.
    pub fn commit_repeated(&mut self, label: &str) {
        if self.commit(label)
            && let [.., earlier, later] = &self.history.done[..]
            && earlier.label == label
            && earlier.serial != self.history.saved
            && earlier.nodes.keys().eq(later.nodes.keys())
            && earlier.surfaces.keys().eq(later.surfaces.keys())
        {
            self.history.done.pop();
            self.history.done.last_mut().expect("there were two").serial = self.history.serials;
        }
    }

    /// Takes back the changes since the last commit.
    pub fn roll_back(&mut self) {
        let mut step = std::mem::take(&mut self.history.open);
        self.swap(&mut step);
    }

    /// Gives the label of the step, if there was one.
    pub fn undo(&mut self) -> Option<&str> {
        self.roll_back();
        let mut step = self.history.done.pop()?;
        self.swap(&mut step);
        Some(&self.history.undone.push_mut(step).label)
    }

    /// Gives the label of the step, if there was one.
    pub fn redo(&mut self) -> Option<&str> {
        self.roll_back();
        let mut step = self.history.undone.pop()?;
        self.swap(&mut step);
        Some(&self.history.done.push_mut(step).label)
    }

    /// Differs for each state that commits, undo and redo lead to.
    pub(super) fn state(&self) -> u64 {
        self.history.serial()
    }

    /// Enough of a copy to save from, as of the last commit: without what a game or a grab has changed since.
    pub(super) fn committed(&self) -> Self {
        let mut copy = Self {
            path: self.path.clone(),
            on_disk: self.on_disk.clone(),
            parts: self.parts.clone(),
            nodes: self.nodes.clone(),
            links: self.links.clone(),
            tree: self.tree.clone(),
            materials: self.materials.clone(),
            skins: self.skins.clone(),
            look: self.history.open.look.as_ref().unwrap_or(&self.look).clone(),
            ..Self::default()
        };
        self.history.open.nodes.iter().for_each(|(id, node)| copy.nodes[*id].clone_from(node));
        self.history.open.surfaces.iter().for_each(|(id, surface)| copy.materials[*id].surface.clone_from(surface));
        copy
    }

    pub fn is_unsaved(&self) -> bool {
        self.history.serial() != self.history.saved
    }

    pub(super) fn mark_saved(&mut self) {
        self.history.saved = self.history.serial();
    }

    /// For a level that is in no file as it is: no undo leads back to a saved state.
    pub(super) fn mark_unsaved(&mut self) {
        self.history.saved = u64::MAX;
    }

    fn swap(&mut self, step: &mut Step) {
        let adopted: Vec<_> =
            step.nodes.iter().filter(|(id, it)| it.parent != self.nodes[**id].parent).map(|(id, _)| *id).collect();
        step.look.iter_mut().for_each(|look| std::mem::swap(look, &mut self.look));
        for (id, node) in &mut step.nodes {
            std::mem::swap(node, &mut self.nodes[*id]);
            self.note_change(*id, node);
        }
        self.adopt(&adopted);
        for (id, surface) in &mut step.surfaces {
            std::mem::swap(surface, &mut self.materials[*id].surface);
            self.changes.materials.insert(*id);
        }
    }
}
