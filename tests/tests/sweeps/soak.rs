//! Long runs of random moves, which must never pass through a triangle or end in one.

use crate::mesh;
use crate::oracle::Moving;
use hitscan::slide::{Character, Walk};
use hitscan::{Collider, Mesh, Ray};
use hitscan_tests::shapes::{blob, cuboid, moved, subdivided};
use hitscan_tests::{Rng, Triangle, V, data, narrow, wide};

/// A mesh, and a grid of lists that spares the oracle the triangles that are far away.
struct Level {
    triangles: Vec<Triangle>,
    mesh: Mesh,
    origin: V,
    cell: f64,
    lists: Vec<Vec<usize>>,
}

const CELLS: usize = 24;

impl Level {
    fn new(triangles: Vec<Triangle>) -> Level {
        let mesh = mesh(&triangles);
        let (origin, cell) =
            (wide(mesh.bounds().min), wide(mesh.bounds().size()).max_element() / CELLS as f64);
        let mut level =
            Level { triangles, mesh, origin, cell, lists: vec![Vec::new(); CELLS.pow(3)] };
        for i in 0..level.triangles.len() {
            let [a, b, c] = level.triangles[i].map(wide);
            level
                .cells(a.min(b).min(c), a.max(b).max(c))
                .for_each(|cell| level.lists[cell].push(i));
        }
        level
    }

    fn cells(&self, low: V, high: V) -> impl Iterator<Item = usize> + use<> {
        let index = |point: V| {
            ((point - self.origin) / self.cell).to_array().map(|x| (x as usize).min(CELLS - 1))
        };
        let (low, high) = (index(low), index(high));
        let row =
            move |x: usize, y: usize| (low[2]..=high[2]).map(move |z| (x * CELLS + y) * CELLS + z);
        (low[0]..=high[0]).flat_map(move |x| (low[1]..=high[1]).flat_map(move |y| row(x, y)))
    }

    /// The least gap between a shape and any triangle during its move, or else something positive.
    fn gap(&self, shape: &Moving) -> f64 {
        let (from, to) = (shape.center(0.0), shape.center(shape.path.t_max()));
        let reach = wide(shape.half_axis).abs() + f64::from(shape.radius);
        let mut near: Vec<_> = self
            .cells(from.min(to) - reach, from.max(to) + reach)
            .flat_map(|cell| &self.lists[cell])
            .collect();
        near.sort_unstable();
        near.dedup();
        near.into_iter()
            .map(|&i| shape.gap([0.0, shape.path.t_max()], &self.triangles[i], 0.0))
            .fold(1.0, f64::min)
    }

    /// Makes `moves` moves in runs of 250, each run with a new character no larger than `size`, from
    /// a clear place that `may_start` accepts. `is_kept_in` judges where a move has ended.
    fn soak(
        &self,
        moves: usize,
        size: f32,
        may_start: impl Fn(V) -> bool,
        is_kept_in: impl Fn(V) -> bool,
    ) {
        let (mut rng, mut touched) = (Rng::new(50), 0);
        for run in 0..moves / 250 {
            let radius = size * rng.range(0.02, 1.0);
            let lean = if run % 4 == 1 { wide(rng.direction()) } else { V::Y };
            let half_axis =
                narrow(lean * f64::from(radius * rng.range(0.2, 2.0)) * (run % 2) as f64);
            let skin = radius * [0.002, 0.02, 0.2][run % 3];
            let walk = Walk::new([0.0, 1.0, 0.0])
                .step_height(radius * rng.range(0.0, 1.5))
                .snap_distance(radius);
            let flier = Character::capsule(half_axis, radius).skin(skin);
            let character = if run % 5 < 2 { flier.walking(walk) } else { flier };

            let is_clear = |&point: &[f32; 3]| {
                self.gap(&Moving::at_rest(point, half_axis, radius)) > 0.0 && may_start(wide(point))
            };
            let mut position =
                std::iter::repeat_with(|| rng.point_in(self.mesh.bounds())).find(is_clear).unwrap();
            let mut heading = V::ZERO;
            for _ in 0..250 {
                // It keeps pushing one way for a while, which drives it into creases.
                heading = if heading == V::ZERO || rng.below(6) == 0 {
                    wide(rng.direction())
                } else {
                    heading
                };
                let length = size
                    * [1e-4, 0.02, 0.3, 0.3, 1.0, 1.0, 4.0, 300.0][rng.below(8)]
                    * rng.range(0.5, 1.0);
                let motion = narrow((heading + wide(rng.point(0.2))) * f64::from(length));
                let moved =
                    self.mesh.move_and_slide(&character, position, motion, &mut []).unwrap();
                let gap = self.gap(&Moving::at_rest(moved.position, half_axis, radius));
                // A slide is not straight, but it cannot get round a triangle in less than a radius.
                let chord = Moving {
                    path: Ray::between(position, moved.position),
                    half_axis: [0.0; 3],
                    radius: radius / 100.0,
                };
                let is_sound = gap >= -f64::from(skin)
                    && is_kept_in(wide(moved.position))
                    && (length > radius || self.gap(&chord) > 0.0);
                assert!(
                    is_sound,
                    "{character:?} from {position:?} by {motion:?}: {moved:?}, gap {gap}"
                );
                touched += usize::from(moved.contacts.more);
                if !self.mesh.bounds().contains(moved.position) {
                    heading = V::ZERO;
                } else {
                    position = moved.position;
                }
            }
        }
        assert!(touched > moves / 10, "only {touched} moves touched anything");
    }

