//! What POF says through names and properties: what collides, what is a wreck, and what is a
//! coarser version of what.

use std::collections::HashMap;

use super::chunks::Submodel;

const COARSEST_LEVEL: u8 = 7;
/// Longer names get no coarser versions, which keeps the search linear. The game's hold 32 bytes.
const LONGEST_NAME: usize = 64;

pub(super) fn is_invisible(texture: &str) -> bool {
    let texture = texture.to_ascii_lowercase();
    ["invisible", "thruster", "warpmap"].iter().any(|word| texture.contains(word))
}

impl Submodel<'_> {
    /// Whether neither it nor its descendants collide.
    pub fn disables_subtree(&self) -> bool {
        self.is_debris || self.properties.contains("$no_collisions")
    }

    /// Whether it does not collide, whatever its descendants do.
    pub fn disables_itself(&self) -> bool {
        let is_thruster = self.name.windows(8).any(|word| word.eq_ignore_ascii_case(b"thruster"));
        self.properties.contains("$nocollide_this_only")
            || (is_thruster && !self.collides_invisible())
    }

    pub fn collides_invisible(&self) -> bool {
        self.properties.contains("$collide_invisible")
    }

    /// The name, in lower case, of the submodel whose wreck this is.
    pub fn wreck_of(&self) -> Option<Vec<u8>> {
        self.name.to_ascii_lowercase().strip_suffix(b"-destroyed").map(<[u8]>::to_vec)
    }

    fn is_detail_root(&self) -> bool {
        self.parent.is_none() && !self.is_debris && self.wreck_of().is_none()
    }
}

/// Finds the coarser versions of submodels.
pub(super) struct Levels<'a> {
    submodels: &'a [Submodel<'a>],
    by_name: HashMap<&'a [u8], usize>,
}

impl<'a> Levels<'a> {
    pub fn new(submodels: &'a [Submodel<'a>]) -> Self {
        let by_name = submodels.iter().enumerate().map(|(index, s)| (s.name, index)).collect();
        Self { submodels, by_name }
    }

    /// The submodels of levels 1, 2 and so on: those whose name differs in one character, by that
    /// many letters from `a` or, between roots, by that many from any character.
    pub fn coarser(&self, index: usize) -> Vec<usize> {
        let full = &self.submodels[index];
        if full.detail_name.len() > LONGEST_NAME {
            return Vec::new();
        }
        let is_root = full.is_detail_root();
        let mut levels = [None; COARSEST_LEVEL as usize];
        let mut name = full.detail_name.to_vec();
        for (at, &original) in full.detail_name.iter().enumerate() {
            let is_a = original.eq_ignore_ascii_case(&b'a');
            for (level, slot) in (1..).zip(&mut levels).filter(|_| is_a || is_root) {
                let changed = original.to_ascii_lowercase().saturating_add(level);
                for changed in [changed, changed.to_ascii_uppercase()] {
                    name[at] = changed;
                    let other =
                        self.by_name.get(&name[..]).copied().filter(|&other| other != index);
                    *slot = slot.or(other.filter(|&o| is_a || self.submodels[o].is_detail_root()));
                }
            }
            name[at] = original;
        }
        let found: Vec<usize> = levels.iter().map_while(|&level| level).collect();
        let has_gap = levels[found.len()..].iter().any(Option::is_some);
        if has_gap { Vec::new() } else { found }
    }
}
