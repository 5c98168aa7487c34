//! Brushes that add to a terrain or dig into it.
//!
//! A brush changes the field only within one finest cell of its shape. That is enough to get every
//! sign, crossing and normal right at every level, and it means that leaving a brush out anywhere
//! else changes no bit of any sample.

use super::error::ContourError;
use super::field::{BATCH, Field, Interval, Operation, Points, Row, Surface};
use super::grid::Grid;
use super::key::ChunkKey;
use super::piece::{Neighbour, Part, Piece};
use crate::geometry::{Aabb, Capsule, MAX_COORDINATE, OrientedBox, Sphere, within};
use hitscan_kernels::Vec3;

/// The shape of an [`Edit`], in the terrain's frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Brush {
    /// A ball.
    Sphere(Sphere),
    /// A ball drawn along a segment.
    Capsule(Capsule),
    /// A box.
    Box(OrientedBox),
}

impl From<Sphere> for Brush {
    fn from(sphere: Sphere) -> Self {
        Self::Sphere(sphere)
    }
}

impl From<Capsule> for Brush {
    fn from(capsule: Capsule) -> Self {
        Self::Capsule(capsule)
    }
}

impl From<OrientedBox> for Brush {
    fn from(shape: OrientedBox) -> Self {
        Self::Box(shape)
    }
}

impl Brush {
    fn field(&self) -> &dyn Field {
        match self {
            Self::Sphere(sphere) => sphere,
            Self::Capsule(capsule) => capsule,
            Self::Box(shape) => shape,
        }
    }

    /// A box around the shape, once it is known to be valid.
    fn checked_bounds(&self) -> Result<Aabb, ContourError> {
        let (ends, sizes, axes) = match *self {
            Self::Sphere(Sphere { center, radius }) => ([center; 2], [radius; 3], None),
            Self::Capsule(Capsule { a, b, radius }) => ([a, b], [radius; 3], None),
            Self::Box(shape) => ([shape.center; 2], shape.half_size, Some(shape.axes)),
        };
        let placed = ends.iter().all(|&end| within(end, MAX_COORDINATE));
        ContourError::require(placed, "a brush's position", "finite and within 2^40")?;
        let sized = sizes.iter().all(|size| (0.0..=MAX_COORDINATE).contains(size));
        ContourError::require(sized, "a brush's size", "between 0 and 2^40")?;

        let mut half = Vec3::from(sizes);
        if let Some(axes) = axes.map(|axes| axes.map(Vec3::from)) {
            let error = |i: usize, j: usize| axes[i].dot(axes[j]) - f32::from(i == j);
            let square = (0..9).all(|pair| error(pair / 3, pair % 3).abs() < 1e-3);
            ContourError::require(square, "a box's axes", "unit vectors at right angles")?;
            let slack = Vec3::splat(0.01 * half.largest_magnitude());
            half = axes[0].abs() * half.x + axes[1].abs() * half.y + axes[2].abs() * half.z + slack;
        }
        let Aabb { min, max } = Aabb::around(ends);
        let (min, max) = (Vec3::from(min) - half, Vec3::from(max) + half);
        Ok(Aabb::new(min.to_array(), max.to_array()).padded())
    }
}

/// One stroke of a brush. Edits apply in the order of their list, at every level of detail.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edit {
    brush: Brush,
    material: Option<u32>,
    bounds: Aabb,
}

impl Edit {
    /// Fills the brush with `material`.
    ///
    /// # Errors
    /// The brush is not finite, has a negative size, or is a box whose axes are not square.
    pub fn add(brush: impl Into<Brush>, material: u32) -> Result<Self, ContourError> {
        Self::new(brush.into(), Some(material))
    }

    /// Empties the brush. The walls that this exposes have the material of what was dug.
    ///
    /// # Errors
    /// As for [`add`](Self::add).
    pub fn subtract(brush: impl Into<Brush>) -> Result<Self, ContourError> {
        Self::new(brush.into(), None)
    }

    fn new(brush: Brush, material: Option<u32>) -> Result<Self, ContourError> {
        Ok(Self { brush, material, bounds: brush.checked_bounds()? })
    }

