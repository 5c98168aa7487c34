//! Collision layers.

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use std::ops::{BitOr, Not};

/// A set of the layers 0 to 29. As a component, it puts the colliders of an entity and its descendants in
/// those layers, unless they have `Layers` of their own. All others are in [layer 0](Self::DEFAULT).
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq, Hash)]
pub struct Layers(u32);

impl Layers {
    /// No layer. A collider in none is met by nothing.
    pub const NONE: Self = Self(0);
    /// Layer 0.
    pub const DEFAULT: Self = Self::layer(0);
    /// Every layer. The other two bits of an instance's mask are the plugin's.
    pub const ALL: Self = Self(u32::MAX >> 2);

    /// One layer.
    ///
    /// # Panics
    /// If `index` is 30 or more. In a constant, that is an error at compile time.
    pub const fn layer(index: u32) -> Self {
        assert!(index < Self::ALL.0.count_ones(), "layers are numbered from 0 to 29");
        Self(1 << index)
    }

    /// The layers of either: `|` for constants.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether the two share a layer.
    pub const fn intersects(self, other: Self) -> bool {
        self.bits() & other.bits() != 0
    }

    /// Reflection can set any bit, so the plugin's are cleared here.
    pub(crate) const fn bits(self) -> u32 {
        self.0 & Self::ALL.0
    }
}

impl Default for Layers {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl BitOr for Layers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.union(other)
    }
}

impl Not for Layers {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0 & Self::ALL.0)
    }
}
