//! Building in the caller's memory, and what is refused.

use crate::ask::Ask;
use crate::{DOWN, SQUARE, UP, ground, set_of};
use hitscan::baked::Buffer;
use hitscan::solid::{Builder, Flaw, Solid, SolidError};
use hitscan::{Aabb, Capsule, Collider, Counters, Line, OrientedBox, Plane, Ray, SolidSet, Sphere};
use hitscan_tests::heap::{self, Piece};
use hitscan_tests::{Rng, allocations};

#[test]
fn unsound_solid_is_named_with_its_flaw() {
    let unit = OrientedBox::new([0.0; 3], [1.0; 3]);
    let [a, b, c, d] = SQUARE;
    let star = [0, 2, 4, 1, 3].map(|i| [(1.2566 * i as f32).cos(), (1.2566 * i as f32).sin(), 0.0]);
    let polygons: [(&[[f32; 3]], Flaw); 7] = [
        (&[a, b], Flaw::CornerCount),
        (&[a; 65], Flaw::CornerCount),
        (&[a, b, [f32::NAN; 3], d], Flaw::OutOfRange),
        (&[a, c, b, d], Flaw::NoArea),
        (&[a, b, [4.0, 4.0, 0.1], d], Flaw::NotFlat),
        (&[a, b, [1.0, 1.0, 0.0], d], Flaw::NotConvex),
        (&star, Flaw::NotConvex),
    ];
    let others: [(Solid, Flaw); 12] = [
        (Sphere::new([f32::NAN, 0.0, 0.0], 1.0).into(), Flaw::OutOfRange),
        (Sphere::new(a, f32::NAN).into(), Flaw::OutOfRange),
        (Sphere::new(a, 2e12).into(), Flaw::OutOfRange),
        (Solid::inverse_sphere(a, -1.0), Flaw::NegativeSize),
        (Capsule::new(a, [f32::INFINITY; 3], 1.0).into(), Flaw::OutOfRange),
        (Solid::triangle([[f32::NAN; 3], b, c]), Flaw::OutOfRange),
        (Aabb::new([1.0; 3], [0.0; 3]).into(), Flaw::NegativeSize),
        (unit.with_axes([b, d, UP]).into(), Flaw::Axes),
        (unit.with_axes([UP, UP, DOWN]).into(), Flaw::Axes),
        (unit.with_axes([[f32::NAN; 3]; 3]).into(), Flaw::Axes),
        (Plane::new(a, [0.0, -0.0, 0.0]).into(), Flaw::NoNormal),
        (Plane::new(a, [f32::INFINITY; 3]).into(), Flaw::OutOfRange),
    ];
    for (bad, expected) in
        others.into_iter().chain(polygons.map(|(p, flaw)| (Solid::polygon(p), flaw)))
    {
        let error = SolidSet::build(&[ground(), bad, bad]).unwrap_err();
        let is_named =
            matches!(error, SolidError::BadSolid { solid: 1, flaw, .. } if flaw == expected);
        assert!(is_named && error.to_string().starts_with("solid 1: "), "{bad:?}: {error}");
    }
}

#[test]
fn too_little_room_says_how_much_and_leaves_the_set() {
    let pieces = heap::scattered(100, heap::cube(100), 1);
    let (solids, mut scratch) =
        (heap::solids(&pieces), vec![Line::ZERO; Builder::scratch_for(100)]);
    let mut set = <hitscan::fixed_solid_set!(3)>::new();
    set.rebuild(&[ground()], &mut scratch).unwrap();

    let short = set.rebuild(&solids, &mut scratch[1..]);
    assert!(
        matches!(short, Err(SolidError::ScratchTooSmall { needed, .. }) if needed == scratch.len())
    );
    let Err(SolidError::StorageTooSmall { needed, .. }) = set.rebuild(&solids, &mut scratch) else {
        panic!("100 solids fit in the room for 3");
    };
    assert!(set.view().solids().eq([ground().with_id(0)]));
    assert!(Builder::new().build(&solids, vec![Line::ZERO; needed - 1], &mut scratch).is_err());
    let built = Builder::new().build(&solids, vec![Line::ZERO; needed], &mut scratch).unwrap();
    assert_eq!((built.lines(), built.view().size_in_bytes()), (needed, 64 * needed));
}