    /// Whether a line from `point` along x crosses an odd number of triangles.
    fn is_inside(&self, point: V) -> bool {
        let mut near: Vec<_> = self
            .cells(point, point.with_x(f64::INFINITY))
            .flat_map(|cell| &self.lists[cell])
            .collect();
        near.sort_unstable();
        near.dedup();
        // Slightly askew, so that it meets no edge exactly.
        let ray = Ray::new(narrow(point), [1.0, 1.3e-9, 0.7e-9]);
        let meetings =
            near.into_iter().filter_map(|&i| hitscan_tests::oracle::meet(&ray, &self.triangles[i]));
        meetings.filter(|meeting| meeting.t > 0.0 && meeting.clearance > 0.0).count() % 2 == 1
    }

    fn soak_inside(&self, moves: usize, size: f32) {
        self.soak(moves, size, |point| self.is_inside(point), |point| self.is_inside(point));
    }
}

#[test]
fn random_moves_stay_inside_a_lumpy_cave() {
    Level::new(blob(2, 9)).soak_inside(50_000, 0.12);
}

#[test]
fn random_moves_stay_inside_a_sheared_room_with_thin_obstacles() {
    let mut room = subdivided(&cuboid([4.0, 2.0, 4.0]));
    for (half, center) in [
        ([0.001, 1.5, 2.0], [1.0, 0.0, 0.0]),
        ([1.0, 0.2, 1.0], [-2.0, -1.7, 1.0]),
        ([0.02, 1.9, 0.02], [-1.0, 0.0, -2.0]),
    ] {
        room.extend(cuboid(half).into_iter().map(|triangle| moved(triangle, center)));
    }
    // Shearing makes sharp creases and a sloping floor.
    let shear = |[x, y, z]: [f32; 3]| [x + 1.5 * z + 40.0, y + 0.3 * x, z - 70.0];
    Level::new(room.into_iter().map(|triangle| triangle.map(shear)).collect())
        .soak_inside(50_000, 0.4);
}

#[test]
#[ignore = "needs HITSCAN_DATA"]
fn real_closed_meshes_keep_random_moves_inside() {
    Level::new(data::triangles("meshes/fandisk.obj")).soak_inside(50_000, 0.15);
    Level::new(data::triangles("meshes/koala.obj")).soak_inside(50_000, 0.15);
}

#[test]
#[ignore = "needs HITSCAN_DATA"]
fn real_dungeon_is_never_passed_through() {
    let dungeon = Level::new(data::triangles("meshes/dungeon.obj"));
    let is_indoors =
        |point| dungeon.mesh.blocks(Ray::new(narrow(point), [0.0, -1.0, 0.0]).up_to(3.0));
    dungeon.soak(100_000, 0.6, is_indoors, |_| true);
}
