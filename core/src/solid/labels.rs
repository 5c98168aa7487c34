//! The names and tags of the nodes that a set's solids came from. A hit's `part` is its node.

use crate::names::Names;

/// Borrowed names and tags. Any list may be empty, and none can make a look-up panic.
#[derive(Clone, Copy, Debug, Default)]
pub struct Labels<'a> {
    pub(crate) parents: &'a [u32],
    pub(crate) names: Names<'a>,
    pub(crate) tagged: &'a [u32],
    pub(crate) tags: Names<'a>,
}

impl<'a> Labels<'a> {
    /// From each node's parent and name, and each tag's node and text.
    ///
    /// A parent comes before its children, and a root is its own. `tagged` is in ascending order,
    /// and `tags` holds a key and then a value for each of its entries.
    #[doc(hidden)]
    pub fn new(parents: &'a [u32], names: Names<'a>, tagged: &'a [u32], tags: Names<'a>) -> Self {
        Labels { parents, names, tagged, tags }
    }

    /// How many nodes there are.
    pub fn node_count(&self) -> usize {
        self.parents.len()
    }

    /// The node with this number, which is the `part` of a hit.
    pub fn node(&self, node: u32) -> Option<Label<'a>> {
        ((node as usize) < self.node_count()).then_some(Label { labels: *self, node })
    }
}

/// One node's name and tags.
#[derive(Clone, Copy)]
pub struct Label<'a> {
    labels: Labels<'a>,
    node: u32,
}

impl<'a> Label<'a> {
    /// The node's number.
    pub fn index(&self) -> u32 {
        self.node
    }

    /// Its name, unless names were not kept.
    pub fn name(&self) -> Option<&'a str> {
        self.labels.names.get(self.node as usize)
    }

    /// The node that it hangs from.
    pub fn parent(&self) -> Option<Label<'a>> {
        let parent = self.labels.parents[self.node as usize];
        (parent < self.node).then_some(Label { node: parent, ..*self })
    }

    /// The key and value of each of its own tags.
    pub fn tags(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        let (Labels { tagged, tags, .. }, node) = (self.labels, self.node);
        let own = (tagged.partition_point(|&other| other < node)..tagged.len())
            .take_while(move |&tag| tagged[tag] == node);
        own.filter_map(move |tag| tags.get(2 * tag).zip(tags.get(2 * tag + 1)))
    }

    /// The value of its own tag with this key.
    pub fn tag(&self, key: &str) -> Option<&'a str> {
        self.tags().find(|&(own, _)| own == key).map(|(_, value)| value)
    }

    /// The value of its own tag with this key, or else of its nearest ancestor's.
    pub fn inherited_tag(&self, key: &str) -> Option<&'a str> {
        core::iter::successors(Some(*self), Label::parent).find_map(|label| label.tag(key))
    }
}

impl core::fmt::Debug for Label<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        let mut fields = f.debug_struct("Label");
        fields.field("index", &self.node).field("name", &self.name()).finish_non_exhaustive()
    }
}
