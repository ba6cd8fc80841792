//! Finds a model's nodes, cameras and clips by their names.

use super::Model;

impl Model {
    /// The first node with this name, preferring those of the scene.
    pub fn find_node(&self, name: &str) -> Option<usize> {
        let names = |in_scene: bool| {
            let nodes = self.nodes().iter().enumerate().filter(move |(_, node)| node.in_scene() == in_scene);
            nodes.map(|(index, node)| (index, node.name()))
        };
        self.0.names.nodes.get_or_init(|| names(true).chain(names(false)).collect()).find(name)
    }

    /// The first of [`Model::cameras`] that has this name, or else whose node has it.
    pub fn find_camera(&self, name: &str) -> Option<usize> {
        let own = self.cameras().iter().map(|camera| camera.name()).enumerate();
        let of_nodes = self.cameras().iter().map(|camera| self.nodes()[camera.node].name()).enumerate();
        self.0.names.cameras.get_or_init(|| own.chain(of_nodes).collect()).find(name)
    }

    /// The first clip with this name.
    pub fn find_clip(&self, name: &str) -> Option<usize> {
        self.0.names.clips.get_or_init(|| self.clips().iter().map(|clip| clip.name()).enumerate().collect()).find(name)
    }
}
