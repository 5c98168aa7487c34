//! The hull of some points, laid out in scratch.

use super::super::layout::{Edge, Header, Pieces, PiecesMut};
use super::bounds::oriented_bounds;
use super::cull::cull;
use super::mass::with_mass;
use super::merge::{Face, Merger};
use super::quickhull::Quickhull;
use super::span::{Span, polygon, span};
use super::surface::{Point, Surface, Triangle, Vector, widen};
use crate::geometry::Aabb;
use crate::memory::{Line, lines_for, take_mut};
use bytemuck::Zeroable;
use hitscan_kernels::{Planes, Vec3};

/// Triangles are coplanar to within this fraction of the largest coordinate: a few roundings of each
/// corner, carried across a face.
const COPLANAR: f64 = 1.0 / (1 << 20) as f64;

/// Far from the origin, that is held to this fraction of the hull's size.
const COPLANAR_AT_MOST: f64 = 1.0 / (1 << 14) as f64;

/// The parts of scratch.
pub(super) struct Workspace<'a> {
    pub points: &'a mut [Point],
    pub triangles: &'a mut [Triangle],
    /// For culling and merging. It would hold two points for each.
    pub spare: &'a mut [Line],
    /// The result is at the start of these.
    pub hull: &'a mut [Line],
}

impl<'a> Workspace<'a> {
    const fn spare_for(points: usize) -> usize {
        lines_for::<[u64; 2]>(points)
            + lines_for::<[Face; 2]>(points)
            + 2 * lines_for::<u32>(points)
    }

    pub const fn lines_for(points: usize) -> usize {
        let surface = lines_for::<Point>(points) + lines_for::<[Triangle; 2]>(points);
        surface + Self::spare_for(points) + Header::lines_for(points)
    }

    /// With room for more than so many points.
    pub fn new(mut scratch: &'a mut [Line], points: usize) -> Self {
        Workspace {
            points: take_mut(&mut scratch, points),
            triangles: take_mut(&mut scratch, 2 * points),
            spare: take_mut(&mut scratch, Self::spare_for(points)),
            hull: scratch,
        }
    }

    /// Builds the hull of the first `count` points, which are within `bounds`.
    pub fn assemble(&mut self, count: usize, bounds: Aabb, radius: f32) {
        let count = cull(&mut self.points[..count], bounds, self.spare);
        self.write_shape(count, bounds);
        let pieces = Pieces::of(self.hull);
        let header = Header { bounds: oriented_bounds(&pieces), ..with_mass(&pieces, radius) };
        take_mut(&mut &mut *self.hull, 1)[0] = header;
    }

    fn write_shape(&mut self, mut count: usize, bounds: Aabb) {
        let (room, spare) = (self.points.len(), &mut &mut *self.spare);
        let extent = (widen(bounds.max) - widen(bounds.min)).largest_magnitude();
        loop {
            let points = &mut self.points[..count];
            let tetrahedron = match span(points) {
                Span::Segment(ends) => return write_segment(ends, self.hull),
                Span::Flat(normal) => {
                    let outline = polygon(points, normal, take_mut(spare, 2 * room));
                    return write_polygon(points, outline, normal, self.hull);
                }
                Span::Solid(corners) => corners,
            };
            let surface = Surface { points, triangles: self.triangles };
            let mut hull = Quickhull::new(surface, tetrahedron, extent);
            hull.finish();
            match hull.into_surface() {
                // The second time round, every point is a true corner.
                Err(corners) => count = corners,
                Ok(mut surface) => {
                    let rounding = f64::from(bounds.largest_magnitude()) * COPLANAR;
                    let tolerance = rounding.min(extent * COPLANAR_AT_MOST);
                    let (ring, stack) = (take_mut(spare, room), take_mut(spare, room));
                    let faces = Merger { surface: &mut surface, tolerance, ring, stack }
                        .merge(take_mut(spare, 2 * room), take_mut(spare, 2 * room));
                    return write_solid(&surface, faces, self.hull);
                }
            }
        }
    }
}

/// Clears the lines of a hull with so many of each, and writes the counts.
fn lay_out(corners: usize, edges: usize, faces: usize, lines: &mut [Line]) -> PiecesMut<'_> {
    let (corners, edges, faces) = (corners as u32, edges as u32, faces as u32);
    let header = Header { corners, edges, faces, ..Header::zeroed() };
    lines[..header.lines()].fill(Line::ZERO);
    PiecesMut::of(header, lines)
}

/// Writes a face's plane, in its lane and all those after it.
fn write_plane(planes: &mut [Planes], face: usize, normal: Vector, point: [f32; 3]) {
    let (normal, lane) = (normal / normal.length(), face % Planes::LANES);
    let planes = &mut planes[face / Planes::LANES];
    for (row, value) in planes.normals.iter_mut().zip(normal.to_result()) {
        row[lane..].fill(value);
    }
    planes.offsets[lane..].fill(normal.dot(Vec3::from(point).widen()) as f32 + 0.0);
}

fn write_segment(ends: [[f32; 3]; 2], lines: &mut [Line]) {
    let edges = usize::from(ends[0] != ends[1]);
    let hull = lay_out(1 + edges, edges, 0, lines);
    hull.corners.copy_from_slice(&ends[..=edges]);
    hull.edges.fill(Edge { from: 0, to: 1, faces: [0; 2] });
}

fn write_polygon(points: &[Point], outline: &[u32], normal: Vector, lines: &mut [Line]) {
    let (hull, count) = (lay_out(outline.len(), outline.len(), 2, lines), outline.len() as u32);
    for (corner, &point) in (0..count).zip(outline) {
        hull.corners[corner as usize] = points[point as usize].at;
        hull.edges[corner as usize] =
            Edge { from: corner, to: (corner + 1) % count, faces: [0, 1] };
        hull.outlines[corner as usize] = corner;
        hull.outlines[(2 * count - 1 - corner) as usize] = corner;
    }
    hull.starts.copy_from_slice(&[0, count, 2 * count]);
    write_plane(hull.planes, 0, normal, hull.corners[0]);
    write_plane(hull.planes, 1, -normal, hull.corners[0]);
}

fn write_solid(surface: &Surface, faces: &[Face], lines: &mut [Line]) {
    let sides: usize = faces.iter().map(|face| face.sides as usize).sum();
    let hull = lay_out(surface.points.len(), sides / 2, faces.len(), lines);
    hull.corners.iter_mut().zip(&*surface.points).for_each(|(corner, point)| *corner = point.at);

    let (mut end, mut edges) = (0, 0);
    for (label, face) in (0..).zip(faces) {
        write_plane(
            hull.planes,
            label as usize,
            surface.normal(face.seed),
            surface.corners(face.seed)[0],
        );
        let (start, mut open) = (end, None::<usize>);
        for edge in surface.border(face.edge) {
            let (from, across) = (surface.origin(edge), surface.across(edge));
            if surface.points[from as usize].link == 0 {
                continue;
            }
            hull.outlines[end] = from;
            end += 1;
            if let Some(edge) = open.take() {
                hull.edges[edge].to = from;
            }
            if label < across {
                hull.edges[edges] = Edge { from, to: hull.outlines[start], faces: [label, across] };
                (open, edges) = (Some(edges), edges + 1);
            }
        }
        hull.starts[label as usize + 1] = end as u32;
    }
}
