//! Which instances, parts and meshes a query meets.

use super::bounds::{ColliderKind, InstanceBounds};

/// Names one instance of one scene, until it is removed and never again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C)] // The C API lends arrays of these.
pub struct Handle {
    pub(crate) index: u32,
    pub(crate) generation: u32,
}

impl Handle {
    /// What a hit on it gives as its `instance`. A later instance may get the same number.
    #[inline]
    pub const fn index(self) -> u32 {
        self.index
    }

    /// The handle as a number, to keep where types cannot go.
    pub const fn to_bits(self) -> u64 {
        (self.generation as u64) << 32 | self.index as u64
    }

    /// The reverse of [`Self::to_bits`].
    pub const fn from_bits(bits: u64) -> Self {
        Self { index: bits as u32, generation: (bits >> 32) as u32 }
    }
}

/// What a query meets of a model: its triangles, or simpler shapes around them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ProxyKind {
    Triangles,
    PartBoxes,
    Sphere,
}

/// Which parts of the hierarchy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    All,
    Part(u32),
    Subtree(u32),
}

/// Chooses what queries meet in a [`StoredPose`](crate::scene::StoredPose) or a [`StoredScene`](crate::scene::StoredScene). Pass it to
/// their `select`. It applies to rays, sweeps, overlaps and distances alike.
///
/// By default that is every instance, and of each model the visible triangles of its hull at full
/// detail. In a scene, what is said of parts holds for every model. Other instances count as hull, and
/// are tested as they are.
///
/// ```
/// # use hitscan_core::scene::Selection;
/// let distant_flak = Selection::new().hull_and_shield().detail(2).skip_parts(&[7, 8]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Selection<'a> {
    /// Whether to meet the hull, and the shield.
    pub(crate) layers: [bool; 2],
    pub(crate) invisible: bool,
    pub(crate) detail: u8,
    pub(crate) proxy: ProxyKind,
    pub(crate) scope: Scope,
    pub(crate) skipped_parts: &'a [u32],
    pub(crate) instance: Option<Handle>,
    pub(crate) skipped_instances: &'a [Handle],
}

impl Selection<'static> {
    pub(crate) const DEFAULT: Self = Self::new();
}

impl<'a> Selection<'a> {
    /// What queries meet by default.
    pub const fn new() -> Self {
        Self {
            layers: [true, false],
            invisible: false,
            detail: 0,
            proxy: ProxyKind::Triangles,
            scope: Scope::All,
            skipped_parts: &[],
            instance: None,
            skipped_instances: &[],
        }
    }

    /// Meets shields and nothing else.
    pub const fn shield(self) -> Self {
        Self { layers: [false, true], ..self }
    }

    /// Meets shields as well, and whichever is nearer wins.
    pub const fn hull_and_shield(self) -> Self {
        Self { layers: [true, true], ..self }
    }

    /// Meets triangles of invisible materials as well.
    pub const fn invisible(self) -> Self {
        Self { invisible: true, ..self }
    }

    /// Meets each part's mesh of this level, or else its next finer one. Level 0 is the finest.
    pub const fn detail(self, level: u8) -> Self {
        Self { detail: level, ..self }
    }

    /// Meets this part alone.
    pub const fn only_part(self, part: u32) -> Self {
        Self { scope: Scope::Part(part), ..self }
    }

    /// Meets this part and its descendants alone.
    pub const fn only_subtree(self, part: u32) -> Self {
        Self { scope: Scope::Subtree(part), ..self }
    }

    /// Passes through these parts, though not through their descendants.
    pub const fn skip_parts(self, parts: &'a [u32]) -> Self {
        Self { skipped_parts: parts, ..self }
    }

    /// Meets a solid box round each part's meshes, turning with the part, instead of triangles.
    pub const fn part_boxes(self) -> Self {
        Self { proxy: ProxyKind::PartBoxes, ..self }
    }

    /// Meets one solid sphere round all the chosen parts of a model, instead of triangles.
    pub const fn bounding_sphere(self) -> Self {
        Self { proxy: ProxyKind::Sphere, ..self }
    }

    /// Meets this instance of a scene alone.
    pub const fn only_instance(self, instance: Handle) -> Self {
        Self { instance: Some(instance), ..self }
    }

    /// Passes through these instances of a scene: the shooter, say.
    pub const fn skip_instances(self, instances: &'a [Handle]) -> Self {
        Self { skipped_instances: instances, ..self }
    }

    /// How far a model's proxy can reach out of its box.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn overhang(&self, bounds: &InstanceBounds) -> f32 {
        if self.proxy == ProxyKind::Sphere { bounds.radius } else { 0.0 }
    }

    /// Whether it meets an instance of this kind. Whatever is not a model counts as hull.
    #[inline]
    pub(crate) fn has_instance(&self, handle: Handle, kind: ColliderKind) -> bool {
        (kind > ColliderKind::Rigid || self.layers[0])
            && self.instance.is_none_or(|only| only == handle)
            && !self.skipped_instances.contains(&handle)
    }
}

impl Default for Selection<'_> {
    fn default() -> Self {
        Self::new()
    }
}
