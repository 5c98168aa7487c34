//! A collider whose every answer must have the same bits by each verb, on each backend and in each
//! of its layouts.

use crate::shape::{Form, Shape, with_shape};
use hitscan::convex::Manifold;
use hitscan::mesh::{Builder, Soup};
use hitscan::{Collider, Hit, Isa, Mesh, Ray, Region, Sweep, Swept};
use hitscan_tests::{Digest, Triangle};

/// Room for fewer hits than many queries have.
const ROOM: usize = 3;

pub struct Subject(Vec<Box<dyn Verbs>>);

impl Subject {
    pub fn of(collider: impl Collider + 'static) -> Subject {
        Subject(vec![Box::new(collider)])
    }

    /// In both layouts, and from both builders.
    pub fn mesh(triangles: &[Triangle]) -> Subject {
        let (builder, soup) = (Builder::new(), Soup::new(triangles));
        Subject(vec![
            Box::new(Mesh::build_with(builder, &soup).unwrap()),
            Box::new(Mesh::build_with(builder.compact(), &soup).unwrap()),
            Box::new(Mesh::build_with(builder.morton(), &soup).unwrap()),
        ])
    }

    /// The first contact with each primitive, by the tie rule. The shape's own origin is not used.
    pub fn sweep(&self, shape: &Shape, path: Ray) -> Vec<Hit> {
        self.agreed(shape, |it, isa| it.sweep(isa, shape, path), |hits| digests(hits))
    }

    pub fn cast(&self, shape: &Shape, path: Ray) -> Option<Hit> {
        self.sweep(shape, path).first().copied()
    }

    /// The first contact on each path, from one batch.
    pub fn cast_all(&self, shape: &Shape, paths: &[Ray]) -> Vec<Option<Hit>> {
        self.agreed(shape, |it, isa| it.batch(isa, shape, paths), Vec::clone)
    }

    pub fn overlap(&self, shape: &Shape) -> Vec<Hit> {
        self.agreed(shape, |it, isa| it.overlap(isa, shape), |hits| digests(hits))
    }

    pub fn closest(&self, shape: &Shape, within: f32) -> Option<Hit> {
        self.agreed(shape, |it, isa| it.closest(isa, shape, within), |hit| Digest::of(hit.as_ref()))
    }

    /// Every manifold.
    pub fn manifolds(&self, shape: &Shape, margin: f32) -> Vec<Manifold> {
        self.manifolds_in(shape, margin, 256).0
    }

    /// Those that fit in `room`, and whether there are more.
    pub fn manifolds_in(&self, shape: &Shape, margin: f32, room: usize) -> (Vec<Manifold>, bool) {
        self.agreed(shape, |it, isa| it.manifolds(isa, shape, margin, room), Clone::clone)
    }

    fn agreed<T: std::fmt::Debug, K: PartialEq>(
        &self,
        shape: &Shape,
        ask: impl Fn(&dyn Verbs, Isa) -> T,
        bits: impl Fn(&T) -> K,
    ) -> T {
        let mut first = None;
        for (layout, collider) in self.0.iter().enumerate() {
            for isa in Isa::available() {
                let answer = ask(&**collider, isa);
                let Some(first) = &first else {
                    first = Some(answer);
                    continue;
                };
                assert!(
                    bits(first) == bits(&answer),
                    "layout {layout} on {isa} differs: {shape:?}\n{answer:?}\n{first:?}"
                );
            }
        }
        first.unwrap()
    }
}

pub fn digests(hits: &[Hit]) -> Vec<Digest> {
    hits.iter().map(|hit| Digest::of(Some(hit))).collect()
}

trait Verbs {
    fn sweep(&self, isa: Isa, shape: &Shape, path: Ray) -> Vec<Hit>;
    fn batch(&self, isa: Isa, shape: &Shape, paths: &[Ray]) -> Vec<Option<Hit>>;
    fn overlap(&self, isa: Isa, shape: &Shape) -> Vec<Hit>;
    fn closest(&self, isa: Isa, shape: &Shape, within: f32) -> Option<Hit>;
    fn manifolds(&self, isa: Isa, shape: &Shape, margin: f32, room: usize)
    -> (Vec<Manifold>, bool);
}

