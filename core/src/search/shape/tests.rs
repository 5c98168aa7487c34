//! The kernels must pass whatever the exact test accepts. No query can show that from outside, so
//! here each is set against it directly, on inputs chosen to be on the brink.

use super::cast::ShapeCast;
use super::convex_cast::ConvexCast;
use super::convex_distance::ConvexDistance;
use super::distance::DistanceQuery;
use super::overlap::BoxOverlap;
use super::query::ShapeQuery;
use crate::contact::{
    Contact, Convex, Cuboid, Polygon, Polytope, Round, Vector, ZERO, perpendiculars,
};
use crate::geometry::Aabb;
use crate::hull::{Builder, OrientedHull};
use crate::memory::Line;
use core::fmt::Debug;
use hitscan_kernels::{Backend, Block, Child, Isa, Job, Node, Vec3};

/// CI emulates every other architecture, thirty times as slowly.
const ROUNDS: usize = if cfg!(all(target_arch = "x86_64", optimized)) { 200_000 } else { 10_000 };

const HULL_POINTS: usize = 16;

struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_mul(0x5851_F42D_4C95_7F2D).wrapping_add(0x1405_7B7E_F767_814F);
        (self.0 >> 33) % bound
    }

    fn unit(&mut self) -> f64 {
        self.below(1 << 30) as f64 / f64::from(1 << 30)
    }

    /// From 1 down to about 2 to the power of −`most`.
    fn fraction(&mut self, most: u64) -> f64 {
        (0.5 + self.unit() / 2.0) / (1u64 << self.below(most + 1)) as f64
    }

    /// Often along an axis or a diagonal.
    fn direction(&mut self) -> Vector {
        let whole = self.below(3) == 0;
        let mut part = || if whole { self.below(3) as f64 - 1.0 } else { self.unit() - 0.5 };
        Vec3::new(part(), part(), part()).normalized().unwrap_or(Vec3::new(0.0, 0.0, 1.0))
    }

    /// Any direction, or all but exactly one of `special`.
    fn direction_like(&mut self, special: &[Vector]) -> Vector {
        let any = self.direction();
        let Some(like) = special.get(self.below(special.len() as u64 + 2) as usize) else {
            return any;
        };
        let like = like.normalized().unwrap_or(any) * if self.below(2) == 0 { 1.0 } else { -1.0 };
        (like + any * (self.fraction(34) / 2.0)).normalized().unwrap()
    }
}

/// A triangle that may be a sliver, a needle or a point, and a shape that just touches it.
struct Brink {
    triangle: [[f32; 3]; 3],
    scale: f64,
    edge: Vector,
    normal: Vector,
    /// From the touch to the shape's axis.
    outwards: Vector,
    center: Vector,
    half_axis: Vector,
    radius: f64,
}

fn brink(dice: &mut Dice, is_capsule: bool) -> Brink {
    let scale = if dice.below(4) == 0 { dice.fraction(60) * (1u64 << 30) as f64 } else { 1.0 };
    let a = dice.direction() * (dice.fraction(16) * 256.0 * scale);
    let b = a + dice.direction() * scale;
    let along = [dice.unit(), 0.0, 1.0][dice.below(3) as usize];
    let width = if dice.below(2) == 0 { 1.0 } else { dice.fraction(28) };
    let c = a + (b - a) * along + dice.direction() * (width * scale);
    let mut triangle =
        [a, if dice.below(50) == 0 { a } else { b }, c].map(|corner| corner.narrow().to_array());
    triangle.rotate_left(dice.below(3) as usize);

    let [a, b, c] = Polygon::triangle(triangle).0;
    let (edge, normal) = (b - a, (b - a).cross(c - a));
    let on_edge = a + edge * [dice.unit(), 0.0][dice.below(2) as usize];
    let touch =
        on_edge + (c - on_edge) * [dice.unit(), dice.fraction(24), 0.0][dice.below(3) as usize];
    let radius = if dice.below(20) == 0 { 0.0 } else { dice.fraction(24) * 256.0 * scale };
    let outwards = dice.direction_like(&[normal, normal, edge.cross(normal), edge]);
    let axis = dice.direction_like(&[edge, normal, edge.cross(normal), outwards.cross(edge)]);
    let half_axis = if is_capsule {
        (axis * (dice.fraction(14) * 64.0 * scale)).narrow().widen()
    } else {
        ZERO
    };
    let center = touch
        + outwards * radius
        + half_axis * [1.0, 2.0 * dice.unit() - 1.0][dice.below(2) as usize];
    // Some axes dwarf the triangle, which is then near their middle.
    let half_axis =
        half_axis * (1u64 << [0, dice.below(24)][usize::from(dice.below(4) == 0)]) as f64;
    Brink { triangle, scale, edge, normal, outwards, center, half_axis, radius }
}

