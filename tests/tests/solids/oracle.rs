//! The oracle, which shares no formula with the library.
//!
//! Every query, swept or not, and every bounded solid is the hull of a few points, grown by a
//! radius. The signed gap between two is their greatest separation along any direction, and the best
//! direction is always among those that their corners and edges make. So it tries them all.

use crate::ask::Ask;
use hitscan::solid::Form;
use hitscan::{Capsule, Feature, Hit, OrientedBox, OrientedHull, Ray, Sphere};
use hitscan_tests::{Rng, V, wide};

/// How far a result may be out, as a fraction of the largest coordinate involved.
const ACCURACY: f64 = 1.0 / (1 << 20) as f64;

#[derive(Clone, Debug)]
pub struct Hull {
    points: Vec<V>,
    edges: Vec<V>,
    radius: f64,
}

impl Hull {
    pub fn ball(center: V, radius: f32) -> Hull {
        Hull { points: vec![center], edges: Vec::new(), radius: radius.into() }
    }

    /// All that it covers while moving by `from` up to `to`.
    pub fn swept(&self, from: V, to: V) -> Hull {
        if from == to {
            return Hull {
                points: self.points.iter().map(|&p| p + from).collect(),
                ..self.clone()
            };
        }
        Hull {
            points: self.points.iter().flat_map(|&point| [point + from, point + to]).collect(),
            edges: self.edges.iter().copied().chain([to - from]).collect(),
            radius: self.radius,
        }
    }

    fn moved(&self, by: V) -> Hull {
        self.swept(by, by)
    }

    fn capsule(Capsule { a, b, radius }: Capsule) -> Hull {
        Hull::ball(V::ZERO, radius).swept(wide(a), wide(b))
    }

    fn cuboid(OrientedBox { center, axes, half_size }: OrientedBox) -> Hull {
        let sides = (0..3).map(|axis| wide(axes[axis]) * f64::from(half_size[axis]));
        sides.fold(Hull::ball(wide(center), 0.0), |hull, side| hull.swept(-side, side))
    }

    fn polygon(corners: &[[f32; 3]]) -> Hull {
        let points: Vec<V> = corners.iter().copied().map(wide).collect();
        let edges = points.iter().zip(points.iter().cycle().skip(1)).map(|(a, b)| b - a).collect();
        Hull { points, edges, radius: 0.0 }
    }

    /// Any two corners may make an edge.
    pub fn placed(OrientedHull { hull, origin, axes }: OrientedHull) -> Hull {
        let [x, y, z] = axes.map(wide);
        let place = |at: V| wide(origin) + x * at.x + y * at.y + z * at.z;
        let points: Vec<V> = hull.corners().iter().map(|&corner| place(wide(corner))).collect();
        let before = |(i, b): (usize, &V)| Vec::from_iter(points[..i].iter().map(|a| b - a));
        let edges = points.iter().enumerate().flat_map(before).collect();
        Hull { points, edges, radius: hull.radius().into() }
    }

    /// The greatest height along a unit vector.
    fn top(&self, along: V) -> f64 {
        self.points.iter().map(|point| point.dot(along)).fold(f64::MIN, f64::max) + self.radius
    }

    fn magnitude(&self) -> f64 {
        self.points.iter().map(|point| point.abs().max_element()).fold(0.0, f64::max) + self.radius
    }
}

pub enum Obstacle {
    Hull(Hull),
    Plane(V, V),
    Outside(V, f64),
}

impl Obstacle {
    pub fn new(form: Form) -> Obstacle {
        Obstacle::Hull(match form {
            Form::Sphere(Sphere { center, radius }) => Hull::ball(wide(center), radius),
            Form::Capsule(capsule) => Hull::capsule(capsule),
            Form::Box(cuboid) => Hull::cuboid(cuboid),
            Form::Triangle(corners) => Hull::polygon(&corners),
            Form::Polygon(corners) => Hull::polygon(corners),
            Form::Hull(hull) => Hull::placed(hull),
            Form::Plane(plane) => {
                return Obstacle::Plane(wide(plane.point), wide(plane.normal).normalize());
            }
            Form::InverseSphere(ball) => {
                return Obstacle::Outside(wide(ball.center), ball.radius.into());
            }
            _ => unreachable!(),
        })
    }

    /// The distance to `shape`, or less than zero by how deep it is.
    pub fn gap(&self, shape: &Hull) -> f64 {
        let own = match self {
            Obstacle::Hull(own) => own,
            Obstacle::Plane(point, normal) => return -shape.top(-*normal) - point.dot(*normal),
            Obstacle::Outside(center, radius) => {
                let reach = shape.points.iter().map(|point| point.distance(*center));
                return radius - reach.fold(0.0, f64::max) - shape.radius;
            }
        };
        let edges = own.edges.iter().chain(&shape.edges).filter_map(|edge| edge.try_normalize());
        let edges: Vec<V> = edges.collect();
        let mut directions = vec![V::X];
        for (i, edge) in edges.iter().enumerate() {
            directions.push(edge.any_orthonormal_vector());
            directions.extend(edges[..i].iter().map(|other| edge.cross(*other)));
        }
        for step in own.points.iter().flat_map(|a| shape.points.iter().map(move |b| b - a)) {
            directions.push(step);
            directions.extend(edges.iter().map(|edge| edge.cross(step.cross(*edge))));
        }
        let directions = directions.into_iter().filter_map(V::try_normalize);
        directions
            .flat_map(|n| [n, -n])
            .map(|n| -shape.top(-n) - own.top(n))
            .fold(f64::MIN, f64::max)
    }

    fn magnitude(&self) -> f64 {
        match self {
            Obstacle::Hull(own) => own.magnitude(),
            Obstacle::Plane(point, _) => point.abs().max_element(),
            Obstacle::Outside(center, radius) => center.abs().max_element() + radius,
        }
    }

