//! A function's control flow: that it is structured, and which blocks dominate which.

use std::collections::HashMap;

use rspirv::dr::{Block, Function};
use rspirv::spirv::{Op, Word};

use super::{ids_of, valid};
use crate::error::{Result, ensure, error};

const MAX_BLOCKS: usize = 8192;
const MAX_NESTING: u32 = 128;

#[derive(Clone, Copy)]
enum Header {
    None,
    Selection { merge: usize },
    Switch { merge: usize },
    Loop { merge: usize, next: usize },
}

struct Node {
    header: Header,
    /// For a switch, the default comes first.
    targets: Vec<usize>,
}

/// Blocks are numbered in the function's order.
pub(super) struct Flow {
    numbers: HashMap<Word, usize>,
    nodes: Vec<Node>,
    pub predecessors: Vec<Vec<usize>>,
    dominators: Vec<usize>,
}

impl Flow {
    pub fn new(function: &Function) -> Result<Self> {
        let count = function.blocks.len();
        valid!(count > 0, "a function has no body");
        ensure!(count <= MAX_BLOCKS, Limit, "a function has at most {MAX_BLOCKS} blocks");
        let numbers = function.blocks.iter().filter_map(Block::label_id).zip(0..).collect();
        let mut flow =
            Self { numbers, nodes: Vec::new(), predecessors: vec![Vec::new(); count], dominators: Vec::new() };
        flow.nodes = function.blocks.iter().map(|block| flow.node(block)).collect::<Result<_>>()?;
        for (block, node) in flow.nodes.iter().enumerate() {
            for target in &node.targets {
                if flow.predecessors[*target].last() != Some(&block) {
                    flow.predecessors[*target].push(block);
                }
            }
        }
        let mut walk = Walk { nodes: &flow.nodes, is_taken: vec![false; count] };
        walk.enter(0, Exits::default())?;
        valid!(flow.predecessors[0].is_empty(), "a branch leads to a function's first block");
        valid!(walk.is_taken.iter().all(|it| *it), "a block belongs to no construct");
        flow.dominators = flow.find_dominators();
        valid!((1..count).all(|block| flow.dominators[block] < block), "a block comes before its dominator");
        Ok(flow)
    }

    pub fn number(&self, label: Word) -> Result<usize> {
        self.numbers
            .get(&label)
            .copied()
            .ok_or_else(|| error!(InvalidData, "id {label} is not a block of this function"))
    }

    /// Whether every way to `block` leads through `first`.
    pub fn dominates(&self, first: usize, mut block: usize) -> bool {
        while block > first {
            block = self.dominators[block];
        }
        block == first
    }

    fn node(&self, block: &Block) -> Result<Node> {
        let (last, rest) = block.instructions.split_last().expect("the parser ends a block at its terminator");
        let op = last.class.opcode;
        let labels = ids_of(last).skip(usize::from(op != Op::Branch));
        let targets = labels.map(|label| self.number(label)).collect::<Result<_>>()?;
        let Some(merge) = rest.last().filter(|it| matches!(it.class.opcode, Op::SelectionMerge | Op::LoopMerge)) else {
            valid!(op != Op::Switch, "a switch has no merge block");
            return Ok(Node { header: Header::None, targets });
        };
        let header = match (&ids_of(merge).map(|label| self.number(label)).collect::<Result<Vec<_>>>()?[..], op) {
            (&[merge], Op::BranchConditional) => Header::Selection { merge },
            (&[merge], Op::Switch) => Header::Switch { merge },
            (&[merge, next], Op::Branch | Op::BranchConditional) => Header::Loop { merge, next },
            _ => return Err(error!(InvalidData, "a merge instruction is followed by Op{}", last.class.opname)),
        };
        Ok(Node { header, targets })
    }

    /// The immediate dominator of each block. A merge or continue block that
    /// nothing reaches counts as reached from its header.
    fn find_dominators(&self) -> Vec<usize> {
        let count = self.nodes.len();
        let mut is_live = vec![false; count];
        postorder(&self.nodes.iter().map(|node| node.targets.clone()).collect::<Vec<_>>())
            .iter()
            .for_each(|it| is_live[*it] = true);
        let edges_of = |(block, node): (usize, &Node)| {
            let declared = match node.header {
                Header::None => vec![],
                Header::Selection { merge } | Header::Switch { merge } => vec![merge],
                Header::Loop { merge, next } => vec![merge, next],
            };
            let taken = node.targets.iter().copied().filter(|target| is_live[block] || !is_live[*target]);
            taken.chain(declared.into_iter().filter(|target| !is_live[*target])).collect()
        };
        let edges: Vec<Vec<_>> = self.nodes.iter().enumerate().map(edges_of).collect();
        let (order, mut rank) = (postorder(&edges), vec![0; count]);
        order.iter().enumerate().for_each(|(index, block)| rank[*block] = index);

        // Structured flow is reducible, so one pass over the edges that lead forward is enough.
        let mut dominators = vec![usize::MAX; count];
        for &block in order.iter().rev() {
            for &target in edges[block].iter().filter(|target| rank[**target] < rank[block]) {
                let (mut a, mut b) = (block, if dominators[target] == usize::MAX { block } else { dominators[target] });
                while a != b {
                    if rank[a] < rank[b] { a = dominators[a] } else { b = dominators[b] }
                }
                dominators[target] = a;
            }
        }
        dominators
    }
}

