//! An asset as a hierarchy for the optimiser of solids.

use super::asset::Asset;
use crate::solid::Node;

impl Asset {
    /// An unnamed node over one for each part, with its name and transform. The triangles that
    /// collide by default are their nodes' visible geometry.
    pub fn to_node(&self) -> Node {
        let mut pieces = self.pieces().peekable();
        let mut nodes = Vec::new();
        for part in &self.parts {
            let mut node = Node::new(&part.name).with_transform(part.transform);
            if let Some(piece) = pieces.next_if(|piece| std::ptr::eq(piece.part, part)) {
                let vertex = |index: u32| piece.mesh.vertices[index as usize];
                let corners = |triangle: usize| piece.mesh.triangles[triangle].map(vertex);
                node = node.with_visible(piece.triangles().map(corners).collect::<Vec<_>>());
            }
            nodes.push(node);
        }
        // Parents come first, so from the back each node has all its children before it is given away.
        let mut children: Vec<Vec<Node>> = vec![Vec::new(); nodes.len() + 1];
        for (part, node) in self.parts.iter().zip(nodes).rev() {
            let node = node.with_children(children.pop().into_iter().flatten().rev());
            children[part.parent.map_or(0, |parent| parent as usize + 1)].push(node);
        }
        Node::new("").with_children(children.into_iter().flatten().rev())
    }
}