    /// Checks the normal and depth of a contact with `shape`, which is `gap` away.
    fn check_way_out(&self, shape: &Hull, gap: f64, hit: &Hit, slack: f64) -> Result<(), String> {
        let (normal, depth) = (wide(hit.normal), f64::from(hit.depth));
        near("the normal's length", normal.length(), 1.0, 1e-6)?;
        match self {
            Obstacle::Hull(own) => {
                let along = -shape.top(-normal) - own.top(normal);
                near("the gap along the normal", along, gap, 2.0 * slack)?;
            }
            Obstacle::Plane(_, own) => {
                near("the normal's error", normal.distance(*own), 0.0, 1e-6)?
            }
            Obstacle::Outside(center, radius) => {
                let middle = shape.points.iter().sum::<V>() / shape.points.len() as f64;
                if depth > 0.0 && self.gap(&shape.moved(center - middle)) >= 0.0 {
                    return self.check_way_in(shape, normal, depth, slack);
                }
                let error = (wide(hit.point) + normal * *radius).distance(*center);
                near("the normal's miss of the centre", error, 0.0, slack)?;
            }
        }
        near("the depth", depth, (-gap).max(0.0), slack)
    }

    /// The places where a shape is clear in a hollow are a convex set, so the nearest of them has no
    /// neighbour that is nearer.
    fn check_way_in(&self, shape: &Hull, normal: V, depth: f64, slack: f64) -> Result<(), String> {
        near("the gap once out", self.gap(&shape.moved(normal * depth)), 0.0, slack)?;
        let mut rng = Rng::new(1);
        (0..60).try_for_each(|i| {
            let other = (normal + wide(rng.direction()) * 0.5f64.powi(1 + i % 6)).normalize();
            let gap = self.gap(&shape.moved(other * depth));
            require(gap <= slack, || format!("{other} is a shorter way out, by {gap}"))
        })
    }

    /// Checks every claim of a hit, or of a miss. If `exact`, a touch that is exact must count.
    pub fn check(&self, ask: Ask, hit: Option<&Hit>, exact: bool) -> Result<(), String> {
        let still = Ray::new([0.0; 3], [0.0; 3]).up_to(0.0);
        let ball = |path: Ray, radius| Hull::ball(wide(path.origin()), radius);
        let (shape, path) = match ask {
            Ask::Ray(ray) => (ball(ray, 0.0), ray),
            Ask::SweptSphere(path, radius) => (ball(path, radius), path),
            Ask::SweptCapsule(path, axis, r) => {
                (ball(path, r).swept(-wide(axis), wide(axis)), path)
            }
            Ask::Nearest(point) => (Hull::ball(wide(point), 0.0), still),
            Ask::Sphere(Sphere { center, radius }) => (Hull::ball(wide(center), radius), still),
            Ask::Capsule(capsule) => (Hull::capsule(capsule), still),
            Ask::Box(cuboid) => (Hull::cuboid(cuboid), still),
        };
        let at = |t: f32| wide(path.direction()) * f64::from(t);
        let is_nearest = matches!(ask, Ask::Nearest(_));

        let Some(hit) = hit else {
            let slack = ACCURACY * (self.magnitude() + shape.magnitude());
            let gap = self.gap(&shape.swept(at(path.t_min()), at(path.t_max().min(1000.0))));
            let least = if exact { 1e-11 } else { -slack };
            return require(gap > least && !is_nearest, || format!("a miss, at a gap of {gap}"));
        };

        let there = if is_nearest { shape.clone() } else { shape.moved(at(hit.t)) };
        let slack = ACCURACY * (self.magnitude() + shape.magnitude().max(there.magnitude()));
        let gap = self.gap(&there);
        if is_nearest {
            near("the distance", hit.t.into(), gap.max(0.0), slack)?;
        } else {
            require((path.t_min()..=path.t_max()).contains(&hit.t), || "t is out of range".into())?;
            require(gap <= slack, || format!("a hit, at a gap of {gap}"))?;
            let before = self.gap(&shape.swept(at(path.t_min()), at(hit.t)));
            let is_first = hit.t == path.t_min() || before >= -slack;
            require(is_first, || format!("it was {before} deep earlier"))?;
        }

        let point = Hull::ball(wide(hit.point), 0.0);
        let from_query = |shape: &Hull| Obstacle::Hull(shape.clone()).gap(&point);
        if hit.feature == Feature::Inside {
            let axis = Hull { radius: 0.0, ..there.clone() };
            require(self.gap(&axis) <= slack, || "it is not inside".into())?;
        }
        if matches!(ask, Ask::Ray(_)) && hit.feature == Feature::Inside {
            let back = -wide(path.direction()).normalize();
            near("the normal's error", wide(hit.normal).distance(back), 0.0, 1e-6)?;
            return near("the point's distance from the start", from_query(&there), 0.0, slack);
        }
        if is_nearest && gap < -slack {
            require(hit.feature == Feature::Inside, || "it is inside".into())?;
        }
        near("the point's height", self.gap(&point), 0.0, slack)?;
        let out = there.moved(wide(hit.normal) * f64::from(hit.depth));
        let reach = from_query(&there).min(from_query(&out));
        require(reach <= gap.max(0.0) + 2.0 * slack, || format!("the point is {reach} away"))?;
        self.check_way_out(&there, gap, hit, slack)
    }
}

fn require(holds: bool, fault: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault()) }
}

fn near(what: &str, found: f64, expected: f64, slack: f64) -> Result<(), String> {
    require((found - expected).abs() <= slack, || format!("{what} is {found}, not {expected}"))
}
