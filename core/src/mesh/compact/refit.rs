//! Moves a compact mesh's vertices, provided that the corners which share one have stayed together.

use super::sections::{self, DataMut, GROUP, span};
use crate::geometry::Aabb;
use crate::memory::Line;
use crate::mesh::error::BuildError;
use crate::mesh::layout::Header;
use crate::mesh::source::{TriangleSource, checked_corners};
use crate::tree;
use hitscan_kernels::{Child, Node, Triple};

/// The words of a node's boxes.
const BOX_WORDS: usize = 24;

const UNSEEN: u32 = u32::MAX;

pub(super) fn refit(
    source: &impl TriangleSource,
    header: &mut Header,
    lines: &mut [Line],
) -> Result<(), BuildError> {
    let DataMut { nodes, vertices, triples, bases, high_ids } = DataMut::new(header, lines);
    let triangles = Triangles { triples, bases, high_ids };

    let mut outcome = triangles.check_together(source, nodes, vertices.len());
    if outcome.is_ok() {
        outcome =
            tree::leaves(nodes).flat_map(|leaf| triangles.of(leaf)).try_for_each(|(id, at)| {
                let corners = checked_corners(source, id)?;
                (0..3).for_each(|corner| vertices[at[corner]] = corners[corner]);
                Ok(())
            });
    }

    triangles.fit_boxes(header, nodes, vertices);
    outcome
}

struct Triangles<'a> {
    triples: &'a [Triple],
    bases: &'a [u32],
    high_ids: &'a [u16],
}

impl Triangles<'_> {
    /// The id and the vertices of each of a leaf's triangles.
    #[inline]
    fn of(&self, leaf: u32) -> impl Iterator<Item = (usize, [usize; 3])> {
        let base = self.bases[span(leaf).start / GROUP] as usize;
        span(leaf).map(move |place| {
            let [a, b, c] = self.triples[place].corners;
            let id = sections::id(self.triples, self.high_ids, place) as usize;
            (id, [base + usize::from(a), base + usize::from(b), base + usize::from(c)])
        })
    }

    /// [`check_together`](Self::check_together) overwrites the boxes, so they are made again whether
    /// or not the vertices have moved.
    fn fit_boxes(&self, header: &mut Header, nodes: &mut [Node<4>], vertices: &[[f32; 3]]) {
        nodes.iter_mut().for_each(|node| node.planes = Node::EMPTY.planes);
        header.refit(nodes, &mut |leaf| {
            Aabb::around(self.of(leaf).flat_map(|(_, at)| at).map(|vertex| vertices[vertex]))
        });
    }

    /// Checks that each corner is at the same position as the first corner seen of its vertex.
    ///
    /// A refit has no scratch, so those are noted in the nodes' boxes. That is room for every vertex
    /// of an ordinary mesh at once, and for an eighth of them at worst.
    fn check_together(
        &self,
        source: &impl TriangleSource,
        nodes: &mut [Node<4>],
        vertices: usize,
    ) -> Result<(), BuildError> {
        let room = BOX_WORDS * nodes.len();
        for start in (0..vertices).step_by(room.max(1)) {
            nodes.iter_mut().for_each(|node| notes(node).fill(UNSEEN));
            for slot in 0..4 * nodes.len() {
                let child = nodes[slot / 4].children[slot % 4];
                if !child.is_leaf() || child == Child::NONE {
                    continue;
                }
                for (triangle, at) in self.of(child.value()) {
                    let corners = source.corners(triangle)?;
                    for corner in 0..3 {
                        let word = at[corner].wrapping_sub(start);
                        let Some(node) = nodes.get_mut(word / BOX_WORDS) else { continue };
                        let first = &mut notes(node)[word % BOX_WORDS];
                        let (other, its) = (*first as usize / 4, *first as usize % 4);
                        if *first == UNSEEN {
                            *first = (4 * triangle + corner) as u32;
                        } else if source.corners(other)?[its] != corners[corner] {
                            return Err(BuildError::Parted { triangle, other });
                        }
                    }
                }
            }
        }
        Ok(())
    }
}

#[inline]
fn notes(node: &mut Node<4>) -> &mut [u32; BOX_WORDS] {
    bytemuck::cast_mut(&mut node.planes)
}
