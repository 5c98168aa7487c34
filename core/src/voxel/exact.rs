//! The exact test of a ray against one cell, as a closed box.
//!
//! The time at which a ray meets a plane is one subtraction and one division in `f64`. It depends
//! on the plane alone, so a ray leaves one cell at the very time that it enters the next. And as a
//! division is correctly rounded, times that are truly equal come out equal: a ray through an edge
//! or a corner touches every cell that meets there.

use super::block::{CellBox, per_axis};
use super::lattice::Lattice;
use crate::geometry::{Face, Feature, Ray, Side};
use crate::search::Hit;
use core::hint::select_unpredictable;
use hitscan_kernels::{PADDING, Real, Vec3};

/// A ray in double precision.
#[derive(Clone, Copy)]
pub(super) struct ExactRay {
    pub origin: [f64; 3],
    pub direction: [f64; 3],
    pub t_min: f64,
    pub t_max: f64,
}

impl ExactRay {
    #[cfg_attr(optimized, inline(always))]
    pub fn new(ray: &Ray) -> Self {
        Self {
            origin: per_axis(|axis| ray.origin[axis].into()),
            direction: per_axis(|axis| ray.direction[axis].into()),
            t_min: ray.t_min.into(),
            t_max: ray.t_max.into(),
        }
    }

    /// How the ray passes through a cell, unless it misses or has left by `t_min`. It may arrive
    /// after `t_max`.
    #[cfg_attr(optimized, inline(always))]
    pub fn exact_test(&self, lattice: &Lattice, cell: [i32; 3]) -> Option<CellHit> {
        let planes = lattice.corners(CellBox { min: cell, max: cell });
        let times = |axis: usize| {
            let (low, high) = (self.time(axis, planes[0][axis]), self.time(axis, planes[1][axis]));
            select_unpredictable(self.is_negative(axis), [high, low], [low, high])
        };
        let [x, y, z] = per_axis(times);
        // A ray that lies in a plane has a NaN for it, which `larger` and `smaller` pass over.
        let enter = x[0].larger(y[0].larger(z[0].larger(self.t_min)));
        let exit = x[1].smaller(y[1].smaller(z[1].smaller(f64::INFINITY)));
        let cell_hit =
            CellHit { cell, planes, near: [x[0], y[0], z[0]], far: [x[1], y[1], z[1]], enter };
        (enter <= exit && exit > self.t_min).then_some(cell_hit)
    }

    /// When the ray meets the plane of a cell's face, and where that plane is.
    #[cfg_attr(optimized, inline(always))]
    pub fn hit_plane(&self, lattice: &Lattice, cell: [i32; 3], face: Face) -> (f64, f64) {
        let axis = face.axis();
        let plane = lattice.coordinate(axis, (cell[axis] + i32::from(face.is_high())).into());
        (self.time(axis, plane), plane)
    }

    /// The hit, without its material, where the ray [meets](Self::hit_plane) the middle of an open
    /// face.
    #[cfg_attr(optimized, inline(always))]
    pub fn hit(&self, cell: [i32; 3], face: Face, (time, plane): (f64, f64)) -> Hit {
        let point =
            per_axis(|axis| select_unpredictable(axis == face.axis(), plane, self.at(axis, time)));
        hit(cell, time, point, face, Side::Open(face))
    }

    #[cfg_attr(optimized, inline(always))]
    fn time(&self, axis: usize, plane: f64) -> f64 {
        (plane - self.origin[axis]) / self.direction[axis]
    }

    #[cfg_attr(optimized, inline(always))]
    fn at(&self, axis: usize, time: f64) -> f64 {
        self.origin[axis] + self.direction[axis] * time
    }

    #[cfg_attr(optimized, inline(always))]
    fn is_negative(&self, axis: usize) -> bool {
        self.direction[axis].is_sign_negative()
    }

