//! A convex shape of any kind, as the library and the oracle each see it.

use glam::{DQuat, Quat};
use hitscan::{ConvexHull, hull};
use hitscan_tests::polytope::Polytope;
use hitscan_tests::{Rng, V, narrow, wide};
use std::rc::Rc;

pub const UNTURNED: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

#[derive(Clone)]
pub enum Form {
    Sphere(f32),
    /// Half its length along z, and its radius.
    Capsule(f32, f32),
    Box([f32; 3]),
    /// With the points that it was built from.
    Hull(Rc<ConvexHull>, Vec<[f32; 3]>),
}

#[derive(Clone)]
pub struct Shape {
    pub form: Form,
    pub origin: [f32; 3],
    pub rotation: [f32; 4],
    /// In its own frame.
    local: Polytope,
}

/// Evaluates an expression with `$it` as the library's own type for a shape.
macro_rules! with_shape {
    ($shape:expr, |$it:ident| $body:expr) => {{
        let $crate::shape::Shape { form, origin, rotation, .. } = $shape;
        match form {
            $crate::shape::Form::Sphere(radius) => {
                let $it = hitscan::Sphere::new(*origin, *radius);
                $body
            }
            $crate::shape::Form::Capsule(_, radius) => {
                let ends = $shape.polytope().corners;
                let [a, b] = [ends[0], ends[1]].map(hitscan_tests::narrow);
                let $it = hitscan::Capsule::new(a, b, *radius);
                $body
            }
            $crate::shape::Form::Box(half) => {
                let $it = hitscan::OrientedBox::new(*origin, *half).with_rotation(*rotation);
                $body
            }
            $crate::shape::Form::Hull(hull, _) => {
                let $it = hitscan::OrientedHull::new(&**hull, *origin).with_rotation(*rotation);
                $body
            }
        }
    }};
}
pub(crate) use with_shape;

impl Shape {
    fn new(form: Form, local: Polytope) -> Shape {
        Shape { form, origin: [0.0; 3], rotation: UNTURNED, local }
    }

    pub fn sphere(radius: f32) -> Shape {
        Shape::new(Form::Sphere(radius), Polytope::new([V::ZERO], radius.into()))
    }

    pub fn capsule(half: f32, radius: f32) -> Shape {
        let ends = [-half, half].map(|z| V::Z * f64::from(z));
        Shape::new(Form::Capsule(half, radius), Polytope::new(ends, radius.into()))
    }

    pub fn cuboid(half: [f32; 3]) -> Shape {
        Shape::new(Form::Box(half), Polytope::cuboid(wide(half)))
    }

    pub fn hull(points: &[[f32; 3]], radius: f32) -> Shape {
        let hull = ConvexHull::build_with(hull::Builder::new().radius(radius), points).unwrap();
        let local = Polytope::new(points.iter().copied().map(wide), radius.into());
        Shape::new(Form::Hull(Rc::new(hull), points.to_vec()), local)
    }

    /// The hull of a box's corners.
    pub fn box_hull(half: [f32; 3], radius: f32) -> Shape {
        let corners = Polytope::cuboid(wide(half)).corners;
        Shape::hull(&corners.into_iter().map(narrow).collect::<Vec<_>>(), radius)
    }

    /// A box, and the same as a hull.
    pub fn boxes(half: [f32; 3]) -> [Shape; 2] {
        [Shape::cuboid(half), Shape::box_hull(half, 0.0)]
    }

    /// A hull whose corners all lie `size` from its origin.
    pub fn rock(rng: &mut Rng, corners: usize, size: f32, radius: f32) -> Shape {
        let points: Vec<_> = (0..corners).map(|_| rng.direction().map(|x| x * size)).collect();
        Shape::hull(&points, radius)
    }

    /// A box or hull that reaches about `size`, turned any way. Some are flat, thin, rounded, or
    /// beside their own origin.
    pub fn random(rng: &mut Rng, size: f32) -> Shape {
        let half = [(); 3].map(|()| size * [0.0, 1e-3, 0.3, 0.5, 1.0, 1.0, 1.0][rng.below(7)]);
        let radius = size * [0.0, 0.0, 0.0, 1e-3, 0.1, 1.0][rng.below(6)];
        let shape = match rng.below(16) {
            0..6 => Shape::cuboid(half),
            6..8 => Shape::box_hull(half.map(|x| x.max(size / 8.0)), radius),
            8 => Shape::rock(rng, 40, size, radius),
            9..12 => Shape::rock(rng, 10, size, radius),
            _ => {
                let (count, offset) = (1 + rng.below(8), wide(rng.point(size)));
                let point = |_| narrow(offset + wide(rng.point(1.0)) * wide(half));
                Shape::hull(&(0..count).map(point).collect::<Vec<_>>(), radius)
            }
        };
        shape.turned(rotation(rng))
    }

