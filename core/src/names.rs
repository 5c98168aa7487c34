//! Borrowed lists of names.

/// A borrowed list of names, as a baked file holds them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Names<'a> {
    ends: &'a [u32],
    text: &'a str,
}

impl<'a> Names<'a> {
    /// From the names' text, joined, and the offset at which each ends in it.
    #[doc(hidden)]
    pub fn new(text: &'a str, ends: &'a [u32]) -> Self {
        Self { ends, text }
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The name at `index`.
    pub fn get(&self, index: usize) -> Option<&'a str> {
        let end = *self.ends.get(index)?;
        let start = index.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        self.text.get(start as usize..end as usize)
    }

    /// The names in order.
    pub fn iter(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        let names = *self;
        (0..names.len()).filter_map(move |index| names.get(index))
    }

    /// From a count and where each name ends, as 32-bit words, and then the text in UTF-8.
    pub(crate) fn parse(bytes: &'a [u8]) -> Option<Self> {
        let (count, rest) = bytes.split_first_chunk()?;
        let ends_length = (u32::from_le_bytes(*count) as usize).checked_mul(4)?;
        let (ends, text) = rest.split_at_checked(ends_length)?;
        let names = Self { ends: bytemuck::cast_slice(ends), text: str::from_utf8(text).ok()? };
        (names.iter().count() == names.len()).then_some(names)
    }
}
