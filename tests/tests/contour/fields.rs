//! The stock fields: their values, gradients and bounds.

use crate::support::*;
use hitscan::contour::*;
use hitscan::{Aabb, Capsule, OrientedBox, Plane, Sphere};
use hitscan_tests::Rng;

fn stock(rng: &mut Rng, center: [f32; 3]) -> Vec<Box<dyn Field>> {
    let ball = Sphere::new(center, 7.0);
    let pill = Capsule::new(center, center.map(|c| c + rng.range(-9.0, 9.0)), 3.0);
    let block = OrientedBox::new(center, [3.0, 5.0, 8.0]).with_axes(rotation(rng));
    let plane = Plane::new(center, rng.direction());
    let noise = Noise::new(rng.below(1000) as u32, 13.0, 4.0);
    vec![
        Box::new(ball),
        Box::new(pill),
        Box::new(block),
        Box::new(plane),
        Box::new(plane.displaced(noise)),
        Box::new(block.displaced(noise.gain(-0.7).octaves(2))),
        Box::new(ball.union(block)),
        Box::new(block.intersection(plane)),
        Box::new(block.subtraction(pill).with_material(3)),
    ]
}

#[test]
fn shapes_give_their_distances() {
    let turned = [[0.0, 1.0, 0.0], [-1.0, 0.0, 0.0], [0.0, 0.0, 1.0]];
    let block = OrientedBox::new([1.0; 3], [1.0, 2.0, 3.0]).with_axes(turned);
    let (ball, pill) = (Sphere::new([1.0; 3], 2.0), Capsule::new([0.0; 3], [8.0, 0.0, 0.0], 1.0));
    let cases: [(&dyn Field, [f32; 3], f32); 10] = [
        (&ball, [4.0, 5.0, 1.0], 3.0),
        (&pill, [2.0, 3.0, 4.0], 4.0),
        (&pill, [11.0, 0.0, 4.0], 4.0),
        (&Capsule::new([1.0; 3], [1.0; 3], 2.0), [4.0, 5.0, 1.0], 3.0),
        (&block, [6.0, 6.0, 0.0], 5.0),
        (&block, [1.0, 1.5, 1.0], -0.5),
        (&Plane::new([0.0, 0.0, 2.0], [0.0, 0.0, -5.0]), [9.0; 3], -7.0),
        (&ball.union(Plane::GROUND), [1.0; 3], -2.0),
        (&ball.intersection(Plane::GROUND), [1.0; 3], 1.0),
        (&Plane::GROUND.subtraction(ball), [1.0; 3], 2.0),
    ];
    for (index, (field, point, expected)) in cases.into_iter().enumerate() {
        assert_eq!(value_at(field, point), expected, "case {index}");
    }
}

#[test]
fn bounds_hold_every_sample_near_and_far_from_the_origin() {
    let mut rng = Rng::new(1);
    for round in 0..300 {
        let center = rng.direction().map(|c| c * [1.0, 1e3, 1e6][round % 3]);
        let min = center.map(|c| c + rng.range(-15.0, 10.0));
        let size = rng.range(-8.0, 6.0).exp2();
        let region = Aabb::new(min, min.map(|c| c + rng.range(0.0, size)));
        let (mut points, mut values) = (Points::default(), [0.0; BATCH]);
        for lane in 0..BATCH {
            let along = |a: usize| {
                let (low, high) = (region.min[a], region.max[a]);
                if lane < 8 {
                    [low, high][lane >> a & 1]
                } else {
                    rng.range(low, high).clamp(low, high)
                }
            };
            points.set(lane, [0, 1, 2].map(along));
        }
        for (index, field) in stock(&mut rng, center).iter().enumerate() {
            field.sample(&points, &mut values);
            let Interval { min, max } = field.bound(region);
            assert!(values.iter().all(|v| (min..=max).contains(v)), "field {index} in {region:?}");
            assert!(max - min < 16.0 * size + 40.0, "field {index} has no useful bound");
        }
    }
}

#[test]
fn gradients_agree_with_differences_and_values_with_samples() {
    let mut rng = Rng::new(2);
    for (index, field) in stock(&mut rng, [0.0; 3]).iter().enumerate() {
        let mut points = Points::default();
        (0..BATCH).for_each(|lane| points.set(lane, [(); 3].map(|()| rng.range(-9.0, 9.0))));
        let (mut exact, mut estimate) = (Surface::default(), Surface::default());
        field.describe(&points, 0.002, &mut exact);
        estimate.estimate(field, &points, 0.002);
        assert_eq!(exact.distances, estimate.distances, "field {index}");
        for lane in 0..BATCH {
            let error = distance(exact.gradients.get(lane), estimate.gradients.get(lane));
            assert!(error < 0.01, "field {index} at {:?}: {error}", points.get(lane));
            assert_eq!(value_at(field, points.get(lane)), exact.distances[lane]);
        }
    }
}

#[test]
fn noise_is_centred_fills_its_amplitude_and_follows_its_seed() {
    let heights = |seed| -> Vec<f32> {
        let field = Plane::GROUND.displaced(Noise::new(seed, 1.0, 10.0).octaves(1));
        (0..900)
            .map(|i| value_at(&field, [(i / 30 - 15) as f32 * 1.7, 0.0, (i % 30) as f32 * 1.7]))
            .collect()
    };
    let (one, other) = (heights(0), heights(1));
    let mean = |values: &mut dyn Iterator<Item = f32>| values.sum::<f32>() / 900.0;
    assert!(one.iter().all(|height| height.abs() <= 10.0));
    assert!(mean(&mut one.iter().copied()).abs() < 0.5);
    let variance = mean(&mut one.iter().map(|height| height * height));
    assert!(variance > 9.0);
    assert!(mean(&mut one.iter().zip(&other).map(|(a, b)| a * b)).abs() < 0.15 * variance);
    assert!(mean(&mut one.iter().zip(&one[1..]).map(|(a, b)| a * b)).abs() < 0.15 * variance);
}