/// Whether the tests of nodes and of blocks pass a triangle that is touched at a point and a `t`.
struct Passes<'a, S>(&'a S, [[f32; 3]; 3], [f32; 3], f32);

impl<S: ShapeQuery> Job for Passes<'_, S> {
    type Output = [bool; 2];

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) -> [bool; 2] {
        let Passes(shape, triangle, point, t) = self;
        let (mut node, mut block) = (Node::<8>::EMPTY, Block::ZERO);
        node.children[5] = Child::leaf(0);
        node.set_corners(5, Aabb::around(triangle).padded().corners());
        // A small neighbour has a sweep round off the triangle's box, however large that is.
        node.set_corners(4, Aabb::around([point]).padded().corners());
        block.set(5, 0, triangle);
        let distance = shape.distance(t);
        let (entered, found) =
            (shape.enter(backend, &node, distance), shape.candidates(backend, &block, 6, distance));
        [
            entered.slots & !(1 << 4) == 1 << 5 && entered.distances[5] <= distance,
            found.slots >> 5 == 1 && found.distances[5] <= distance,
        ]
    }
}

/// Runs queries from `make` against their triangles, with the limit at the very `t` of each hit.
fn check<S: ShapeQuery + Debug>(
    seed: u64,
    is_capsule: bool,
    make: impl Fn(&mut Dice, &Brink) -> Option<S>,
) {
    let (mut dice, mut hits) = (Dice(seed), 0);
    for _ in 0..ROUNDS {
        let brink = brink(&mut dice, is_capsule);
        hits += usize::from(check_hit(&make(&mut dice, &brink).unwrap(), brink.triangle));
    }
    assert!(hits > ROUNDS / 4, "only {hits} hits");
}

/// Returns whether there was a hit to check.
fn check_hit<S: ShapeQuery + Debug>(shape: &S, triangle: [[f32; 3]; 3]) -> bool {
    let Some((t, contact)) = shape.test(&Polygon::triangle(triangle), shape.limit()) else {
        return false;
    };
    assert!((contact.normal.length() - 1.0).abs() < 1e-3, "{triangle:?} {contact:?} {shape:?}");
    assert!(shape.test(&Polygon::triangle(triangle), t).is_some_and(|(again, _)| again == t));
    for normal in [contact.normal, contact.face_normal, -contact.face_normal] {
        let earliest = shape.earliest(&Polygon::triangle(triangle), normal);
        assert!(earliest <= t, "{earliest} is after {t}: {triangle:?} {normal:?} {shape:?}");
    }
    let (bounds, around) = (shape.bounds(t), Aabb::around(triangle).padded());
    assert!(
        (0..3).all(
            |axis| bounds.min[axis] <= around.max[axis] && around.min[axis] <= bounds.max[axis]
        )
    );
    for isa in Isa::available() {
        let passes = Passes(shape, triangle, contact.point.to_result(), t).dispatch(isa);
        assert_eq!(passes, [true; 2], "{isa}: {triangle:?} at {t}: {contact:?} {shape:?}");
    }
    true
}