    /// A box or hull with corners at multiples of a half, mostly turned by right angles.
    pub fn on_lattice(rng: &mut Rng) -> Shape {
        let shape = if rng.below(2) == 0 {
            Shape::cuboid([(); 3].map(|()| rng.below(4) as f32 / 2.0))
        } else {
            let points: Vec<_> = (0..=rng.below(8)).map(|_| lattice_point(rng, 2)).collect();
            Shape::hull(&points, [0.0, 0.0, 0.5][rng.below(3)])
        };
        let turns = [UNTURNED, [1.0; 4], [1.0, 0.0, 0.0, 1.0], [0.0, 0.0, 0.41421357, 1.0]];
        shape.turned(turns[rng.below(4)])
    }

    /// A sphere or a capsule.
    pub fn round(rng: &mut Rng, size: f32) -> Shape {
        let radius = size * rng.range(0.1, 1.0);
        match rng.below(2) {
            0 => Shape::sphere(radius),
            _ => Shape::capsule(size, radius).turned(rotation(rng)),
        }
    }

    pub fn at(&self, origin: [f32; 3]) -> Shape {
        Shape { origin, ..self.clone() }
    }

    pub fn turned(&self, rotation: impl Into<[f32; 4]>) -> Shape {
        Shape { rotation: rotation.into(), ..self.clone() }
    }

    /// Moved along `up` until its lowest point is `height` above the plane through `point`.
    pub fn over(&self, point: V, up: V, height: f64) -> Shape {
        self.at(narrow(point + up * (self.at([0.0; 3]).polytope().reach(-up) + height)))
    }

    /// With every length and its origin multiplied by `scale`.
    pub fn scaled(&self, scale: f32) -> Shape {
        let times = |vector: &[f32; 3]| vector.map(|x| x * scale);
        let shape = match &self.form {
            Form::Sphere(radius) => Shape::sphere(radius * scale),
            Form::Capsule(half, radius) => Shape::capsule(half * scale, radius * scale),
            Form::Box(half) => Shape::cuboid(times(half)),
            Form::Hull(hull, points) => {
                let points: Vec<_> = points.iter().map(times).collect();
                Shape::hull(&points, hull.view().radius() * scale)
            }
        };
        shape.at(times(&self.origin)).turned(self.rotation)
    }

    /// Where it is in the world, for the oracle.
    pub fn polytope(&self) -> Polytope {
        let turn = DQuat::from_array(self.rotation.map(f64::from)).normalize();
        self.local.mapped(|corner| wide(self.origin) + turn * corner)
    }

    /// The largest coordinates of its origin and of itself about that, added together.
    pub fn magnitude(&self) -> f64 {
        wide(self.origin).abs().max_element() + self.local.magnitude()
    }
}

/// As the code that makes it.
impl std::fmt::Debug for Shape {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.form {
            Form::Sphere(radius) => write!(f, "Shape::sphere({radius:?})"),
            Form::Capsule(half, radius) => write!(f, "Shape::capsule({half:?}, {radius:?})"),
            Form::Box(half) => write!(f, "Shape::cuboid({half:?})"),
            Form::Hull(hull, points) => {
                write!(f, "Shape::hull(&{points:?}, {:?})", hull.view().radius())
            }
        }?;
        write!(f, ".turned({:?}).at({:?})", self.rotation, self.origin)
    }
}

/// A point whose coordinates are multiples of a half, up to `halves` of them.
pub fn lattice_point(rng: &mut Rng, halves: usize) -> [f32; 3] {
    [(); 3].map(|()| (rng.below(2 * halves + 1) as f32 - halves as f32) / 2.0)
}

/// Often none, or so slight that edges are all but parallel to the axes.
pub fn rotation(rng: &mut Rng) -> [f32; 4] {
    let angle = [0.0, 1e-6, 1e-3, 3.0, 3.0, 3.0][rng.below(6)] * rng.range(0.0, 1.0);
    Quat::from_axis_angle(rng.direction().into(), angle).into()
}

/// Often along an axis.
pub fn direction(rng: &mut Rng) -> V {
    match rng.below(4) {
        0 => V::AXES[rng.below(3)] * [1.0, -1.0][rng.below(2)],
        _ => wide(rng.direction()),
    }
}
