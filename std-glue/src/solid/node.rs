//! A scene graph, as the optimiser takes it.

use std::sync::Arc;

use super::Solid;
use super::list::SolidList;
use crate::Transform;

/// A named place in a hierarchy, with the solids and the visible geometry that it carries.
#[derive(Clone, Debug)]
#[must_use]
pub struct Node {
    pub(super) name: String,
    pub(super) tags: Vec<(String, String)>,
    pub(super) transform: Transform,
    pub(super) mask: u32,
    pub(super) solids: SolidList,
    pub(super) visible: Vec<Arc<[[[f32; 3]; 3]]>>,
    pub(super) children: Vec<Node>,
}

impl Node {
    /// An empty node where its parent is. The name may be empty, and need not be unique.
    pub fn new(name: impl Into<String>) -> Self {
        Node {
            name: name.into(),
            tags: Vec::new(),
            transform: Transform::IDENTITY,
            mask: u32::MAX,
            solids: SolidList::default(),
            visible: Vec::new(),
            children: Vec::new(),
        }
    }

    /// Places the node, with all that it carries, in its parent's frame.
    pub fn with_transform(mut self, transform: Transform) -> Self {
        self.transform = transform;
        self
    }

    /// Sets a tag, in place of any with the same key.
    pub fn with_tag(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        let (key, value) = (key.into(), value.into());
        match self.tags.iter_mut().find(|(other, _)| *other == key) {
            Some(tag) => tag.1 = value,
            None => self.tags.push((key, value)),
        }
        self
    }

    /// Leaves only these bits in the masks of its own solids and visible triangles. Its children
    /// keep theirs.
    pub fn with_mask(mut self, mask: u32) -> Self {
        self.mask = mask;
        self
    }

    /// Adds a solid, in the node's own frame. Its `part` will be the node's number.
    pub fn with_solid<'a>(mut self, solid: impl Into<Solid<'a>>) -> Self {
        self.solids.push(solid.into());
        self
    }

    /// Adds triangles that are drawn, in the node's own frame. They collide only if
    /// [asked for](super::Optimizer::collide_visible). Nodes can share them through an [`Arc`].
    pub fn with_visible(mut self, triangles: impl Into<Arc<[[[f32; 3]; 3]]>>) -> Self {
        self.visible.push(triangles.into());
        self
    }

    /// Adds a child.
    pub fn with_child(self, child: Node) -> Self {
        self.with_children([child])
    }

    /// Adds children.
    pub fn with_children(mut self, children: impl IntoIterator<Item = Node>) -> Self {
        self.children.extend(children);
        self
    }
}

/// In a loop, so that a hierarchy of any depth can be dropped.
impl Drop for Node {
    fn drop(&mut self) {
        while let Some(mut child) = self.children.pop() {
            self.children.append(&mut child.children);
        }
    }
}
