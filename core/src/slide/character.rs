//! What a character is and how it may move.

use crate::geometry::{Capsule, MAX_COORDINATE, OrientedBox, within};
use crate::solid::Solid;
use core::fmt;
use hitscan_kernels::{Real, Vec3};

/// A sphere, capsule or box that [`move_and_slide`](crate::Collider::move_and_slide) moves. It is a plain
/// value with no state, so make another whenever its shape or its up direction changes.
///
/// Unless it is [`walking`](Character::walking) it flies, and slides along every surface alike.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Character {
    pub(super) form: Form,
    pub(super) skin: f32,
    pub(super) walk: Option<Walk>,
}

/// A character's shape about its centre, as the caller gave it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    Capsule { half_axis: [f32; 3], radius: f32 },
    Box { half_size: [f32; 3], rotation: [f32; 4] },
}

impl Character {
    /// A sphere.
    #[inline]
    pub fn sphere(radius: f32) -> Character {
        Character::capsule([0.0; 3], radius)
    }

    /// A capsule whose axis reaches `half_axis` each way from its centre.
    #[inline]
    pub fn capsule(half_axis: impl Into<[f32; 3]>, radius: f32) -> Character {
        let form = Form::Capsule { half_axis: half_axis.into(), radius };
        Character { form, skin: radius / 128.0, walk: None }
    }

    /// A box that reaches `half_size` each way from its centre, turned by the quaternion `[x, y, z, w]`.
    /// The least of those three lengths counts as its radius.
    #[inline]
    pub fn oriented_box(
        half_size: impl Into<[f32; 3]>,
        rotation: impl Into<[f32; 4]>,
    ) -> Character {
        let half_size @ [x, y, z] = half_size.into();
        let form = Form::Box { half_size, rotation: rotation.into() };
        Character { form, skin: x.smaller(y).smaller(z) / 128.0, walk: None }
    }

    /// The gap that it keeps from every surface: by default 1/128 of its radius. Where coordinates are
    /// so large that rounding would eat the gap, 2⁻¹⁸ of them is kept instead.
    #[inline]
    pub fn skin(self, skin: f32) -> Character {
        Character { skin, ..self }
    }

    /// Tells ground from walls, by the rules of `walk`.
    #[inline]
    pub fn walking(self, walk: Walk) -> Character {
        Character { walk: Some(walk), ..self }
    }

    /// Its shape about the origin, without the skin: what stands for it in a scene.
    pub fn to_solid(&self) -> Solid<'static> {
        match self.form {
            Form::Capsule { half_axis, radius } => {
                Capsule::new((-Vec3::from(half_axis)).to_array(), half_axis, radius).into()
            }
            Form::Box { half_size, rotation } => {
                OrientedBox::new([0.0; 3], half_size).with_rotation(rotation).into()
            }
        }
    }

    #[inline]
    pub(super) fn is_box(&self) -> bool {
        matches!(self.form, Form::Box { .. })
    }

    pub(super) fn check(&self, position: [f32; 3], motion: [f32; 3]) -> Result<(), MoveError> {
        let vector = |name, value| {
            if within(value, MAX_COORDINATE) {
                Ok(())
            } else {
                Err(MoveError::BadVector { name, value })
            }
        };
        let length = |name, value| match (0.0..=MAX_COORDINATE).contains(&value) {
            true => Ok(()),
            false => Err(MoveError::BadLength { name, value }),
        };
        vector("position", position)?;
        vector("motion", motion)?;
        let radius = match self.form {
            Form::Capsule { half_axis, radius } => {
                vector("half axis", half_axis)?;
                length("radius", radius).map(|()| radius)?
            }
            Form::Box { half_size: half_size @ [x, y, z], rotation } => {
                half_size.into_iter().try_for_each(|half| length("half size", half))?;
                if rotation == [0.0; 4] || !rotation.into_iter().all(f32::is_finite) {
                    return Err(MoveError::BadRotation { value: rotation });
                }
                x.smaller(y).smaller(z)
            }
        };
        length("skin", self.skin)?;
        if radius + self.skin == 0.0 {
            return Err(MoveError::NoSize);
        }
        let Some(walk) = self.walk else { return Ok(()) };
        vector("up direction", walk.up)?;
        length("step height", walk.step_height)?;
        length("snap distance", walk.snap_distance)?;
        if Vec3::from(walk.up).largest_magnitude() == 0.0 {
            return Err(MoveError::NoUp);
        }
        match (0.0..=core::f32::consts::FRAC_PI_2).contains(&walk.max_slope) {
            true => Ok(()),
            false => Err(MoveError::BadSlope { radians: walk.max_slope }),
        }
    }
}

