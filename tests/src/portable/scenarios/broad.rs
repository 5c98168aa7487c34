//! The broad phase over generated volumes. The order of results is part of the digest.

use super::super::{Digest, Rng};
use hitscan_core::broad::{Codes, MIN_SCRATCH, Options, Sphere64};
use hitscan_core::{Aabb, Isa, Line, Ray, Sphere, fixed_tree};

const COUNT: usize = 150;

/// Whole numbers of quarters, so that some spheres are exactly tangent.
fn ball(rng: &mut Rng) -> Sphere {
    let center = [(); 3].map(|()| rng.below(32) as f32 / 4.0 - 4.0);
    Sphere::new(center, rng.below(5) as f32 / 4.0)
}

pub(super) fn contacts(isa: Isa, _: &mut [Line]) -> Digest {
    let (mut rng, mut digest) = (Rng::new(1), Digest::default());
    let mut note = |(a, b): (u32, u32)| digest.word(a << 16 | b);
    let mut balls = [(); COUNT].map(|()| ball(&mut rng));

    let mut tree = <fixed_tree!(Sphere; COUNT)>::fixed(Options::new());
    tree.rebuild(&balls).expect("the spheres are sound");
    tree.pairs().isa(isa).for_each(&mut note);
    balls.iter_mut().for_each(|ball| ball.center[0] += rng.range(-0.5, 0.5));
    tree.refit(&balls).expect("the spheres are sound");
    tree.pairs().isa(isa).leaf_against_tree().for_each(&mut note);

    let wide = [(); 40].map(|()| Sphere64::from(ball(&mut rng)));
    let mut other = <fixed_tree!(Sphere64; 40)>::fixed(Options::new().codes(Codes::Bits64));
    other.rebuild(&wide).expect("the spheres are sound");
    let mut scratch = [0; MIN_SCRATCH];
    let between = tree.pairs_with(&other).isa(isa).breadth_first(&mut scratch);
    between.expect("there is room").for_each(&mut note);

    let rays = [(); 10].map(|()| Ray::new(rng.point(4.0), rng.direction()));
    tree.crossed_by(&rays).isa(isa).for_each(|(leaf, ray)| note((leaf, ray as u32)));
    tree.touching(Aabb::new([-1.0; 3], [2.0; 3])).isa(isa).for_each(|leaf| note((leaf, 0)));
    digest
}