#[test]
fn stated_storage_holds_awkward_sets_within_the_stack_bound() {
    let ring = |n: usize| (0..n).map(move |i| i as f32 * std::f32::consts::TAU / n as f32);
    let discs: Vec<Vec<_>> =
        (3..=64).map(|n| ring(n).map(|a| [a.cos(), a.sin(), 0.0]).collect()).collect();
    let ball = |x: f32| Solid::from(Sphere::new([x, 0.0, 0.0], 0.0));
    let sets: [Vec<Solid>; 5] = [
        discs.iter().map(|disc| Solid::polygon(disc)).collect(),
        vec![Solid::polygon(&discs[2]); 500],
        vec![ground(); 500],
        (0..6400).map(|i| ball(2f32.powi(i / 100 - 30))).collect(),
        (0..1024).map(|i| ball((i / 9 * 1000 + i % 9) as f32)).collect(),
    ];
    for solids in sets {
        let corners = solids.iter().map(|solid| match solid.form {
            hitscan::solid::Form::Polygon(corners) => corners.len(),
            _ => 0,
        });
        let (room, set) = (Builder::storage_for(solids.len(), corners.sum()), set_of(&solids));
        assert!(set.size_in_bytes() <= 64 * room);
        assert!(set.view().validate().unwrap() <= 64);
        assert!(
            set.view().solids().map(|solid| solid.form).eq(solids.iter().map(|solid| solid.form))
        );
    }
}

#[test]
fn building_and_querying_allocate_nothing_and_ignore_what_memory_held() {
    let (level, rng) = (heap::cube(300), &mut Rng::new(2));
    let mut pieces = [heap::scattered(300, level, 3), heap::ground_and_giants(level, 4)].concat();
    pieces.push(Piece::of_kind(6, level.center(), 90.0, rng));
    let solids = heap::solids(&pieces);
    let mut memory = vec![Line::ZERO; Builder::storage_for(312, 1800) + Builder::scratch_for(312)];
    Line::bytes_mut(&mut memory).fill(0xff);
    let (scratch, storage) = memory.split_at_mut(Builder::scratch_for(312));

    let mut built = None;
    let count = allocations::during(|| {
        let set = built.insert(Builder::new().build(&solids, storage, scratch).unwrap());
        for (kind, piece) in pieces.iter().enumerate().take(Ask::KINDS) {
            let ask = Ask::of_kind(kind, piece.center, level.min, 2.0, rng);
            assert!(ask.best(&set.query().count(&Counters::new())).is_some());
        }
    });
    assert_eq!(count, 0);
    assert_eq!(*Buffer::bake(&built.unwrap().view()).unwrap(), *set_of(&solids).bake().unwrap());
}

#[test]
fn bounds_hold_a_box_whose_axes_are_a_little_off() {
    let rng = &mut Rng::new(5);
    for _ in 0..300 {
        let [x, y, z, _] = hitscan_tests::fleet::turn(rng).columns();
        let axes = [x, y, z].map(|axis| axis.map(|part| part + rng.range(-2e-4, 2e-4)));
        let set =
            set_of(&[OrientedBox::new(UP, rng.point(9.0).map(f32::abs)).with_axes(axes).into()]);
        for far in [[1e5, 0.0, 0.0], [0.0, -1e5, 0.0], [0.0, 0.0, 1e5]] {
            assert!(set.bounds().contains(Ask::Nearest(far).on(&set).unwrap().point));
        }
    }
}

#[test]
fn empty_set_has_no_bounds_and_no_hits() {
    let set = set_of(&[]);
    assert_eq!((set.solid_count(), set.size_in_bytes(), set.bounds()), (0, 0, Aabb::EMPTY));
    assert_eq!(Ask::Ray(Ray::new(UP, DOWN)).on(&set), None);
    assert_eq!(SolidSet::from_bytes(&set.bake().unwrap()).unwrap().solid_count(), 0);
    assert_eq!(<hitscan::fixed_solid_set!(1)>::new().view().validate(), Ok(0));
}
