//! Trees that the host builds, against a list of parents from which every answer is worked out anew.

use std::collections::{BTreeMap, BTreeSet};

use fra::glam::{Mat4, Quat, Vec3};
use fra::{NodeTree, Status};
use serde_json::json;

use super::file::{File, assert_near, origin};

struct Plain {
    parent: Option<usize>,
    /// When it got that parent.
    since: usize,
    local: Mat4,
    visible: bool,
    flags: u8,
}

type Inherited = (Mat4, bool, u8);

#[derive(Default)]
struct Oracle(BTreeMap<usize, Plain>);

impl Oracle {
    fn inherited(&self, node: usize) -> Inherited {
        let own = &self.0[&node];
        let (world, seen, flags) = own.parent.map_or((Mat4::IDENTITY, true, u8::MAX), |it| self.inherited(it));
        (world * own.local, seen && own.visible, flags & own.flags)
    }

    fn is_within(&self, node: Option<usize>, top: usize) -> bool {
        node.is_some_and(|node| node == top || self.is_within(self.0[&node].parent, top))
    }

    fn children(&self, parent: Option<usize>) -> Vec<usize> {
        let mut children: Vec<_> = self.0.keys().copied().filter(|node| self.0[node].parent == parent).collect();
        children.sort_by_key(|node| self.0[node].since);
        children
    }

    #[track_caller]
    fn check(&self, tree: &NodeTree, node: usize) {
        let (own, (world, seen, flags)) = (&self.0[&node], self.inherited(node));
        assert!(tree.world_transform(node).unwrap().abs_diff_eq(world, 1e-4));
        assert_eq!((tree.is_seen(node).unwrap(), tree.inherited_flags(node).unwrap()), (seen, flags));
        assert_eq!((tree.is_visible(node).unwrap(), tree.flags(node).unwrap()), (own.visible, own.flags));
        assert_eq!((tree.parent(node).unwrap(), tree.transform(node).unwrap()), (own.parent, own.local));
        assert_eq!(Vec::from_iter(tree.children(Some(node)).unwrap()), self.children(Some(node)));
    }
}

#[test]
fn edits_and_questions_in_any_order_agree_with_climbing_to_the_root() {
    let (mut tree, mut oracle, mut random) = (NodeTree::new(), Oracle::default(), fastrand::Rng::with_seed(16));
    // What a host that follows the changes believes.
    let mut known = BTreeMap::<usize, Inherited>::new();
    for step in 0..30_000 {
        let [node, other] = [(); 2].map(|()| random.choice(oracle.0.keys().copied()));
        let parent = other.filter(|_| random.u8(..8) > 0);
        let local = Mat4::from_rotation_translation(Quat::from_rotation_y(random.f32()), Vec3::splat(random.f32()));
        match (random.u8(..20), node) {
            (_, None) | (0..3, _) => {
                let new = tree.add(local, parent).unwrap();
                assert!(
                    oracle.0.insert(new, Plain { parent, since: step, local, visible: true, flags: 255 }).is_none()
                );
                assert!(new <= 64, "indices are used again");
                known.insert(new, oracle.inherited(new));
            }
            (3..6, Some(node)) if oracle.is_within(parent, node) => assert!(tree.set_parent(node, parent).is_err()),
            (3..6, Some(node)) => {
                tree.set_parent(node, parent).unwrap();
                oracle.0.entry(node).and_modify(|it| (it.parent, it.since) = (parent, step));
            }
            (6..9, Some(node)) => {
                tree.set_transform(node, local).unwrap();
                oracle.0.entry(node).and_modify(|it| it.local = local);
            }
            (9..15, Some(node)) => {
                let (visible, flags) = (random.u8(..4) > 0, random.u8(..) | random.u8(..));
                tree.set_visible(node, visible).and_then(|()| tree.set_flags(node, flags)).unwrap();
                oracle.0.entry(node).and_modify(|it| (it.visible, it.flags) = (visible, flags));
            }
            (15..19, Some(node)) => oracle.check(&tree, node),
            _ => {
                let changes: Vec<_> = tree.take_changes().collect();
                assert_eq!(BTreeSet::from_iter(&changes).len(), changes.len());
                known.extend(changes.into_iter().map(|node| (node, oracle.inherited(node))));
                assert!(oracle.0.keys().all(|node| known[node] == oracle.inherited(*node)), "step {step}");
                assert_eq!(Vec::from_iter(tree.children(None).unwrap()), oracle.children(None));
            }
        }
        if let Some(top) = node.filter(|_| oracle.0.len() > 64 || random.u8(..100) == 0) {
            tree.remove(top).unwrap();
            let gone: Vec<_> = oracle.0.keys().copied().filter(|node| oracle.is_within(Some(*node), top)).collect();
            for node in gone {
                assert_eq!(tree.parent(node).unwrap_err().status(), Status::InvalidArgument);
                oracle.0.remove(&node);
            }
        }
    }
}

#[test]
fn a_change_lists_only_the_nodes_that_it_reaches() {
    let mut tree = NodeTree::new();
    for parent in [None, Some(0), Some(1), None] {
        tree.add(Mat4::IDENTITY, parent).unwrap();
    }
    let mut after = |change: fn(&mut NodeTree) -> fra::Result<()>| {
        change(&mut tree).unwrap();
        Vec::from_iter(tree.take_changes())
    };
    assert_eq!(after(|tree| tree.set_transform(0, Mat4::IDENTITY)), [0; 0]);
    assert_eq!(after(|tree| tree.set_transform(1, Mat4::from_rotation_x(1.0))), [1, 2]);
    assert_eq!(after(|tree| tree.set_visible(1, false)), [1, 2]);
    assert_eq!(after(|tree| tree.set_visible(2, false)), [0; 0]);
    assert_eq!(after(|tree| tree.set_visible(0, false)), [0]);
}

#[test]
fn a_models_nodes_keep_their_order_and_stand_where_a_placement_has_them() {
    let mut file = File::triangle();
    let shear = [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1];
    file.set("nodes", json!([{"mesh": 0, "translation": [0, 1, 0]}, {}, {"children": [3, 0], "matrix": shear}, {}]));
    file.set("scenes", json!([{"nodes": [2]}, {"nodes": [1]}]));
    let (_scene, placement) = file.place();

    let mut tree = NodeTree::new();
    let holder = tree.add(Mat4::IDENTITY, None).unwrap();
    assert_eq!(tree.add_model(placement.model(), Some(holder)).unwrap(), 1);
    assert_eq!(Vec::from_iter(tree.children(Some(holder)).unwrap()), [3, 2]);
    assert_eq!(Vec::from_iter(tree.children(Some(3)).unwrap()), [4, 1]);
    assert_eq!([1, 2].map(|node| tree.is_seen(node).unwrap()), [true, false]);
    assert_eq!(tree.world_transform(1).unwrap(), placement.node_world_transform(0).unwrap());
    assert_near(origin(tree.world_transform(1).unwrap()), [1.0, 1.0, 5.0]);
}

#[test]
fn a_chain_may_be_of_any_length() {
    let (mut tree, step) = (NodeTree::new(), Mat4::from_translation(Vec3::X));
    let last = (0..200_000).fold(None, |parent, _| Some(tree.add(Mat4::IDENTITY, parent).unwrap())).unwrap();
    (0..=last).rev().for_each(|node| tree.set_transform(node, step).unwrap());
    assert_near(origin(tree.world_transform(last).unwrap()), [200_000.0, 0.0, 0.0]);
    tree.remove(0).unwrap();
    assert!(tree.parent(last).is_err() && tree.take_changes().len() == 0);
}