/// Evaluates an expression with `$sweep` as a function from a path to the sweep of a box or hull.
macro_rules! with_sweep {
    ($shape:expr, |$sweep:ident| $body:expr) => {
        match &$shape.form {
            Form::Box(half) => {
                let $sweep = |path| Sweep::oriented_box(path, *half, $shape.rotation);
                $body
            }
            Form::Hull(hull, _) => {
                let $sweep = |path| Sweep::hull(path, &**hull, $shape.rotation);
                $body
            }
            _ => unreachable!("spheres and capsules have tests of their own"),
        }
    };
}
pub(crate) use with_sweep;

impl<C: Collider> Verbs for C {
    fn sweep(&self, isa: Isa, shape: &Shape, path: Ray) -> Vec<Hit> {
        with_sweep!(shape, |sweep| sweep_hits(&self.query().isa(isa), sweep(path), shape))
    }

    fn batch(&self, isa: Isa, shape: &Shape, paths: &[Ray]) -> Vec<Option<Hit>> {
        // Stale results must be overwritten.
        let (mut hits, mut blocked) =
            (vec![Some(Hit::default()); paths.len()], vec![true; paths.len()]);
        with_sweep!(shape, |sweep| {
            let sweeps: Vec<_> = paths.iter().copied().map(sweep).collect();
            self.query().isa(isa).cast_sweeps(&sweeps, &mut hits).unwrap();
            self.query().isa(isa).blocks_sweeps(&sweeps, &mut blocked).unwrap();
        });
        assert!(hits.iter().map(Option::is_some).eq(blocked), "{isa}: {shape:?}");
        hits
    }

    fn overlap(&self, isa: Isa, shape: &Shape) -> Vec<Hit> {
        with_shape!(shape, |it| overlap_hits(&self.query().isa(isa), it, shape))
    }

    fn closest(&self, isa: Isa, shape: &Shape, within: f32) -> Option<Hit> {
        with_shape!(shape, |it| self.query().isa(isa).closest_to(it, within))
    }

    fn manifolds(
        &self,
        isa: Isa,
        shape: &Shape,
        margin: f32,
        room: usize,
    ) -> (Vec<Manifold>, bool) {
        let mut found = vec![Manifold::default(); room];
        let written = with_shape!(shape, |it| Collider::manifolds(
            &self.query().isa(isa),
            it,
            margin,
            &mut found
        ));
        found.truncate(written.count);
        (found, written.more)
    }
}

/// Checks that `listed` has the hits of a callback in the order of `t`, and `few` the first of them.
fn check_order(mut called: Vec<Hit>, listed: &[Hit], few: &[Hit], more: bool) -> bool {
    called.retain(|hit| !listed.contains(hit));
    called.is_empty()
        && listed.is_sorted_by_key(|hit| (hit.t, hit.instance, hit.part))
        && digests(few) == digests(&listed[..listed.len().min(ROOM)])
        && more == (listed.len() > ROOM)
}

fn sweep_hits<S: Swept>(collider: &impl Collider, sweep: Sweep<S>, shape: &Shape) -> Vec<Hit> {
    let (mut called, mut few) = (Vec::new(), [Hit::default(); ROOM]);
    collider.for_each_sweep_hit(sweep, |hit| called.push(*hit));
    let mut all = called.clone();
    let check = |holds: bool, verb| assert!(holds, "{verb}: {shape:?} {:?}", sweep.path());
    check(!collider.sweep_hits(sweep, &mut all).more, "for_each_sweep_hit");
    let written = collider.sweep_hits(sweep, &mut few);
    check(check_order(called, &all, &few[..written.count], written.more), "sweep_hits");
    check(Digest::of(collider.cast_sweep(sweep).as_ref()) == Digest::of(all.first()), "cast_sweep");
    check(collider.blocks_sweep(sweep) != all.is_empty(), "blocks_sweep");
    all
}

fn overlap_hits(collider: &impl Collider, region: impl Region, shape: &Shape) -> Vec<Hit> {
    let (mut called, mut few) = (Vec::new(), [Hit::default(); ROOM]);
    collider.for_each_overlap(region, |hit| called.push(*hit));
    let mut all = called.clone();
    let check = |holds: bool, verb| assert!(holds, "{verb}: {shape:?}");
    check(!collider.overlap_hits(region, &mut all).more, "for_each_overlap");
    let written = collider.overlap_hits(region, &mut few);
    check(check_order(called, &all, &few[..written.count], written.more), "overlap_hits");
    let deepest = all.iter().min_by(|a, b| b.depth.total_cmp(&a.depth));
    check(collider.deepest_overlap(region).as_ref() == deepest, "deepest_overlap");
    check(collider.overlaps(region) != all.is_empty(), "overlaps");
    all
}