/// The blocks that can be reached from the first, each after all that a search finds from it.
fn postorder(edges: &[Vec<usize>]) -> Vec<usize> {
    let (mut order, mut is_seen, mut path) = (Vec::new(), vec![false; edges.len()], vec![(0, edges[0].iter())]);
    is_seen[0] = true;
    while let Some((block, targets)) = path.last_mut() {
        match targets.find(|target| !std::mem::replace(&mut is_seen[**target], true)) {
            Some(&target) => path.push((target, edges[target].iter())),
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order
}

/// Where a branch may leave the construct that is being walked.
#[derive(Clone, Copy, Default)]
struct Exits<'a> {
    selection: Option<usize>,
    switch: Option<usize>,
    /// A loop's merge and continue blocks.
    of_loop: Option<[usize; 2]>,
    /// The cases to fall into, sorted. Only a case's outermost level has them.
    cases: &'a [usize],
    /// A loop's header and merge block. Only the outermost level of its continue construct has them.
    back: Option<[usize; 2]>,
    /// Within a continue construct, which must reach its end.
    is_continuing: bool,
    nesting: u32,
}

/// Takes every block once, construct by construct, as a parser of the source would.
struct Walk<'a> {
    nodes: &'a [Node],
    is_taken: Vec<bool>,
}

impl Walk<'_> {
    fn take(&mut self, block: usize) -> Result<()> {
        valid!(!std::mem::replace(&mut self.is_taken[block], true), "its control flow is not structured");
        Ok(())
    }

    fn enter(&mut self, block: usize, exits: Exits) -> Result<Option<usize>> {
        self.take(block)?;
        self.sequence(block, exits)
    }

    /// Walks on from a block that has been taken. Returns the case that the sequence falls into, if any.
    fn sequence(&mut self, mut block: usize, exits: Exits) -> Result<Option<usize>> {
        ensure!(exits.nesting < MAX_NESTING, Limit, "control flow nests at most {MAX_NESTING} deep");
        let inner = Exits { selection: None, cases: &[], back: None, nesting: exits.nesting + 1, ..exits };
        loop {
            let Node { header, targets } = &self.nodes[block];
            block = match *header {
                Header::None => {
                    valid!(
                        !exits.is_continuing || !targets.is_empty(),
                        "a loop's continue construct does not return to it"
                    );
                    if let Some(back) = exits.back.filter(|[header, _]| targets.contains(header)) {
                        valid!(
                            targets.iter().all(|target| back.contains(target)),
                            "a loop's last block leads elsewhere"
                        );
                        return Ok(None);
                    }
                    match only_way_on(targets, &exits)? {
                        Some(next) if exits.cases.binary_search(&next).is_err() => {
                            self.take(next)?;
                            next
                        }
                        case => return Ok(case),
                    }
                }
                Header::Selection { merge } => {
                    self.take(merge)?;
                    let inner = Exits { selection: Some(merge), ..inner };
                    valid!(targets[0] != targets[1] || inner.has(targets[0]), "both ways of a selection are one");
                    for target in targets.iter().filter(|target| !inner.has(**target)) {
                        self.enter(*target, inner)?;
                    }
                    merge
                }
                Header::Switch { merge } => {
                    self.take(merge)?;
                    self.switch(targets, merge, inner)?;
                    merge
                }
                Header::Loop { merge, next } if next == block => {
                    self.take(merge)?;
                    let is_plain =
                        targets.contains(&block) && targets.iter().all(|target| [block, merge].contains(target));
                    valid!(is_plain, "a loop of one block leads elsewhere");
                    merge
                }
                Header::Loop { merge, next } => {
                    self.take(merge)?;
                    self.take(next)?;
                    let body = Exits { switch: None, of_loop: Some([merge, next]), ..inner };
                    if let Some(first) = only_way_on(targets, &body)? {
                        self.enter(first, body)?;
                    }
                    self.sequence(
                        next,
                        Exits { of_loop: None, back: Some([block, merge]), is_continuing: true, ..body },
                    )?;
                    merge
                }
            };
        }
    }

    fn switch(&mut self, targets: &[usize], merge: usize, exits: Exits) -> Result<()> {
        let mut cases: Vec<_> = targets.iter().copied().filter(|target| *target != merge).collect();
        cases.sort_unstable();
        cases.dedup();
        cases.iter().try_for_each(|case| self.take(*case))?;
        let mut falls = HashMap::new();
        for &case in &cases {
            if let Some(into) = self.sequence(case, Exits { switch: Some(merge), cases: &cases, ..exits })? {
                valid!(into != case && !falls.values().any(|other| *other == into), "two cases fall into one");
                falls.insert(case, into);
            }
        }
        // A case falls into the one that is listed next. The default has no place in that list.
        let (default, mut listed) = (targets[0], targets[1..].to_vec());
        listed.dedup();
        let is_listed = listed.contains(&default);
        for (index, case) in listed.iter().enumerate() {
            let into = falls
                .get(case)
                .and_then(|into| if *into == default && !is_listed { falls.get(into) } else { Some(into) });
            valid!(into.is_none() || into == listed.get(index + 1), "a case falls into one that does not follow it");
        }
        Ok(())
    }
}

impl Exits<'_> {
    fn has(&self, block: usize) -> bool {
        [self.selection, self.switch].contains(&Some(block)) || self.of_loop.is_some_and(|exits| exits.contains(&block))
    }
}

/// Without a selection's merge block, all of a branch's targets but one must leave the construct.
fn only_way_on(targets: &[usize], exits: &Exits) -> Result<Option<usize>> {
    let mut staying = targets.iter().copied().filter(|target| !exits.has(*target));
    let next = staying.next();
    valid!(staying.next().is_none(), "a conditional branch has no merge block");
    Ok(next)
}
