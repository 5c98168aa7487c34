//! From a hierarchy of nodes to one set.

use std::fmt;
use std::ops::ControlFlow;

use super::labels::LabelLists;
use super::list::SolidList;
use super::place::{Room, place};
use super::set::scratch_for;
use super::{Builder, MAX_SOLIDS, Node, OptimizeError, Solid, SolidError, SolidSet};
use crate::Axis;
use crate::load::placement::Placement;

/// The fractions of the time by which the solids have been placed, and sorted.
const PLACED: f32 = 0.5;
const SORTED: f32 = 0.75;

/// How many times progress is reported while placing.
const REPORTS: usize = 100;

/// Turns a hierarchy of [`Node`]s into a [`SolidSet`], with options.
///
/// Nodes are numbered depth first from 0, and a hit's `part` is the number of its node. A solid with
/// no id gets its place among all the solids, in that order.
#[derive(Clone, Copy)]
#[must_use]
pub struct Optimizer<'a> {
    builder: Builder,
    keep_names: bool,
    keep_tags: bool,
    collide_visible: bool,
    progress: Option<&'a dyn Fn(f32) -> ControlFlow<()>>,
}

/// A node, in depth-first order.
struct Visited<'a> {
    node: &'a Node,
    parent: u32,
}

impl<'a> Optimizer<'a> {
    /// One that keeps names and tags, and leaves visible geometry out.
    pub fn new() -> Self {
        let builder = Builder::new();
        Self { builder, keep_names: true, keep_tags: true, collide_visible: false, progress: None }
    }

    /// Whether the set holds the nodes' names.
    pub fn keep_names(self, keep_names: bool) -> Self {
        Self { keep_names, ..self }
    }

    /// Whether the set holds the nodes' tags.
    pub fn keep_tags(self, keep_tags: bool) -> Self {
        Self { keep_tags, ..self }
    }

    /// Whether each visible triangle becomes a solid, after its node's own.
    pub fn collide_visible(self, collide_visible: bool) -> Self {
        Self { collide_visible, ..self }
    }

    /// See [`Builder::ignore_axis`].
    pub fn ignore_axis(self, axis: Axis) -> Self {
        Self { builder: self.builder.ignore_axis(axis), ..self }
    }

    /// Calls `progress` with the fraction done: rising, about a hundred times, and last with 1 if
    /// the work succeeds. Before that, it can cancel the work by returning `Break`.
    pub fn progress(self, progress: &'a dyn Fn(f32) -> ControlFlow<()>) -> Self {
        Self { progress: Some(progress), ..self }
    }

    /// Moves every solid under `root` into one frame, and builds the set.
    ///
    /// # Errors
    /// If a solid is unsound or cannot take its transform, which names its node, or on cancelling.
    pub fn optimize(&self, root: &Node) -> Result<SolidSet, OptimizeError> {
        let (nodes, total) = self.depth_first(root)?;
        let (mut placed, labels) = self.gather(&nodes, total)?;
        let solids = placed.take();

        self.report(PLACED)?;
        let scratch = &mut scratch_for(solids.len());
        let plan = self.builder.plan(&solids, scratch).map_err(|error| match error {
            SolidError::BadSolid { solid, flaw, .. } => {
                let node = solids[solid].part;
                let solid = solid - solids.partition_point(|other| other.part < node);
                OptimizeError::BadSolid { node, path: path(&nodes, node), solid, flaw }
            }
            _ => OptimizeError::TooLarge,
        })?;
        self.report(SORTED)?;
        let set = SolidSet::from_plan(&plan, labels);
        _ = self.report(1.0);
        Ok(set)
    }

    fn report(&self, done: f32) -> Result<(), OptimizeError> {
        let cancels = self.progress.is_some_and(|progress| progress(done).is_break());
        if cancels { Err(OptimizeError::Cancelled) } else { Ok(()) }
    }

