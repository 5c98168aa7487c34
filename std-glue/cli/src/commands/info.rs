//! `hitscan info`: what collides in a model by default, what to mend in it, and its parts.

use std::io::{self, Write};

use hitscan::body::{self, PairHit};
use hitscan::load::{Asset, Survey};
use hitscan::mesh::Layout;
use hitscan::scene::Part;
use hitscan::{Collider, Mesh, Pose, Shape, VoxelGrid};

use crate::error::Result;
use crate::open::{self, Opened};
use crate::report::{Report, Value};
use crate::save::Outputs;
use crate::{heights, output, progress, solids};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: open::Source,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    /// Count the pairs of triangles that cross or touch, other than at the corners they share
    #[arg(long)]
    self_intersections: bool,
}

pub fn run(args: &Args) -> Result {
    let Opened { shape, asset, .. } = args.model.open_with_asset(None, &Outputs::STANDARD)?;
    let survey = asset.as_ref().map(Asset::survey);
    let mut report = match shape.as_solids() {
        Some(set) => solids::report(set)?,
        None => geometry(&shape, asset.as_ref().zip(survey)),
    };
    if args.self_intersections {
        let count = || count_self_intersections(&shape);
        let count = asset.is_some().then(|| progress::during("searching", count));
        report.add("self_intersections", count);
    }
    structure(&shape, &mut report);
    output::print(|out| {
        if args.json {
            return report.write_json(out);
        }
        report.write_text(out)?;
        survey.map_or(Ok(()), |survey| advise(out, &survey))
    })
}

fn count_self_intersections(shape: &Shape) -> usize {
    let mut count = 0;
    body::for_each_self_intersection(shape, |_: &PairHit| count += 1);
    count
}

/// The keys that every kind of model has. Those that mean nothing without triangles are then null.
fn geometry(shape: &Shape, triangles: Option<(&Asset, Survey)>) -> Report {
    let mut report = Report::default();
    if let Some(grid) = shape.as_voxels() {
        return voxels(grid);
    }
    if let Some(field) = heights::view(shape) {
        return heights::report(field);
    }
    let Some((asset, survey)) = triangles else {
        report.add("triangles", 0);
        report.add("bounds", shape.bounds());
        report.add("area", Value::Null);
        report.add("closed", Value::Null);
        return report;
    };
    let whole = asset.measure();
    report.add("triangles", whole.triangles);
    report.add("bounds", whole.bounds);
    report.add("area", whole.area);
    report.add("closed", survey.is_closed());
    report.add("volume", survey.is_closed().then_some(whole.volume));
    report.add("open_edges", survey.open_edges);
    report.add("nonmanifold_edges", survey.nonmanifold_edges);
    report.add("inconsistent_edges", survey.inconsistent_edges);
    report.add("zero_area_triangles", survey.zero_area_triangles);
    report.add("materials", asset.materials.len());
    report
}

fn voxels(grid: &VoxelGrid) -> Report {
    let (mut report, census) = (Report::default(), grid.view().census());
    let cell_volume: f64 = grid.lattice().cell_size().map(f64::from).iter().product();
    report.add("triangles", 0);
    report.add("voxels", Value::Count(census.voxels));
    report.add("bounds", grid.lattice().bounds(census.cells));
    report.add("area", census.area);
    report.add("closed", true);
    report.add("volume", census.voxels as f64 * cell_volume);
    report
}

/// How many parts collide, the bytes of the built structure, and what only one kind has.
fn structure(shape: &Shape, report: &mut Report) {
    match shape {
        Shape::Mesh(mesh) => mesh_structure(mesh, report),
        Shape::CompactMesh(mesh) => mesh_structure(mesh, report),
        Shape::Pose(pose) => model_structure(pose, report),
        Shape::CompactPose(pose) => model_structure(pose, report),
        Shape::Voxels(grid) => {
            report.add("parts", 1);
            report.add("bytes", grid.size_in_bytes());
        }
        _ => {}
    }
}

fn mesh_structure<L: Layout>(mesh: &Mesh<L>, report: &mut Report) {
    report.add("parts", 1);
    report.add("bytes", mesh.size_in_bytes());
}

fn model_structure<L: Layout>(pose: &Pose<L>, report: &mut Report) {
    let (parts, meshes) = (pose.model().parts(), pose.model().meshes());
    let numbered = (0..).zip(parts);
    let is_hull = |&(index, part): &(u32, &Part)| pose.collides(index) && !part.is_shield();
    report.add("parts", numbered.clone().filter(is_hull).count());
    let mesh_bytes: usize = meshes.iter().map(Mesh::size_in_bytes).sum();
    report.add("bytes", size_of_val(parts) + mesh_bytes);
    let list = numbered.map(|(index, part)| describe(pose, index, part));
    report.add("part_list", Value::Table(list.collect()));
}

fn describe<L: Layout>(pose: &Pose<L>, index: u32, part: &Part) -> Report {
    let model = pose.model();
    let triangles = |mesh: u32| model.meshes()[mesh as usize].triangle_count();
    let mut meshes: Vec<_> = (0..Part::LEVELS).filter_map(|level| part.mesh_at(level)).collect();
    meshes.dedup();
    let role = match (part.is_shield(), part.replaces(), pose.collides(index)) {
        (true, ..) => "shield",
        (_, Some(_), _) => "wreck",
        (.., true) => "hull",
        _ if meshes.is_empty() => "empty",
        _ => "off",
    };
    let mut row = Report::default();
    row.add("part", index as usize);
    row.add("parent", part.parent().map(|parent| parent as usize));
    row.add("role", role);
    row.add("triangles", part.mesh_at(0).map_or(0, triangles));
    row.add("levels", meshes.len());
    row.add("name", model.part_names().get(index as usize).map_or("", String::as_str));
    row
}

fn advise(out: &mut impl Write, survey: &Survey) -> io::Result<()> {
    let faults = [
        (survey.open_edges, "Open edges rim holes that queries pass through: close them, or weld."),
        (survey.nonmanifold_edges, "Edges with more than two faces confuse inside tests."),
        (survey.inconsistent_edges, "Some faces are wound backwards: flip them before you cull."),
        (survey.zero_area_triangles, "Zero-area triangles are kept, as they may seal T-junctions."),
    ];
    let mut advice = faults.iter().filter(|(count, _)| *count > 0).peekable();
    if advice.peek().is_some() {
        writeln!(out)?;
    }
    advice.try_for_each(|(_, advice)| writeln!(out, "{advice}"))
}
