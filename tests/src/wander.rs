//! People who wander through a level at 60 Hz, with y up. They choose their way by chance alone, so any
//! controller can be given the same intentions.

use crate::{Rng, Triangle, V, narrow, shapes, wide};
use hitscan::slide::{Character, Walk};
use hitscan::{Capsule, Collider, Mesh, Transform};

/// How far a person's axis reaches each way from the centre.
pub const HALF_AXIS: f32 = 0.55;
/// A person's radius.
pub const RADIUS: f32 = 0.35;
/// How high a person steps, and how far one is snapped down.
pub const STEP: f32 = 0.4;
/// The length of a frame, in seconds.
pub const FRAME: f32 = 1.0 / 60.0;

/// The capsule of a person.
pub fn person() -> Character {
    let walk = Walk::new([0.0, 1.0, 0.0]).step_height(STEP).snap_distance(STEP);
    Character::capsule([0.0, HALF_AXIS, 0.0], RADIUS).walking(walk)
}

/// A closed hall 60 m across, strewn with kerbs, walls, ramps and steep slabs.
pub fn yard() -> Vec<Triangle> {
    let inside_out = |[a, b, c]: Triangle| shapes::moved([b, a, c], [0.0, 9.0, 0.0]);
    let mut triangles: Vec<_> =
        shapes::cuboid([30.0, 9.0, 30.0]).into_iter().map(inside_out).collect();
    let rng = &mut Rng::new(50);
    for _ in 0..200 {
        let (half, [x, _, z]) = ([rng.range(0.05, 2.0), 1.0, rng.range(0.3, 2.0)], rng.point(28.0));
        let (height, tilt) =
            ([0.1, 0.3, 0.6, 2.0][rng.below(4)], [0.0, 0.0, 0.4, 0.9][rng.below(4)]);
        let turn = Transform::from_axis_angle([0.0, 1.0, 0.0], rng.range(0.0, 3.2));
        let place = (turn * Transform::from_axis_angle([1.0, 0.0, 0.0], tilt)).translated([
            x,
            height - 1.0,
            z,
        ]);
        triangles.extend(
            shapes::cuboid(half).iter().map(|triangle| triangle.map(|corner| place.point(corner))),
        );
    }
    triangles
}

/// Centres just above level ground, each with room for a person and clear of the others. Every square metre
/// of ground is as likely as any other.
pub fn places(triangles: &[Triangle], level: &Mesh, count: usize, rng: &mut Rng) -> Vec<[f32; 3]> {
    let mut total = 0.0;
    let floor = |triangle: &Triangle| {
        let [a, b, c] = triangle.map(wide);
        let area = (b - a).cross(c - a);
        total += if area.y > 0.9 * area.length() { area.y } else { 0.0 };
        total
    };
    let (areas, mut found): (Vec<_>, Vec<V>) = (triangles.iter().map(floor).collect(), Vec::new());
    while found.len() < count {
        let chosen = total * f64::from(rng.range(0.0, 1.0));
        let [a, b, c] = triangles[areas.partition_point(|&sum| sum <= chosen)].map(wide);
        let [u, v] = [(); 2].map(|()| f64::from(rng.range(0.0, 1.0)));
        let center = a.lerp(b.lerp(c, v), u.sqrt()) + V::Y * f64::from(HALF_AXIS + RADIUS + 0.1);
        let [low, high] = [-HALF_AXIS, HALF_AXIS].map(|y| narrow(center + V::Y * f64::from(y)));
        if !level.overlaps(Capsule::new(low, high, RADIUS + 0.05))
            && found.iter().all(|other| other.distance(center) > 2.0)
        {
            found.push(center);
        }
    }
    found.into_iter().map(narrow).collect()
}

/// One person's intentions.
#[derive(Clone, Debug)]
pub struct Wanderer {
    rng: Rng,
    /// In metres a second.
    velocity: [f32; 3],
    frames_left: usize,
}

impl Wanderer {
    /// At rest.
    pub fn new(seed: u64) -> Wanderer {
        Wanderer { rng: Rng::new(seed), velocity: [0.0; 3], frames_left: 0 }
    }

    /// Its velocity for the next frame: from 1.4 to 5 m/s on a heading that lasts for up to three seconds,
    /// and a fall that ends on the ground.
    pub fn velocity(&mut self, is_on_ground: bool) -> [f32; 3] {
        let Wanderer { rng, velocity: [x, y, z], frames_left } = self;
        if *frames_left == 0 {
            let ((sine, cosine), speed) = (libm::sincosf(rng.range(0.0, 6.3)), rng.range(1.4, 5.0));
            (*x, *z, *frames_left) = (speed * cosine, speed * sine, 30 + rng.below(150));
        }
        *frames_left -= 1;
        *y = if is_on_ground { 0.0 } else { *y } - 9.81 * FRAME;
        self.velocity
    }
}