    /// The triangles of a node that are to collide.
    fn visible<'n>(&self, node: &'n Node) -> impl Iterator<Item = &'n [[[f32; 3]; 3]]> + use<'n> {
        let meshes = if self.collide_visible { &node.visible[..] } else { &[] };
        meshes.iter().map(|mesh| &mesh[..])
    }

    /// The nodes, and how many solids they come to.
    fn depth_first<'n>(&self, root: &'n Node) -> Result<(Vec<Visited<'n>>, usize), OptimizeError> {
        let (mut visited, mut total) = (Vec::new(), 0);
        let mut waiting = vec![(std::slice::from_ref(root).iter(), 0)];
        while let Some((siblings, parent)) = waiting.last_mut() {
            let Some(node) = siblings.next() else {
                waiting.pop();
                continue;
            };
            let number = visited.len();
            visited.push(Visited { node, parent: *parent });
            waiting.push((node.children.iter(), number as u32));
            let counts = self.visible(node).map(<[_]>::len).chain([node.solids.len()]);
            total = counts.fold(total, usize::saturating_add);
            if number >= MAX_SOLIDS || total > MAX_SOLIDS {
                return Err(OptimizeError::TooLarge);
            }
        }
        Ok((visited, total))
    }

    /// The `total` solids of the nodes in the set's frame, and the names and tags to keep.
    fn gather(
        &self,
        nodes: &[Visited],
        total: usize,
    ) -> Result<(SolidList, LabelLists), OptimizeError> {
        let (mut placed, mut labels) = (SolidList::with_capacity(total), LabelLists::default());
        let (mut room, mut next_report) = (Room::default(), 0);
        // The way down to the node at hand. In `f64`, so that a long chain rounds once.
        let mut ancestors: Vec<(u32, Placement)> = Vec::new();
        for (number, &Visited { node, parent }) in (0..).zip(nodes) {
            while ancestors.pop_if(|(ancestor, _)| *ancestor != parent).is_some() {}
            let own = Placement::from_columns(node.transform.columns());
            let placement = ancestors.last().map_or(own, |(_, above)| above.after(&own));
            ancestors.push((number, placement));

            if self.keep_names || self.keep_tags {
                let tags = node.tags.iter().filter(|_| self.keep_tags);
                let tags = tags.map(|(key, value)| (key.as_str(), value.as_str()));
                let name = self.keep_names.then_some(node.name.as_str());
                labels.push(parent, name, tags).ok_or(OptimizeError::TooLarge)?;
            }

            let visible = self.visible(node).flatten().map(|&corners| Solid::triangle(corners));
            for (solid, own) in node.solids.iter().chain(visible).enumerate() {
                if placed.len() == next_report {
                    self.report(PLACED * next_report as f32 / total as f32)?;
                    next_report += total.div_ceil(REPORTS);
                }
                let mut own: Solid = own.with_mask(own.mask & node.mask).with_part(number);
                own.form = place(own.form, &placement, &mut room).map_err(|cause| {
                    let path = path(nodes, number);
                    OptimizeError::Transform { node: number, path, solid, cause }
                })?;
                placed.push(own);
            }
        }
        Ok((placed, labels))
    }
}

/// The names from the root down to a node. One that has none goes by its number.
fn path(nodes: &[Visited], node: u32) -> String {
    let upward = |&node: &u32| (node > 0).then(|| nodes[node as usize].parent);
    let name = |node: u32| match nodes[node as usize].node.name.as_str() {
        "" => format!("#{node}"),
        name => name.to_owned(),
    };
    let is_shown = |&other: &u32| other > 0 || node == 0 || !nodes[0].node.name.is_empty();
    let mut names: Vec<_> =
        std::iter::successors(Some(node), upward).filter(is_shown).map(name).collect();
    names.reverse();
    names.join("/")
}

impl Default for Optimizer<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Optimizer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Optimizer")
            .field("builder", &self.builder)
            .field("keep_names", &self.keep_names)
            .field("keep_tags", &self.keep_tags)
            .field("collide_visible", &self.collide_visible)
            .finish_non_exhaustive()
    }
}