    /// Whether the ray starts on the cell, or runs in the plane of one of its faces, give or take
    /// the rounding of a hit point.
    pub fn starts_on(&self, cell_hit: &CellHit, origin_error: f32) -> bool {
        let [low, high] = cell_hit.planes;
        let near = |axis: usize| {
            let (low, high, origin) = (low[axis], high[axis], self.origin[axis]);
            let slack =
                (f64::from(PADDING) * low.abs().larger(high.abs())).larger(origin_error.into());
            let on_plane = (origin - low).abs().smaller((origin - high).abs()) <= slack;
            (on_plane || (low..high).contains(&origin), on_plane && self.direction[axis] == 0.0)
        };
        let axes = per_axis(near);
        axes.iter().all(|&(within, _)| within) || axes.iter().any(|&(_, along)| along)
    }
}

/// The times at which a ray enters and leaves the slabs of a cell that it touches.
#[derive(Clone, Copy)]
pub(super) struct CellHit {
    pub cell: [i32; 3],
    /// The low and high corners of the cell.
    planes: [[f64; 3]; 2],
    /// When the ray meets the plane that faces it on each axis, and the one behind.
    near: [f64; 3],
    far: [f64; 3],
    /// When it first touches the cell.
    pub enter: f64,
}

impl CellHit {
    /// Whether every cell that is farther along on any axis is met only after `limit`.
    #[cfg_attr(optimized, inline(always))]
    pub fn exits_after(&self, limit: f32) -> bool {
        (self.far[0] as f32 > limit) & (self.far[1] as f32 > limit) & (self.far[2] as f32 > limit)
    }

    /// The face that a ray from an empty cell comes in by. At an edge, the lowest axis decides.
    #[cfg_attr(optimized, inline(always))]
    pub fn entry(&self, exact: &ExactRay) -> Face {
        let (not_x, not_y) = (self.near[0] != self.enter, self.near[1] != self.enter);
        let axis = usize::from(not_x) + usize::from(not_x & not_y);
        Face::new(axis, exact.is_negative(axis))
    }

    /// Of the faces that hold the first point of contact, one that borders on an empty cell: preferably
    /// one that the ray comes in by, or else one that it slides along.
    pub fn side(&self, exact: &ExactRay, is_solid: &dyn Fn([i32; 3]) -> bool) -> Side {
        let entered = (0..3).filter(|&axis| self.near[axis] == self.enter);
        let entered = entered.map(|axis| Face::new(axis, exact.is_negative(axis)));
        let along = (0..3).filter(|&axis| self.near[axis].is_nan() || self.far[axis].is_nan());
        let along = along.map(|axis| Face::new(axis, exact.origin[axis] == self.planes[1][axis]));
        match entered.chain(along).find(|face| !is_solid(face.neighbour(self.cell))) {
            Some(face) => Side::Open(face),
            None => Side::Covered,
        }
    }

    /// The hit, without its material.
    #[cfg_attr(optimized, inline(always))]
    pub fn hit(&self, exact: &ExactRay, side: Side) -> Hit {
        let inside = side == Side::Covered && self.enter == exact.t_min;
        let face = match side {
            Side::Open(face) => face,
            _ if !inside => self.entry(exact),
            _ => Face::most_like(-Vec3::from(exact.direction)),
        };
        let point = per_axis(|axis| {
            let (low, high) = (self.planes[0][axis], self.planes[1][axis]);
            let plane = select_unpredictable(exact.is_negative(axis), high, low);
            let along = exact.at(axis, self.enter).larger(low).smaller(high);
            select_unpredictable(self.near[axis] == self.enter, plane, along)
        });
        let feature = if inside { Feature::Inside } else { Feature::Face };
        Hit { feature, ..hit(self.cell, self.enter, point, face, side) }
    }
}

#[cfg_attr(optimized, inline(always))]
fn hit(cell: [i32; 3], time: f64, point: [f64; 3], face: Face, side: Side) -> Hit {
    Hit {
        t: time as f32 + 0.0,
        point: Vec3::from(point).to_result(),
        normal: face.normal(),
        face_normal: face.normal(),
        cell,
        front_face: side != Side::Covered,
        side,
        ..Hit::default()
    }
}
