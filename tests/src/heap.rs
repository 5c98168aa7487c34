//! Heaps of mixed solids.

use crate::files::{baked, words};
use crate::{Rng, fleet};
use hitscan::solid::{Form, Solid};
use hitscan::{Aabb, Capsule, Collider, OrientedBox, Plane, SolidSet, Sphere};

/// How many of the kinds of [`Piece::of_kind`] have an end. They come first.
pub const BOUNDED_KINDS: usize = 5;

/// How many kinds there are.
pub const KINDS: usize = 7;

/// The side of the benchmarks' cube.
pub const SIDE: f32 = 200.0;

/// A solid that owns its corners.
#[derive(Clone, Debug)]
pub struct Piece {
    /// A polygon here has no corners.
    pub solid: Solid<'static>,
    /// Those of a polygon.
    pub corners: Vec<[f32; 3]>,
    /// What it was placed around.
    pub center: [f32; 3],
}

impl Piece {
    /// A sphere, capsule, box, triangle, polygon, plane or inverse sphere, `size` long and turned
    /// any way.
    pub fn of_kind(kind: usize, center: [f32; 3], size: f32, rng: &mut Rng) -> Piece {
        let (place, half) = (fleet::turn(rng).translated(center), size / 2.0);
        let [x, y, z, _] = place.columns();
        let mut ring = |count: usize| -> Vec<[f32; 3]> {
            let corner = |i: usize| {
                let angle = (i as f32 + rng.range(0.0, 0.5)) * std::f32::consts::TAU / count as f32;
                place.point([half * libm::cosf(angle), half * libm::sinf(angle), 0.0])
            };
            (0..count).map(corner).collect()
        };
        let mut corners = Vec::new();
        let solid = match kind {
            0 => Sphere::new(center, half).into(),
            1 => {
                let radius = half * rng.range(0.2, 0.7);
                let end = |side: f32| place.point([side * (half - radius), 0.0, 0.0]);
                Capsule::new(end(-1.0), end(1.0), radius).into()
            }
            2 => {
                let half_size = [half, half * rng.range(0.3, 1.0), half * rng.range(0.3, 1.0)];
                OrientedBox::new(center, half_size).with_axes([x, y, z]).into()
            }
            3 => Solid::triangle(<[_; 3]>::try_from(ring(3)).expect("there are three")),
            4 => {
                corners = ring(4 + size.to_bits() as usize / 16 % 3);
                Solid::polygon(&[])
            }
            5 => Plane::new(center, z).into(),
            _ => Solid::inverse_sphere(center, half),
        };
        Piece { solid, corners, center }
    }

    /// The solid, with its corners.
    pub fn solid(&self) -> Solid<'_> {
        let mut solid: Solid = self.solid;
        if let Form::Polygon(corners) = &mut solid.form {
            *corners = &self.corners;
        }
        solid
    }
}

/// The solids of some pieces.
pub fn solids(pieces: &[Piece]) -> Vec<Solid<'_>> {
    pieces.iter().map(Piece::solid).collect()
}

/// The set of some pieces.
pub fn set(pieces: &[Piece]) -> SolidSet {
    SolidSet::build(&solids(pieces)).expect("the pieces are sound")
}

/// Solids of each bounded kind alike, from 1 to 2 long, with their centres uniform in `bounds`.
pub fn scattered(count: usize, bounds: Aabb, seed: u64) -> Vec<Piece> {
    let rng = &mut Rng::new(seed);
    let piece = |_| {
        Piece::of_kind(rng.below(BOUNDED_KINDS), rng.point_in(bounds), rng.range(1.0, 2.0), rng)
    };
    (0..count).map(piece).collect()
}

/// The cube that holds `count` solids as densely as 50,000 fill one of [`SIDE`].
pub fn cube(count: usize) -> Aabb {
    Aabb::new([0.0; 3], [SIDE * libm::cbrtf(count as f32 / 50_000.0); 3])
}

/// Spheres of radius 0.5, each centred on a random piece.
pub fn probes(pieces: &[Piece], count: usize, seed: u64) -> Vec<Sphere> {
    let mut rng = Rng::new(seed);
    (0..count).map(|_| Sphere::new(pieces[rng.below(pieces.len())].center, 0.5)).collect()
}

/// A ground plane under `level`, and ten boxes as large as it, turned any way about points in it.
pub fn ground_and_giants(level: Aabb, seed: u64) -> Vec<Piece> {
    let rng = &mut Rng::new(seed);
    let ground = Plane::new(level.min, [0.0, 0.0, 1.0]).into();
    let mut pieces = vec![Piece { solid: ground, corners: Vec::new(), center: level.min }];
    pieces.extend((0..10).map(|_| Piece::of_kind(2, rng.point_in(level), level.size()[0], rng)));
    pieces
}

/// The same solids with no tree, all in the list that every query goes down: a loop of the library's
/// own exact tests. No builder makes such a set, so it is forged, going by `docs/baked-format.md`.
pub fn without_trees(set: &SolidSet) -> SolidSet {
    let (mut list, mut lines) = (Vec::new(), 0);
    for solid in set.view().solids() {
        list.push(lines as u32);
        lines +=
            if let Form::Polygon(all) = solid.form { (4 + 3 * all.len()).div_ceil(16) } else { 1 };
    }
    let file = set.bake().expect("the CPU is little-endian");
    let mut sections = baked::sections(&file);
    let [(_, header), (_, body), ..] = &mut sections[..] else { return set.clone() };
    let nodes = header[32..40].as_chunks().0.iter().map(|&word| u32::from_le_bytes(word) as usize);
    *body = [&body[256 * nodes.sum::<usize>()..][..64 * lines], &words(&list)].concat();
    body.resize(body.len().next_multiple_of(64), 0);
    header[32..].copy_from_slice(&words(&[0, 0, lines as u32, list.len() as u32]));
    SolidSet::from_bytes(&baked::forge(&file, &sections)).expect("a list is as sound as a tree")
}
