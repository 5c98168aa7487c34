//! A terrain's list of edits, sorted into the octree so that a chunk looks only at those near it.

use hitscan_core::contour::{ChunkKey, Edit, Grid, Piece};
use std::collections::HashMap;

#[derive(Debug)]
pub(super) struct EditList {
    grid: Grid,
    edits: Vec<Edit>,
    /// The indices, rising, of the edits near a node. If a node is here then so is its parent.
    near: HashMap<ChunkKey, Vec<usize>>,
}

impl EditList {
    pub fn new(grid: Grid) -> Self {
        Self { grid, edits: Vec::new(), near: HashMap::new() }
    }

    pub fn as_slice(&self) -> &[Edit] {
        &self.edits
    }

    pub fn push(&mut self, edit: Edit) {
        let index = self.edits.len();
        self.edits.push(edit);
        self.each_list_near(&edit, |list| list.push(index));
    }

    pub fn pop(&mut self) -> Option<Edit> {
        let edit = self.edits.pop()?;
        self.each_list_near(&edit, |list| list.truncate(list.len() - 1));
        Some(edit)
    }

    /// Makes ready to say which edits touch the pieces of `node`.
    pub fn prepare(&mut self, node: ChunkKey) {
        if self.edits.is_empty() || self.near.contains_key(&node) {
            return;
        }
        let mut list = match node.parent() {
            Some(parent) => {
                self.prepare(parent);
                self.near[&parent].clone()
            }
            None => (0..self.edits.len()).collect(),
        };
        list.retain(|&index| self.edits[index].is_near(&self.grid, node));
        list.shrink_to_fit();
        self.near.insert(node, list);
    }

    /// The edits that touch a piece whose chunk has been prepared, in order.
    pub fn touching(&self, piece: &Piece) -> Vec<Edit> {
        let near = self.near.get(&piece.chunk()).into_iter().flatten();
        near.map(|&index| self.edits[index])
            .filter(|edit| edit.touches(&self.grid, piece))
            .collect()
    }

    /// Forgets the lists of the children of each node that is not `split`.
    pub fn prune(&mut self, split: impl Fn(ChunkKey) -> bool) {
        self.near.retain(|node, _| node.parent().is_none_or(&split));
    }

    fn each_list_near(&mut self, edit: &Edit, change: impl Fn(&mut Vec<usize>)) {
        let mut nodes = vec![ChunkKey::ROOT];
        while let Some(node) = nodes.pop() {
            if let Some(list) = self.near.get_mut(&node).filter(|_| edit.is_near(&self.grid, node))
            {
                change(list);
                nodes.extend(node.children());
            }
        }
    }
}
