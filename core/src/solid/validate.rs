//! Validates a set from untrusted bytes.

use super::form::{Form, MAX_SOLIDS};
use super::layout::Sections;
use super::record::{self, StoredSolid};
use super::view::SetRef;
use crate::geometry::Aabb;
use crate::tree::{self, TreeError};
use hitscan_kernels::{Child, Node};

/// What some solids add up to, in any order.
#[derive(PartialEq)]
struct Totals {
    solids: usize,
    unbounded: usize,
    bounds: Aabb,
    /// The sum of a hash of each one's line, which catches a solid that is listed in place of another.
    lines: u32,
    /// How many lines they take. Stopping when that exceeds the set's lines keeps the time linear.
    size: usize,
}

impl Totals {
    const NONE: Totals = Totals { solids: 0, unbounded: 0, bounds: Aabb::EMPTY, lines: 0, size: 0 };

    /// Adds the solid at `line` if it is valid, and returns its box if it has one.
    fn add(&mut self, records: &[record::Record], line: u32) -> Option<Option<Aabb>> {
        let form = StoredSolid::at(records, line)?.form()?;
        self.size =
            Some(self.size + record::lines_of(&form)).filter(|&size| size <= records.len())?;
        if let Form::Hull(placed) = form {
            placed.hull.validate().ok()?;
        }
        let bounds = form.checked_bounds().ok()?;
        self.solids += 1;
        self.unbounded += usize::from(bounds.is_none());
        self.bounds = self.bounds.union(bounds.unwrap_or(Aabb::EMPTY));
        self.lines = self.lines.wrapping_add(line.wrapping_mul(0x9e37_79b1).rotate_left(13));
        Some(bounds)
    }
}

impl SetRef<'_> {
    /// Checks all that queries rely on: that each solid is valid and is in one tree or the list, the
    /// trees' shapes, boxes and masks, and the bound on the stack. Returns the most entries of the
    /// stack that a query can need.
    ///
    /// # Errors
    /// Only if the memory has been damaged: every way to get a set gives a valid one.
    pub fn validate(&self) -> Result<usize, TreeError> {
        let Sections { trees, records, listed } = self.header.sections(self.lines);
        let (mut reached, mut deepest) = (Totals::NONE, 0);
        for nodes in trees {
            let leaf_bounds = |line, _| Some(reached.add(records, line)??.padded());
            deepest = deepest.max(tree::validate(nodes, |_, _| true, leaf_bounds)?);
            check_masks(nodes, records)?;
        }
        for &line in listed {
            reached.add(records, line).ok_or(TreeError::Totals)?;
        }

        let (mut stored, mut line) = (Totals::NONE, 0);
        for solid in self.solids().take(MAX_SOLIDS) {
            stored.add(records, line).ok_or(TreeError::Totals)?;
            line += record::lines_of(&solid.form) as u32;
        }
        let stated = Totals {
            solids: self.solid_count(),
            unbounded: self.header.unbounded as usize,
            bounds: self.finite_bounds(),
            ..stored
        };
        let adds_up = reached == stored && stored == stated && line == self.header.records;
        if adds_up { Ok(deepest) } else { Err(TreeError::Totals) }
    }
}

/// Checks that each slot of a valid tree holds the union of the masks below it.
fn check_masks(nodes: &[Node<8>], records: &[record::Record]) -> Result<(), TreeError> {
    let below = |child: Child| match child {
        Child::NONE => 0,
        _ if child.is_leaf() => records[child.value() as usize].mask,
        _ => nodes[child.index()].spare.iter().fold(0, |union, mask| union | mask),
    };
    match nodes.iter().position(|node| node.children.map(below) != node.spare) {
        Some(node) => Err(TreeError::Leaf { node }),
        None => Ok(()),
    }
}
