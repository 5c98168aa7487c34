//! A solid as it is stored: one cache line, so that its test costs one miss at most.
//!
//! A polygon of more than four corners runs on into the lines that follow, and a hull's own
//! lines follow its record.

use super::form::{Form, Solid};
use crate::geometry::{Capsule, OrientedBox, Plane, Sphere};
use crate::hull::{HullRef, OrientedHull};
use crate::memory::Line;
use crate::search::Hit;
use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use hitscan_kernels::Vec3;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Record {
    id: u32,
    pub mask: u32,
    part: u32,
    kind: u16,
    /// How many corners a polygon has.
    corners: u16,
    numbers: [[f32; 3]; 4],
}
const _: () = assert!(size_of::<Record>() == size_of::<Line>());

const WORDS: usize = size_of::<Record>() / 4;
const FIRST_NUMBER: usize = core::mem::offset_of!(Record, numbers) / 4;

const SPHERE: u16 = 1;
const CAPSULE: u16 = 2;
/// A box keeps two axes. The third is their cross product, or for a left-handed one its opposite.
const BOX: u16 = 3;
const LEFT_HANDED_BOX: u16 = 4;
const TRIANGLE: u16 = 5;
const POLYGON: u16 = 6;
const PLANE: u16 = 7;
const INVERSE_SPHERE: u16 = 8;
const HULL: u16 = 9;

/// How many lines a solid of this form takes.
#[inline]
pub(super) fn lines_of(form: &Form) -> usize {
    match form {
        Form::Polygon(corners) => (FIRST_NUMBER + 3 * corners.len()).div_ceil(WORDS),
        Form::Hull(placed) => 1 + placed.hull.lines.len(),
        _ => 1,
    }
}

/// Fills the [`lines_of`] a valid solid, which is number `place` in its list.
#[inline]
pub(super) fn write(solid: &Solid, place: usize, lines: &mut [Record]) {
    const NONE: [f32; 3] = [0.0; 3];
    let ball = |Sphere { center, radius }| [center, [radius, 0.0, 0.0], NONE, NONE];
    let (kind, numbers) = match solid.form {
        Form::Sphere(sphere) => (SPHERE, ball(sphere)),
        Form::InverseSphere(sphere) => (INVERSE_SPHERE, ball(sphere)),
        Form::Capsule(Capsule { a, b, radius }) => (CAPSULE, [a, b, [radius, 0.0, 0.0], NONE]),
        Form::Box(OrientedBox { center, axes: [x, y, z], half_size }) => {
            let is_left_handed = Vec3::from(x).cross(y.into()).dot(z.into()) < 0.0;
            (if is_left_handed { LEFT_HANDED_BOX } else { BOX }, [center, half_size, x, y])
        }
        Form::Triangle([a, b, c]) => (TRIANGLE, [a, b, c, NONE]),
        Form::Polygon(_) => (POLYGON, [NONE; 4]),
        Form::Plane(Plane { point, normal }) => (PLANE, [point, normal, NONE, NONE]),
        Form::Hull(OrientedHull { hull, origin, axes: [x, y, z] }) => {
            lines[1..].copy_from_slice(cast_slice(hull.lines));
            (HULL, [origin, x, y, z])
        }
    };
    let (id, mask, part) = (solid.id.unwrap_or(place as u32), solid.mask, solid.part);
    // Without −0, a corner that two solids share has the same bits in both.
    let plain = |[x, y, z]: [f32; 3]| [x + 0.0, y + 0.0, z + 0.0];
    let numbers = [plain(numbers[0]), plain(numbers[1]), plain(numbers[2]), plain(numbers[3])];
    lines[0] = Record { id, mask, part, kind, corners: 0, numbers };
    if let Form::Polygon(corners) = solid.form {
        lines[0].corners = corners.len() as u16;
        lines[1..].iter_mut().rev().take(1).for_each(|last| *last = Record::zeroed());
        let stored = cast_slice_mut::<_, f32>(lines)[FIRST_NUMBER..].as_chunks_mut().0;
        stored.iter_mut().zip(corners).for_each(|(stored, &corner)| *stored = plain(corner));
    }
}

/// One stored solid.
#[derive(Clone, Copy)]
pub(super) struct StoredSolid<'a> {
    /// Its own record, and all that come after it.
    records: &'a [Record],
    pub record: &'a Record,
    line: u32,
}

impl<'a> StoredSolid<'a> {
    /// The solid that starts at this line.
    #[cfg_attr(optimized, inline(always))]
    pub fn at(records: &'a [Record], line: u32) -> Option<Self> {
        let records = records.get(line as usize..)?;
        Some(StoredSolid { records, record: records.first()?, line })
    }

    /// `None` only if the record is damaged.
    #[cfg_attr(optimized, inline(always))]
    pub fn form(&self) -> Option<Form<'a>> {
        let [a, b, c, d] = self.record.numbers;
        Some(match self.record.kind {
            SPHERE => Form::Sphere(Sphere::new(a, b[0])),
            INVERSE_SPHERE => Form::InverseSphere(Sphere::new(a, b[0])),
            CAPSULE => Form::Capsule(Capsule::new(a, b, c[0])),
            kind @ (BOX | LEFT_HANDED_BOX) => {
                let third = Vec3::from(c).cross(d.into()) * if kind == BOX { 1.0 } else { -1.0 };
                Form::Box(OrientedBox { center: a, axes: [c, d, third.to_array()], half_size: b })
            }
            TRIANGLE => Form::Triangle([a, b, c]),
            POLYGON => {
                let corners = cast_slice::<_, f32>(self.records)[FIRST_NUMBER..].as_chunks().0;
                Form::Polygon(corners.get(..self.record.corners.into())?)
            }
            PLANE => Form::Plane(Plane::new(a, b)),
            HULL => {
                let hull = HullRef::at_start_of(cast_slice(&self.records[1..]))?;
                Form::Hull(OrientedHull { hull, origin: a, axes: [b, c, d] })
            }
            _ => return None,
        })
    }

    pub fn solid(&self) -> Option<Solid<'a>> {
        let Record { id, mask, part, .. } = *self.record;
        Some(Solid { form: self.form()?, mask, id: Some(id), part })
    }
}

/// One solid, whether in a set's record or in a [`Primitive`](super::Primitive).
pub(super) trait SolidSource {
    /// `None` only if its record is damaged.
    fn shape(&self) -> Option<Form<'_>>;

    /// Writes its ids into a hit.
    fn identify(&self, hit: Hit) -> Hit;
}

impl SolidSource for StoredSolid<'_> {
    #[cfg_attr(optimized, inline(always))]
    fn shape(&self) -> Option<Form<'_>> {
        self.form()
    }

    #[cfg_attr(optimized, inline(always))]
    fn identify(&self, hit: Hit) -> Hit {
        let Record { id, part, kind, .. } = *self.record;
        Hit { primitive: id, part, solid: self.line + 1, hollow: kind == INVERSE_SPHERE, ..hit }
    }
}
