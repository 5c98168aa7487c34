//! The lists behind a set's names and tags.

use super::Labels;
use crate::baked::Names;

/// Strings, joined.
#[derive(Clone, Debug, Default)]
struct NameList {
    text: String,
    ends: Vec<u32>,
}

impl NameList {
    /// `None` if the text has grown too long for its offsets.
    fn push(&mut self, name: &str) -> Option<()> {
        self.text.push_str(name);
        self.ends.push(self.text.len().try_into().ok()?);
        Some(())
    }

    fn view(&self) -> Names<'_> {
        Names::new(&self.text, &self.ends)
    }
}

/// What [`Labels`] borrows.
#[derive(Clone, Debug, Default)]
pub(super) struct LabelLists {
    parents: Vec<u32>,
    names: NameList,
    tagged: Vec<u32>,
    tags: NameList,
}

impl LabelLists {
    /// Adds the next node. `None` if the names or the tags have come to 4 GiB.
    pub fn push<'a>(
        &mut self,
        parent: u32,
        name: Option<&str>,
        tags: impl Iterator<Item = (&'a str, &'a str)>,
    ) -> Option<()> {
        for (key, value) in tags {
            self.tagged.push(self.parents.len() as u32);
            self.tags.push(key).and(self.tags.push(value))?;
        }
        self.parents.push(parent);
        name.map_or(Some(()), |name| self.names.push(name))
    }

    pub fn view(&self) -> Labels<'_> {
        Labels::new(&self.parents, self.names.view(), &self.tagged, self.tags.view())
    }

    pub fn size_in_bytes(&self) -> usize {
        let words = [&self.parents, &self.names.ends, &self.tagged, &self.tags.ends];
        let words: usize = words.into_iter().map(|list| size_of_val(&list[..])).sum();
        words + self.names.text.len() + self.tags.text.len()
    }
}

impl From<Labels<'_>> for LabelLists {
    fn from(labels: Labels<'_>) -> Self {
        let mut lists = LabelLists::default();
        // Text that is in a list already fits in one.
        _ = (0..).map_while(|node| labels.node(node)).try_for_each(|label| {
            lists.push(label.parent().unwrap_or(label).index(), label.name(), label.tags())
        });
        lists
    }
}