/// The rules of a character that walks. Gravity is the caller's: add it to each motion.
///
/// A walker covers all of its level motion on any ground, and does not slip down it. It gains no
/// height by pushing against anything steeper, and slides down that when it falls.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Walk {
    pub(super) up: [f32; 3],
    pub(super) max_slope: f32,
    pub(super) step_height: f32,
    pub(super) snap_distance: f32,
    pub(super) along_slope: bool,
}

impl Walk {
    /// Slopes of up to 45° are ground, and there are no steps and no snapping. `up` need not be a
    /// unit vector.
    pub fn new(up: impl Into<[f32; 3]>) -> Walk {
        Walk {
            up: up.into(),
            max_slope: core::f32::consts::FRAC_PI_4,
            step_height: 0.0,
            snap_distance: 0.0,
            along_slope: false,
        }
    }

    /// The steepest ground, in radians from level. Anything steeper than 89° is a wall regardless.
    pub fn max_slope(self, radians: f32) -> Walk {
        Walk { max_slope: radians, ..self }
    }

    /// The highest ledge that it steps onto from the ground, at any speed and angle.
    pub fn step_height(self, step_height: f32) -> Walk {
        Walk { step_height, ..self }
    }

    /// How far it is pulled down to stay on the ground, as when going down stairs. A motion with any
    /// upward part leaves the ground.
    pub fn snap_distance(self, snap_distance: f32) -> Walk {
        Walk { snap_distance, ..self }
    }

    /// Measures its motion along the ground instead of on the level, so that on a slope it covers less
    /// of the map.
    pub fn speed_along_slope(self) -> Walk {
        Walk { along_slope: true, ..self }
    }
}

/// Why a character cannot be moved.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum MoveError {
    /// A vector is NaN, infinite or beyond [`MAX_COORDINATE`].
    #[non_exhaustive]
    BadVector {
        /// Which one.
        name: &'static str,
        /// What it is.
        value: [f32; 3],
    },
    /// A length is negative, NaN or beyond [`MAX_COORDINATE`].
    #[non_exhaustive]
    BadLength {
        /// Which one.
        name: &'static str,
        /// What it is.
        value: f32,
    },
    /// The steepest slope is not from 0 to π/2.
    #[non_exhaustive]
    BadSlope {
        /// What it is.
        radians: f32,
    },
    /// The radius and the skin are both zero, so it could not tell which side of a face it is on.
    NoSize,
    /// The up direction is zero.
    NoUp,
    /// A box's quaternion is zero, NaN or infinite.
    #[non_exhaustive]
    BadRotation {
        /// What it is.
        value: [f32; 4],
    },
}

impl fmt::Display for MoveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::BadVector { name, value: [x, y, z] } => {
                write!(
                    f,
                    "the character's {name} is ({x:?}, {y:?}, {z:?}), but must be finite and within ±2^40"
                )
            }
            Self::BadLength { name, value } => {
                write!(f, "the character's {name} is {value:?}, but must be from 0 to 2^40")
            }
            Self::BadSlope { radians } => write!(
                f,
                "the character's steepest slope is {radians:?}, but must be in radians, from 0 to π/2"
            ),
            Self::NoSize => f.write_str("the character has no size; give it a radius or a skin"),
            Self::NoUp => f.write_str("the character's up direction is zero"),
            Self::BadRotation { value } => {
                write!(f, "the character's rotation is {value:?}, but must be finite and not zero")
            }
        }
    }
}

impl core::error::Error for MoveError {}