/// An origin, a motion and an interval that bring the brink's centre to its place.
fn path(dice: &mut Dice, brink: &Brink) -> (Vector, Vector, [f32; 2]) {
    let Brink { scale, edge, normal, outwards, center, half_axis, .. } = *brink;
    let grazing = outwards.cross(dice.direction());
    let direction =
        dice.direction_like(&[edge, normal, edge.cross(normal), grazing, grazing, half_axis]);
    let origin = (center - direction * (dice.fraction(24) * 4096.0 * scale)).narrow().widen();
    let motion = ((center - origin) * (dice.fraction(20) * 1024.0)).narrow().widen();
    let t_min = if dice.below(4) == 0 {
        (center - origin).length() / motion.length() * dice.unit() * 1.2
    } else {
        0.0
    };
    (origin, motion, [(t_min as f32).max(0.0), f32::INFINITY])
}

fn sweep<const CAPSULE: bool>(dice: &mut Dice, brink: &Brink) -> Option<ShapeCast<CAPSULE>> {
    let (center, motion, interval) = path(dice, brink);
    ShapeCast::new(
        Round { center, half_axis: brink.half_axis, radius: brink.radius },
        motion,
        interval,
    )
}

fn near<const CAPSULE: bool>(dice: &mut Dice, brink: &Brink) -> Option<DistanceQuery<CAPSULE>> {
    let radius = [brink.radius, 0.0][dice.below(2) as usize];
    DistanceQuery::new(
        Round { center: brink.center, half_axis: brink.half_axis, radius },
        f32::INFINITY,
    )
}

#[test]
fn kernels_pass_every_contact_of_a_swept_sphere() {
    check(1, false, sweep::<false>);
}

#[test]
fn kernels_pass_every_contact_of_a_swept_capsule() {
    check(2, true, sweep::<true>);
}

#[test]
fn kernels_pass_every_triangle_near_a_sphere() {
    check(3, false, near::<false>);
}

#[test]
fn kernels_pass_every_triangle_near_a_capsule() {
    check(4, true, near::<true>);
}

fn assert_passed(shape: impl ShapeQuery, triangle: [[f32; 3]; 3]) {
    let (t, contact) = shape.test(&Polygon::triangle(triangle), shape.limit()).unwrap();
    for isa in Isa::available() {
        let passes = Passes(&shape, triangle, contact.point.to_result(), t).dispatch(isa);
        assert_eq!(passes, [true; 2], "{isa}");
    }
}

#[test]
fn kernels_pass_a_capsule_that_grazes_an_edge_end_on() {
    let shape = Round::<true> {
        center: Vec3::new(1306426.625, -1454594.75, -1143875.875),
        half_axis: Vec3::new(-105082.640625, -120486.6875, 114587.84375),
        radius: 132227.32916586657,
    };
    let direction = Vec3::new(0.5342354147633572, 0.612548844279124, -0.5825602415072052);
    let motion = (direction * 311177.0727023738).narrow().widen();
    assert_passed(
        ShapeCast::new(shape, motion, [0.0, f32::INFINITY]).unwrap(),
        [
            [1433059.9, -1329363.1, -1433059.9],
            [1376314.5, -1285151.5, -1438610.6],
            [1381211.5, -1381211.5, -1381211.5],
        ],
    );
}

#[test]
fn kernels_pass_a_capsule_so_long_that_its_products_overflow() {
    let shape = Round::<true> {
        center: Vec3::new(508285088.0, -442812928.0, -681182144.0),
        half_axis: Vec3::new(-35477148000.0, 52106727000.0, -28797614000.0),
        radius: 3252859.3,
    };
    assert_passed(
        ShapeCast::new(shape, Vec3::new(-0.68013394, 1.0, -0.5528581), [0.0, 1.0]).unwrap(),
        [
            [425900580.0, -465321250.0, -757260700.0],
            [509142750.0, -366977340.0, -681888640.0],
            [450758980.0, -435953100.0, -764681860.0],
        ],
    );
}

