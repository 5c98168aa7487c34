//! A collider beside the oracle's copy of its primitives, and the queries that compare the two.

use crate::checks::{Pair, check_form, depth_of, swept};
use crate::shape::{Shape, direction, lattice_point};
use crate::subject::Subject;
use hitscan::convex::Manifold;
use hitscan::{Hit, Ray};
use hitscan_tests::oracle::check_surface;
use hitscan_tests::polytope::Polytope;
use hitscan_tests::{Rng, Triangle, V, narrow, wide};
use std::collections::BTreeMap;

/// How many of a query's hits are checked in every field.
const CHECKED: usize = 6;

/// An instance, a part and a primitive.
pub type Key = [u32; 3];

fn key(hit: &Hit) -> Key {
    [hit.instance, hit.part, hit.primitive]
}

pub struct World {
    pub subject: Subject,
    pub pieces: BTreeMap<Key, Polytope>,
    /// Those of a lone mesh.
    triangles: Vec<Triangle>,
}

/// The oracle's triangles, each with its index.
pub fn polytopes(triangles: &[Triangle]) -> impl Iterator<Item = (u32, Polytope)> {
    (0..).zip(triangles.iter().map(|triangle| Polytope::new(triangle.map(wide), 0.0)))
}

impl World {
    pub fn new(subject: Subject, pieces: impl IntoIterator<Item = (Key, Polytope)>) -> World {
        World { subject, pieces: pieces.into_iter().collect(), triangles: Vec::new() }
    }

    pub fn mesh(triangles: &[Triangle]) -> World {
        let pieces = polytopes(triangles).map(|(index, piece)| ([0, 0, index], piece));
        World { triangles: triangles.to_vec(), ..World::new(Subject::mesh(triangles), pieces) }
    }

    /// A shape from 2⁻¹² to 4 in size, at the start of a path that takes it near some piece.
    pub fn random_query(&self, rng: &mut Rng) -> (Shape, Ray) {
        let size = rng.range(1.0, 2.0) * 2f32.powi(1 - rng.below(14) as i32);
        let shape = Shape::random(rng, size);
        let piece = self.pieces.values().nth(rng.below(self.pieces.len())).unwrap();
        let [a, b, c] = [(); 3].map(|()| piece.corners[rng.below(piece.corners.len())]);
        let mut share = || f64::from(rng.range(-1.0, 1.0).max(0.0));
        let target = a.lerp(b, share()).lerp(c, share())
            + direction(rng) * (piece.radius + f64::from(size * rng.range(0.0, 1.5)));
        let length = size * rng.range(0.0, 4.0) + 2f32.powi(3 - rng.below(14) as i32);
        let (run, pace) = (direction(rng) * f64::from(length), 2f32.powi(rng.below(9) as i32 - 4));
        let path = Ray::new(narrow(target - run), narrow(run / f64::from(pace)))
            .starting_at(pace * rng.range(-1.5, 0.5).max(0.0))
            .up_to(pace * rng.range(0.5, 3.0));
        (shape.at(path.origin()), path)
    }

    /// A shape and a path of halves and wholes, among which ties and parallel edges are common.
    pub fn lattice_query(rng: &mut Rng) -> (Shape, Ray) {
        let path = Ray::new(lattice_point(rng, 7), lattice_point(rng, 1)).up_to(8.0);
        (Shape::on_lattice(rng).at(path.origin()), path)
    }

    /// Checks each query of a shape that starts on a path, and counts how the sweep ended: in a
    /// miss, a hit, or a start in contact.
    pub fn check_queries(&self, shape: &Shape, path: Ray, outcomes: &mut [usize; 3]) {
        let first = self.check_sweep(shape, path).first().copied();
        outcomes[first.map_or(0, |hit| 1 + usize::from(hit.t == path.t_min()))] += 1;
        self.check_closest(shape);
        self.check_overlap(&shape.at(path.at(path.t_max() / 2.0)));
    }

