//! A mesh as one side of a query between bodies: a single piece.

use super::attributes::Attributes;
use super::compact::layout::Compact;
use super::fast::Fast;
use super::layout::LayoutImpl;
use super::view::MeshRef;
use crate::search::{Collector, Contents, Options, PieceQuery, Triangles, shows_pieces};
use crate::tree::{Nodes, Tree};
use crate::triangles::Leaves as _;
use hitscan_kernels::Block;

struct Leaves<'a, L: LayoutImpl> {
    data: L::Data<'a>,
    attributes: &'a Attributes<'a>,
}

macro_rules! pieces {
    ($layout:ty, $nodes:path, |$loaded:ident, $room:pat_param| $block:expr) => {
        shows_pieces!(MeshRef<'_, $layout>);

        impl MeshRef<'_, $layout> {
            fn show_pieces(
                &self,
                query: &PieceQuery,
                options: &Options,
                collector: &mut dyn Collector,
            ) {
                let leaves = Leaves::<$layout> { data: self.data(), attributes: &self.attributes };
                if self.triangle_count() > 0 {
                    let nodes = $nodes(<$layout>::nodes(&leaves.data));
                    let tree = Tree::new(nodes, self.corner_bounds());
                    query.show(tree, Contents::Triangles(&leaves), options, collector);
                }
            }
        }

        impl Triangles for Leaves<'_, $layout> {
            fn run<'a>(
                &'a self,
                leaf: u32,
                first: usize,
                $room: &'a mut Block,
            ) -> (&'a Block, usize) {
                let $loaded = <$layout>::load(&self.data, leaf, first);
                ($block, <$layout>::leaf_len(leaf) - first)
            }

            fn admits(&self, triangle: u32, mask: u32) -> bool {
                self.attributes.masks.admits(triangle, mask)
            }
        }
    };
}
pieces!(Fast, Nodes::Wide, |block, _| block);
pieces!(Compact, Nodes::Narrow, |block, room| {
    *room = block;
    room
});
