//! Every kind of query as a value, and the one place that puts them to a set.

use hitscan::solid::SetRef;
use hitscan::{
    Capsule, Collider, Counters, Hit, Isa, OrientedBox, Query, Ray, SolidSet, Sphere, Sweep,
};
use hitscan_tests::{Rng, fleet, narrow, wide};

#[derive(Clone, Copy, Debug)]
pub enum Ask {
    Ray(Ray),
    SweptSphere(Ray, f32),
    SweptCapsule(Ray, [f32; 3], f32),
    Nearest([f32; 3]),
    Sphere(Sphere),
    Capsule(Capsule),
    Box(OrientedBox),
}

pub type Counted<'a> = Query<SetRef<'a>, fn(&Hit) -> bool, &'a Counters>;

/// Runs `work` on the one type of query that these tests compile.
pub fn with<T>(set: &SolidSet, work: impl FnOnce(Counted) -> T) -> T {
    work(set.query().count(&Counters::new()))
}

impl Ask {
    /// A ray, a segment, and then each of the others.
    pub const KINDS: usize = 8;

    /// One of about this `size`, which starts at `from`. Any that moves heads for `to`.
    pub fn of_kind(kind: usize, from: [f32; 3], to: [f32; 3], size: f32, rng: &mut Rng) -> Ask {
        let (radius, half_axis) = (size * rng.range(0.02, 1.0), rng.point(size));
        let mut path = Ray::between(from, to);
        if rng.below(4) == 0 {
            path = path.starting_at(0.25).up_to(1.5);
        }
        match kind {
            0 => Ask::Ray(path.up_to(f32::INFINITY)),
            1 => Ask::Ray(path),
            2 => Ask::SweptSphere(path, radius),
            3 => Ask::SweptCapsule(path, half_axis, radius),
            4 => Ask::Nearest(from),
            5 => Ask::Sphere(Sphere::new(from, radius)),
            6 => {
                let end = |side: f64| narrow(wide(from) + wide(half_axis) * side);
                Ask::Capsule(Capsule::new(end(-1.0), end(1.0), radius))
            }
            _ => {
                let [x, y, z, _] = fleet::turn(rng).columns();
                Ask::Box(OrientedBox::new(from, half_axis.map(f32::abs)).with_axes([x, y, z]))
            }
        }
    }

    /// The closest hit, or of an overlap the deepest.
    pub fn best(self, query: &Counted) -> Option<Hit> {
        match self {
            Ask::Ray(ray) => query.cast_ray(ray),
            Ask::SweptSphere(path, radius) => query.cast_sphere(path, radius),
            Ask::SweptCapsule(path, half_axis, radius) => {
                query.cast_capsule(path, half_axis, radius)
            }
            Ask::Nearest(point) => query.closest_point(point, f32::INFINITY),
            Ask::Sphere(sphere) => query.deepest_overlap(sphere),
            Ask::Capsule(capsule) => query.deepest_overlap(capsule),
            Ask::Box(cuboid) => query.deepest_overlap(cuboid),
        }
    }

    /// Every hit, by primitive. For the closest point there is only the one.
    pub fn all(self, query: &Counted) -> Vec<Hit> {
        let mut hits = Vec::new();
        let keep = |hit: &Hit| hits.push(*hit);
        match self {
            Ask::Ray(ray) => query.for_each_hit(ray, keep),
            Ask::SweptSphere(path, r) => query.for_each_sweep_hit(Sweep::sphere(path, r), keep),
            Ask::SweptCapsule(path, half_axis, r) => {
                query.for_each_sweep_hit(Sweep::capsule(path, half_axis, r), keep);
            }
            Ask::Nearest(_) => self.best(query).iter().for_each(keep),
            Ask::Sphere(sphere) => query.for_each_overlap(sphere, keep),
            Ask::Capsule(capsule) => query.for_each_overlap(capsule, keep),
            Ask::Box(cuboid) => query.for_each_overlap(cuboid, keep),
        }
        hits.sort_by_key(|hit| hit.primitive);
        hits
    }

    /// [`best`](Self::best), on which every backend must agree to the bit.
    pub fn on(self, set: &SolidSet) -> Option<Hit> {
        let on = |isa| with(set, |query| self.best(&query.isa(isa)));
        let hit = on(Isa::detect());
        let digest = hitscan_tests::Digest::of;
        for isa in Isa::available().filter(|&isa| isa != Isa::detect()) {
            assert_eq!(digest(on(isa).as_ref()), digest(hit.as_ref()), "{self:?} on {isa}");
        }
        hit
    }

    pub fn is_overlap(self) -> bool {
        matches!(self, Ask::Sphere(_) | Ask::Capsule(_) | Ask::Box(_))
    }
}
