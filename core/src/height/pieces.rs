//! A height field as one side of a query between bodies: a single piece, as a mesh is.

use super::level::Patch;
use super::nodes::{EVERYWHERE, Nodes};
use super::pyramid::Header;
use super::sample::HOLE;
use super::view::HeightFieldRef;
use crate::geometry::Aabb;
use crate::search::{Collector, Contents, PieceQuery, Traversal, Triangles};
use crate::tree::{self, ImplicitTree, Subtree, Tree};
use core::mem::MaybeUninit;
use hitscan_kernels::{Backend, Block, Child, Job, Node};

impl<const GENERAL: bool> Job
    for Traversal<'_, HeightFieldRef<'_>, PieceQuery<'_>, dyn Collector + '_, GENERAL>
{
    type Output = ();

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) {
        let Traversal { target: field, query, options, collector } = self;
        if let Some(nodes) = Nodes::along(backend, field, EVERYWHERE) {
            let implicit = &Implicit { nodes, backend };
            let tree = Tree::new(tree::Nodes::Implicit(implicit), field.header.bounds);
            query.show(tree, Contents::Triangles(field), options, collector);
        }
    }
}

/// A field's tree under a root whose children are the nodes of the highest level.
struct Implicit<'a, B> {
    nodes: Nodes<'a, false>,
    backend: B,
}

impl<B: Backend> ImplicitTree for Implicit<'_, B> {
    fn node(&self, node: Child, room: &mut Node<8>) {
        if node != Child::node(0) {
            *room = *self.nodes.make_shared(
                self.backend,
                Patch::of_node(node),
                &mut MaybeUninit::uninit(),
            );
            return;
        }
        let header = self.nodes.field.header;
        *room = Node::EMPTY;
        for (slot, top) in Header::nodes(header.top, &header.all()).enumerate() {
            room.children[slot] = top.child();
            room.set_corners(slot, self.subtree(top.child()).bounds.corners());
        }
    }

    fn subtree(&self, child: Child) -> Subtree {
        let header = self.nodes.field.header;
        let patch =
            if child.is_leaf() { Patch::of_leaf(child.value()) } else { Patch::of_node(child) };
        let [x, z] = header.cells_of(patch);
        let [low, high] = self.nodes.field.source().heights(patch, self.nodes.field.lines);
        let corner = |x, y, z| [header.grid.coordinate(0, x), y, header.grid.coordinate(1, z)];
        let bounds = Aabb::new(corner(x.start, low, z.start), corner(x.end, high, z.end));
        let bounds = if low <= high { bounds.padded() } else { Aabb::EMPTY };
        Subtree { child, spare: self.nodes.field.first_id(patch.corner()), bounds }
    }
}

impl Triangles for HeightFieldRef<'_> {
    fn run<'a>(&'a self, leaf: u32, _: usize, room: &'a mut Block) -> (&'a Block, usize) {
        // A leaf that is all holes still reports one triangle, which `admits` rejects.
        let count = self.load(leaf, room);
        (room, count.max(1))
    }

    fn admits(&self, triangle: u32, mask: u32) -> bool {
        mask != 0 && self.materials.get(triangle as usize / 2) != Some(&HOLE)
    }
}