    pub fn check_sweep(&self, shape: &Shape, path: Ray) -> Vec<Hit> {
        let hits = self.subject.sweep(shape, path);
        self.check_listed(&hits, shape, &swept(shape, path, path.t_max()), &path);
        hits.iter().take(CHECKED).for_each(|hit| self.pair(shape, hit).check_impact(path, hit));
        hits
    }

    pub fn check_overlap(&self, shape: &Shape) -> Vec<Hit> {
        let hits = self.subject.overlap(shape);
        self.check_listed(&hits, shape, &shape.polytope(), &"at rest");
        hits.iter().take(CHECKED).for_each(|hit| self.pair(shape, hit).check_overlap(hit));
        hits
    }

    pub fn check_closest(&self, shape: &Shape) -> Hit {
        let hit = self.subject.closest(shape, f32::INFINITY).unwrap();
        self.pair(shape, &hit).check_distance(&hit);
        let (volume, found) = (shape.polytope(), f64::from(hit.t));
        for piece in self.pieces.values().filter(|_| found > 0.0) {
            let pair = Pair::new(shape, piece);
            let gap = volume.gap_up_to(piece, found);
            assert!(gap >= found - 2.0 * pair.tolerance, "nearer, at {gap}: {pair:?} {hit:?}");
        }
        assert_eq!(self.subject.closest(shape, hit.t), Some(hit), "{shape:?}");
        assert_eq!(self.subject.closest(shape, hit.t.next_down()), None, "{shape:?}");
        hit
    }

    /// Checks every point, and that there are manifolds just if something is within the margin.
    pub fn check_manifolds(&self, shape: &Shape, margin: f32) -> Vec<Manifold> {
        let manifolds = self.subject.manifolds(shape, margin);
        for manifold in &manifolds {
            check_form(manifold, shape);
            for point in manifold.points() {
                let piece = &self.pieces[&[manifold.instance, manifold.part, point.primitive]];
                Pair::new(shape, piece).check_point(manifold, point, margin);
            }
        }
        assert!(manifolds.is_sorted_by_key(|it| -depth_of(it)), "{shape:?} {manifolds:?}");
        let mut ids: Vec<_> = manifolds.iter().flat_map(crate::checks::ids_of).collect();
        ids.sort_unstable();
        assert!(ids.is_sorted_by(|a, b| a < b), "a shared id: {shape:?} {manifolds:?}");
        let mut reach = shape.polytope();
        reach.radius += f64::from(margin);
        let touches = |piece| Pair::new(shape, piece).touches(&reach);
        if manifolds.is_empty() {
            let missed = self.pieces.values().find(|piece| touches(piece) == Some(true));
            assert!(missed.is_none(), "no manifold: {shape:?} margin {margin} {missed:?}");
        }
        manifolds
    }

    /// The shape and the piece that a hit names. On a triangle, it checks the fields of a mesh.
    fn pair<'a>(&'a self, shape: &'a Shape, hit: &Hit) -> Pair<'a> {
        let pair = Pair::new(shape, &self.pieces[&key(hit)]);
        if let Some(triangle) = self.triangles.get(hit.primitive as usize) {
            check_surface(triangle, hit, pair.tolerance);
        }
        pair
    }

    /// Checks that just the pieces that `volume` touches are listed, once each.
    fn check_listed(
        &self,
        hits: &[Hit],
        shape: &Shape,
        volume: &Polytope,
        query: &dyn std::fmt::Debug,
    ) {
        for (name, piece) in &self.pieces {
            let pair = Pair::new(shape, piece);
            let count = hits.iter().filter(|hit| key(hit) == *name).count();
            let is_right = pair.touches(volume).map_or(count <= 1, |it| count == usize::from(it));
            assert!(is_right, "{name:?} is listed {count} times: {pair:?} {query:?}");
        }
    }
}

/// The middle of a polytope's corners.
pub fn middle(polytope: &Polytope) -> V {
    polytope.corners.iter().sum::<V>() / polytope.corners.len() as f64
}