    /// The shape.
    pub const fn brush(&self) -> Brush {
        self.brush
    }

    /// The material that it adds, or `None` if it subtracts.
    pub const fn material(&self) -> Option<u32> {
        self.material
    }

    /// Whether it can change the mesh of `piece`. If not, meshing gives the same bits without it.
    pub fn touches(&self, grid: &Grid, piece: &Piece) -> bool {
        let frame = grid.frame(piece.chunk());
        let reaches = |region| self.reaches(grid.cell_size(), region);
        let neighbours = match piece.part {
            // Beside an inner face, the field is sampled a little way off the lattice.
            Part::Whole => return reaches(frame.cube(-1, frame.cells + 1)),
            Part::Body => return reaches(frame.cube(0, frame.cells)),
            Part::Seam(neighbours) => neighbours,
        };
        // A seam uses the cells on both sides of its chunk's faces, and their neighbours' signs.
        let outside = if neighbours.bits_of(Neighbour::Coarser) != 0 { 4 } else { 2 };
        let (min, max) = (-outside, frame.cells + outside);
        (0..6).any(|face| {
            let (mut low, mut high) = ([min; 3], [max; 3]);
            match face % 2 {
                0 => high[face / 2] = 3,
                _ => low[face / 2] = frame.cells - 3,
            }
            reaches(frame.region(low, high))
        })
    }

    /// Whether it may touch a piece of `node` or of any chunk within it. Filtering a node's edits
    /// by this gives those of its children, without looking at the rest.
    pub fn is_near(&self, grid: &Grid, node: ChunkKey) -> bool {
        let frame = grid.frame(node);
        self.overlaps(grid.cell_size(), frame.cube(-4, frame.cells + 4))
    }

    #[inline]
    fn overlaps(&self, reach: f32, region: Aabb) -> bool {
        let near = self.bounds.grown(1.125 * reach);
        (0..3).all(|axis| near.min[axis] <= region.max[axis] && region.min[axis] <= near.max[axis])
    }

    #[inline]
    fn reaches(&self, reach: f32, region: Aabb) -> bool {
        self.overlaps(reach, region) && self.brush.field().bound(region).min <= reach
    }

    fn operation(&self) -> Operation {
        if self.material.is_some() { Operation::Union } else { Operation::Subtraction }
    }
}

/// A field with a list of edits applied. Its bound holds only within `reach` of zero, which is
/// enough to tell signs.
pub(super) struct Edited<'a> {
    pub field: &'a dyn Field,
    pub edits: &'a [Edit],
    /// The finest cell size.
    pub reach: f32,
}

impl Edited<'_> {
    fn edits_in(&self, region: Aabb) -> impl Iterator<Item = &Edit> {
        self.edits.iter().filter(move |edit| edit.reaches(self.reach, region))
    }

    fn edits_at(&self, points: &Points) -> impl Iterator<Item = &Edit> {
        self.edits_in(if self.edits.is_empty() { Aabb::EMPTY } else { points.bounds() })
    }
}

impl Field for Edited<'_> {
    fn sample(&self, points: &Points, distances: &mut Row) {
        self.field.sample(points, distances);
        for edit in self.edits_at(points) {
            let mut brush = [0.0; BATCH];
            edit.brush.field().sample(points, &mut brush);
            edit.operation().combine_samples(distances, &brush, points, self.reach);
        }
    }

    fn bound(&self, region: Aabb) -> Interval {
        self.edits_in(region).fold(self.field.bound(region), |bound, edit| {
            edit.operation().bound(bound, edit.brush.field().bound(region))
        })
    }

    fn describe(&self, points: &Points, step: f32, surface: &mut Surface) {
        self.field.describe(points, step, surface);
        for edit in self.edits_at(points) {
            let mut brush = Surface::default();
            edit.brush.field().describe(points, step, &mut brush);
            brush.materials = [edit.material.unwrap_or(0); BATCH];
            edit.operation().combine_surfaces(surface, &brush, self.reach);
        }
    }
}
