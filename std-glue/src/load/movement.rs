//! How the parts of a model move, and where its turrets fire from. Only POF files say.

/// How a part turns about its pivot, or slides.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Movement {
    /// What drives it.
    pub kind: MovementKind,
    /// The unit axis in the part's frame, if the file gives one.
    pub axis: Option<[f32; 3]>,
}

/// What drives a [`Movement`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MovementKind {
    /// A subsystem, such as a radar dish.
    Regular,
    /// A turret's aim.
    Turret,
    /// An animation that an event starts.
    Triggered,
    /// The model itself, with no subsystem.
    Intrinsic,
}

/// A turret, in one part or two.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Turret {
    /// The part that turns about `normal`, as an index into [`Asset::parts`](super::Asset::parts).
    pub base: u32,
    /// The part that carries the firing points, which may be `base`.
    pub barrel: u32,
    /// Whether it fires missiles rather than guns.
    pub fires_missiles: bool,
    /// The unit direction in which it faces at rest, or zero if the file's is.
    pub normal: [f32; 3],
    /// Where shots start, in the frame of `barrel`.
    pub firing_points: Vec<[f32; 3]>,
}
