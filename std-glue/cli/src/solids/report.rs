//! What `hitscan info` says of a set.

use std::collections::BTreeMap;
use std::f64::consts::PI;

use hitscan::solid::{Form, Label};
use hitscan::{Collider, SolidSet};
use hitscan_kernels::Vec3;

use super::subsets::{collides, finite_bounds};
use crate::error::Result;
use crate::report::{Report, Value};

const KINDS: [&str; 8] =
    ["triangles", "polygons", "spheres", "capsules", "boxes", "hulls", "planes", "inverse_spheres"];

/// Counts the solids that collide. The bounds and the area are of those that are also finite.
pub fn report(set: &SolidSet) -> Result<Report> {
    let (mut counts, mut area, mut parts) = ([0; KINDS.len()], 0.0, BTreeMap::new());
    for solid in set.view().solids().filter(collides) {
        let (kind, own_area) = measure(solid.form);
        counts[kind] += 1;
        area += own_area;
        *parts.entry(solid.part).or_insert(0) += 1;
    }
    let mut report = Report::default();
    report.add("solids", counts.iter().sum::<usize>());
    KINDS.into_iter().zip(counts).for_each(|(kind, count)| report.add(kind, count));
    report.add("bounds", finite_bounds(set)?);
    report.add("area", area);
    report.add("closed", counts[0] + counts[1] == 0);
    report.add("parts", parts.len());
    report.add("bytes", set.size_in_bytes());
    let nodes = (0..).map_while(|node| set.labels().node(node));
    let row = |node: Label| describe(node, parts.get(&node.index()).copied().unwrap_or(0));
    report.add("part_list", Value::Table(nodes.map(row).collect()));
    Ok(report)
}

/// A solid's place in [`KINDS`], and its area.
fn measure(form: Form) -> (usize, f64) {
    let step = |from: [f32; 3], to: [f32; 3]| Vec3::from(to).widen() - Vec3::from(from).widen();
    let fan = |corners: &[[f32; 3]]| {
        let twice = |pair: &[[f32; 3]]| step(corners[0], pair[0]).cross(step(corners[0], pair[1]));
        corners.windows(2).map(|pair| twice(pair).length()).sum::<f64>() / 2.0
    };
    let round = |radius: f64, length: f64| 2.0 * PI * radius * (2.0 * radius + length);
    match form {
        Form::Triangle(corners) => (0, fan(&corners)),
        Form::Polygon(corners) => (1, fan(corners)),
        Form::Sphere(sphere) => (2, round(sphere.radius.into(), 0.0)),
        Form::Capsule(rod) => (3, round(rod.radius.into(), step(rod.a, rod.b).length())),
        Form::Box(cuboid) => {
            let [x, y, z] = cuboid.half_size.map(f64::from);
            (4, 8.0 * (x * y + y * z + z * x))
        }
        Form::Hull(placed) => (5, placed.hull.area().into()),
        Form::Plane(_) => (6, 0.0),
        _ => (7, 0.0),
    }
}

fn describe(node: Label, solids: usize) -> Report {
    let tag = |(key, value): (&str, &str)| match value {
        "" => key.to_owned(),
        _ => format!("{key}={value}"),
    };
    let mut row = Report::default();
    row.add("part", node.index() as usize);
    row.add("parent", node.parent().map(|parent| parent.index() as usize));
    row.add("solids", solids);
    row.add("name", node.name());
    row.add("tags", Value::Text(node.tags().map(tag).collect::<Vec<_>>().join(", ")));
    row
}