#[test]
fn kernels_pass_a_capsule_that_lies_along_a_needle() {
    let shape = Round::<true> {
        center: Vec3::new(14450081.734380728, -18925569.016960226, 2455799.0373472),
        half_axis: Vec3::new(712506.125, -840766.6875, 269581.1875),
        radius: 0.0,
    };
    assert_passed(
        DistanceQuery::new(shape, f32::INFINITY).unwrap(),
        [
            [1721495.9, -3698921.5, -2562606.3],
            [128966730.0, -156134960.0, 47866396.0],
            [1739022.3, -3694951.0, -2573958.5],
        ],
    );
}

/// A box with a face, an edge or a corner at the brink's touch.
fn cuboid(dice: &mut Dice, brink: &Brink) -> Cuboid {
    let ([x, y], z) = (perpendiculars(brink.outwards), brink.outwards);
    let half =
        Vec3::new(dice.fraction(12) * brink.scale, dice.fraction(12) * brink.scale, brink.radius);
    let center =
        brink.center + x * (half.x * dice.below(2) as f64) + y * (half.y * dice.below(2) as f64);
    Cuboid::new(center, [x, y, z], half)
}

#[test]
fn kernels_pass_every_triangle_that_touches_a_box() {
    check(5, false, |dice, brink| BoxOverlap::new(cuboid(dice, brink)));
}

/// A box that is turned any way, or nearly along the triangle, and may be flat.
fn turned_box(dice: &mut Dice, brink: &Brink) -> Polytope<'static> {
    if dice.below(3) == 0 {
        return cuboid(dice, brink).into();
    }
    let [x, y] = [0; 2].map(|_| dice.direction_like(&[brink.edge, brink.normal, brink.outwards]));
    let mut side =
        || [dice.fraction(16) * 64.0 * brink.scale, 0.0][usize::from(dice.below(8) == 0)];
    // Directions that are nearly the same come out square only at the second try.
    let axes = Cuboid::new(ZERO, [x, y, x.cross(y)], ZERO).axes;
    at_brink(Cuboid::new(ZERO, axes, Vec3::new(side(), side(), side())).into(), brink)
}

/// Puts the lowest corner of a shape at the brink's touch.
fn at_brink<'a>(shape: Polytope<'a>, brink: &Brink) -> Polytope<'a> {
    let touch = brink.center + brink.outwards * (shape.radius - brink.radius);
    shape.shifted(touch - shape.support(-brink.outwards))
}

fn convex_sweep<'a>(
    dice: &mut Dice,
    brink: &Brink,
    shape: &Polytope<'a>,
) -> Option<ConvexCast<'a>> {
    let (origin, motion, interval) = path(dice, brink);
    ConvexCast::new(&shape.shifted(origin - brink.center), motion, interval)
}

fn convex_near<'a>(
    dice: &mut Dice,
    brink: &Brink,
    shape: &Polytope<'a>,
) -> Option<ConvexDistance<'a>> {
    let away = brink.outwards * (brink.radius * (dice.below(3) as f64 - 1.0));
    ConvexDistance::new(&shape.shifted(away), f32::INFINITY)
}

#[test]
fn kernels_pass_every_contact_of_a_box() {
    check(6, false, |dice, brink| {
        let shape = turned_box(dice, brink);
        convex_sweep(dice, brink, &shape)
    });
    check(7, false, |dice, brink| {
        let shape = turned_box(dice, brink);
        convex_near(dice, brink, &shape)
    });
}

/// A hull of a few points about an origin of its own, which may be flat, thin or rounded.
fn turned_hull<'a>(dice: &mut Dice, brink: &Brink, scratch: &'a mut [Line]) -> Polytope<'a> {
    let Cuboid { axes, half_size, .. } = turned_box(dice, brink).bounds;
    let middle = dice.direction() * (half_size.largest_magnitude() * dice.below(3) as f64);
    let is_lattice = dice.below(2) == 0;
    let points = [(); HULL_POINTS].map(|()| {
        let Vec3 { x, y, z } = dice.direction();
        let [x, y, z] = [x, y, z].map(|x| if is_lattice { libm::round(x) } else { x });
        (middle + Vec3::new(x * half_size.x, y * half_size.y, z * half_size.z)).to_result()
    });
    let builder = Builder::new().radius([0.0, brink.radius as f32][dice.below(2) as usize]);
    let count = 1 + dice.below(HULL_POINTS as u64) as usize;
    let hull = builder.build_in_scratch(&points[..count], scratch).unwrap();
    at_brink(OrientedHull::new(hull, [0.0; 3]).with_axes(axes.map(Vector::to_result)).into(), brink)
}

#[test]
fn kernels_pass_every_contact_of_a_hull() {
    let (mut dice, mut hits) = (Dice(9), 0);
    let scratch = &mut [Line::ZERO; Builder::scratch_for(HULL_POINTS)];
    for _ in 0..ROUNDS / 4 {
        let brink = brink(&mut dice, false);
        let hull = turned_hull(&mut dice, &brink, scratch);
        hits += usize::from(check_hit(
            &convex_sweep(&mut dice, &brink, &hull).unwrap(),
            brink.triangle,
        ));
        hits +=
            usize::from(check_hit(&convex_near(&mut dice, &brink, &hull).unwrap(), brink.triangle));
    }
    assert!(hits > ROUNDS / 4, "only {hits} hits");
}

#[test]
fn separating_axes_agree_with_gjk() {
    let mut dice = Dice(8);
    for _ in 0..ROUNDS {
        let brink = brink(&mut dice, false);
        let (origin, motion, _) = path(&mut dice, &brink);
        let shape = turned_box(&mut dice, &brink).shifted(origin - brink.center);
        let triangle = Polygon::triangle(brink.triangle);
        let general = Polytope::triangle(triangle.0);
        let apart = (shape.origin - triangle.0[0]).largest_magnitude();
        let tolerance = (apart + shape.size() + general.size()) / f64::from(1 << 24);
        let gap = |primitive: &dyn Fn(&Polytope) -> Option<Contact>, offset: Vector| {
            primitive(&shape.shifted(offset)).map(|found| found.distance - found.depth).unwrap()
        };
        let by_axes = |shape: &Polytope| triangle.polytope_separation(shape, f64::INFINITY);
        let by_gjk = |shape: &Polytope| general.polytope_separation(shape, f64::INFINITY);
        let (first, second) = (gap(&by_axes, ZERO), gap(&by_gjk, ZERO));
        assert!((first - second).abs() <= tolerance, "{first} {second} {triangle:?} {shape:?}");

        // Each must stop where the other finds a touch, and must not pass where it finds a depth.
        let Some(direction) = motion.normalized() else { continue };
        let touches = [
            triangle.polytope_touch(&shape, direction, f64::INFINITY),
            general.polytope_touch(&shape, direction, f64::INFINITY),
        ];
        let lengths = touches.map(|touch| touch.map_or(f64::INFINITY, |touch| touch.distance));
        for length in lengths.into_iter().filter(|&length| 0.0 < length && length < f64::INFINITY) {
            let gap = gap(&by_axes, direction * length);
            assert!(
                gap.abs() <= tolerance,
                "{gap} {lengths:?} {direction:?} {triangle:?} {shape:?}"
            );
        }
        let there = (brink.center - origin).length();
        if gap(&by_axes, direction * there) < -tolerance {
            assert!(
                lengths[0].max(lengths[1]) <= there,
                "{lengths:?} {direction:?} {triangle:?} {shape:?}"
            );
        }
    }
}
